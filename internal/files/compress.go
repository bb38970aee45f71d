package files

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math/bits"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"
	"github.com/ulikunitz/xz/lzma"
)

const (
	// maxWindow bounds the memory that a compressed file can ask for. It admits xz -9 and zstd --ultra -22.
	maxWindow = 128 << 20
	// Instances repeat only within a constraint, so small windows are faster and also pack better.
	xzDictionary, zstdWindow = 4 << 10, 32 << 10
)

type codec struct {
	extension, magic string
	reader           func(*bufio.Reader) (io.Reader, error)
	writer           func(io.Writer) (io.WriteCloser, error)
}

var codecs = []codec{
	{
		".gz", "\x1f\x8b",
		func(r *bufio.Reader) (io.Reader, error) { return gzip.NewReader(r) },
		func(w io.Writer) (io.WriteCloser, error) { return gzip.NewWriter(w), nil },
	},
	{
		".xz", "\xfd7zXZ\x00",
		newXZReader,
		func(w io.Writer) (io.WriteCloser, error) { return xz.WriterConfig{DictCap: xzDictionary}.NewWriter(w) },
	},
	{
		".zst", "\x28\xb5\x2f\xfd",
		// With a concurrency of 1 the decoder starts no goroutine, so it needs no closing.
		func(r *bufio.Reader) (io.Reader, error) {
			return zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
		},
		func(w io.Writer) (io.WriteCloser, error) {
			return zstd.NewWriter(w, zstd.WithWindowSize(zstdWindow), zstd.WithEncoderLevel(zstd.SpeedFastest))
		},
	},
}

// newXZReader looks at the dictionary of the first block, as the library makes one of any size that is asked for.
func newXZReader(r *bufio.Reader) (io.Reader, error) {
	const streamHeader, blockHeader = 12, 32
	start, _ := r.Peek(streamHeader + blockHeader) // a shorter file holds no data
	if len(start) == streamHeader+blockHeader && start[streamHeader] != 0 {
		// The flags say which of two optional sizes precede the filter: LZMA2's number, 1, and the dictionary.
		flags, rest := start[streamHeader+1], start[streamHeader+2:]
		for range bits.OnesCount8(flags & 0xc0) {
			_, length := binary.Uvarint(rest)
			rest = rest[max(0, length):]
		}
		if size, _ := lzma.DecodeDictCap(rest[2]); rest[0] == 0x21 && size > maxWindow {
			return nil, fmt.Errorf("it needs a dictionary of %d MB, and the limit is %d MB", size>>20, maxWindow>>20)
		}
	}
	return xz.NewReader(r)
}

func codecOf(path string) *codec {
	for i := range codecs {
		if strings.EqualFold(filepath.Ext(path), codecs[i].extension) {
			return &codecs[i]
		}
	}
	return nil
}

// CutCompression splits a path before its final .gz, .xz or .zst, if it has one.
func CutCompression(path string) (stem, extension string) {
	if c := codecOf(path); c != nil {
		return path[:len(path)-len(c.extension)], c.extension
	}
	return path, ""
}

func decompress(r *bufio.Reader) (io.Reader, error) {
	const longestMagic = 6
	start, err := r.Peek(longestMagic)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	for _, c := range codecs {
		if bytes.HasPrefix(start, []byte(c.magic)) {
			plain, err := c.reader(r)
			if err != nil {
				return nil, damaged(c.extension, err)
			}
			return decompressor{plain, c.extension}, nil
		}
	}
	return r, nil
}

// decompressor says that an error lies in the compressed data, and not in the text.
type decompressor struct {
	plain     io.Reader
	extension string
}

func (d decompressor) Read(p []byte) (int, error) {
	n, err := d.plain.Read(p)
	if err != nil && err != io.EOF { //nolint:errorlint // only the bare EOF is a clean end
		err = damaged(d.extension, err)
	}
	return n, err
}

func damaged(extension string, err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("the %s data is cut short", extension)
	}
	return fmt.Errorf("the %s data cannot be unpacked: %w", extension, err)
}
