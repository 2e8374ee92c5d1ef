package record

import (
	"slices"
	"time"
)

// Equal reports whether two records say the same. Their IDs, their warnings and the order of their tags do not count.
func (g *Game) Equal(other *Game) bool {
	return g == other || g.Start == other.Start && g.StartDoubt == other.StartDoubt && g.Result == other.Result && g.Reply == other.Reply &&
		len(g.Tags) == len(other.Tags) && !slices.ContainsFunc(g.Tags, func(t Tag) bool { return !slices.Contains(other.Tags, t) }) &&
		g.equal(other.Line)
}

func (l Line) equal(other Line) bool {
	return l.Comment == other.Comment && slices.EqualFunc(l.Plies, other.Plies, Ply.equal)
}

func (p Ply) equal(q Ply) bool {
	return sameStep(p, q) && p.Comment == q.Comment && slices.Equal(p.Marks, q.Marks) && slices.EqualFunc(p.Variations, q.Variations, Line.equal) &&
		p.Doubt == q.Doubt && slices.EqualFunc(p.Rivals, q.Rivals, Rival.equal) && p.Source == q.Source && sameTime(p.Time, q.Time)
}

func (r Rival) equal(s Rival) bool {
	return r.Confidence == s.Confidence && slices.Equal(r.Moves, s.Moves)
}

func sameTime(a, b *time.Duration) bool { return a == b || a != nil && b != nil && *a == *b }

func sameStep(p, q Ply) bool {
	return p.Move == q.Move && (p.Setup == q.Setup || p.Setup != nil && q.Setup != nil && p.Setup.Hash() == q.Setup.Hash())
}

// commonPlies returns the number of steps with which two lines both begin.
func commonPlies(a, b []Ply) (n int) {
	for n < min(len(a), len(b)) && sameStep(a[n], b[n]) {
		n++
	}
	return n
}

// clone returns a copy that shares nothing which a caller might change.
func (g *Game) clone() *Game {
	out := *g
	out.Tags, out.Line = slices.Clone(g.Tags), g.Line.clone()
	return &out
}

func (l Line) clone() Line {
	l.Plies = slices.Clone(l.Plies)
	for i := range l.Plies {
		p := &l.Plies[i]
		p.Marks, p.Rivals, p.Variations = slices.Clone(p.Marks), slices.Clone(p.Rivals), slices.Clone(p.Variations)
		for k, v := range p.Variations {
			p.Variations[k] = v.clone()
		}
	}
	return l
}

// Merge returns a game with the changes that two versions, ours and theirs, have made to base. Where
// both changed one thing, theirs prevails, and plies of ours that give way are kept as for [Game.Replace].
func Merge(base, ours, theirs *Game) *Game { return merge(base, ours, theirs, false) }

// merge with keepBase also keeps the plies of base that theirs has replaced.
func merge(base, ours, theirs *Game, keepBase bool) *Game {
	switch {
	case theirs.Equal(base):
		return ours
	case ours.Equal(base) && !keepBase:
		return theirs
	}
	out := *ours
	out.Tags, out.Plies = mergeTags(base.Tags, ours.Tags, theirs.Tags), slices.Clone(ours.Plies)
	out.Comment, out.Result = pick(base.Comment, ours.Comment, theirs.Comment), pick(base.Result, ours.Result, theirs.Result)
	out.StartDoubt, out.Reply = pick(base.StartDoubt, ours.StartDoubt, theirs.StartDoubt), pick(base.Reply, ours.Reply, theirs.Reply)
	agreed := commonPlies(ours.Plies, theirs.Plies)
	for i := range agreed {
		if i < len(base.Plies) && sameStep(base.Plies[i], ours.Plies[i]) {
			out.Plies[i] = mergeNotes(base.Plies[i], ours.Plies[i], theirs.Plies[i])
		}
	}
	start, end := pick(base.Start, ours.Start, theirs.Start), len(ours.Plies)
	switch {
	case commonPlies(base.Plies, theirs.Plies) == max(len(base.Plies), len(theirs.Plies)): // they have left the moves alone
		if start != out.Start {
			return out.rebuild(start, 0, 0, nil, false)
		}
		out.settle()
		return &out
	case commonPlies(base.Plies, ours.Plies) == len(base.Plies): // we have only played on
		end = max(agreed, len(base.Plies))
	default:
		keepBase = true
	}
	return out.rebuild(start, agreed, end, theirs.Plies[agreed:], keepBase && end > agreed)
}

func pick[T comparable](base, ours, theirs T) T {
	if theirs != base {
		return theirs
	}
	return ours
}

func mergeTags(base, ours, theirs Tags) Tags {
	tags := slices.DeleteFunc(slices.Clone(ours), func(t Tag) bool { return slices.Contains(base, t) && !theirs.has(t.Name) })
	for _, t := range theirs {
		if !slices.Contains(base, t) {
			tags.Set(t.Name, t.Value)
		}
	}
	return tags
}

func (t Tags) has(name string) bool {
	return slices.ContainsFunc(t, func(tag Tag) bool { return tag.Name == name })
}

func mergeNotes(base, ours, theirs Ply) Ply {
	switch {
	case theirs.equal(base):
		return ours
	case ours.equal(base):
		return theirs
	}
	return theirs.with(ours)
}
