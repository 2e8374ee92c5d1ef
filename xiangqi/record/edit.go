package record

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/crescent/crescent/xiangqi"
)

// The edits return a new game, which may share parts with the old one, and change neither.
// What is said of a ply stays with it, and what can no longer be played stays as a variation or a comment.

// Index returns the place in Plies of the move with that number, counted from 1,
// or len(Plies) if there are not so many. The two differ by the changes of position.
func (l Line) Index(ply int) int {
	for i, p := range l.Plies {
		if p.Setup == nil {
			if ply--; ply <= 0 {
				return i
			}
		}
	}
	return len(l.Plies)
}

// Before returns the position before Plies[i], or the final one if i is len(Plies).
func (g *Game) Before(i int) xiangqi.Position {
	pos := g.Start
	for _, p := range g.Plies[:i] {
		pos = p.Apply(pos)
	}
	return pos
}

// Replace returns the game with plies in place of Plies[i:j]. So it also inserts and deletes.
//
// A new ply takes over the notes and the time of the old one with its move, or else of one that gives
// way to it, but no doubt. Later plies stay as long as they can be played, and again from the next
// change of position on. The others are kept, in the line that led to them.
func (g *Game) Replace(i, j int, plies ...Ply) *Game {
	old := *g
	old.Plies = slices.Clone(g.Plies)
	plies = inherit(plies, old.Plies[i:j])
	return old.rebuild(g.Start, i, j, plies, slices.ContainsFunc(old.Plies[i:j], Ply.annotated))
}

// WithStart returns the game from another start, which is not in doubt. Its plies stay as for [Game.Replace].
func (g *Game) WithStart(pos xiangqi.Position) *Game {
	out := g.rebuild(pos, 0, 0, nil, false)
	out.StartDoubt = 0
	return out
}

// WithTag returns the game with the tag set, which should pass [Tag.Check].
func (g *Game) WithTag(name, value string) *Game {
	out := *g
	out.Tags = slices.Clone(g.Tags)
	out.Tags.Set(name, value)
	return &out
}

// WithResult returns the game with that result.
func (g *Game) WithResult(result Result) *Game {
	out := *g
	out.Result = result
	return &out
}

// Confirm returns the game without the doubt on the given plies, which are counted as by [Game.Doubtful].
func (g *Game) Confirm(plies ...int) *Game {
	out, n := *g, 0
	if out.Plies = slices.Clone(g.Plies); slices.Contains(plies, 0) {
		out.StartDoubt = 0
	}
	for i, p := range out.Plies {
		if p.Setup == nil {
			n++
		}
		if slices.Contains(plies, n) {
			out.Plies[i].Doubt, out.Plies[i].Rivals = 0, nil
		}
	}
	return &out
}

// Split returns the game before Plies[i], and a game with the rest, the same tags and the result.
func (g *Game) Split(i int) (first, second *Game) {
	first = &Game{ID: g.ID, Tags: g.Tags, Start: g.Start, StartDoubt: g.StartDoubt, Line: Line{g.Comment, slices.Clone(g.Plies[:i])}}
	second = &Game{Tags: g.Tags, Start: first.Final(), Line: Line{Plies: slices.Clone(g.Plies[i:])}, Result: g.Result, Reply: g.Reply}
	if len(second.Plies) > 0 && second.Plies[0].Setup != nil {
		p := second.Plies[0]
		second.Start, second.StartDoubt, second.Comment, second.Plies = *p.Setup, p.Doubt, p.notes(), second.Plies[1:]
	}
	return first, second
}

// Join returns the game followed by next. Plies with which the one ends and the other begins stand
// once, and where nothing leads from the one to the other, the position is changed. The game's tags
// and next's result prevail; those that they contradict become a comment.
func (g *Game) Join(next *Game) *Game {
	out := *g
	out.Tags, out.Plies, out.Result, out.Reply = slices.Clone(g.Tags), slices.Clone(g.Plies), cmp.Or(next.Result, g.Result), next.Reply
	var lost []string
	for _, tag := range next.Tags {
		if own := g.Tags.Get(tag.Name); own == "" {
			out.Tags.Set(tag.Name, tag.Value)
		} else if own != tag.Value && tag.Name != "Round" { // which only counts the games
			lost = append(lost, tag.Name+": "+tag.Value)
		}
	}
	if g.Result != Unknown && g.Result != out.Result {
		lost = append(lost, "Result: "+g.Result.String())
	}
	at, found := g.overlap(next)
	if !found {
		out.Plies = append(out.Plies, Ply{Setup: &next.Start, Doubt: next.StartDoubt})
		at = len(out.Plies)
	}
	out.remark(at, strings.Join(append(lost, next.Comment), "\n"))
	for k, p := range next.Plies {
		if at+k < len(out.Plies) {
			out.Plies[at+k] = out.Plies[at+k].with(p)
		} else {
			out.Plies = append(out.Plies, p)
		}
	}
	out.settle()
	return &out
}

// overlap returns the last place in g at which next begins and from which the two agree.
func (g *Game) overlap(next *Game) (at int, found bool) {
	pos := g.Start
	for i := 0; i <= len(g.Plies); i++ {
		rest := g.Plies[i:]
		if pos.Hash() == next.Start.Hash() && commonPlies(rest, next.Plies) == min(len(rest), len(next.Plies)) {
			at, found = i, true
		}
		if len(rest) > 0 {
			pos = rest[0].Apply(pos)
		}
	}
	return at, found
}

// with returns p with the notes of q, which is the same step, added to its own.
func (p Ply) with(q Ply) Ply {
	if !strings.Contains(p.Comment, q.Comment) && (p.Comment == "" || q.words() != "") {
		p.Comment = paragraphs(p.Comment, q.Comment)
	}
	p.Marks = slices.Concat(p.Marks, slices.DeleteFunc(slices.Clone(q.Marks), func(m Mark) bool { return slices.Contains(p.Marks, m) }))
	p.Variations = slices.Concat(p.Variations, slices.DeleteFunc(slices.Clone(q.Variations), func(v Line) bool {
		return slices.ContainsFunc(p.Variations, v.equal)
	}))
	if p.Source == "" && p.Time == nil {
		p.Source, p.Time = q.Source, q.Time
	}
	return p
}

// inherit returns the new plies with the notes that they take over, which it removes from the old ones.
func inherit(plies, old []Ply) []Ply {
	plies = slices.Clone(plies)
	served, taken := make([]bool, len(plies)), make([]bool, len(old))
	for _, suits := range []func(p, q Ply) bool{sameStep, func(p, q Ply) bool { return (p.Setup == nil) == (q.Setup == nil) }} {
		for i := range plies {
			for k := 0; k < len(old) && !served[i]; k++ {
				if !taken[k] && suits(plies[i], old[k]) {
					plies[i], old[k], served[i], taken[k] = plies[i].with(old[k]), old[k].bare(), true, true
				}
			}
		}
	}
	return plies
}

// bare returns the step without its notes.
func (p Ply) bare() Ply { return Ply{Move: p.Move, Setup: p.Setup} }

// rebuild returns the game from start with plies in place of Plies[i:j], which with keepOld are kept as a line of their own.
func (g *Game) rebuild(start xiangqi.Position, i, j int, plies []Ply, keepOld bool) *Game {
	out := *g
	out.Start, out.Plies = start, slices.Concat(g.Plies[:i], plies)
	pos, oldPos, casual := out.Final(), g.Before(j), g.casual()
	end := j // of the later plies that still follow
	for ; end < len(g.Plies) && g.Plies[end].Setup == nil && follows(g.Plies[end].Move, oldPos, pos, casual); end++ {
		pos, oldPos = g.Plies[end].Apply(pos), g.Plies[end].Apply(oldPos)
	}
	resume := end
	for resume < len(g.Plies) && g.Plies[resume].Setup == nil {
		resume++
	}
	out.Plies = append(out.Plies, g.Plies[j:end]...)
	rest := g.Plies[resume:]
	if len(rest) > 0 && rest[0].Setup.Hash() == pos.Hash() && oldPos.Hash() != pos.Hash() { // moves explain that position now
		out.remark(len(out.Plies), rest[0].notes())
		rest = rest[1:]
	}
	out.Plies = append(out.Plies, rest...)

	if keepOld || resume > end {
		old := slices.Clone(g.Plies[i:j])
		if resume > end {
			old = slices.Clone(g.Plies[i:resume])
		}
		for k := j - i; k < min(end-i, len(old)); k++ { // these have their notes in the main line
			old[k] = old[k].bare()
		}
		out.keep(i, Line{Plies: old})
	}
	if out.settle(); out.Final().Hash() != g.Final().Hash() {
		out.Reply = xiangqi.Move{}
	}
	return &out
}

// follows reports whether a move that was made in one position can stand in another.
func follows(m xiangqi.Move, was, now xiangqi.Position, casual bool) bool {
	return now.IsLegal(m) || !was.IsLegal(m) && now.At(m.From) == was.At(m.From) || casual && isOutOfTurn(now, m)
}

func isOutOfTurn(pos xiangqi.Position, m xiangqi.Move) bool {
	return pos.WithTurn(pos.Turn().Other()).IsLegal(m)
}

// casual reports whether the players of a game have moved out of turn.
func (g *Game) casual() bool {
	for step := range g.Replay() {
		if step.Setup == nil && isOutOfTurn(step.Before, step.Move) {
			return true
		}
	}
	return false
}

// keep adds a line that begins before Plies[i]. The game owns its Plies and the line's, and is yet to be settled.
func (g *Game) keep(i int, line Line) {
	switch {
	case i < len(g.Plies):
		others := line.Plies[0].Variations // which begin in the same position, and so stand beside it
		line.Plies[0].Variations = nil
		g.Plies[i].Variations = slices.Concat(g.Plies[i].Variations, []Line{line}, others)
	case i > 0: // a variation replaces a ply, so it begins with the last again
		g.keep(i-1, Line{line.Comment, slices.Concat([]Ply{g.Plies[i-1].bare()}, line.Plies)})
	default:
		g.remark(0, alsoPlayed(line))
	}
}

// remark adds text to the comment before Plies[i], in a game that owns its Plies.
func (g *Game) remark(i int, text string) {
	comment := &g.Comment
	if i > 0 {
		comment = &g.Plies[i-1].Comment
	}
	*comment = paragraphs(*comment, strings.TrimSpace(text))
}

// settle puts into words what the variations of a game that owns its Plies can no longer hold.
func (g *Game) settle() {
	pos := g.Start
	for i, p := range g.Plies {
		g.Plies[i], pos = p.settled(pos), p.Apply(pos)
	}
}

func (p Ply) settled(pos xiangqi.Position) Ply {
	variations := p.Variations
	p.Variations = nil
	for _, v := range variations {
		n, at, plies := 0, pos, slices.Clone(v.Plies)
		for ; p.isLegal(pos) && n < len(plies) && plies[n].isLegal(at); n++ {
			plies[n], at = plies[n].settled(at), plies[n].Apply(at)
		}
		switch {
		case n == 0 && (len(plies) > 0 || !p.isLegal(pos)):
			p.Comment = paragraphs(p.Comment, alsoPlayed(v))
			continue
		case n < len(plies):
			plies[n-1].Comment = paragraphs(plies[n-1].Comment, alsoPlayed(Line{Plies: plies[n:]}))
		}
		p.Variations = append(p.Variations, Line{v.Comment, plies[:n]})
	}
	return p
}

func (p Ply) isLegal(pos xiangqi.Position) bool { return p.Setup == nil && pos.IsLegal(p.Move) }

func alsoPlayed(line Line) string { return fmt.Sprintf("Also played: %s.", line.spell()) }

// spell writes a line, with all its notes, as text for a comment.
func (l Line) spell() string {
	words := []string{l.Comment}
	for _, p := range l.Plies {
		step := p.Move.String()
		if p.Setup != nil {
			step = p.Setup.FEN()
		}
		words = append(words, step, p.notes())
	}
	return strings.Join(slices.DeleteFunc(words, func(w string) bool { return w == "" }), " ")
}

// notes returns the ply's marks, words and variations as text.
func (p Ply) notes() string {
	var words []string
	for _, m := range p.Marks {
		words = append(words, m.text())
	}
	if text := p.words(); text != "" {
		words = append(words, text)
	}
	for _, v := range p.Variations {
		words = append(words, "("+v.spell()+")")
	}
	return strings.Join(words, " ")
}

var clockCommand = regexp.MustCompile(`\[%egt [\d:]+\]`)

// words returns the comment without the time that a recorder adds to each move.
func (p Ply) words() string { return strings.TrimSpace(clockCommand.ReplaceAllString(p.Comment, "")) }

func (p Ply) annotated() bool { return p.notes() != "" }
