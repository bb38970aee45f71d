package suite

import (
	"context"
	"crypto/md5"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/ensemble"
	"github.com/quietplant/quietplant/format"
	"github.com/quietplant/quietplant/internal/attempt"
	"github.com/quietplant/quietplant/internal/files"
	"github.com/quietplant/quietplant/internal/store"
	"github.com/quietplant/quietplant/theory"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func specOf(target string, count int) Spec {
	return Spec{
		Rule: csp.MustParseRule("2-in-4"), Degrees: must(theory.Regular(3)), Solver: "mock",
		Target: must(parseTarget(target)), Count: count, Seed: "a-secret-seed",
	}
}

// mock takes a simulated minute at N = 60, and twice as long for each 6 more variables.
type mock struct {
	mu    sync.Mutex
	seen  []*csp.Instance
	fault func(call int) (attempt.Outcome, error)
}

func (s *mock) try(_ context.Context, in *csp.Instance, _ csp.Assignment, limit time.Duration) (attempt.Result, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.seen = append(s.seen, in)
	if s.fault != nil {
		if outcome, err := s.fault(len(s.seen)); outcome != "" || err != nil {
			return attempt.Result{Outcome: outcome, Seconds: 1, Reason: "on purpose", Output: []byte("v 1 0\n")}, err
		}
	}
	noise := rand.New(rand.NewPCG(uint64(in.Legs()[0]), uint64(in.Legs()[1]))).NormFloat64()
	seconds := 60 * math.Exp2(float64(in.N()-60)/6+noise/2)
	if seconds > limit.Seconds() {
		return attempt.Result{Outcome: attempt.TimedOut, Seconds: limit.Seconds()}, nil
	}
	return attempt.Result{Outcome: attempt.Solved, Seconds: seconds}, nil
}

func TestACalibratedSuite(t *testing.T) {
	dir := t.TempDir()
	m := must(run(t.Context(), dir, specOf("1m", 12), Options{Jobs: 2}, new(mock).try))
	if *m.MedianSeconds < 30 || *m.MedianSeconds > 120 || m.CalibrationSeconds > 610 || !m.Complete || m.Caveats() != nil {
		t.Errorf("median %v s after %v s of calibration; %v", *m.MedianSeconds, m.CalibrationSeconds, m.Caveats())
	}
	public := string(must(os.ReadFile(filepath.Join(dir, manifestFile)))) +
		string(must(os.ReadFile(filepath.Join(dir, descriptionFile)))) +
		string(must(os.ReadFile(filepath.Join(dir, "journal", "suite.json"))))
	for _, entry := range m.Instances {
		path := filepath.Join(dir, "instances", entry.File)
		in, key := must(format.ReadFile(path)), must(ensemble.ReadKey(store.KeyOf(path)))
		if err := csp.Check(in, key.Solution); err != nil || !entry.Certified || key.Unique != ensemble.Certified ||
			entry.Clauses != 8*in.M() || *entry.FreeDimension < in.N()-in.M() {
			t.Errorf("%+v: %v", entry, err)
		}
		for _, secret := range []string{"a-secret-seed", key.Seed, key.Solution.String()} {
			if strings.Contains(public+string(must(os.ReadFile(path))), secret) {
				t.Errorf("%s is public", secret)
			}
		}
	}
	if got := must(os.ReadDir(filepath.Join(dir, "instances"))); len(got) != 12 {
		t.Errorf("instances/ holds %v", got)
	}
}

func TestALadder(t *testing.T) {
	m := must(run(t.Context(), t.TempDir(), specOf("1s..10m", 10), Options{}, new(mock).try))
	for i, entry := range m.Instances {
		want := math.Pow(600, float64(i)/9)
		if math.Abs(entry.Target/want-1) > 1e-9 || entry.censored() < want/5 || entry.censored() > want*5 {
			t.Errorf("rung %d aims at %v s and takes %v s, want %v", i, entry.Target, entry.censored(), want)
		}
	}
}

func TestResumingGoesBackToTheInterruptedInstance(t *testing.T) {
	dir, spec := t.TempDir(), specOf("1m", 5)
	spec.Seed = ""
	first := &mock{}
	finished := 0
	first.fault = func(call int) (attempt.Outcome, error) {
		if call == 4 || finished == 2 {
			return "", context.Canceled
		}
		return "", nil
	}
	for range 2 { // once in calibration, once on the third instance
		_, err := run(t.Context(), dir, spec, Options{Finished: func(Entry, int, int) { finished++ }}, first.try)
		if !errors.Is(err, context.Canceled) {
			t.Fatal(err)
		}
	}
	if text := string(must(os.ReadFile(filepath.Join(dir, manifestFile)))); !strings.Contains(text, `"complete": false`) {
		t.Errorf("the manifest of an unfinished suite: %s", text)
	}
	second := &mock{}
	m := must(run(t.Context(), dir, spec, Options{}, second.try))
	if len(second.seen) != 3 || !reflect.DeepEqual(second.seen[0], first.seen[len(first.seen)-1]) {
		t.Errorf("%d runs after the interruption, or the first was of another instance", len(second.seen))
	}

	lost := filepath.Join(dir, "instances", m.Instances[1].File)
	if err := os.Remove(lost); err != nil {
		t.Fatal(err)
	}
	spec.Count = 6
	more := must(run(t.Context(), dir, spec, Options{}, second.try))
	if sum, _, err := fileHash(lost); err != nil || sum != m.Instances[1].SHA256 {
		t.Errorf("the lost instance was not restored: %v", err)
	}
	if len(second.seen) != 4 || !reflect.DeepEqual(more.Instances[:5], m.Instances) {
		t.Errorf("extending changed the suite: %+v", more.Instances)
	}
	spec.Solver = "another"
	if _, err := run(t.Context(), dir, spec, Options{}, second.try); !errors.Is(err, ErrOtherSuite) {
		t.Errorf("with another solver: %v", err)
	}
}

func TestFailuresAreKeptAndAreNoTimes(t *testing.T) {
	dir, spec := t.TempDir(), specOf("1m", 3)
	spec.N = 40
	solver := &mock{fault: func(call int) (attempt.Outcome, error) {
		return map[int]attempt.Outcome{2: attempt.WrongModel, 4: attempt.Crashed}[call], nil
	}}
	m := must(run(t.Context(), dir, spec, Options{}, solver.try))
	if len(m.Failures()) != 2 || m.Instances[0].Seconds != nil || *m.MedianSeconds != *m.Instances[1].Seconds {
		t.Errorf("got %+v", m)
	}
	must(os.Stat(filepath.Join(dir, "instances", m.Instances[0].File)))
	must(os.Stat(filepath.Join(dir, "keys", "failures", m.Instances[0].File+".out")))

	solver = &mock{fault: func(call int) (attempt.Outcome, error) {
		if call > 2 {
			return attempt.FalseUnsat, nil
		}
		return "", nil
	}}
	_, err := run(t.Context(), t.TempDir(), specOf("1m", 3), Options{}, solver.try)
	if !errors.Is(err, ErrSolver) || len(solver.seen) != 2+maxFailures {
		t.Fatalf("got %v after %d runs", err, len(solver.seen))
	}
	_, kept, _ := strings.Cut(err.Error(), "kept as ")
	if !reflect.DeepEqual(must(format.ReadFile(kept)), solver.seen[len(solver.seen)-1]) {
		t.Errorf("%s is not the instance that failed", kept)
	}
}

func TestAnUnfinishedCountIsMarked(t *testing.T) {
	dir, spec := t.TempDir(), specOf("1m", 1)
	spec.N = 2000
	m := must(run(t.Context(), dir, spec, Options{CertifyTimeout: time.Nanosecond}, new(mock).try))
	if m.Instances[0].Certified || m.MedianSeconds != nil || !strings.Contains(m.Caveats()[0], "not certified") ||
		!strings.Contains(m.description(), "No instance is certified") {
		t.Errorf("got %+v", m)
	}
}

func TestCompetitionNames(t *testing.T) {
	dir, spec := t.TempDir(), specOf("1m", 1)
	spec.N, spec.Competition = 40, true
	name := must(run(t.Context(), dir, spec, Options{}, new(mock).try)).Instances[0].File
	text := must(files.Read(filepath.Join(dir, "instances", name), 1<<20))
	numbers := strings.Fields(regexp.MustCompile(`(?m)^[cp].*$`).ReplaceAllString(string(text), ""))
	if want := fmt.Sprintf("%x-2-in-4-n40-0001.cnf.xz", md5.Sum([]byte(strings.Join(numbers, " ")))); name != want {
		t.Errorf("got %s, want %s", name, want)
	}
	digest := &clauseDigest{digest: md5.New()}
	for _, c := range []byte("c 7 0\np cnf 3 2\n1 -2 0\n2 3 0\n") {
		must(digest.Write([]byte{c}))
	}
	if got := fmt.Sprintf("%x", digest.digest.Sum(nil)); got != "5c199826eee734c6484e691f3c129214" {
		t.Errorf("the GBD hash is %s", got)
	}
}

// The fixture was written by the first release, and was interrupted on its second instance.
func TestAnOldFolderResumes(t *testing.T) {
	dir, spec, solver := t.TempDir(), specOf("1s", 2), &mock{}
	if err := os.CopyFS(dir, os.DirFS("testdata/version1")); err != nil {
		t.Fatal(err)
	}
	m := must(run(t.Context(), dir, spec, Options{}, solver.try))
	if len(solver.seen) != 1 || len(m.Calibration) < 2 || len(m.Instances) != 2 || m.Instances[0].Seconds == nil {
		t.Errorf("got %+v after %d runs", m, len(solver.seen))
	}
}
