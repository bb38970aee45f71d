//go:build !amd64

package lanes

import "github.com/quietplant/quietplant/internal/kernel"

func kernelsFor(kernel.Kind) kernels { return portable() }
