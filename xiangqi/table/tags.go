package table

import (
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi/record"
)

var errGameNumber = msg.New("games are numbered from 1")

// checkTags refuses tags that cannot be written, and gives the options a GameTags of their own.
func (o *Options) checkTags() error {
	for _, tag := range slices.Concat(append(slices.Collect(maps.Values(o.GameTags)), o.Tags)...) {
		if err := tag.Check(); err != nil {
			return err
		}
	}
	own := map[int]record.Tags{}
	for game, tags := range o.GameTags {
		if own[game] = slices.Clone(tags); game < 1 {
			return errGameNumber
		}
	}
	o.GameTags = own
	return nil
}

// number returns that of a game in the output, which for one that is not stored yet is the next.
func (t *Table) number(l *link) int {
	if i := slices.Index(t.contents.IDs, l.id); i >= 0 {
		return i + 1
	}
	return len(t.contents.IDs) + 1
}

// stamp gives a game its date, its round and the options' tags: a new game at once, and a resumed one when it is
// played on, since it may have been given up and the names be those of the next. What a person has set since stays.
func (t *Table) stamp(l *link, g *record.Game) {
	if l.stored != nil && l.resumed == nil {
		return
	}
	number := t.number(l)
	round := number
	if number > 1 {
		if last, err := strconv.Atoi(t.contents.Games[number-2].Tags.Get("Round")); err == nil {
			round = last + 1
		}
	}
	g.Tags = slices.Clone(g.Tags)
	for _, tag := range []record.Tag{{Name: "Date", Value: time.Now().Format("2006.01.02")}, {Name: "Round", Value: strconv.Itoa(round)}} {
		if g.Tags.Get(tag.Name) == "" {
			g.Tags.Set(tag.Name, tag.Value)
		}
	}
	for _, tag := range slices.Concat(t.opts.Tags, t.opts.GameTags[number]) {
		if l.stored == nil || l.stored.Tags.Get(tag.Name) == l.resumed.Get(tag.Name) {
			g.Tags.Set(tag.Name, tag.Value)
		}
	}
	l.resumed = nil
}

// warnOfEarlierGames tells of those that cannot be read, and of those that lack a tag which the options give
// them. The second is no error, so that the call that began an evening can also resume it.
func (t *Table) warnOfEarlierGames() {
	for _, err := range t.output.Faults() {
		t.warn(CodeUnreadable, msg.Textf("a game cannot be read, and stays in the file as it is: %v", err))
	}
	for i, g := range t.contents.Games[:t.number(t.current())-1] {
		if slices.ContainsFunc(t.opts.GameTags[i+1], func(tag record.Tag) bool { return g.Tags.Get(tag.Name) != tag.Value }) {
			t.warn(CodeFinished, msg.Textf("game %d was in the file before this recording, and keeps its tags; the command tag changes them", i+1))
		}
	}
}
