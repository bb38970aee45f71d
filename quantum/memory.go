package quantum

import (
	"fmt"
	"os"
	"path"
	"strings"
)

// bytesPerState is two Lanczos vectors and the diagonal.
const bytesPerState = 8 + 8 + 2

// availableBytes is the memory that Linux could give this process, within the limits of its control groups, which
// containers and batch systems set. Other systems have none of these files.
func availableBytes() int64 {
	available := int64(4 << 30)
	if kibibytes, found := numberAfter("/proc/meminfo", "MemAvailable:"); found {
		available = kibibytes << 10
	}
	groups, _ := os.ReadFile("/proc/self/cgroup")
	_, group, _ := strings.Cut(string(groups), "0::")
	for group = path.Clean("/" + strings.TrimSpace(group)); ; group = path.Dir(group) {
		if limit, found := numberAfter(path.Join("/sys/fs/cgroup", group, "memory.max"), ""); found {
			available = min(available, limit)
		}
		if group == "/" {
			return max(available, 1)
		}
	}
}

func numberAfter(file, label string) (number int64, found bool) {
	text, _ := os.ReadFile(file)
	_, rest, _ := strings.Cut(string(text), label)
	_, err := fmt.Sscan(rest, &number)
	return number, err == nil
}
