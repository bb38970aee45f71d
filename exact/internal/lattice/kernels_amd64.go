package lattice

import "github.com/quietplant/quietplant/internal/kernel"

func kernelsFor(kind kernel.Kind) kernels {
	return [...]kernels{
		kernel.Portable: {advancePortable, projectPortable},
		kernel.AVX2:     {advanceAVX2, projectAVX2},
		kernel.AVX512:   {advanceAVX512, projectAVX512},
	}[kind]
}
