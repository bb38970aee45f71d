package format_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/format"
	"github.com/quietplant/quietplant/internal/testenv"
)

// sample is a small instance, perhaps a twin, with the number of solutions that brute force finds.
type sample struct {
	in        *csp.Instance
	options   format.Options
	solutions int
}

type shape struct {
	rule string
	n, m int
}

var (
	everyConsumer = []shape{{"2-in-4", 8, 5}, {"odd-in-4", 7, 5}, {"01001010", 8, 4}}
	// fewSolutions suits the programs that must be run again for each solution.
	fewSolutions = []shape{{"2-in-4", 8, 7}, {"odd-in-4", 7, 9}, {"01001010", 10, 7}}
	edgeCases    = []shape{{"1-in-1", 2, 1}, {"2-in-4", 4, 0}, {"0-or-3-or-9-in-9", 9, 2}}
	wideRules    = []shape{{"6-in-12", 14, 5}, {"odd-in-11", 13, 6}, {"2-or-5-or-9-in-12", 14, 6}}
)

// samples gives each shape plain and as a twin. The last variable is in no constraint.
func samples(shapes ...[]shape) []sample {
	var list []sample
	for _, s := range slices.Concat(shapes...) {
		in, x := planted(seeded(7), csp.MustParseRule(s.rule), s.n, s.m)
		if s.m > 0 {
			in, _ = csp.NewInstance(in.Rule(), s.n+1, in.Legs())
			x = append(x, true)
		}
		count, excluded := len(testenv.BruteForce(in)), 1
		if in.Rule().Symmetric() {
			excluded = 2
		}
		list = append(list, sample{in, format.Options{}, count}, sample{in, format.Options{Exclude: x}, count - excluded})
	}
	return list
}

func save(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// run returns what a program prints. Solvers' exit codes tell the verdict, so they are no error.
func run(t *testing.T, program string, args ...string) string {
	t.Helper()
	if testing.Short() {
		t.Skip("runs outside programs")
	}
	cmd := exec.CommandContext(t.Context(), testenv.Program(t, program), args...)
	output, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return string(output)
}

func capture(t *testing.T, pattern, output string) string {
	t.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(output)
	if match == nil {
		t.Fatalf("no %q in\n%s", pattern, output)
	}
	return match[1]
}

// counter has a real program count the models of a file, auxiliary variables included.
type counter func(t *testing.T, path, text string, variables int) int

func claspCount(t *testing.T, path, _ string, _ int) int {
	count, _ := strconv.Atoi(capture(t, `Models +: (\d+)\n`, run(t, "clasp", "-n0", "-q", path)))
	return count
}

func cryptominisatCount(t *testing.T, path, _ string, _ int) int {
	output := run(t, "cryptominisat5", "--verb=0", "--maxsol=100000", path)
	capture(t, `(s UNSATISFIABLE)`, output)
	return strings.Count(output, "s SATISFIABLE")
}

func miniZincCount(t *testing.T, path, _ string, _ int) int {
	output := run(t, "minizinc", "--solver", "gecode", "--all-solutions", path)
	capture(t, `(?m)^(=====)`, output)
	return strings.Count(output, "x = ")
}

func z3Count(t *testing.T, path, text string, variables int) int {
	output := run(t, "z3", path)
	if satisfiable := strings.HasPrefix(output, "sat\n"); satisfiable && strings.Count(output, "(x") != variables {
		t.Fatalf("z3 did not print every value:\n%s", output)
	}
	script, _, _ := strings.Cut(text, "(check-sat)")
	var queries strings.Builder
	for code := range 1 << variables {
		queries.WriteString("(check-sat-assuming (")
		for v := range variables {
			fmt.Fprintf(&queries, []string{" (not x%d)", " x%d"}[code>>v&1], v+1)
		}
		queries.WriteString("))\n")
	}
	output = run(t, "z3", save(t, "all.smt2", script+queries.String()))
	if strings.Count(output, "sat\n") != 1<<variables || strings.Contains(output, "error") {
		t.Fatalf("z3 printed\n%.500s", output)
	}
	return 1<<variables - strings.Count(output, "unsat\n")
}

// cutCount solves an LP again and again, cutting off each solution. The pattern finds the variables that are 1.
func cutCount(solve func(t *testing.T, path, result string), feasible, infeasible, pattern string) counter {
	return func(t *testing.T, path, text string, variables int) int {
		for count := range 100 {
			solve(t, path, path+".sol")
			result, err := os.ReadFile(path + ".sol")
			if err != nil {
				t.Fatal(err)
			}
			if capture(t, "("+feasible+"|"+infeasible+")", string(result)) != feasible {
				return count
			}
			ones := regexp.MustCompile(pattern).FindAllStringSubmatch(string(result), -1)
			signs := slices.Repeat([]string{"+"}, variables)
			for _, match := range ones {
				v, _ := strconv.Atoi(match[1])
				signs[v-1] = "-"
			}
			cut := fmt.Sprintf(" cut%d:", count)
			for v, sign := range signs {
				cut += fmt.Sprintf(" %s x%d", sign, v+1)
			}
			text = strings.Replace(text, "Binary\n", fmt.Sprintf("%s >= %d\nBinary\n", cut, 1-len(ones)), 1)
			path = save(t, "cut.lp", text)
		}
		return -1
	}
}

func TestRealProgramsCountTheSameModels(t *testing.T) {
	// GLPK's plain solution names columns by position, so this also checks that they keep their numbers.
	glpk := cutCount(func(t *testing.T, path, result string) { run(t, "glpsol", "--lp", path, "-w", result) },
		"INTEGER OPTIMAL", "INTEGER EMPTY", `(?m)^j (\d+) 1$`)
	cbc := cutCount(func(t *testing.T, path, result string) {
		run(t, "cbc", path, "cuts", "off", "heuristics", "off", "solve", "solution", result)
	}, "Optimal", "nfeasible", `x(\d+) +1 `)
	for _, c := range []struct {
		name   string
		format format.Format
		count  counter
		shapes [][]shape
	}{
		{"clasp", format.CNF, claspCount, [][]shape{everyConsumer, edgeCases, wideRules}},
		{"clasp", format.OPB, claspCount, [][]shape{everyConsumer, edgeCases, wideRules}},
		{"cryptominisat", format.XNF, cryptominisatCount, [][]shape{everyConsumer, edgeCases, wideRules}},
		{"glpk", format.LP, glpk, [][]shape{fewSolutions, edgeCases[:2]}},
		{"cbc", format.LP, cbc, [][]shape{fewSolutions}},
		{"z3", format.SMT, z3Count, [][]shape{everyConsumer, edgeCases[:2]}},
		{"minizinc", format.MiniZinc, miniZincCount, [][]shape{everyConsumer, edgeCases[:1]}},
	} {
		t.Run(c.name+"/"+string(c.format), func(t *testing.T) {
			t.Parallel()
			for _, s := range samples(c.shapes...) {
				text := written(t, s.in, c.format, s.options)
				path := save(t, "model"+c.format.Extension(), text)
				if got := c.count(t, path, text, c.format.Variables(s.in)); got != s.solutions {
					t.Errorf("%v, excluding %v: %d models, want %d", s.in.Rule(), s.options.Exclude, got, s.solutions)
				}
			}
		})
	}
}

func TestCadicalReadsStrictly(t *testing.T) {
	for _, s := range samples(everyConsumer, edgeCases, wideRules) {
		output := run(t, "cadical", "--strict", "-q", save(t, "model.cnf", written(t, s.in, format.CNF, s.options)))
		if verdict := capture(t, `(?m)^s (\w+)`, output); (verdict == "SATISFIABLE") != (s.solutions > 0) {
			t.Errorf("%v with %d solutions is %s", s.in.Rule(), s.solutions, verdict)
		}
	}
}

func TestDimodFindsTheSameEnergies(t *testing.T) {
	if output := run(t, "python3", "-c", "import dimod"); output != "" && !testenv.Strict() {
		t.Skip("dimod is not installed")
	}
	args := []string{"testdata/energies.py"}
	var checks []func(landscape)
	for _, s := range samples(everyConsumer, edgeCases) {
		for _, f := range []format.Format{format.BQM, format.COO} {
			for _, ising := range []bool{false, true} {
				if s.options.Exclude != nil {
					continue
				}
				text := written(t, s.in, f, format.Options{Ising: ising})
				args = append(args, strconv.Itoa(s.in.N()), save(t, "model"+f.Extension(), text))
				ground := 0
				if f == format.COO {
					ground, _ = strconv.Atoi(capture(t, `ground energy (-?\d+)`, text))
				}
				checks = append(checks, func(l landscape) { l.check(t, s.in, ising, ground) })
			}
		}
	}
	output := run(t, "python3", args...)
	decoder := json.NewDecoder(strings.NewReader(output))
	for _, check := range checks {
		var l landscape
		if err := decoder.Decode(&l); err != nil {
			t.Fatalf("%v in\n%.2000s", err, output)
		}
		check(l)
	}
}
