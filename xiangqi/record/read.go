package record

import (
	"bufio"
	"errors"
	"io"
	"io/fs"
	"iter"
	"os"

	"github.com/crescent/crescent/internal/msg"
)

// ReadOptions adjust reading. Nil means the defaults.
type ReadOptions struct {
	// Encoding is that of the text, if it is one that is not detected, or is detected wrongly.
	Encoding Encoding
	// MaxBytes limits a file whose length is known beforehand, by default to
	// 256 MiB. One game, also of a stream, may take that or 8 MiB, whichever is less.
	MaxBytes int64
}

func (o ReadOptions) gameLimit() int64 { return min(o.MaxBytes, maxGameBytes) }

// Read returns the games in r, one at a time, whatever their format.
//
// A game that cannot be read is yielded as a nil game and an [*Error], and the
// iteration goes on. Any other error is the last thing yielded: it is one of r,
// or wraps [ErrTooLarge], or wraps [ErrFormat] if r holds no game at all.
//
// Of an ambiguous move, Read takes the reading that lets the game go on. It
// joins the segments that [Write] makes of a casual game.
func Read(r io.Reader, opts *ReadOptions) iter.Seq2[*Game, error] {
	return func(yield func(*Game, error) bool) {
		for s, err := range readGames(r, opts) {
			if !yield(s.game, err) {
				return
			}
		}
	}
}

// readGames is [Read], with each game's origin.
func readGames(r io.Reader, opts *ReadOptions) iter.Seq2[segment, error] {
	var o ReadOptions
	if opts != nil {
		o = *opts
	}
	if o.MaxBytes <= 0 {
		o.MaxBytes = defaultMaxBytes
	}
	return func(yield func(segment, error) bool) {
		next, err := open(r, o)
		if err != nil {
			yield(segment{}, err)
			return
		}
		var held segment // until it is clear that no more of its game follows
		for number := 1; ; number++ {
			var s segment
			d, err := next()
			if err == nil {
				s, err = d.resolve(number)
			}
			if err == nil && held.join(s) {
				if held.size > o.gameLimit() {
					yield(segment{}, errTooLong("one game", o.gameLimit()))
					return
				}
				continue
			}
			if held.game != nil {
				if held.game.takeCommands(); !yield(held, nil) {
					return
				}
			}
			held = s
			if errors.Is(err, errEnd) {
				if number == 1 {
					yield(segment{}, msg.Errorf("%w: found no moves, tags or position", ErrFormat))
				}
				return
			}
			if err != nil && (!yield(segment{}, err) || d == nil) {
				return
			}
		}
	}
}

// Load returns every game of the file at path that can be read. Its error joins
// those that [Read] yields, so there may be both games and an error.
func Load(path string, opts *ReadOptions) ([]*Game, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	var games []*Game
	var errs []error
	for g, err := range Read(f, opts) {
		if err != nil {
			errs = append(errs, msg.Errorf("%s: %w", path, err))
			continue
		}
		games = append(games, g)
	}
	return games, errors.Join(errs...)
}

// A parser returns the next game of its format, or errEnd after the last. Any
// error ends the reading; the faults of a single game are inside its draft.
type parser func() (*draft, error)

var errEnd = msg.New("no more games")

// open picks the parser for what r holds.
func open(r io.Reader, o ReadOptions) (parser, error) {
	length := knownLength(r)
	if length > o.MaxBytes {
		return nil, errTooLong("the file", o.MaxBytes)
	}
	in := bufio.NewReader(r)
	head, err := in.Peek(xqfHeaderSize)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case len(head) == 0:
		return nil, msg.Errorf("%w: it is empty", ErrFormat)
	case isXQF(head):
		return openXQF(in, o)
	}
	if err := foreignFormat(head); err != nil {
		return nil, err
	}
	block := blockSize
	if length > 0 { // a small file needs no large buffers
		block = int(min(2*length, blockSize))
	}
	text, ok := newDecoder(in, head, o.Encoding, block, o.gameLimit())
	if !ok {
		return nil, msg.Errorf("%w: it is binary, and not XQF", ErrFormat)
	}
	src := newSource(text, o.gameLimit())
	src.block = block
	next, err := openText(src)
	return func() (*draft, error) {
		d, err := next()
		if err == nil {
			d.encoding = text.shown
		}
		return d, err
	}, err
}

func openText(src *source) (parser, error) {
	switch head := skipSpace(src.peek(blockSize)); {
	case jsonStart.MatchString(head):
		return (&jsonParser{src: src}).next, nil
	case isDhtmlXQ(head):
		return (&dhtmlParser{src: src}).next, nil
	case pageStart.MatchString(head):
		return openPage(src)
	}
	return newTextParser(src), nil
}

// knownLength returns the size of a file or a buffer, and 0 for a stream.
func knownLength(r io.Reader) int64 {
	switch r := r.(type) {
	case interface{ Len() int }:
		return int64(r.Len())
	case interface{ Stat() (fs.FileInfo, error) }:
		if info, err := r.Stat(); err == nil && info.Mode().IsRegular() {
			return info.Size()
		}
	}
	return 0
}
