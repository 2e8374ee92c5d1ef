package main

import (
	"fmt"
	"io"
	"math"
	"os"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/crescent/crescent/frame"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/notation"
	"github.com/crescent/crescent/xiangqi/record"
	"github.com/crescent/crescent/xiangqi/vision"
)

// An eventPrinter prints a recording as it goes, above a progress bar.
type eventPrinter struct {
	asJSON         bool
	style          notation.Style
	stdout, stderr io.Writer
	terminal       bool
	bar            *progressbar.ProgressBar
}

func (p *eventPrinter) open(cmd *cobra.Command, style notation.Style) {
	p.style, p.stdout, p.stderr = style, cmd.OutOrStdout(), cmd.ErrOrStderr()
	file, ok := p.stderr.(*os.File)
	p.terminal = ok && term.IsTerminal(int(file.Fd()))
}

// progress shows the share of a source that has been read, if that is known.
func (p *eventPrinter) progress(share float64) {
	const steps = 1000
	if !p.terminal || share == 0 {
		return
	}
	if p.bar == nil {
		p.bar = progressbar.NewOptions(steps, progressbar.OptionSetWriter(p.stderr),
			progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
	}
	_ = p.bar.Set(int(share * steps)) // a bar that cannot be drawn is no loss
}

// clearBar makes room for a line of text.
func (p *eventPrinter) clearBar() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}

func (p *eventPrinter) warn(err error) {
	p.clearBar()
	fmt.Fprintln(p.stderr, "crescent: warning:", err)
}

// An eventHead is what every line of JSON starts with.
type eventHead struct {
	Event string  `json:"event"`
	Ply   int     `json:"ply"`
	Frame int     `json:"frame"`
	Time  float64 `json:"time"` // in seconds
	File  string  `json:"file,omitempty"`
}

func newEventHead(event string, ply int, f frame.Frame) eventHead {
	return eventHead{event, ply, f.Index, f.Time.Round(time.Millisecond).Seconds(), f.Name}
}

// line prints text after the frame's time.
func (p *eventPrinter) line(f frame.Frame, text string) error {
	p.clearBar()
	seconds := int(f.Time.Seconds())
	_, err := fmt.Fprintf(p.stdout, "%3d:%02d  %s\n", seconds/60, seconds%60, text)
	return err
}

func (p *eventPrinter) event(e vision.Event, f frame.Frame) error {
	written := ""
	if e.Move != (xiangqi.Move{}) {
		written = notation.Format(e.Before, e.Move, p.style)
	}
	if !p.asJSON {
		if text := describeEvent(e, written); text != "" {
			return p.line(f, text)
		}
		return nil
	}
	p.clearBar()
	return printJSON(p.stdout, struct {
		eventHead
		Status     vision.MoveStatus `json:"status,omitzero"`
		Move       xiangqi.Move      `json:"move,omitzero"`
		Written    string            `json:"written,omitempty"`
		Confidence float64           `json:"confidence,omitzero"`
		Points     []xiangqi.Square  `json:"points,omitempty"`
		Result     xiangqi.Result    `json:"result,omitzero"`
		Reason     string            `json:"reason,omitempty"`
		FEN        xiangqi.Position  `json:"fen,omitzero"`
	}{
		newEventHead(e.Kind.String(), e.Ply, f), e.Status, e.Move, written,
		math.Round(e.Confidence*1000) / 1000, e.Points, e.Outcome.Result, e.Reason, e.Position,
	})
}

// describeEvent returns an event as people read it, or "" for a move that is not final.
func describeEvent(e vision.Event, written string) string {
	move := e.Move.String()
	if !strings.EqualFold(strings.ReplaceAll(written, "-", ""), move) {
		move += " " + written
	}
	detail := ""
	if e.Reason != "" {
		detail = " (" + e.Reason + ")"
	}
	switch e.Kind {
	case vision.EventStart:
		return "new game from " + e.Position.FEN()
	case vision.EventMove:
		if e.Status != vision.Committed {
			return ""
		}
		if e.Confidence < 0.9 {
			detail += " (doubtful)"
		}
		return fmt.Sprintf("%d. %-5v %s%s", e.Before.MoveNumber(), e.Before.At(e.Move.From).Side(), move, detail)
	case vision.EventIllegal:
		return "illegal move " + move + detail
	case vision.EventTakeback:
		if written == "" {
			move = "the new position"
		}
		return "withdrawn: " + move + detail
	case vision.EventSetUp:
		return "play goes on from " + e.Position.FEN()
	case vision.EventFound:
		return "the board is in view again"
	case vision.EventAdvice:
		return "may be claimed: " + e.Reason
	case vision.EventGameOver:
		return "game over: " + e.Reason
	}
	if len(e.Points) > 0 && len(e.Points) <= 8 {
		text := e.Reason + ":"
		for _, sq := range e.Points {
			text += " " + sq.String()
		}
		return text
	}
	return e.Reason
}

// end sums up the last of so many games.
func (p *eventPrinter) end(g *record.Game, games int, f frame.Frame) error {
	moves := g.Moves()
	if !p.asJSON {
		return p.line(f, fmt.Sprintf("end at ply %d: %s", len(moves), g.Final().FEN()))
	}
	p.clearBar()
	return printJSON(p.stdout, struct {
		eventHead
		Games    int              `json:"games"`
		StartFEN xiangqi.Position `json:"start_fen"`
		Moves    []xiangqi.Move   `json:"moves"`
		Result   record.Result    `json:"result"`
		FEN      xiangqi.Position `json:"fen"`
	}{newEventHead("end", len(moves), f), games, g.Start, moves, g.Result, g.Final()})
}
