package main

import (
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/quietplant/quietplant/certify"
	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/ensemble"
	"github.com/quietplant/quietplant/format"
	"github.com/quietplant/quietplant/internal/files"
	"github.com/quietplant/quietplant/internal/random"
	"github.com/quietplant/quietplant/internal/store"
	"github.com/quietplant/quietplant/theory"
)

func init() { commands = append(commands, newGenerate) }

const generateMaxCount = 1_000_000

type generateCommand struct {
	common
	graph  graphFlags
	output formatFlags

	spec                         ensemble.Spec
	unique                       bool
	count, tries                 int
	seed, path, key, compression string

	batch  bool
	format format.Format
}

func newGenerate() *cobra.Command {
	g := &generateCommand{}
	cmd := &cobra.Command{
		Use:   "generate PROBLEM -n N",
		Short: "Make an instance with a hidden solution, and its private key",
		Long: `Make an instance with a hidden solution, and its private key.

PROBLEM is a rule such as 2-in-4, 2-or-4-in-6, odd-in-4 or 00100. Without --degree, --poisson or --degrees, the graph
has the smallest regular degree that is hard and has a single solution.

The instance is public. The seed and the solution go only into the key: PATH.key, or keys/ with --count.`,
		Example: `  quietplant generate 2-in-4 -n 200 --unique -o hard.cnf
  quietplant generate 3-in-6 -n 120 --unique --count 20 --format opb -o set
  quietplant generate 2-in-4 -n 100000 --poisson 3.2 --key big.key > big.occ`,
		Args: operands("PROBLEM"),
		RunE: g.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	addVariables(cmd, &g.spec.N, "the number `N` of variables")
	g.graph.add(cmd)
	flags.BoolVar(&g.spec.Random, "random", false, "plant no solution, so that there may be none")
	flags.BoolVar(&g.unique, "unique", false, "redraw until an exact count proves the solution unique")
	flags.IntVar(&g.tries, "tries", certify.DefaultTries, "with --unique, give up after this `number` of draws")
	g.addTimeout(cmd, 10*time.Minute, "with --unique, give up certifying an instance after this `duration`")
	flags.StringVar(&g.seed, "seed", "",
		"draw from this `text`; a short one can be guessed, and reveals the solution (default 128 random bits)")
	flags.StringVarP(&g.path, "output", "o", files.Standard, "write to this `path`: a file, or with --count a folder")
	flags.StringVar(&g.key, "key", "", "write the key to this `file` (default PATH.key)")
	flags.IntVar(&g.count, "count", 0, "make this `number` of instances, in PATH/instances and PATH/keys")
	g.output.add(cmd)
	flags.StringVar(&g.compression, "compress", "", "with --count, compress the instances by `method`: gz, xz or zst")
	g.addForce(cmd)
	g.addThreads(cmd)
	g.addJSON(cmd)
	g.addQuiet(cmd)
	return cmd
}

// setN reads decimal even after a leading 0, and takes 1e6 too.
func (g *generateCommand) run(cmd *cobra.Command, args []string) error {
	if err := g.checkFlags(cmd); err != nil {
		return err
	}
	if err := g.chooseEnsemble(args[0]); err != nil {
		return err
	}
	if err := g.chooseOutput(); err != nil {
		return err
	}
	if g.seed == "" {
		g.seed = random.NewSeed()
	}
	made, err := g.makeAll(cmd)
	if err != nil {
		return err
	}
	return g.report(cmd, made)
}

func (g *generateCommand) checkFlags(cmd *cobra.Command) error {
	given := cmd.Flags().Changed
	g.batch = given("count")
	g.compression = strings.TrimPrefix(strings.ToLower(g.compression), ".")
	for _, fault := range []struct {
		found   bool
		message string
	}{
		{!given("variables"), "give the number of variables, as in -n 200"},
		{given("seed") && g.seed == "", "the seed is empty; leave --seed out for a random one"},
		{given("key") && g.key == "" || g.path == "", "the name of an output file is empty"},
		{g.tries < 1, "--tries must be at least 1"},
		{g.batch && (g.count < 1 || g.count > generateMaxCount), fmt.Sprint("--count must be from 1 to ", generateMaxCount)},
		{g.batch && files.IsStream(g.path), "--count needs a folder, as in -o set"},
		{g.batch && given("key"), "--count puts the keys in PATH/keys, so it takes no --key"},
		{!g.batch && given("compress"), "--compress goes with --count; end the name of one file in .gz, .xz or .zst"},
		{!slices.Contains([]string{"", "gz", "xz", "zst"}, g.compression), "--compress takes gz, xz or zst"},
		{g.json && slices.Contains([]string{g.path, g.key}, files.Standard), "--json needs standard output; give -o FILE"},
	} {
		if fault.found {
			return errors.New(fault.message)
		}
	}
	return nil
}

func (g *generateCommand) chooseEnsemble(problem string) (err error) {
	if g.spec.Rule, err = csp.ParseRule(problem); err != nil {
		return err
	}
	if g.spec.Degrees, err = g.graph.degrees(g.spec.Rule); err != nil {
		return err
	}
	if g.unique {
		err = certify.Check(g.spec)
	} else {
		err = g.spec.Check()
	}
	if errors.Is(err, theory.ErrNotFactorized) {
		return fmt.Errorf("%w; --random takes any rule on any graph", err)
	}
	return err
}

// chooseOutput refuses now what would fail after the long work.
func (g *generateCommand) chooseOutput() (err error) {
	g.output.options.Force = g.force
	named := g.path
	if g.batch {
		named = ""
	}
	if g.format, err = g.output.resolve(named); err != nil {
		return err
	}
	m := int(math.Round(float64(g.spec.N) * g.spec.Degrees.Mean() / float64(g.spec.Rule.K())))
	if err := format.Check(g.spec.Rule, g.spec.N, m, g.format, g.output.options); err != nil {
		return err
	}
	if g.key == "" && files.IsStream(g.path) {
		if g.seed == "" && !g.spec.Random && g.path != os.DevNull {
			return errors.New("the solution would be lost: name a file with -o, as in -o hard.cnf, " +
				"or name the key of this stream with --key FILE")
		}
		g.key = os.DevNull
	}
	if !g.batch {
		return g.place(0).Check(g.force)
	}
	if _, err := os.Stat(g.path); errors.Is(err, os.ErrNotExist) {
		return nil
	}
	for i := range g.count {
		// A subfolder that is yet to be made is no fault.
		if err := g.place(i).Check(g.force); errors.Is(err, os.ErrExist) {
			return err
		}
	}
	return nil
}

// stem names instance i of a batch by public facts alone.
func (g *generateCommand) stem(i int) string {
	return fmt.Sprintf("%v-n%d-%0*d", g.spec.Rule, g.spec.N, max(4, len(fmt.Sprint(g.count))), i+1)
}

func (g *generateCommand) place(i int) store.Place {
	switch {
	case g.batch:
		return store.Folder(g.path).Place(g.stem(i), strings.TrimSuffix(g.format.Extension()+"."+g.compression, "."))
	case g.key != "":
		return store.Place{Instance: g.path, Key: g.key}
	}
	return store.Beside(g.path)
}
