package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"
)

// A tool is what holds a piece.
type tool string

const (
	magnet  tool = "magnet"  // lifts a piece by its top
	gripper tool = "gripper" // lifts it by its sides
	under   tool = "under"   // drags it from below the board, and needs no Z
)

// A gantry turns the steps of "crescent play" into G-code.
type gantry struct {
	machine
	tool           tool
	grip, release  string
	feed, diameter float64
	park           r2.Vec
}

// A step is one of play's. What the rig does not give is nil or 0.
type step struct {
	Action string
	Square string
	Arm    *[2]float64
	Z      *float64
	Height float64 `json:"height_mm"`
}

func (s step) at() r2.Vec { return r2.Vec{X: s.Arm[0], Y: s.Arm[1]} }

// errNeedsPerson is wrapped by an error about steps that a person has to do. The gantry has not moved.
var errNeedsPerson = errors.New("do it by hand")

const (
	clearance = 5         // millimetres between a piece that is carried and those below
	settle    = "G4 P0.3" // for the tool to take hold or let go; like any dwell, it is accepted only when all motion has ended
)

// check fills in the tool's G-code, and refuses what no gantry could do.
func (g *gantry) check() error {
	switch g.tool {
	case magnet, under:
		g.grip, g.release = cmp.Or(g.grip, "M8"), cmp.Or(g.release, "M9")
	case gripper:
		g.grip, g.release = cmp.Or(g.grip, "M3 S1000"), cmp.Or(g.release, "M5")
	default:
		return fmt.Errorf("-tool is magnet, gripper or under, not %q", g.tool)
	}
	if !(g.feed > 0 && g.diameter > 0) {
		return errors.New("-feed and -diameter must be positive")
	}
	return nil
}

func (g *gantry) run(ctx context.Context, lines ...string) error {
	for _, line := range lines {
		if err := g.send(ctx, line); err != nil {
			return err
		}
	}
	return nil
}

func goTo(p r2.Vec) string   { return fmt.Sprintf("G1 X%.2f Y%.2f", p.X, p.Y) }
func goToZ(z float64) string { return fmt.Sprintf("G1 Z%.2f", z) }

// home leaves Z at the top of its travel.
func (g *gantry) home(ctx context.Context) error {
	return g.run(ctx, "$H", fmt.Sprintf("G21 G54 G90 G94 F%.0f", g.feed), g.release, goTo(g.park), settle)
}

// leave parks the gantry, so that the camera can check the board.
func (g *gantry) leave(ctx context.Context) error { return g.run(ctx, goTo(g.park), settle) }

// plan returns the G-code for each pick and its release, among pieces that stand at the given places.
func (g *gantry) plan(steps []step, pieces []r2.Vec) (carries [][]string, err error) {
	travel := math.Inf(-1)
	for _, s := range steps {
		switch {
		case s.Arm == nil && s.Action == "discard":
			return nil, fmt.Errorf("the rig's tray has no free place for a captured piece: %w, and type retry", errNeedsPerson)
		case s.Arm == nil:
			return nil, errors.New("the rig has no arm: calibrate with --touch")
		case g.tool == under:
		case s.Z == nil || s.Height <= 0:
			return nil, errors.New("the rig has no heights: calibrate with --piece-height, and with a Z in each --touch")
		default:
			travel = max(travel, *s.Z+2*s.Height+clearance)
		}
	}
	for pair := range slices.Chunk(steps, 2) {
		from, to := pair[0], pair[len(pair)-1]
		if g.tool != under {
			carries = append(carries, slices.Concat([]string{goToZ(travel)}, g.dip(from, g.grip, travel), g.dip(to, g.release, travel)))
			continue
		}
		pieces = slices.DeleteFunc(slices.Clone(pieces), func(p r2.Vec) bool { return r2.Norm(r2.Sub(p, from.at())) < g.diameter/2 })
		path := route(from.at(), to.at(), pieces, g.diameter)
		if path == nil {
			return nil, fmt.Errorf("no way leads between the pieces from %s: %w", cmp.Or(from.Square, "the tray"), errNeedsPerson)
		}
		lines := []string{goTo(from.at()), g.grip, settle}
		for _, p := range path {
			lines = append(lines, goTo(p))
		}
		carries, pieces = append(carries, append(lines, g.release, settle)), append(pieces, to.at())
	}
	return carries, nil
}

// dip goes down to a step's place, works the tool there and rises again.
func (g *gantry) dip(s step, action string, travel float64) []string {
	z := *s.Z + s.Height
	if g.tool == gripper {
		z -= s.Height / 2
	}
	return []string{goTo(s.at()), goToZ(z), action, settle, goToZ(travel)}
}
