package table

import (
	"errors"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/crescent/crescent/xiangqi/record"
)

// notes hold what the table adds to the tracker's records. Games are numbered as in [Table.Games].
type notes struct {
	opts    *Options
	earlier []*record.Game // finished before this run
	resumed *record.Game   // the first of this run as it was found, or nil

	round   int // of the last earlier game
	tags    map[int]record.Tags
	dates   map[int]string        // of the games that have been played in
	results map[int]record.Result // given after the next game had begun
	clock   clock
}

func (n *notes) open(o *Options, earlier []*record.Game, resumed *record.Game) error {
	*n = notes{
		opts: o, earlier: earlier, resumed: resumed, round: len(earlier), clock: newClock(resumed),
		tags: map[int]record.Tags{}, dates: map[int]string{}, results: map[int]record.Result{},
	}
	for _, tag := range slices.Concat(append(slices.Collect(maps.Values(o.GameTags)), o.Tags)...) {
		if err := tag.Check(); err != nil {
			return err
		}
	}
	for game, tags := range o.GameTags {
		if game < 1 {
			return errors.New("games are numbered from 1")
		}
		n.tags[game] = slices.Clone(tags)
	}
	if len(earlier) > 0 {
		if round, err := strconv.Atoi(earlier[len(earlier)-1].Tags.Get("Round")); err == nil {
			n.round = round
		}
	}
	if resumed != nil {
		if round, err := strconv.Atoi(resumed.Tags.Get("Round")); err == nil {
			n.round = round - 1
		}
	}
	return nil
}

// unheeded returns the numbers of the earlier games that lack a tag which the options give them.
// That is no error, so that the call that began an evening can also resume it.
func (n *notes) unheeded() (numbers []int) {
	for i, g := range n.earlier {
		if slices.ContainsFunc(n.tags[i+1], func(tag record.Tag) bool { return g.Tags.Get(tag.Name) != tag.Value }) {
			numbers = append(numbers, i+1)
		}
	}
	return numbers
}

// blank reports whether a game has only been set up.
func blank(g *record.Game) bool {
	return len(g.Plies) == 0 && g.Comment == "" && g.Result == record.Unknown
}

// annotate adds the notes to the games of this run.
func (n *notes) annotate(games []*record.Game) {
	for i, g := range games {
		number := len(n.earlier) + i + 1
		// A resumed game may have been given up, and the names on the command line be those of the next.
		if untouched := i == 0 && n.resumed != nil && slices.Equal(g.Moves(), n.resumed.Moves()); !untouched {
			n.stamp(g, number)
		}
		for _, tag := range n.tags[number] {
			g.Tags.Set(tag.Name, tag.Value)
		}
		if result, ok := n.results[number]; ok {
			g.Result = result
		}
		if n.opts.Translate != nil {
			g.Line = translate(g.Line, n.opts.Translate)
		}
	}
}

// stamp gives a game its date, its round and the tags that all games share.
func (n *notes) stamp(g *record.Game, number int) {
	date, ok := n.dates[number]
	if !ok {
		if date = time.Now().Format("2006.01.02"); len(g.Plies) > 0 {
			n.dates[number] = date
		}
	}
	for _, tag := range []record.Tag{{Name: "Date", Value: date}, {Name: "Round", Value: strconv.Itoa(n.round + number - len(n.earlier))}} {
		if g.Tags.Get(tag.Name) == "" {
			g.Tags.Set(tag.Name, tag.Value)
		}
	}
	for _, tag := range n.opts.Tags {
		g.Tags.Set(tag.Name, tag.Value)
	}
}

// translate returns a copy of line with each comment rewritten.
func translate(line record.Line, rewrite func(string) string) record.Line {
	comment := func(text string) string {
		if text == "" {
			return ""
		}
		return rewrite(text)
	}
	line.Comment, line.Plies = comment(line.Comment), slices.Clone(line.Plies)
	for i := range line.Plies {
		ply := &line.Plies[i]
		ply.Comment, ply.Variations = comment(ply.Comment), slices.Clone(ply.Variations)
		for j, variation := range ply.Variations {
			ply.Variations[j] = translate(variation, rewrite)
		}
	}
	return line
}
