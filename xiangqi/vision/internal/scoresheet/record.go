package scoresheet

import (
	"fmt"
	"slices"
	"strings"

	"github.com/crescent/crescent/xiangqi/record"
	"github.com/crescent/crescent/xiangqi/vision/internal/decode"
)

// Sure is the confidence under which a move is marked as doubtful.
const Sure = 0.9

// A tree holds the steps that were played after each step, by its key, in the order of their first playing.
type tree map[uint64][]*Entry

// Record returns the game as a new record.
func (s *Sheet) Record() *record.Game {
	t := make(tree, len(s.log))
	for _, a := range s.log {
		if a.entry != nil && t.find(a.entry.Step) == nil {
			t[a.entry.Prev.Key()] = append(t[a.entry.Prev.Key()], a.entry)
		}
	}
	end := s.mainLine()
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
			g.Plies[n-1].Variations = addLine(g.Plies[n-1].Variations, again)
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
	switch {
	case e.resumed != nil:
		ply := *e.resumed
		ply.Variations = slices.Clone(ply.Variations)
		return ply
	case !e.IsMove():
		return record.Ply{Setup: &e.After, Comment: "Play went on from a position that no moves explain."}
	case e.Confidence < Sure:
		return record.Ply{Move: e.Move, Comment: e.Comment, Time: new(e.Time), Doubt: 1 - e.Confidence, Rivals: e.Rivals}
	}
	return record.Ply{Move: e.Move, Comment: e.Comment, Time: new(e.Time)}
}

// addAlternatives gives the ply of a step all that was played in its place.
func (t tree) addAlternatives(ply *record.Ply, step *decode.Step) {
	for _, e := range t[step.Prev.Key()] {
		switch {
		case e.Is(step):
		case interchangeable(step, e.Step):
			ply.Variations = addLine(ply.Variations, t.line(e))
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

// join and addLine add nothing that an amended record has already.
func join(a, b string) string {
	if strings.HasPrefix(b, "Also") && strings.Contains(a, b) {
		return a
	}
	return strings.TrimSpace(a + " " + b)
}

func addLine(lines []record.Line, line record.Line) []record.Line {
	moves := line.Moves()
	for i, l := range lines {
		if have := l.Moves(); len(have) > 0 && len(have) <= len(moves) && slices.Equal(have, moves[:len(have)]) {
			lines[i].Plies = slices.Concat(l.Plies, line.Plies[len(have):])
			return lines
		}
	}
	return append(lines, line)
}
