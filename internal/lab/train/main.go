// Train makes the weights that package sight embeds, from rendered scenes alone, and the prior
// of package naming, from games that the built-in engine plays.
// It runs on one thread, and the same arguments give the same files. docs/model.md has the recipe.
//
// Usage:
//
//	train render -fonts DIR -seed N -scenes N -o SHARD
//	train detector   [-from WEIGHTS] -seed N -steps N -rate R -o WEIGHTS SHARD...
//	train classifier [-from WEIGHTS] -seed N -steps N -rate R -o WEIGHTS SHARD...
//	train prior -seed N -games N -o PRIOR
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
)

func main() {
	if err := run(os.Args[1:], os.Stderr); err != nil {
		fmt.Fprintln(os.Stderr, "train:", err)
		os.Exit(1)
	}
}

// A stage is one run of the program.
type stage struct {
	fonts, from, out string
	seed             uint64
	scenes, steps    int
	games            int
	rate             float64
	log              io.Writer
}

func run(args []string, log io.Writer) error {
	if len(args) == 0 {
		return errors.New("want render, detector, classifier or prior")
	}
	s := stage{log: log}
	flags := flag.NewFlagSet(args[0], flag.ContinueOnError)
	flags.SetOutput(log)
	flags.StringVar(&s.out, "o", "", "the `file` to write")
	flags.Uint64Var(&s.seed, "seed", 1, "seeds every random choice")
	flags.StringVar(&s.fonts, "fonts", "", "render: the `folder` that fonts.sh filled (default: the embedded faces)")
	flags.IntVar(&s.scenes, "scenes", 500, "render: how many scenes")
	flags.IntVar(&s.games, "games", 400, "prior: how many games")
	flags.StringVar(&s.from, "from", "", "go on from the weights in this `file`")
	flags.IntVar(&s.steps, "steps", 1000, "how many batches to learn from")
	flags.Float64Var(&s.rate, "rate", 0.004, "the highest learning rate")
	if err := flags.Parse(args[1:]); err != nil {
		return err
	}
	if s.out == "" {
		return errors.New("-o must name the file to write")
	}
	switch args[0] {
	case "render":
		return s.render()
	case "prior":
		return s.prior()
	case "detector":
		return s.fit(new(detectorTask), flags.Args())
	case "classifier":
		return s.fit(new(classifierTask), flags.Args())
	}
	return fmt.Errorf("unknown stage %q: want render, detector, classifier or prior", args[0])
}
