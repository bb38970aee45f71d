package linalg

import "context"

// restrict writes the equations in terms of the present parameters, and eliminates them.
func (s *Solutions) restrict(ctx context.Context, crew []*worker, equations []int32) (*dense, error) {
	d, lanes := s.newDense(len(equations)), s.field.blockLanes()
	tasks, fill := len(d.tiles), func(w *worker, tile int) { s.fillColumns(w, d, equations, tile) }
	if len(s.stages) == 0 && s.plan.fewRows(len(equations)) {
		tasks, fill = (len(equations)+lanes-1)/lanes, func(w *worker, i int) { s.fillRows(w, d, equations, i*lanes) }
	}
	if err := share(ctx, crew, tasks, fill); err != nil {
		return nil, err
	}
	return d, d.eliminate(ctx, crew)
}

func (s *Solutions) newDense(rows int) *dense {
	d := &dense{field: s.field, columns: s.parameters, tiles: make([][]block, s.tiles())}
	for t := range d.tiles {
		d.tiles[t] = make([]block, rows)
	}
	return d
}

// fillColumns fills one tile, by following a parameter in each lane forwards to the equations.
func (s *Solutions) fillColumns(w *worker, d *dense, equations []int32, tile int) {
	f, parameters := s.field, make([]block, s.parameters)
	own := parameters[tile*f.blockLanes():]
	for lane := range min(len(own), f.blockLanes()) {
		f.Put(own[lane][:], lane, 1)
	}
	constant := s.evaluate(w, parameters)
	for i, equation := range equations {
		d.tiles[tile][i] = s.residual(w, equation, &constant)
	}
}

// fillRows fills a block's worth of rows of the first stage, by following an equation in each lane backwards to the
// seeds. A worker's values are then the coefficients of the unknowns.
func (s *Solutions) fillRows(w *worker, d *dense, equations []int32, first int) {
	f, width := s.field, s.field.blockLanes()
	equations = equations[first:min(first+width, len(equations))]
	var rightSides block // how many have been added
	addEquation := func(equation int32, times block) {
		for _, unknown := range s.plan.system.Terms(equation) {
			f.Add(w.values[unknown][:], w.values[unknown][:], times[:])
		}
		f.Add(rightSides[:], rightSides[:], times[:])
	}
	clear(w.values)
	for lane, equation := range equations {
		var once block
		f.Put(once[:], lane, 1)
		addEquation(equation, once)
	}
	for i := len(s.plan.pivots) - 1; i >= 0; i-- {
		p := s.plan.pivots[i]
		if times := w.values[p.column]; times != zero {
			f.negateBlock(&times)
			addEquation(p.row, times)
		}
	}
	store := func(column int, coefficients *block) {
		rows, place := d.tiles[column/width][first:], column%width
		for lane := range equations {
			f.Put(rows[lane][:], place, f.Get(coefficients[:], lane))
		}
	}
	for column, seed := range s.plan.seeds {
		store(column, &w.values[seed])
	}
	constants := s.minusSum(&rightSides)
	store(len(s.plan.seeds), &constants)
}
