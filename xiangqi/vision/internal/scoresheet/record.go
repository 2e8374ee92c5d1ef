package scoresheet

import (
	"fmt"
	"slices"
	"strings"

	"github.com/crescent/crescent/xiangqi/record"
	"github.com/crescent/crescent/xiangqi/vision/internal/decode"
)

// A tree holds the steps that were played after each step, by its key, in the order of their first playing.
type tree map[uint64][]*Entry

// Record returns the game as a new record.
func (s *Sheet) Record() *record.Game {
	t, end := make(tree, len(s.entries)), s.end
	for _, e := range s.entries {
		t[e.Prev.Key()] = append(t[e.Prev.Key()], e)
	}
	steps, _ := end.Since(s.start)
	g := s.head
	g.Tags, g.Start = slices.Clone(g.Tags), positionAfter(s.start, steps)
	for i, step := range steps {
		ply := t.find(step).ply()
		if ply.Setup != nil {
			ply.Setup = new(positionAfter(step, steps[i+1:]))
		}
		t.addAlternatives(&ply, step)
		g.Plies = append(g.Plies, ply)
	}
	// A variation replaces a ply. So what was played after the last must begin with that again.
	for _, e := range t[end.Key()] {
		switch n := len(g.Plies); {
		case n == 0:
			g.Comment = join(g.Comment, t.describe(e))
		case legal(end) && legal(e.Step):
			again := record.Line{Plies: append([]record.Ply{{Move: end.Move}}, t.line(e).Plies...)}
			addVariation(&g.Plies[n-1], again)
		default:
			g.Plies[n-1].Comment = join(g.Plies[n-1].Comment, t.describe(e))
		}
	}
	return &g
}

func (t tree) find(step *decode.Step) *Entry {
	for _, e := range t[step.Prev.Key()] {
		if e.Is(step) {
			return e
		}
	}
	return nil
}

// legal reports whether a step can be in a variation, or have one.
func legal(step *decode.Step) bool { return step.Regular(false) }

// interchangeable reports whether one step can be a variation of another. After a
// position that was read, the two may be moves of different sides.
func interchangeable(a, b *decode.Step) bool {
	return legal(a) && legal(b) && a.Before().Turn() == b.Before().Turn()
}

func (e *Entry) ply() record.Ply {
	ply := e.Ply
	ply.Variations = slices.Clone(ply.Variations)
	return ply
}

// addVariation gives a ply a variation, unless it came with that. One that goes on from a given one is joined to it.
func addVariation(ply *record.Ply, line record.Line) {
	for i, given := range ply.Variations {
		if n := min(len(given.Plies), len(line.Plies)); n > 0 && slices.Equal(given.Moves()[:n], line.Moves()[:n]) {
			ply.Variations[i].Plies = slices.Concat(given.Plies, line.Plies[n:])
			return
		}
	}
	ply.Variations = append(ply.Variations, line)
}

// addAlternatives gives the ply of a step all that was played in its place.
func (t tree) addAlternatives(ply *record.Ply, step *decode.Step) {
	for _, e := range t[step.Prev.Key()] {
		switch {
		case e.Is(step):
		case interchangeable(step, e.Step):
			addVariation(ply, t.line(e))
		default:
			ply.Comment = join(ply.Comment, t.describe(e))
		}
	}
}

// line returns the variation that begins with a legal move.
func (t tree) line(first *Entry) record.Line {
	line := record.Line{Plies: []record.Ply{first.ply()}}
	for at := first; len(t[at.Key()]) > 0; {
		next := t[at.Key()]
		i := slices.IndexFunc(next, func(e *Entry) bool { return legal(e.Step) })
		if i < 0 {
			last := &line.Plies[len(line.Plies)-1]
			for _, e := range next {
				last.Comment = join(last.Comment, t.describe(e))
			}
			break
		}
		at = next[i]
		ply := at.ply()
		t.addAlternatives(&ply, at.Step)
		line.Plies = append(line.Plies, ply)
	}
	return line
}

// describe puts into words what no variation can hold.
func (t tree) describe(first *Entry) string { return fmt.Sprintf("Also played: %s.", t.spell(first)) }

func (t tree) spell(e *Entry) string {
	text := e.Move.String()
	if !e.IsMove() {
		text = e.After.FEN()
	}
	var after []string
	for _, next := range t[e.Key()] {
		after = append(after, t.spell(next))
	}
	if len(after) > 1 {
		return text + " (" + strings.Join(after, "; ") + ")"
	}
	return join(text, strings.Join(after, ""))
}

// join adds to a comment what an amended record does not have already.
func join(a, b string) string {
	if strings.HasPrefix(b, "Also") && strings.Contains(a, b) {
		return a
	}
	return strings.TrimSpace(a + " " + b)
}
