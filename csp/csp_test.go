package csp_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/internal/testenv"
)

func TestRuleNamesAndProperties(t *testing.T) {
	for _, c := range []struct {
		text, vector, name                 string
		modulus                            int
		locked, symmetric, trivial, parity bool
	}{
		{"2-IN-4", "00100", "2-in-4", 0, true, true, false, false},
		{" 0100\n", "0100", "1-in-3", 0, true, false, false, false},
		{"4-or-2-in-6", "0010100", "2-or-4-in-6", 2, true, true, false, false},
		{"Odd-in-4", "01010", "odd-in-4", 2, true, true, false, true},
		{"1010", "1010", "even-in-3", 2, true, false, true, true},
		{"010010010", "010010010", "1-or-4-or-7-in-8", 3, true, true, false, false},
		{"01001010", "01001010", "1-or-4-or-6-in-7", 1, true, false, false, false},
		{"0110", "0110", "1-or-2-in-3", 1, false, true, false, false},
		{"32-in-32", strings.Repeat("0", 32) + "1", "32-in-32", 0, true, false, true, false},
	} {
		r := csp.MustParseRule(c.text)
		got := c
		got.vector, got.name, got.modulus = r.Vector(), r.String(), r.Modulus()
		got.locked, got.symmetric, got.trivial, got.parity = r.Locked(), r.Symmetric(), r.Trivial(), r.Parity()
		if got != c {
			t.Errorf("got %+v, want %+v", got, c)
		}
	}
}

func TestBadRulesShowAnExample(t *testing.T) {
	for _, text := range []string{"", "1", "0000", "5-in-4", "-1-in-4", "2-in-33", "odd-in-9999999999", "2in4", "a-in-4"} {
		if _, err := csp.ParseRule(text); err == nil || !strings.Contains(err.Error(), "like 2-in-4") {
			t.Errorf("%q gave %v", text, err)
		}
	}
}

func FuzzParseRule(f *testing.F) {
	for _, text := range []string{"2-in-4", "2-or-4-in-6", "even-in-5", "00100"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		rule, err := csp.ParseRule(text)
		if err == nil && (csp.MustParseRule(rule.String()) != rule || csp.MustParseRule(rule.Vector()) != rule) {
			t.Errorf("%q does not survive printing", text)
		}
	})
}

func TestNewInstanceNamesTheFault(t *testing.T) {
	for want, legs := range map[string][]int32{
		"constraint 2: variable 3 is repeated":     {0, 1, 2, 2, 0, 2},
		"constraint 1: variable 5 is outside 1..4": {0, 1, 4},
		"do not make whole constraints":            {0, 1},
	} {
		_, err := csp.NewInstance(csp.MustParseRule("1-in-3"), 4, legs)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestCheckFindsTheFirstViolation(t *testing.T) {
	in, err := csp.NewInstance(csp.MustParseRule("1-in-3"), 4, []int32{0, 1, 2, 1, 2, 3, 3, 0, 1})
	if err != nil {
		t.Fatal(err)
	}
	x := csp.Assignment{false, true, false, true}
	violation, ok := errors.AsType[*csp.ViolationError](csp.Check(in, x))
	if !ok || violation.Constraint != 1 || violation.Sum != 2 || csp.Violated(in, x) != 2 {
		t.Errorf("got %v, and %d in all", violation, csp.Violated(in, x))
	}
	if csp.Check(in, csp.Assignment{false, true, false, false}) != nil || csp.Check(in, x[:3]) == nil {
		t.Error("a solution was refused, or a short assignment accepted")
	}
}

func TestComponentsAndIncidenceMatchFlooding(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 200 {
		in := testenv.RandomInstance(rng, csp.MustParseRule("1-in-3"), 30, rng.IntN(16))
		incidence, want, count := in.Incidence(), slices.Repeat([]int32{-1}, in.N()), int32(0)
		var flood func(v int32)
		flood = func(v int32) {
			if want[v] >= 0 {
				return
			}
			want[v] = count
			for _, a := range incidence.Of(v) {
				for _, u := range in.Constraint(int(a)) {
					flood(u)
				}
			}
		}
		for v := range int32(in.N()) {
			if want[v] < 0 {
				flood(v)
				count++
			}
		}
		if got, n := in.Components(); !slices.Equal(got, want) || n != int(count) {
			t.Fatalf("%v: got %v, want %v", in.Legs(), got, want)
		}
	}
}
