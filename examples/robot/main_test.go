package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/lab/scene"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/engine"
	"github.com/crescent/crescent/xiangqi/robot"
	"github.com/crescent/crescent/xiangqi/vision"
)

type notingArm []robot.Step

func (a *notingArm) Do(s robot.Step) error {
	*a = append(*a, s)
	return nil
}

func (*notingArm) Hold(bool) {}

type horseEngine struct{}

func (horseEngine) Search(context.Context, *xiangqi.Game, *engine.SearchOptions) (engine.Result, error) {
	m, err := xiangqi.ParseMove("h9g7")
	return engine.Result{Move: m}, err
}

func TestPlay(t *testing.T) {
	s, dir := scene.Random(1, nil), t.TempDir()
	rig, err := vision.Calibrate(s.Render(), &vision.CalibrateOptions{Size: vision.Size{File: 40, River: 40}})
	if err != nil {
		t.Fatal(err)
	}
	for i, moves := range [][]string{nil, {"h2e2"}, {"h9g7"}} {
		s.Play(moves...)
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprintf("%d.jpg", i)), s.JPEG(), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var arm notingArm
	if err := play(t.Context(), rig, dir, horseEngine{}, &arm); err != nil {
		t.Fatal(err)
	}
	if len(arm) != 2 || !arm[0].Measured || arm[1].Arm != (r2.Vec{X: 240, Y: 280}) {
		t.Errorf("the arm did %+v", arm)
	}
}
