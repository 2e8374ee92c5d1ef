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

// checkTags refuses tags that cannot be written.
func (o *Options) checkTags() error {
	for _, tag := range slices.Concat(append(slices.Collect(maps.Values(o.GameTags)), o.Tags)...) {
		if err := tag.Check(); err != nil {
			return err
		}
	}
	for game := range o.GameTags {
		if game < 1 {
			return errGameNumber
		}
	}
	return nil
}

// number returns that of a game in the output, which for one that is not stored yet is the next.
func (t *Table) number(l *link) int {
	if i := slices.Index(t.contents.IDs, l.id); i >= 0 {
		return i + 1
	}
	return len(t.contents.IDs) + 1
}

// dueTags returns a game's date, its round and the options' tags: of a new game at once, and of a resumed one when it
// is played on, since it may have been given up and the names be those of the next. What a person has set stays.
func (t *Table) dueTags(l *link) record.Tags {
	if l.stored != nil && l.resumed == nil {
		return nil
	}
	number := t.number(l)
	round := number
	if number > 1 {
		if last, err := strconv.Atoi(t.contents.Games[number-2].Tags.Get("Round")); err == nil {
			round = last + 1
		}
	}
	due := record.Tags{{Name: "Date", Value: time.Now().Format("2006.01.02")}, {Name: "Round", Value: strconv.Itoa(round)}}
	given := slices.Concat(t.opts.Tags, t.opts.GameTags[number])
	if l.stored == nil {
		return withTags(due, slices.Concat(given, t.output.Planned(number)))
	}
	due = slices.DeleteFunc(due, func(tag record.Tag) bool { return l.stored.Tags.Get(tag.Name) != "" })
	return withTags(due, slices.DeleteFunc(withTags(nil, given), func(tag record.Tag) bool {
		return l.stored.Tags.Get(tag.Name) != l.resumed.Get(tag.Name) || t.output.Overruled(l.id, tag)
	}))
}

// withTags returns a copy of tags with more set.
func withTags(tags, more record.Tags) record.Tags {
	tags = slices.Clone(tags)
	for _, tag := range more {
		tags.Set(tag.Name, tag.Value)
	}
	return tags
}

// nameResumed gives a resumed game the tags that the options have for its number, which can mean no other.
func (t *Table) nameResumed(l *link) error {
	g := l.stored
	for _, tag := range t.opts.GameTags[t.number(l)] {
		if !t.output.Overruled(l.id, tag) {
			g = g.WithTag(tag.Name, tag.Value)
		}
	}
	if g == l.stored {
		return nil
	}
	return t.follow(l, g)
}

// warnOfEarlierGames tells of those that lack a tag which the options give them.
// That is no error, so that the call that began an evening can also resume it.
func (t *Table) warnOfEarlierGames() {
	for i, g := range t.contents.Games[:t.number(t.current())-1] {
		if slices.ContainsFunc(t.opts.GameTags[i+1], func(tag record.Tag) bool { return g.Tags.Get(tag.Name) != tag.Value }) {
			t.warn(CodeFinished, msg.Textf("game %d was in the file before this recording, and keeps its tags; the command tag changes them", i+1))
		}
	}
}
