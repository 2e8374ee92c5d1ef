package main

import (
	"errors"
	"io/fs"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi/record"
)

// path returns the file that the game is kept in, or "".
func (t *terminalGame) path() string {
	if t.file == nil {
		return ""
	}
	return t.file.Path()
}

// save adds no game without a move to a file that has finished ones.
func (t *terminalGame) save() error {
	if t.file != nil && len(t.file.Earlier()) > 0 && len(t.record.Plies) == 0 && !t.begun && !t.over() {
		return nil
	}
	t.begun = true
	return t.saveIn(t.file)
}

// saveIn saves the game in file, which may be nil.
func (t *terminalGame) saveIn(file *record.File) error {
	if file == nil {
		return nil
	}
	if err := file.Save([]*record.Game{t.record}); err != nil {
		return msg.Errorf("the record was not saved: %w", err)
	}
	return nil
}

// keep saves the game if it has a file. The disk may have room again by the next move.
func (t *terminalGame) keep() {
	if err := t.save(); err != nil {
		t.out.warn(err)
	}
}

// saveAs saves the game in path from now on, or with no path in the file that it has.
func (t *terminalGame) saveAs(path string) {
	file, err := t.file, error(nil)
	if path != "" && path != t.path() {
		options := t.options
		options.Resume, options.Overwrite, options.Notation = false, false, &t.style
		if file, err = record.OpenFile(path, &options); errors.Is(err, fs.ErrExist) {
			err = msg.Errorf("%s exists: choose another name", path)
		}
	} else if file == nil {
		err = msg.New(`name a file, as in "save game.pgn"`)
	}
	if err == nil {
		err = t.saveIn(file)
	}
	if err != nil {
		t.complain(err)
		return
	}
	t.file = file
	t.answer("Saved in " + printable(t.path()))
}
