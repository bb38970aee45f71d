package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/theory"
)

// graphFlags is the GRAPH of a command: one of --degree, --poisson and --degrees.
type graphFlags struct {
	given  bool
	chosen theory.Degrees
}

func (g *graphFlags) add(cmd *cobra.Command) {
	flag := func(name, usage string, parse func(string) (theory.Degrees, error)) {
		cmd.Flags().Func(name, usage, func(text string) (err error) {
			if g.given {
				return errors.New("give only one of --degree, --poisson and --degrees")
			}
			g.given = true
			g.chosen, err = parse(strings.TrimSpace(text))
			return err
		})
	}
	flag("degree", "put every variable in `L` constraints", func(text string) (theory.Degrees, error) {
		l, err := strconv.Atoi(text)
		if err != nil {
			return theory.Degrees{}, errors.New("give a whole number such as 3; --poisson takes a mean such as 3.2")
		}
		return theory.Regular(l)
	})
	flag("poisson", "draw Poisson degrees of at least 2, with this `mean`", func(text string) (theory.Degrees, error) {
		mean, err := strconv.ParseFloat(text, 64)
		if err != nil {
			return theory.Degrees{}, errors.New("give a mean degree such as 3.2")
		}
		return theory.Poisson(mean)
	})
	flag("degrees", "draw degrees with these `shares`, such as 3:0.5,4:0.5", theory.ParseDegrees)
}

// degrees is the GRAPH that was given, or else the smallest regular degree that is hard with a single solution.
func (g *graphFlags) degrees(rule csp.Rule) (theory.Degrees, error) {
	if g.given {
		return g.chosen, nil
	}
	l, err := theory.DefaultDegree(rule)
	if err != nil {
		return theory.Degrees{}, fmt.Errorf("%w; or choose a graph with --degree, --poisson or --degrees", err)
	}
	return theory.Regular(l)
}
