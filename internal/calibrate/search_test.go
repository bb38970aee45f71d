package calibrate

import (
	"cmp"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/quietplant/quietplant/internal/stats"
)

// A simulated solver's time is startUp + median(N)·noise, where the noise has median 1.
type simulated struct {
	name            string
	target, startUp float64
	step            int
	median          func(n float64) float64
	noise           func(*rand.Rand) float64
}

// doubling takes 7 s at the given size.
func doubling(every, at float64) func(float64) float64 {
	return func(n float64) float64 { return 7 * math.Exp2((n-at)/every) }
}

func exponential(rng *rand.Rand) float64 { return rng.ExpFloat64() / math.Ln2 }
func logNormal(rng *rand.Rand) float64   { return math.Exp(1.2 * rng.NormFloat64()) }
func steady(rng *rand.Rand) float64      { return math.Exp(0.05 * rng.NormFloat64()) }

var solvers = []simulated{
	{"clause learning", 5, 0.003, 4, doubling(13, 220), exponential},
	{"steep", 60, 0.003, 6, doubling(6, 125), logNormal},
	{"shallow", 5, 0.003, 1, doubling(150, 2000), exponential},
	{"short target", 0.3, 0.003, 4, doubling(13, 220), exponential},
	{"long target", 3600, 0.003, 4, doubling(13, 220), exponential},
	{"slow start", 2, 0.5, 4, doubling(13, 220), exponential},
	{"cubic", 5, 0.003, 6, func(n float64) float64 { return n * n * n / 1e11 }, steady},
	{"linear", 2, 0.003, 4, func(n float64) float64 { return n / 100_000 }, steady},
}

func (s simulated) run(rng *rand.Rand, n int, limit float64) Run {
	seconds := s.startUp + s.median(float64(n))*s.noise(rng)
	return Run{n, min(seconds, limit), seconds <= limit}
}

func (s simulated) calibrate(rng *rand.Rand) *Search {
	nearest := func(n float64) int { return s.step * int(math.Round(n/float64(s.step))) }
	search := &Search{Target: s.target, Smallest: nearest(24), Nearest: nearest}
	for n, limit, ok := search.Next(); ok; n, limit, ok = search.Next() {
		run := s.run(rng, n, limit)
		search.Add(run)
		search.Charge(run.Seconds)
	}
	return search
}

func within(factor, got, want float64) bool { return got <= factor*want && want <= factor*got }

// suite returns the median time of ten instances.
func (s simulated) suite(rng *rand.Rand, search *Search) float64 {
	var times []float64
	surplus := 0
	for range 10 {
		run := s.run(rng, search.Size(Steer(s.target, surplus)), 10*s.target)
		surplus += cmp.Compare(run.Seconds, s.target)
		search.Add(run)
		times = append(times, run.Seconds)
	}
	return stats.Median(times)
}

func TestSuitesMeetTheirTargetWithinTheBudget(t *testing.T) {
	repeats := 27
	if testing.Short() {
		repeats = 1
	}
	for index, s := range solvers {
		met := 0
		for repeat := range repeats {
			rng := rand.New(rand.NewPCG(uint64(index), uint64(repeat)))
			search := s.calibrate(rng)
			if search.Spent() > 10*s.target+2.001 {
				t.Errorf("%s: calibration took %v s", s.name, search.Spent())
			}
			median := s.suite(rng, search)
			if !within(5, median, s.target) {
				t.Errorf("%s: the median is %v s", s.name, median)
			}
			if within(2, median, s.target) {
				met++
			}
		}
		if met < repeats*7/9 {
			t.Errorf("%s: only %d of %d suites are within 2× of the target", s.name, met, repeats)
		}
	}
}

// With a limit at the median, dropping the timeouts or taking them for times would both halve the estimate.
func TestTimeoutsAreCensoredData(t *testing.T) {
	s, rng := solvers[0], rand.New(rand.NewPCG(1, 1))
	search := &Search{Target: 7, Nearest: func(n float64) int { return int(math.Round(n)) }}
	search.Add(s.run(rng, 24, 1))
	for i := range 600 {
		search.Add(s.run(rng, 190+10*(i%6), 7))
	}
	if got := search.Size(7); got < 217 || got > 223 {
		t.Errorf("the median is 7 s at N = %d, want 220", got)
	}
	if got := search.Doubling(); !within(1.3, got, 13) {
		t.Errorf("the time doubles every %v variables, want 13", got)
	}
}

func TestASolverThatIsAlwaysFastEndsAtTheLargestSize(t *testing.T) {
	search := &Search{Target: 60, Smallest: 24, Nearest: func(n float64) int { return int(min(n, 5000)) }}
	for n, _, ok := search.Next(); ok; n, _, ok = search.Next() {
		search.Add(Run{n, 0.001, true})
		search.Charge(0.001)
	}
	if got := search.Size(60); got != 5000 {
		t.Errorf("the size is %d", got)
	}
}
