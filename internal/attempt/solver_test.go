//go:build unix

package attempt

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/ensemble"
	"github.com/quietplant/quietplant/format"
	"github.com/quietplant/quietplant/internal/testenv"
	"github.com/quietplant/quietplant/theory"
)

func try(t *testing.T, line string, in *csp.Instance, planted csp.Assignment, limit time.Duration) Result {
	t.Helper()
	solver, err := Parse(line, "", format.Options{})
	if err != nil {
		t.Fatal(err)
	}
	result, err := solver.Try(t.Context(), in, planted, limit)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestMockSolvers(t *testing.T) {
	in, err := csp.NewInstance(csp.MustParseRule("1-in-3"), 3, []int32{0, 1, 2})
	if err != nil {
		t.Fatal(err)
	}
	planted := csp.Assignment{true, false, false}
	for script, want := range map[string]Outcome{
		`echo v -1 2 -3 0; exit 10`:                       Solved,
		`test $(ls "${0%/*}") = instance.cnf && echo 001`: Solved,
		`echo s SATISFIABLE; echo v 1 2 -3 0`:             WrongModel,
		`echo s SATISFIABLE; echo v 1 -2 -3 0 1 2 3 0`:    WrongModel,
		`echo v 1 two 0`:                                  WrongModel,
		`echo 01; echo 0110`:                              WrongModel,
		`echo s UNSATISFIABLE; exit 20`:                   FalseUnsat,
		`echo v -1 2 -3 0; kill -KILL $$`:                 Crashed,
		`echo v -1 2; exit 139`:                           Crashed,
		`echo s SATISFIABLE; exit 10`:                     NoAnswer,
		`echo s UNKNOWN; exit 1`:                          GaveUp,
		`echo 000; echo 111`:                              GaveUp,
	} {
		got := try(t, "sh -c '"+script+"' {}", in, planted, 0)
		if got.Outcome != want || (got.Reason == "") != (want == Solved) {
			t.Errorf("%s: got %s (%s), want %s", script, got.Outcome, got.Reason, want)
		}
	}
	if got := try(t, "sh -c 'echo 100; sleep 600'", in, planted, 50*time.Millisecond); got.Outcome != TimedOut {
		t.Errorf("a solver that hangs: %+v", got)
	}
	got := try(t, "sh -c 'echo 100; echo 111'", in, planted, 0)
	if want := got.Seconds / 2 * math.Log2(100); got.Outcome != Solved || math.Abs(got.TTS99/want-1) > 1e-9 {
		t.Errorf("a sampler: got %+v, want a TTS99 of %v", got, want)
	}
}

const dimodSampler = `python3 -c 'import dimod, json, sys
bqm = dimod.BQM.from_serializable(json.load(open(sys.argv[1])))
print(json.dumps(dimod.ExactSolver().sample(bqm.change_vartype("SPIN", False)).truncate(40).to_serializable()))' {bqm}`

// Every form of answer is read as the real program prints it, for a solution and for the lack of one.
func TestRealSolvers(t *testing.T) {
	if testing.Short() {
		t.Skip("starts many programs")
	}
	degrees, _ := theory.Regular(3)
	draw := func(rule string, n int) (*csp.Instance, csp.Assignment) {
		spec := ensemble.Spec{Rule: csp.MustParseRule(rule), N: n, Degrees: degrees}
		in, key, err := ensemble.Generate(t.Context(), spec, "s", 1)
		if err != nil {
			t.Fatal(err)
		}
		return in, key.Solution
	}
	impossible, err := csp.NewInstance(csp.MustParseRule("1-in-2"), 3, []int32{0, 1, 1, 2, 0, 2})
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range []string{
		"cadical {}", "minisat {} {out}", "picosat", "cryptominisat5 --maxsol 9 {xnf}", "clasp -n 3 {opb}",
		"z3 {smt2}", "cbc {lp} solve solu {out}", "glpsol --lp {lp} -o {out}", "minizinc --solver gecode {mzn}",
	} {
		t.Run(strings.Fields(line)[0], func(t *testing.T) {
			testenv.Program(t, strings.Fields(line)[0])
			for rule, n := range map[string]int{"2-in-4": 40, "01001010": 21, "6-in-12": 24} {
				in, planted := draw(rule, n)
				if got := try(t, line, in, planted, 0); got.Outcome != Solved || !math.IsNaN(got.TTS99) {
					t.Errorf("%s: %s: %s\n%s", rule, got.Outcome, got.Reason, got.Output)
				}
			}
			if got := try(t, line, impossible, nil, 0); got.Outcome != Solved {
				t.Errorf("unsatisfiable: %s: %s\n%s", got.Outcome, got.Reason, got.Output)
			}
		})
	}
	t.Run("dimod", func(t *testing.T) {
		testenv.Program(t, "python3")
		in, planted := draw("2-in-4", 12)
		got := try(t, dimodSampler, in, planted, 0)
		if strings.Contains(got.Reason, "No module named") && !testenv.Strict() {
			t.Skip("dimod is not installed")
		}
		if want := float64(len(testenv.BruteForce(in))) / 40; got.SuccessRate != want {
			t.Errorf("got %s (%s) at the rate %v, want %v", got.Outcome, got.Reason, got.SuccessRate, want)
		}
	})
}

func TestPlaceholderInAnyLetterCase(t *testing.T) {
	if solver, err := Parse("clasp {OPB}", format.CNF, format.Options{}); err != nil || solver.Format != format.OPB {
		t.Errorf("got %v, error %v", solver.Format, err)
	}
}

func TestSamplingSeconds(t *testing.T) {
	for output, want := range map[string]float64{
		"01\n10\n": 0,
		"c sampling-seconds 0.5\r\n01\nc sampling-seconds\t2e0": 2.5,
		"c sampling-seconds 1\nc sampling-seconds soon\n":       0,
		"c sampling-seconds -1\n":                               0,
		"c sampling-seconds inf\n":                              0,
	} {
		if got, ok := samplingSeconds([]byte(output)); got != want || ok != (want > 0) {
			t.Errorf("%q gives %v, %v; want %v", output, got, ok, want)
		}
	}
}
