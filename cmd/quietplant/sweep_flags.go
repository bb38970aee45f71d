package main

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/quietplant/quietplant/experiment"
	"github.com/quietplant/quietplant/theory"
)

// sweepGrid holds the flags that take lists and ranges. Repeating one adds to its list.
type sweepGrid struct {
	sizes   []int
	degrees []theory.Degrees
}

func (g *sweepGrid) add(cmd *cobra.Command) {
	cmd.Flags().FuncP("sizes", "n", "the `list` of sizes N, such as 50,100 or 40:200:20", func(text string) error {
		sizes, err := experiment.ParseWholeAxis(text)
		g.sizes = append(g.sizes, sizes...)
		return err
	})
	cmd.Flags().Func("degree", "a `list` of regular degrees, such as 3,4 or 3:6", func(text string) error {
		degrees, err := experiment.ParseWholeAxis(text)
		if err != nil {
			return err
		}
		return sweepAddDegrees(g, degrees, theory.Regular)
	})
	cmd.Flags().Func("poisson", "a `list` of Poisson mean degrees, such as 3.2:3.7:0.05", func(text string) error {
		means, err := experiment.ParseAxis(text)
		if err != nil {
			return err
		}
		return sweepAddDegrees(g, means, theory.Poisson)
	})
	cmd.Flags().Func("degrees", "degrees with their `shares`, such as 3:0.5,4:0.5; repeat it for more points",
		func(text string) error { return sweepAddDegrees(g, []string{text}, theory.ParseDegrees) })
	cmd.MarkFlagsMutuallyExclusive("degree", "poisson", "degrees")
}

func sweepAddDegrees[T int | float64 | string](g *sweepGrid, values []T, law func(T) (theory.Degrees, error)) error {
	for _, value := range values {
		degrees, err := law(value)
		if err != nil {
			return err
		}
		g.degrees = append(g.degrees, degrees)
	}
	return nil
}

// sweepMeasure holds --measure and the flags of every measure. Several measures may share a flag's name,
// so its values are kept as text until the measure is known.
type sweepMeasure struct {
	name  string
	flags map[string]*sweepMeasureFlag
}

type sweepMeasureFlag struct {
	owners, values []string
	argument       string
}

func (f *sweepMeasureFlag) String() string { return "" }
func (f *sweepMeasureFlag) Type() string   { return f.argument }
func (f *sweepMeasureFlag) Set(text string) error {
	f.values = append(f.values, text)
	return nil
}

func (m *sweepMeasure) add(cmd *cobra.Command) {
	names := experiment.MeasureNames()
	cmd.Flags().StringVar(&m.name, "measure", "", "the `name` of what to measure: "+strings.Join(names, ", "))
	m.flags = map[string]*sweepMeasureFlag{}
	for _, name := range names {
		measure, _ := experiment.NewMeasure(name)
		var own flag.FlagSet
		measure.Flags(&own)
		own.VisitAll(func(f *flag.Flag) { m.addFlag(cmd, name, f) })
	}
}

func (m *sweepMeasure) addFlag(cmd *cobra.Command, owner string, f *flag.Flag) {
	argument, usage := flag.UnquoteUsage(f)
	if !slices.Contains([]string{"", "0", "0s", "false"}, f.DefValue) {
		usage += " (default " + f.DefValue + ")"
	}
	usage = owner + ": " + usage
	if shared := m.flags[f.Name]; shared != nil {
		shared.owners = append(shared.owners, owner)
		cmd.Flags().Lookup(f.Name).Usage += "\n" + usage
		return
	}
	m.flags[f.Name] = &sweepMeasureFlag{owners: []string{owner}, argument: argument}
	added := cmd.Flags().VarPF(m.flags[f.Name], f.Name, "", usage)
	if argument == "" {
		m.flags[f.Name].argument, added.NoOptDefVal = "bool", "true"
	}
}

func (m *sweepMeasure) measure() (experiment.Measure, error) {
	if m.name == "" {
		return nil, errors.New("give --measure, one of " + strings.Join(experiment.MeasureNames(), ", "))
	}
	measure, err := experiment.NewMeasure(m.name)
	if err != nil {
		return nil, err
	}
	var own flag.FlagSet
	measure.Flags(&own)
	for _, name := range slices.Sorted(maps.Keys(m.flags)) {
		for _, value := range m.flags[name].values {
			if own.Lookup(name) == nil {
				return nil, fmt.Errorf("--%s is for --measure %s", name, strings.Join(m.flags[name].owners, " or "))
			}
			if err := own.Set(name, value); err != nil {
				return nil, fmt.Errorf("invalid argument %q for --%s: %w", value, name, err)
			}
		}
	}
	return measure, nil
}
