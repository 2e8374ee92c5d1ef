package table

import (
	"fmt"
	"reflect"

	"github.com/crescent/crescent/xiangqi/notation"
	"github.com/crescent/crescent/xiangqi/record"
)

// An output keeps the record's file up to date, if there is one.
type output struct {
	file     *record.File
	notation notation.Style
	games    []*record.Game // as they were last offered to the file
	err      error          // of that
	moved    []error        // the file's warnings, not yet told
}

// open returns the finished games of a resumed file, and its unfinished last one or nil.
func (o *output) open(path string, opts record.FileOptions) (earlier []*record.Game, unfinished *record.Game, err error) {
	if path == "" {
		if opts.Notation != nil {
			o.notation = *opts.Notation
		}
		return nil, nil, nil
	}
	opts.Warn = func(err error) { o.moved = append(o.moved, err) }
	if o.file, err = record.OpenFile(path, &opts); err != nil {
		return nil, nil, err
	}
	o.notation = o.file.Notation()
	return o.file.Earlier(), o.file.Unfinished(), nil
}

func (o *output) path() string {
	if o.file == nil {
		return ""
	}
	return o.file.Path()
}

// save writes the games of this run if they have changed, or were not saved before, and returns any warnings.
func (t *Table) save(games []*record.Game) (warnings []Event) {
	o := &t.output
	// A game that has only been set up is saved at the end, and only for a file that would otherwise not exist.
	unplayed := o.games == nil && len(games) == 1 && blank(games[0]) && (!t.closed.Load() || len(t.notes.earlier) > 0)
	changed := !reflect.DeepEqual(games, o.games)
	// In the end the file is looked at once more, since someone may have changed it.
	if o.file == nil || unplayed || !changed && o.err == nil && !t.closed.Load() {
		return nil
	}
	if o.games, o.err = games, o.file.Save(games); o.err != nil {
		if o.err = fmt.Errorf("the record was not saved: %w", o.err); changed && !t.closed.Load() {
			warnings = append(warnings, t.event(EventWarning, CodeNotSaved, o.err.Error()))
		}
	}
	for _, err := range o.moved {
		warnings = append(warnings, t.event(EventWarning, CodeSavedElsewhere, err.Error()))
	}
	o.moved = nil
	return warnings
}
