//go:build unix

package main

import (
	"encoding/csv"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/quietplant/quietplant/internal/testenv"
)

// guideBlock matches a fenced block, with the name of its file if the paragraph before it gives one.
var guideBlock = regexp.MustCompile("(?s)(?:Save this as `([^`]+)`[^`]*)?```(\\w+)\n(.*?)```")

// guideRun saves a guide's programs in an empty folder and runs all its commands there, with other values for the
// variables that it sets. It returns the folder and the standard output.
func guideRun(t *testing.T, name string, variables map[string]string, programs ...string) (dir, output string) {
	t.Helper()
	if testing.Short() {
		t.Skip("runs outside programs for seconds")
	}
	for _, program := range programs {
		testenv.Program(t, program)
	}
	page, err := os.ReadFile(filepath.Join("../../docs/guides", name))
	if err != nil {
		t.Fatal(err)
	}
	dir, script := t.TempDir(), ""
	for _, block := range guideBlock.FindAllStringSubmatch(string(page), -1) {
		if file, language, text := block[1], block[2], block[3]; language == "sh" {
			script += text
		} else if err := os.WriteFile(filepath.Join(dir, file), []byte(text), 0o600); err != nil {
			t.Fatalf("a block of %s that is not saved: %v", language, err)
		}
	}
	for variable, value := range variables {
		setting := regexp.MustCompile(`(?m)^` + variable + `=.*$`)
		if !setting.MatchString(script) {
			t.Fatalf("%s does not set %s", name, variable)
		}
		script = setting.ReplaceAllLiteralString(script, variable+"='"+strings.ReplaceAll(value, "'", `'\''`)+"'")
	}
	shell := exec.CommandContext(t.Context(), "sh", "-euc", script)
	shell.Dir, shell.Stderr = dir, t.Output()
	printed, err := shell.Output()
	if err != nil {
		t.Fatalf("%v after\n%s", err, printed)
	}
	return dir, string(printed)
}

func guideWant(t *testing.T, output string, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile("(?m)" + pattern).MatchString(output) {
			t.Errorf("no match for %q in\n%s", pattern, output)
		}
	}
}

// guideTable reads the numbers of a CSV file, a row at a time and by their columns' names.
func guideTable(t *testing.T, path string, rows int) []map[string]float64 {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	lines, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	if err != nil || len(lines) != 1+rows {
		t.Fatalf("want %d rows in\n%s\nerror %v", rows, text, err)
	}
	table := make([]map[string]float64, rows)
	for r, line := range lines[1:] {
		table[r] = map[string]float64{}
		for c, cell := range line {
			if value, err := strconv.ParseFloat(cell, 64); err == nil {
				table[r][lines[0][c]] = value
			}
		}
	}
	return table
}

func TestGuideCompetition(t *testing.T) {
	t.Parallel()
	dir, output := guideRun(t, "competition.md", map[string]string{"target": "50ms", "count": "3"},
		"cadical", "minisat", "xzcat", "tar")
	guideWant(t, output, `verdict +hard`, `^3 instances with N`, `each instance has exactly two solutions`,
		`^valid: the model`, `^s UNSATISFIABLE`, `^ *3 SATISFIABLE`,
		`^instances/[0-9a-f]{32}-2-in-4-n\d+-0003\.cnf\.xz$`, `^manifest\.json$`, `^description\.txt$`)
	archive, err := os.ReadFile(filepath.Join(dir, "entry.tar"))
	if err != nil {
		t.Fatal(err)
	}
	if secret := regexp.MustCompile(`"seed"|"solution"|keys/|journal/`).Find(archive); secret != nil {
		t.Errorf("the archive holds %s", secret)
	}
}

func TestGuideAnnealer(t *testing.T) {
	t.Parallel()
	if exec.Command("python3", "-c", "import dimod").Run() != nil && !testenv.Strict() {
		t.Skip("dimod is not installed")
	}
	dir, output := guideRun(t, "annealer.md", map[string]string{"sizes": "12,20", "trials": "3", "reads": "150"},
		"python3")
	guideWant(t, output, `^valid: \d+ of 150 samples`, `^TTS99: [\d.]+ s`, `^overlap.* best 1$`,
		`^tts/tts99_seconds_median\.png$`)
	for _, row := range guideTable(t, filepath.Join(dir, "tts", "summary.csv"), 2) {
		if row["solved"] < 2 || row["tts99_seconds_median"] <= 0 {
			t.Errorf("no TTS99 in %v", row)
		}
	}
	if _, ok := guideTable(t, filepath.Join(dir, "tts", "solvers.csv"), 1)[0]["tts99_exponent"]; !ok {
		t.Error("no exponent")
	}
}

func TestGuidePhysicist(t *testing.T) {
	t.Parallel()
	clone, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	dir, output := guideRun(t, "physicist.md",
		map[string]string{"n": "2000", "trials": "4", "means": "11,16", "clone": clone}, "go")
	guideWant(t, output, `l_d:.* 3\.654`, `l_s:.* 6\.208`, `l_l:.* 13\.000`, `^spinodal/uniform\.pdf$`,
		`^predicted l_l = 13\.000$`, `^mean degree 10\.40: uniform 1\.00, success 0\.00$`,
		`^mean degree 16\.25: uniform 0\.00, success (1\.00|0\.75)$`, `^from-go/summary\.csv$`)
	table := guideTable(t, filepath.Join(dir, "spinodal", "summary.csv"), 4)
	below, above := table[1], table[3]
	if below["uniform"] < 0.75 || below["success"] > 0 || above["uniform"] > 0 || above["success"] < 0.75 {
		t.Errorf("below l_l: %v\nabove it: %v", below, above)
	}
}
