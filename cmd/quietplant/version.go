package main

import (
	"fmt"
	"runtime/debug"

	"github.com/quietplant/quietplant/ensemble"
	"github.com/quietplant/quietplant/internal/kernel"
)

// version names the release, which Go takes from the module's tag or commit, and what else results depend on.
func version() string {
	release := "(devel)"
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" {
		release = build.Main.Version
	}
	return fmt.Sprintf("%s, generator %d, kernel %v", release, ensemble.Generator, kernel.Best())
}
