//go:build !amd64

package lattice

import "github.com/quietplant/quietplant/internal/kernel"

func kernelsFor(kernel.Kind) kernels { return kernels{advancePortable, projectPortable} }
