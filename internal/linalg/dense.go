package linalg

import (
	"context"
	"slices"
)

// dense is a matrix of homogeneous equations, stored as tiles one block wide: a tile fits the cache, and threads
// share none. After eliminate it is in row echelon form.
type dense struct {
	field   Field
	columns int
	tiles   [][]block // by tile, then by row
	pivots  []int     // the leading column of each row that has one, in the order of the rows
	isPivot []bool    // by column
}

// panel is the row operations that clear one word of columns. They are found in one tile and replayed in the rest.
type panel struct {
	first   int      // the row of the first pivot
	sources []int    // pivot s is swapped in from this row
	lanes   []int    // and leads in this lane
	recipes []uint64 // the indices that turn the swapped rows into reduced pivots
	below   []uint64 // the indices that clear each later row with those pivots
}

func (d *dense) nullity() int { return d.columns - len(d.pivots) }

func (d *dense) eliminate(ctx context.Context, crew []*worker) error {
	d.isPivot = make([]bool, d.columns)
	for t, tile := range d.tiles {
		var panels []panel
		for w := range blockWords {
			p := d.findPanel(tile, w)
			if len(p.lanes) == 0 {
				continue
			}
			for _, lane := range p.lanes {
				column := (t*blockWords+w)*d.field.Lanes() + lane
				d.pivots, d.isPivot[column] = append(d.pivots, column), true
			}
			p.apply(crew[0].multiplier, tile)
			panels = append(panels, p)
		}
		later := d.tiles[t+1:]
		err := share(ctx, crew, len(later), func(w *worker, i int) {
			for _, p := range panels {
				p.apply(w.multiplier, later[i])
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// findPanel runs Gauss-Jordan elimination on word w of the rows that have no pivot yet.
func (d *dense) findPanel(tile []block, w int) panel {
	f, p := d.field, panel{first: len(d.pivots)}
	var reduced [64][2]uint64 // a pivot's word, and its coefficients over the source rows
	for i := p.first; i < len(tile) && len(p.lanes) < f.Lanes(); i++ {
		if tile[i][w] == 0 {
			continue
		}
		candidate := &reduced[len(p.lanes)]
		*candidate = [2]uint64{tile[i][w], f.unit(len(p.lanes), 1)}
		for s, lane := range p.lanes {
			f.Cancel(candidate[:], reduced[s][:], lane)
		}
		if candidate[0] == 0 {
			continue
		}
		lane := f.leading(candidate[0])
		f.Normalize(candidate[:], lane)
		for s := range p.lanes {
			f.Cancel(reduced[s][:], candidate[:], lane)
		}
		p.sources, p.lanes = append(p.sources, i), append(p.lanes, lane)
	}
	if len(p.lanes) == 0 {
		return p
	}
	indices := make([]uint64, len(tile)-p.first)
	for i := range indices {
		indices[i] = f.Indices(f.negate(tile[p.first+i][w]))
	}
	for s, source := range p.sources {
		indices[source-p.first] = indices[s]
		indices[s] = f.Indices(reduced[s][1])
	}
	p.recipes, p.below = indices[:len(p.lanes)], indices[len(p.lanes):]
	return p
}

func (p *panel) apply(m *multiplier, tile []block) {
	for s, source := range p.sources {
		tile[p.first+s], tile[source] = tile[source], tile[p.first+s]
	}
	pivots, below := tile[p.first:][:len(p.lanes)], tile[p.first+len(p.lanes):]
	m.load(pivots)
	clear(pivots)
	m.add(pivots, p.recipes)
	var byLane [64]block
	for s, lane := range p.lanes {
		byLane[lane] = pivots[s]
	}
	m.load(byLane[:])
	m.add(below, p.below)
}

// substitute extends values of the free columns to a solution, in every lane of a block at once.
func (d *dense) substitute(m *multiplier, free []block) []block {
	f, lanes := d.field, d.field.Lanes()
	values := make([]block, d.columns)
	for column, isPivot := range d.isPivot {
		if !isPivot {
			values[column], free = free[0], free[1:]
		}
	}
	sums, indices := make([]block, len(d.pivots)), make([]uint64, len(d.pivots))
	addTerms := func(word, from, to int) {
		terms := values[word*lanes : min((word+1)*lanes, d.columns)]
		if from == to || !slices.ContainsFunc(terms, func(b block) bool { return b != zero }) {
			return
		}
		for i := from; i < to; i++ {
			indices[i] = f.Indices(d.tiles[word/blockWords][i][word%blockWords])
		}
		m.load(terms)
		m.add(sums[from:to], indices[from:to])
	}
	for word, end := (d.columns-1)/lanes, len(d.pivots); word >= 0; word-- {
		first := end
		for first > 0 && d.pivots[first-1] >= word*lanes {
			first--
		}
		addTerms(word, first, end) // a pivot's row has no other pivot of the same word
		for i := first; i < end; i++ {
			f.negateBlock(&sums[i])
			values[d.pivots[i]] = sums[i]
		}
		addTerms(word, 0, first)
		end = first
	}
	return values
}
