package linalg

import (
	"context"
	"slices"
)

// Solutions is the affine space that solves a system. Its parameters are some of the unknowns themselves.
//
// The work is homogeneous: a last parameter multiplies the constants, and a solution has a one there.
type Solutions struct {
	plan       *Plan
	field      Field
	sum        int
	stages     []*dense // each in the free columns of the one before; the first in the seeds
	parameters int      // with the homogeneous one
}

// Solve finds where every equation's terms add up to sum, on at least one thread. It returns nil for an inconsistent
// system. Its errors are the context's and [ErrTooLarge].
func (p *Plan) Solve(ctx context.Context, f Field, sum, threads int) (*Solutions, error) {
	rows, tiles := p.shape(f)
	crew := make([]*worker, max(0, min(threads, tiles, p.affordableWorkers(f))))
	if len(crew) == 0 {
		return nil, ErrTooLarge
	}
	s := &Solutions{plan: p, field: f, sum: sum % f.prime, parameters: len(p.seeds) + 1}
	for i := range crew {
		crew[i] = s.newWorker()
	}
	// A square system leaves few parameters, so the equations beyond it cost little in a second stage.
	for rest := p.leftovers; len(rest) > 0; rows = max(s.parameters+spareRows, p.system.Equations/s.tiles()) {
		batch := rest[:min(rows, len(rest))]
		rest = rest[len(batch):]
		stage, err := s.restrict(ctx, crew, batch)
		if err != nil {
			return nil, err
		}
		if stage.isPivot[stage.columns-1] {
			return nil, nil
		}
		if len(stage.pivots) > 0 {
			s.stages, s.parameters = append(s.stages, stage), stage.nullity()
		}
	}
	return s, ctx.Err()
}

// Dimension is the number of free parameters.
func (s *Solutions) Dimension() int { return s.parameters - 1 }

// Span returns the solution whose parameters are all zero, and how it changes with each of the first count of them.
func (s *Solutions) Span(count int) (origin Vector, basis []Vector) {
	f, w := s.field, s.newWorker()
	for first := 0; first <= count; first += f.blockLanes() {
		vectors := make([]Vector, min(count+1-first, f.blockLanes()))
		parameters := make([]block, s.parameters)
		for lane := range vectors {
			parameter := first + lane
			if parameter == count {
				parameter = s.Dimension()
			}
			f.Put(parameters[parameter][:], lane, 1)
			vectors[lane] = f.NewVector(len(w.values))
		}
		s.evaluate(w, parameters)
		for unknown := range w.values {
			for lane, vector := range vectors {
				f.Put(vector, unknown, f.Get(w.values[unknown][:], lane))
			}
		}
		basis = append(basis, vectors...)
	}
	return basis[count], basis[:count]
}

func (s *Solutions) newWorker() *worker {
	return &worker{newMultiplier(s.field), make([]block, s.plan.system.Unknowns)}
}

func (s *Solutions) tiles() int { return s.Dimension()/s.field.blockLanes() + 1 }

// evaluate computes every unknown from the parameters, in each lane of a block. It returns minus the right-hand side.
func (s *Solutions) evaluate(w *worker, parameters []block) (constant block) {
	for i := len(s.stages) - 1; i >= 0; i-- {
		parameters = s.stages[i].substitute(w.multiplier, parameters)
	}
	constant = s.minusSum(&parameters[len(parameters)-1])
	clear(w.values)
	for i, seed := range s.plan.seeds {
		w.values[seed] = parameters[i]
	}
	for _, p := range s.plan.pivots {
		w.values[p.column] = s.residual(w, p.row, &constant)
		s.field.negateBlock(&w.values[p.column])
	}
	return constant
}

// minusSum multiplies by minus the right-hand side.
func (s *Solutions) minusSum(b *block) (product block) {
	for range (s.field.prime - s.sum) % s.field.prime {
		s.field.Add(product[:], product[:], b[:])
	}
	return product
}

// residual is the left-hand side of an equation minus its right-hand side.
func (s *Solutions) residual(w *worker, equation int32, constant *block) block {
	sum := *constant
	for unknowns := range slices.Chunk(s.plan.system.Terms(equation), 4) {
		terms := [4]*block{&zero, &zero, &zero, &zero} // four at once, so that their cache misses overlap
		for i, unknown := range unknowns {
			terms[i] = &w.values[unknown]
		}
		s.field.addFour(&sum, terms[0], terms[1], terms[2], terms[3])
	}
	return sum
}
