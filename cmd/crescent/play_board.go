package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/frame"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/notation"
	"github.com/crescent/crescent/xiangqi/robot"
	"github.com/crescent/crescent/xiangqi/vision"
)

// playSize returns the rig's size with what the flags override.
func playSize(rig *vision.Rig, flags *sizeFlags) (vision.Size, error) {
	if flags.pitch.values != nil && !rig.Arm.IsZero() {
		return vision.Size{}, usagef("--pitch would not fit the rig's arm: calibrate again")
	}
	return flags.size(rig.Size)
}

// playOnBoard records source, and answers the person's moves.
func playOnBoard(r *recorder, o *opponent, source string) error {
	var player *robot.Player
	out := replyPrinter{eventPrinter: &r.out, rig: r.board.rig}
	r.react = func(events []vision.Event) error {
		if player == nil {
			player = robot.NewPlayer(r.tracker, o.Engine, &robot.Options{Person: o.person, Rig: r.board.rig, Search: &o.limits})
		}
		told, err := player.Observe(r.cmd.Context(), r.frame.Image, events)
		for _, e := range told {
			if err := out.print(e, r.frame); err != nil {
				return err
			}
		}
		if errors.Is(err, context.Canceled) {
			return nil // the source ends by the same context
		}
		return err
	}
	return r.run(source)
}

// A replyPrinter prints a player's events among a recording's.
type replyPrinter struct {
	*eventPrinter
	rig   *vision.Rig
	drift float64 // the last that was warned of
}

func (p *replyPrinter) print(e robot.Event, f frame.Frame) error {
	// An arm can afford to miss a piece's centre by about this many cells.
	const tolerance = 0.15
	if e.Kind == robot.EventReply && !p.rig.Arm.IsZero() && e.Drift.Cells > tolerance && math.Abs(e.Drift.Cells-p.drift) > tolerance {
		p.drift = e.Drift.Cells
		p.warn(fmt.Errorf("the board lies %.1f cells from where it was calibrated: unless only the camera moved, the arm will miss", p.drift))
	}
	if !p.asJSON {
		return p.line(f, p.describe(e))
	}
	p.clearBar()
	return printJSON(p.stdout, p.toJSON(e, f))
}

func (p *replyPrinter) describe(e robot.Event) string {
	switch e.Kind {
	case robot.EventReply:
		var b strings.Builder
		b.WriteString("reply: " + spellMove(e.Before, e.Move, p.style))
		for _, s := range e.Steps {
			fmt.Fprintf(&b, "\n          %-8v%s", s.Action, s.Piece.Name())
			if s.Action == robot.Discard {
				continue
			}
			fmt.Fprintf(&b, " at %v", s.Square)
			if !p.rig.Size.IsZero() {
				fmt.Fprintf(&b, ": %.1f, %.1f mm", s.MM.X, s.MM.Y)
			}
			if !p.rig.Arm.IsZero() {
				fmt.Fprintf(&b, "; arm %.5g, %.5g", armJSON(s.Arm)[0], armJSON(s.Arm)[1])
			}
		}
		return b.String()
	case robot.EventVerified:
		if e.Measured {
			return fmt.Sprintf("the reply was played, %.1f mm from its point", e.Offset)
		}
		return "the reply was played"
	case robot.EventMisplaced:
		return "misplaced: " + e.Reason
	default:
		return e.Reason + ": " + strings.Trim(fmt.Sprintf("%v", e.Points), "[]")
	}
}

// spellMove writes a move in coordinates and, where that is something else, in the given style.
func spellMove(pos xiangqi.Position, m xiangqi.Move, style notation.Style) string {
	if style == notation.ICCS {
		return m.String()
	}
	return m.String() + " " + notation.Format(pos, m, style)
}

type replyJSON struct {
	eventHead
	Move    xiangqi.Move     `json:"move"`
	Written string           `json:"written"`
	Pick    *stepJSON        `json:"pick,omitempty"`
	Place   *stepJSON        `json:"place,omitempty"`
	Steps   []stepJSON       `json:"steps,omitempty"`
	Drift   float64          `json:"drift,omitzero"`
	Offset  *float64         `json:"offset_mm,omitempty"`
	Seen    xiangqi.Move     `json:"seen,omitzero"`
	Points  []xiangqi.Square `json:"points,omitempty"`
	Reason  string           `json:"reason,omitempty"`
}

type stepJSON struct {
	Action   robot.Action    `json:"action"`
	Piece    xiangqi.Piece   `json:"piece"`
	Square   *xiangqi.Square `json:"square,omitempty"`
	MM       *[2]float64     `json:"mm,omitempty"`
	Arm      *[2]float64     `json:"arm,omitempty"`
	Height   float64         `json:"height_mm,omitzero"`
	Measured bool            `json:"measured,omitzero"`
}

func (p *replyPrinter) toJSON(e robot.Event, f frame.Frame) replyJSON {
	out := replyJSON{
		eventHead: newEventHead(e.Kind.String(), e.Ply, f),
		Move:      e.Move, Written: notation.Format(e.Before, e.Move, p.style),
		Drift: math.Round(e.Drift.Cells*100) / 100, Seen: e.Seen, Points: e.Points, Reason: e.Reason,
	}
	if e.Measured {
		out.Offset = new(math.Round(e.Offset*100) / 100)
	}
	for _, s := range e.Steps {
		step := stepJSON{Action: s.Action, Piece: s.Piece, Height: s.Height, Measured: s.Measured}
		if s.Action != robot.Discard {
			step.Square = &s.Square
			if !p.rig.Size.IsZero() {
				step.MM = new(pointJSON(s.MM))
			}
			if !p.rig.Arm.IsZero() {
				step.Arm = new(armJSON(s.Arm))
			}
		}
		out.Steps = append(out.Steps, step)
	}
	if n := len(out.Steps); n > 0 {
		out.Pick, out.Place = &out.Steps[n-2], &out.Steps[n-1]
	}
	return out
}

// armJSON keeps enough decimals for an arm that works in metres.
func armJSON(p r2.Vec) [2]float64 {
	return [2]float64{math.Round(p.X*1e5) / 1e5, math.Round(p.Y*1e5) / 1e5}
}
