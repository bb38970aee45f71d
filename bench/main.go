//go:build unix

// Command bench measures quietplant beside its peers, both sides in one run, and prints Markdown tables.
// Run "go run ./bench" in the checkout for every group, or name the groups. Nothing else should be running.
package main

import (
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/quietplant/quietplant/internal/kernel"
	"github.com/quietplant/quietplant/internal/random"
)

// groups holds the benchmark that each file registers, by name.
var groups = map[string]func(*lab){}

func main() {
	quick := flag.Bool("quick", false, "use tiny sizes, only to check that the benchmarks run")
	seed := flag.String("seed", random.NewSeed(), "the seed of all instances; fresh unless given")
	family := flag.String("family", "", "in certify, find and reach, run only the families with this in their names")
	call := flag.String("call", "", "time one library call; the group everything starts a process so for each")
	flag.Parse()
	if *call != "" {
		timeCall(*call, *seed, flag.Args())
		return
	}
	known, names := slices.Sorted(maps.Keys(groups)), flag.Args()
	if len(names) == 0 {
		names = known
	}
	for _, name := range names {
		if groups[name] == nil {
			log.Fatalf("no group %q; there are %s", name, strings.Join(known, ", "))
		}
	}
	dir, err := os.MkdirTemp("", "quietplant-bench")
	check(err)
	defer func() { check(os.RemoveAll(dir)) }()
	l := newLab(dir, *seed, *quick)
	l.family = *family
	fmt.Printf("Seed %s, kernel %v.\n", *seed, kernel.Best())
	for _, name := range names {
		groups[name](l)
	}
}

// check ends the run at an error, as a figure from a failed program would be false.
func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}
