package runner

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestParse(t *testing.T) {
	const path = "/a b/$(x);{out}.cnf"
	for line, want := range map[string][]string{
		"cadical  -q\t{}":           {"cadical", "-q", path},
		"cadical -q":                {"cadical", "-q", path},
		"minisat {} {out}":          {"minisat", path, "result"},
		`'my solver' --in={} ""`:    {"my solver", "--in=" + path, ""},
		`s "it's" '$HOME|*' ~ '{}'`: {"s", "it's", "$HOME|*", "~", path},
	} {
		c, err := Parse(line)
		if got := c.fill(path, "result"); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %q, %v; want %q", line, got, err, want)
		}
	}
	for line, want := range map[string]string{
		" ": "names no program", "{}": "names no program", "s 'a": "not closed",
		"s {} > out": "needs a shell", "s {}|tail": "needs a shell",
	} {
		if _, err := Parse(line); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", line, err, want)
		}
	}
}

func TestBackslashes(t *testing.T) {
	const line = `C:\bin\s.exe a\ b "\"\n" '\'`
	if got, _ := split(line, true); !slices.Equal(got, []string{"C:bins.exe", "a b", `"\n`, `\`}) {
		t.Errorf("with escapes: %q", got)
	}
	if got, _ := split(`"C:\my bin\s.exe" D:\`, false); !slices.Equal(got, []string{`C:\my bin\s.exe`, `D:\`}) {
		t.Errorf("without escapes: %q", got)
	}
}

func TestQuotedArgumentsSurvive(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		args := rapid.SliceOf(rapid.String()).Draw(t, "args")
		line := ""
		for _, arg := range args {
			line += " '" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
		}
		if got, err := split(line, true); err != nil || !slices.Equal(got, args) {
			t.Fatalf("got %q, %v", got, err)
		}
	})
}

func TestFindNamesAMissingProgram(t *testing.T) {
	c, _ := Parse("no-such-solver {}")
	if err := c.Find(); err == nil || !strings.Contains(err.Error(), `cannot run the solver "no-such-solver"`) {
		t.Errorf("got %v", err)
	}
}
