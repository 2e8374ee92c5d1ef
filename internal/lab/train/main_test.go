package main

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crescent/crescent/internal/glyph"
)

func TestStagesAreReproducible(t *testing.T) {
	dir := t.TempDir()
	stage := func(out string, args ...string) []byte {
		t.Helper()
		out = filepath.Join(dir, out)
		if err := run(append([]string{args[0], "-o", out}, args[1:]...), io.Discard); err != nil {
			t.Fatal(err)
		}
		data, err := os.ReadFile(out)
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	if !bytes.Equal(stage("shard", "render", "-scenes", "1"), stage("again", "render", "-scenes", "1")) {
		t.Error("one seed gave two shards")
	}
	if !bytes.Equal(stage("prior", "prior", "-games", "1"), stage("again", "prior", "-games", "1")) {
		t.Error("one seed gave two priors")
	}
	shard := filepath.Join(dir, "shard")
	for _, net := range []string{"detector", "classifier"} {
		first := stage(net, net, "-steps", "1", shard)
		if !bytes.Equal(first, stage("again", net, "-steps", "1", shard)) {
			t.Errorf("one seed gave two %ss", net)
		}
		if !bytes.Equal(first, stage("again", net, "-steps", "0", "-seed", "2", "-from", filepath.Join(dir, net), shard)) {
			t.Errorf("the %s did not go on from its weights", net)
		}
	}
}

// The labels, their mirrorings and turns, must agree with the networks as they are embedded.
func TestEmbeddedWeightsFitTheLabels(t *testing.T) {
	rng := newRandom(1 << 40)
	var examples []*example
	for range 6 {
		examples = append(examples, photograph(rng, compose(rng, []glyph.Face{glyph.Kai()}))...)
	}
	for _, c := range []struct {
		task
		file, measure string
		most          float64
	}{
		{new(classifierTask), "classifier.bin", "unsure", 0.2},
		{new(detectorTask), "detector.bin", "centre", 0.05},
	} {
		net := c.network()
		if err := load(net, filepath.Join("..", "..", "sight", c.file)); err != nil {
			t.Fatal(err)
		}
		for _, e := range examples {
			c.add(e)
		}
		l, losses := trainer{task: c.task, net: net}, metrics{}
		for range 10 {
			l.forward(rng, losses)
		}
		if mean := losses.mean(c.measure); !(mean <= c.most) {
			t.Errorf("%s: %v", c.file, losses)
		}
	}
}

func TestWrongCalls(t *testing.T) {
	out := filepath.Join(t.TempDir(), "out")
	for want, args := range map[string][]string{
		"want render":   nil,
		"unknown stage": {"dream", "-o", out},
		"-o":            {"render"},
		"one shard":     {"detector", "-o", out},
		"not a shard":   {"classifier", "-o", out, "main.go"},
	} {
		if err := run(args, io.Discard); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: error %v, want one about %q", args, err, want)
		}
	}
}
