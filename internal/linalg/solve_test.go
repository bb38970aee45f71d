package linalg

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/quietplant/quietplant/internal/kernel"
)

var allPrimes = []int{2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31}

// randomSystem draws equations of k terms, and repeats each so that samples of them lose rank.
func randomSystem(rng *rand.Rand, unknowns, equations, k, copies int) System {
	var terms [][]int32
	occurrences := make([][]int32, unknowns)
	for range equations {
		var equation []int32
		for len(equation) < k {
			if unknown := int32(rng.IntN(unknowns)); !slices.Contains(equation, unknown) {
				equation = append(equation, unknown)
			}
		}
		for range copies {
			for _, unknown := range equation {
				occurrences[unknown] = append(occurrences[unknown], int32(len(terms)))
			}
			terms = append(terms, equation)
		}
	}
	return System{
		unknowns, len(terms), func(i int32) []int32 { return terms[i] }, func(i int32) []int32 { return occurrences[i] },
	}
}

// schoolRank is Gaussian elimination on plain integers.
func schoolRank(rows [][]int, columns, prime int) (rank int) {
	for column := range columns {
		i := slices.IndexFunc(rows[rank:], func(row []int) bool { return row[column] != 0 })
		if i < 0 {
			continue
		}
		rows[rank], rows[rank+i] = rows[rank+i], rows[rank]
		pivot := rows[rank]
		rank++
		for _, row := range rows[rank:] {
			for j, factor := column, row[column]; factor != 0 && j < len(row); j++ {
				row[j] = (row[j]*pivot[column] + (prime-factor)*pivot[j]) % prime
			}
		}
	}
	return rank
}

func solve(t *testing.T, system System, f Field, sum int) *Solutions {
	plan, err := NewPlan(system)
	if err != nil {
		t.Fatal(err)
	}
	s, err := plan.Solve(t.Context(), f, sum, 2)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// checkSpan substitutes the origin and the basis into the equations, and returns the basis unpacked.
func checkSpan(t *testing.T, system System, s *Solutions, sum int) (rows [][]int) {
	origin, basis := s.Span(s.Dimension())
	for _, vector := range append([]Vector{origin}, basis...) {
		row := make([]int, system.Unknowns)
		for i := range row {
			row[i] = s.field.Get(vector, i)
		}
		for equation := range int32(system.Equations) {
			total := 0
			for _, unknown := range system.Terms(equation) {
				total += row[unknown]
			}
			if total%s.field.prime != sum {
				t.Fatalf("modulo %d, vector %d fails equation %d", s.field.prime, len(rows), equation)
			}
		}
		rows, sum = append(rows, row), 0
	}
	return rows[1:]
}

func TestAgainstSchoolElimination(t *testing.T) {
	rng, trials, staged, inconsistent := rand.New(rand.NewPCG(1, 2)), 330, 0, 0
	if testing.Short() {
		trials = 44
	}
	for trial := range trials {
		prime, n := allPrimes[trial%len(allPrimes)], 12+rng.IntN(120)
		system, sum := randomSystem(rng, n, rng.IntN(3*n/2), 1+rng.IntN(12), 1+4*(trial%2)), rng.IntN(prime)
		rows := make([][]int, system.Equations)
		for i := range rows {
			rows[i] = make([]int, n+1)
			for _, unknown := range system.Terms(int32(i)) {
				rows[i][unknown] = 1
			}
			rows[i][n] = sum
		}
		rank := schoolRank(rows, n, prime)
		consistent := !slices.ContainsFunc(rows[rank:], func(row []int) bool { return row[n] != 0 })
		s := solve(t, system, NewField(prime), sum)
		if consistent != (s != nil) {
			t.Fatalf("trial %d: consistent is %v", trial, consistent)
		}
		if s == nil {
			inconsistent++
			continue
		}
		if s.Dimension() != n-rank || schoolRank(checkSpan(t, system, s, sum), n, prime) != n-rank {
			t.Fatalf("trial %d: dimension %d, want %d independent vectors", trial, s.Dimension(), n-rank)
		}
		if len(s.stages) > 1 {
			staged++
		}
	}
	if !testing.Short() && (staged == 0 || inconsistent == 0) {
		t.Errorf("%d systems took several stages and %d were inconsistent", staged, inconsistent)
	}
}

// With so many terms, equations fewer than the unknowns are independent but for a negligible chance.
func TestSeveralTiles(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for prime, n := range map[int]int{2: 3000, 3: 1600, 31: 500} {
		for _, spare := range []int{40, 300} {
			system := randomSystem(rng, n, n-spare, 31, 1)
			s := solve(t, system, NewField(prime), 1)
			if s == nil || s.Dimension() != spare || len(s.stages[0].tiles) < 2 {
				t.Fatalf("modulo %d, %d unknowns do not leave %d dimensions, or fit one tile", prime, n, spare)
			}
			if !testing.Short() || spare < 100 {
				checkSpan(t, system, s, 1)
			}
		}
	}
}

func TestFillsAgree(t *testing.T) {
	system := randomSystem(rand.New(rand.NewPCG(9, 10)), 1200, 900, 12, 1)
	plan, err := NewPlan(system)
	if err != nil || len(plan.leftovers) <= NewField(5).blockLanes() {
		t.Fatal("the system does not fill two blocks of rows:", err)
	}
	for _, prime := range []int{2, 3, 5} {
		s := &Solutions{plan: plan, field: NewField(prime), sum: prime / 2, parameters: len(plan.seeds) + 1}
		w, byRows, byColumns := s.newWorker(), s.newDense(len(plan.leftovers)), s.newDense(len(plan.leftovers))
		for tile := range byColumns.tiles {
			s.fillColumns(w, byColumns, plan.leftovers, tile)
		}
		for first := 0; first < len(plan.leftovers); first += s.field.blockLanes() {
			s.fillRows(w, byRows, plan.leftovers, first)
		}
		if !slices.EqualFunc(byRows.tiles, byColumns.tiles, slices.Equal) {
			t.Errorf("the matrices differ modulo %d", prime)
		}
	}
}

func TestKernelsAgree(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for _, prime := range allPrimes {
		f := NewField(prime)
		blocks := make([]block, f.Lanes())
		for i := range blocks {
			for lane := range f.blockLanes() {
				f.Put(blocks[i][:], lane, rng.IntN(prime))
			}
		}
		m, coefficients := newMultiplier(f), blocks[0][:3]
		m.load(blocks)
		indices := []uint64{f.Indices(coefficients[0]), f.Indices(coefficients[1]), f.Indices(coefficients[2])}
		want := slices.Clone(blocks[:4]) // the last row is a guard
		for i := range coefficients {
			for lane := range blocks {
				for range f.digit(coefficients[i], lane) {
					f.Add(want[i][:], want[i][:], blocks[lane][:])
				}
			}
		}
		for _, m.kind = range kernel.Available() {
			got := slices.Clone(blocks[:4])
			if m.add(got, indices); !slices.Equal(got, want) {
				t.Errorf("the %v kernel is wrong modulo %d", m.kind, prime)
			}
		}
	}
}

func TestCancellation(t *testing.T) {
	plan, err := NewPlan(randomSystem(rand.New(rand.NewPCG(7, 8)), 100, 100, 6, 1))
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := plan.Solve(ctx, NewField(2), 0, 1); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled elimination gave %v", err)
	}
}
