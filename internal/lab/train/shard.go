package main

import (
	"bufio"
	"encoding/gob"
	"errors"
	"fmt"
	"image"
	"io"
	"os"

	"github.com/crescent/crescent/internal/atomicfile"
	"github.com/crescent/crescent/internal/glyph"
	"github.com/crescent/crescent/internal/glyph/fontfile"
	"github.com/crescent/crescent/internal/sight"
)

// shardMagic opens a shard, a stream of gob-encoded examples, and ends in the version of the format.
const shardMagic = "crescent-shard 2"

// An example is one scene as the two networks see it.
type example struct {
	Overhead   *image.RGBA
	Faces      []sight.Face // from the corner of Overhead; Score is the share in view, and Red is 0 or 1
	Covered    []float32    // by node, the share of a piece there that would be hidden, or unlabelled
	Patches    []labelledPatch
	Colourless bool // the sides cannot be told by their colours
}

// unlabelled marks a node off the board, where a table and a sleeve look alike.
const unlabelled = -1

// A labelledPatch is one patch and the truth about it.
type labelledPatch struct {
	Patch           []uint8
	Class           int
	Spin            float64
	Red, Colourless bool
}

// render writes a shard.
func (s *stage) render() error {
	faces := []glyph.Face{glyph.Kai(), glyph.Song()}
	if s.fonts != "" {
		var err error
		if faces, err = fontfile.LoadAll(s.fonts); err != nil {
			return err
		}
	}
	rng := newRandom(s.seed)
	return atomicfile.Write(s.out, func(w io.Writer) error {
		encoder := gob.NewEncoder(w)
		if err := encoder.Encode(shardMagic); err != nil {
			return err
		}
		for range s.scenes {
			for _, e := range photograph(rng, compose(rng, faces)) {
				if err := encoder.Encode(e); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

func readShard(path string, add func(*example)) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	decoder := gob.NewDecoder(bufio.NewReader(file))
	var magic string
	if err := decoder.Decode(&magic); err != nil || magic != shardMagic {
		return fmt.Errorf("%s: not a shard of this version", path)
	}
	for {
		e := new(example)
		if err := decoder.Decode(e); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		add(e)
	}
}
