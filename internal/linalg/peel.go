package linalg

// pivot is an entry of a sparse matrix.
type pivot struct{ row, column int32 }

// pattern says where a sparse matrix is not zero.
type pattern struct {
	rows, columns   int
	inRow, inColumn func(int32) []int32
}

func (p pattern) transposed() pattern { return pattern{p.columns, p.rows, p.inColumn, p.inRow} }

// peel orders as many pivots as it can so that no pivot's row holds a later pivot's column. It takes a row with the
// fewest open columns, pivots on one and sets the others aside. It gives up once more than limit are aside.
func (p pattern) peel(limit int) (pivots []pivot, ok bool) {
	queue, closed, aside := newRowQueue(p), make([]bool, p.columns), 0
	for row, found := queue.pop(); found; row, found = queue.pop() {
		if aside += int(queue.open[row]) - 1; aside > limit {
			return nil, false
		}
		var last int32
		for _, column := range p.inRow(row) {
			if closed[column] {
				continue
			}
			closed[column], last = true, column
			for _, other := range p.inColumn(column) {
				queue.lower(other)
			}
		}
		pivots = append(pivots, pivot{row, last})
	}
	return pivots, true
}

// rowQueue yields the row with the fewest open columns, but at least one. Stale entries are skipped when they surface.
type rowQueue struct {
	open   []int32   // by row
	stacks [][]int32 // by number of open columns
	lowest int32
}

func newRowQueue(p pattern) *rowQueue {
	q := &rowQueue{open: make([]int32, p.rows), lowest: 1}
	for row := range int32(p.rows) {
		open := len(p.inRow(row))
		for len(q.stacks) <= open {
			q.stacks = append(q.stacks, nil)
		}
		q.open[row], q.stacks[open] = int32(open), append(q.stacks[open], row)
	}
	return q
}

func (q *rowQueue) lower(row int32) {
	q.open[row]--
	if open := q.open[row]; open > 0 {
		q.stacks[open], q.lowest = append(q.stacks[open], row), min(q.lowest, open)
	}
}

func (q *rowQueue) pop() (row int32, found bool) {
	for ; int(q.lowest) < len(q.stacks); q.lowest++ {
		for stack := &q.stacks[q.lowest]; len(*stack) > 0; {
			row, *stack = (*stack)[len(*stack)-1], (*stack)[:len(*stack)-1]
			if q.open[row] == q.lowest {
				return row, true
			}
		}
	}
	return 0, false
}
