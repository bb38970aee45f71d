package lattice

// stride divides the length of every vector that a kernel gets.
const stride = 16

// steps are the multiples of a direction that advance adds to w, p and u, and of the residue that it adds to u.
// They end with the half side of the cube that it clips to.
type steps = [5]float32

// kernels are the inner loops, for one instruction set.
type kernels struct {
	advance func(to, from, direction, residue []float32, by *steps) (product, size, excess, square float32)
	project func(projection, x, axes []float32)
}

// advancePortable moves a node's three vectors, and replaces the residue by p - clip(p+u).
// It returns u·w, |u|₁, the squared distance from p to the unit cube, and the squared length of the residue.
func advancePortable(to, from, direction, residue []float32, by *steps) (_, _, _, _ float32) {
	width, side := len(residue), by[4]
	var product, size, excess, square float64
	for i, along := range direction[:width] {
		w := from[i] + by[0]*along
		p := from[width+i] + by[1]*along
		u := from[2*width+i] + by[2]*along + by[3]*residue[i]
		r := p - max(-side, min(p+u, side))
		to[i], to[width+i], to[2*width+i], residue[i] = w, p, u, r
		outside := max(p, -p, 0.5) - 0.5
		product += float64(u * w)
		size += float64(max(u, -u))
		excess += float64(outside * outside)
		square += float64(r * r)
	}
	return float32(product), float32(size), float32(excess), float32(square)
}

// projectPortable projects x on orthonormal axes, which lie one after another.
func projectPortable(projection, x, axes []float32) {
	clear(projection)
	for ; len(axes) > 0; axes = axes[len(x):] {
		axis := axes[:len(projection)]
		along := float32(dot(x, axis))
		for i, entry := range axis {
			projection[i] += along * entry
		}
	}
}
