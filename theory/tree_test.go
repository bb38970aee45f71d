package theory_test

import (
	"context"
	"errors"
	"testing"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/theory"
)

// reconstructionThreshold bisects for the Poisson mean above which the root is recovered.
func reconstructionThreshold(t *testing.T, rule string, tree theory.Tree, low, high float64) float64 {
	if testing.Short() {
		t.Skip("takes a second")
	}
	for range 6 {
		mean := (low + high) / 2
		g, _ := theory.Poisson(mean)
		overlap, err := theory.Reconstruct(t.Context(), csp.MustParseRule(rule), g, tree)
		if err != nil {
			t.Fatal(err)
		}
		if overlap > 0.5 {
			high = mean
		} else {
			low = mean
		}
	}
	return (low + high) / 2
}

func TestSmallNoiseThresholdIsDynamic(t *testing.T) {
	tree := theory.Tree{Depth: 150, Population: 2000, Noise: 0.003, Seed: "noise"}
	near(t, "2-in-4", reconstructionThreshold(t, "2-in-4", tree, 2, 4), 2.513, 0.06)
	near(t, "odd-in-4", reconstructionThreshold(t, "odd-in-4", tree, 2, 4), 2.856, 0.1)
}

func TestRobustThresholdIsSpinodal(t *testing.T) {
	tree := theory.Tree{Depth: 200, Population: 2000, Erased: 0.99, Seed: "erased"}
	near(t, "2-in-4", reconstructionThreshold(t, "2-in-4", tree, 2.5, 4.5), 3.434, 0.08)
}

func TestReconstructionOnRegularTrees(t *testing.T) {
	for _, c := range []struct {
		rule string
		l    int
		tree theory.Tree
		want float64
	}{
		{"1-in-4", 2, theory.Tree{}, 1}, // exact leaves imply the root of a locked tree
		{"1-in-4", 2, theory.Tree{Noise: 0.01}, 0},
		{"1-in-4", 3, theory.Tree{Noise: 0.01}, 1},
		{"1-in-4", 3, theory.Tree{Erased: 0.99}, 0},
		{"1-in-4", 5, theory.Tree{Erased: 0.99}, 1},
		{"010010", 8, theory.Tree{Erased: 0.99}, 0},
		{"010010", 11, theory.Tree{Erased: 0.99}, 1},
		{"2-in-4", 9, theory.Tree{Erased: 1}, 0},
	}[:size(8, 3)] {
		c.tree.Depth, c.tree.Population = 60, 1000
		got, err := theory.Reconstruct(t.Context(), csp.MustParseRule(c.rule), regular(t, c.l), c.tree)
		if err != nil {
			t.Fatal(err)
		}
		near(t, c.rule, got, c.want, 0.01)
	}
}

func TestReconstructRefuses(t *testing.T) {
	rule := csp.MustParseRule("2-in-4")
	for _, tree := range []theory.Tree{{Depth: -1}, {Population: theory.MaxPopulation + 1}, {Noise: 2}, {Erased: -1}} {
		if _, err := theory.Reconstruct(t.Context(), rule, regular(t, 3), tree); err == nil {
			t.Errorf("%+v was accepted", tree)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := theory.Reconstruct(ctx, rule, regular(t, 3), theory.Tree{}); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}
