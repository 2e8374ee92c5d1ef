package main

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/crescent/crescent/internal/atomicfile"
	"github.com/crescent/crescent/internal/nn"
	"github.com/crescent/crescent/internal/sight"
)

// A task is what one network is taught.
type task interface {
	network() *nn.Net
	// add keeps what the task needs of a scene.
	add(*example)
	// sample fills input with a few augmented examples, no more than fit in the cache.
	sample(rng random, input *nn.Tensor)
	// loss judges the outputs for the latest sample, and fills in the slope of the loss by each.
	loss(outputs, slope *nn.Tensor, t metrics)
}

// samplesPerStep is how many calls of sample make a batch.
const samplesPerStep = 8

// metrics are running means by name, for the log.
type metrics map[string][2]float64

func (t metrics) add(name string, v float64) { t[name] = [2]float64{t[name][0] + v, t[name][1] + 1} }

func (t metrics) mean(name string) float64 { return t[name][0] / t[name][1] }

func (t metrics) String() string {
	var means []string
	for _, name := range slices.Sorted(maps.Keys(t)) {
		means = append(means, fmt.Sprintf("%s %.4f", name, t.mean(name)))
	}
	return strings.Join(means, ", ")
}

// fit trains a network on the shards, and saves its weights twenty times on the way.
func (s *stage) fit(c task, shards []string) error {
	if len(shards) == 0 {
		return errors.New("name at least one shard to learn from")
	}
	for _, path := range shards {
		if err := readShard(path, c.add); err != nil {
			return err
		}
	}
	rng, net := newRandom(s.seed), c.network()
	net.Randomize(rng.Rand)
	if s.from != "" {
		if err := load(net, s.from); err != nil {
			return err
		}
	}

	l, optimizer, gradient, t := trainer{task: c, net: net}, nn.NewOptimizer(net), make([]float32, len(net.Params)), metrics{}
	for step := 1; step <= s.steps; step++ {
		for range samplesPerStep {
			l.forward(rng, t)
			l.pass.Backward(net, l.slope.Data, gradient)
		}
		optimizer.Step(gradient, s.rate*schedule(step, s.steps))
		if (s.steps-step)%max(1, s.steps/20) == 0 {
			fmt.Fprintf(s.log, "step %d: %v\n", step, t)
			clear(t)
			if err := save(net, s.out); err != nil {
				return err
			}
		}
	}
	return save(net, s.out)
}

// A trainer is the storage for running a network on samples.
type trainer struct {
	task
	net          *nn.Net
	pass         nn.Pass
	input, slope nn.Tensor
}

// forward runs the network on a new sample and takes the loss.
func (l *trainer) forward(rng random, t metrics) {
	l.sample(rng, &l.input)
	outputs := l.pass.Forward(l.net, &l.input)
	l.slope.Resize(outputs.Count, outputs.Height, outputs.Width, outputs.Channels)
	clear(l.slope.Data)
	l.loss(outputs, &l.slope, t)
}

func load(net *nn.Net, path string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := net.UnmarshalBinary(data); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

func save(net *nn.Net, path string) error {
	data, err := net.MarshalBinary()
	if err != nil {
		return err
	}
	return atomicfile.WriteFile(path, data)
}

// schedule returns the share of the highest rate for a step: a short rise, a plateau, and a long fall.
func schedule(step, steps int) float64 {
	return min(float64(step)/50, 1, 0.02+1.4*float64(steps-step)/float64(steps))
}

// crossEntropy returns the loss of log-odds x against a probability, and its slope.
func crossEntropy(x float32, want float64) (loss float64, slope float32) {
	p := sight.Logistic(max(-20, min(20, float64(x))))
	return -want*math.Log(p) - (1-want)*math.Log(1-p), float32(p - want)
}

func oneIf(b bool) float64 {
	if b {
		return 1
	}
	return 0
}
