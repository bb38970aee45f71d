package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"sync/atomic"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/quietplant/quietplant/certify"
	"github.com/quietplant/quietplant/ensemble"
	"github.com/quietplant/quietplant/internal/random"
	"github.com/quietplant/quietplant/internal/store"
)

// generateMaxEdgesAtOnce bounds the memory of a batch: large instances take turns, each on more threads.
const generateMaxEdgesAtOnce = 1 << 26

// generateMade is what may be said in public about a written instance.
type generateMade struct {
	Instance    string              `json:"instance"`
	Key         string              `json:"key"`
	Constraints int                 `json:"m"`
	Unique      ensemble.Uniqueness `json:"unique"`
	Tries       int                 `json:"tries"`
}

func (g *generateCommand) makeAll(cmd *cobra.Command) ([]generateMade, error) {
	edges := int(float64(g.spec.N) * g.spec.Degrees.Mean())
	workers := max(1, min(g.threads, g.count, generateMaxEdgesAtOnce/max(edges, 1)))
	g.output.options.Threads = g.threads / workers
	if g.unique {
		if err := g.forecast(cmd); err != nil {
			return nil, err
		}
	}
	if g.batch {
		return g.makeBatch(cmd, workers)
	}
	counting := g.progress(cmd, "certifying")
	drawn, err := g.draw(cmd.Context(), g.seed, counting.set)
	counting.close()
	if err != nil {
		return nil, err
	}
	writing := g.progress(cmd, "writing")
	defer writing.close()
	g.output.options.Progress = writing.set
	made, err := g.write(cmd.Context(), g.place(0), drawn)
	return []generateMade{made}, err
}

// forecast speaks up about a long count, and refuses one so far past --timeout that no error of the estimate saves it.
func (g *generateCommand) forecast(cmd *cobra.Command) error {
	const long, hopeless = 5.0, 20.0
	seconds, err := certify.Estimate(cmd.Context(), g.spec)
	if err != nil {
		return err
	}
	threads, budget := float64(min(g.output.options.Threads, runtime.NumCPU())), g.timeout.Seconds()
	seconds /= threads
	message := "certifying an instance would take about " + roughTime(seconds)
	if math.IsInf(seconds, 1) {
		message = "certifying an instance would never end"
	}
	if budget > 0 && seconds > budget {
		n, err := certify.LargestN(cmd.Context(), g.spec, budget*threads/2) // with room for a slow instance
		if err != nil {
			return err
		}
		message += fmt.Sprintf(", and --timeout is %v", g.timeout)
		if n > 0 {
			message += fmt.Sprintf("; the largest N that would fit is about %d", n)
		}
	}
	switch {
	case budget > 0 && seconds > max(hopeless*budget, long):
		return unfinished(fmt.Errorf("%s; lower -n, raise --timeout, or leave out --unique", message))
	case seconds > long || budget > 0 && seconds > budget:
		g.note(cmd, message)
	}
	return nil
}

func (g *generateCommand) makeBatch(cmd *cobra.Command, workers int) ([]generateMade, error) {
	if err := store.Folder(g.path).Make(); err != nil {
		return nil, err
	}
	bar := g.progress(cmd, "generating")
	defer bar.close()
	bar.set(0)
	made := make([]generateMade, g.count)
	purpose := fmt.Sprintln("batch", g.spec.Rule.Vector(), g.spec.N, g.spec.Degrees, g.spec.Random)
	var next, done atomic.Int64
	group, ctx := errgroup.WithContext(cmd.Context())
	for range workers {
		group.Go(func() error {
			for i := int(next.Add(1)) - 1; i < g.count; i = int(next.Add(1)) - 1 {
				drawn, err := g.draw(ctx, random.Derive(g.seed, purpose, i), func(float64) { bar.count(int(done.Load()), g.count) })
				if err == nil {
					made[i], err = g.write(ctx, g.place(i), drawn)
				}
				if err != nil {
					return err
				}
				bar.count(int(done.Add(1)), g.count)
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, fmt.Errorf("stopped with %d of %d instances written: %w", done.Load(), g.count, err)
	}
	return made, nil
}

func (g *generateCommand) draw(ctx context.Context, seed string, progress func(float64)) (certify.Result, error) {
	threads := g.output.options.Threads
	if !g.unique {
		in, key, err := ensemble.Generate(ctx, g.spec, seed, threads)
		return certify.Result{Instance: in, Key: key, Tries: 1}, err
	}
	drawn, err := certify.Generate(ctx, g.spec, seed,
		certify.Options{Threads: threads, Tries: g.tries, Budget: g.timeout, Progress: progress})
	switch {
	case errors.Is(err, certify.ErrOutOfBudget):
		err = unfinished(fmt.Errorf("%w; raise --timeout, lower -n, or leave out --unique", err))
	case errors.Is(err, certify.ErrOutOfTries):
		err = unfinished(fmt.Errorf("%w; raise the degree or --tries", err))
	}
	return drawn, err
}

func (g *generateCommand) write(ctx context.Context, place store.Place, drawn certify.Result) (generateMade, error) {
	made := generateMade{place.Instance, place.Key, drawn.Instance.M(), drawn.Key.Unique, drawn.Tries}
	return made, place.Write(ctx, drawn.Instance, drawn.Key, g.format, g.output.options)
}
