package record

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
)

// ReadOptions adjust reading. Nil means the defaults.
type ReadOptions struct {
	// Encoding is that of the text, for the rare file that is detected wrongly.
	Encoding Encoding
	// MaxBytes limits a file, and each game of a stream whose length cannot be
	// known beforehand. The default is 256 MiB.
	MaxBytes int64
}

// Read returns the games in r, one at a time, whatever their format.
//
// A game that cannot be read is yielded as a nil game and an [*Error], and the
// iteration goes on. Any other error is the last thing yielded: it is one of r,
// or wraps [ErrTooLarge], or wraps [ErrFormat] if r holds no game at all.
//
// Of an ambiguous move, Read takes the reading that lets the game go on. It
// joins the segments that [Write] makes of a casual game.
func Read(r io.Reader, opts *ReadOptions) iter.Seq2[*Game, error] {
	var o ReadOptions
	if opts != nil {
		o = *opts
	}
	if o.MaxBytes <= 0 {
		o.MaxBytes = defaultMaxBytes
	}
	return func(yield func(*Game, error) bool) {
		next, err := open(r, o)
		if err != nil {
			yield(nil, err)
			return
		}
		var held joiner
		for number := 1; ; number++ {
			var s segment
			d, err := next()
			if err == nil {
				if s, err = d.resolve(number); err == nil && held.join(s) {
					continue
				}
			}
			if held.game != nil && !yield(held.game, nil) {
				return
			}
			held = joiner{s.game, s.final}
			if errors.Is(err, errEnd) {
				if number == 1 {
					yield(nil, fmt.Errorf("%w: found no moves, tags or position", ErrFormat))
				}
				return
			}
			if err != nil && (!yield(nil, err) || d == nil) {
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
			errs = append(errs, fmt.Errorf("%s: %w", path, err))
			continue
		}
		games = append(games, g)
	}
	return games, errors.Join(errs...)
}

// A parser returns the next game of its format, or errEnd after the last. Any
// error ends the reading; the faults of a single game are inside its draft.
type parser func() (*draft, error)

var errEnd = errors.New("no more games")

// open picks the parser for what r holds.
func open(r io.Reader, o ReadOptions) (parser, error) {
	if knownLength(r) > o.MaxBytes {
		return nil, errTooLong("the file", o.MaxBytes)
	}
	budget := &budget{r: r, limit: o.MaxBytes}
	in := bufio.NewReader(budget)
	head, err := in.Peek(xqfHeaderSize)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case len(head) == 0:
		return nil, fmt.Errorf("%w: it is empty", ErrFormat)
	case isXQF(head):
		return xqfParser(in, o.Encoding), nil
	}
	src, err := newSource(in, head, budget, o.Encoding)
	if err != nil {
		return nil, err
	}
	if isDhtmlXQ(src.peek(blockSize)) {
		return (&dhtmlParser{src: src}).next, nil
	}
	return (&textParser{src: src, lineStart: true}).next, nil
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

// A budget is a reader that fails once it has given more than its limit. The
// parsers renew it for each game.
type budget struct {
	r           io.Reader
	limit, used int64
}

func (b *budget) Read(p []byte) (int, error) {
	if b.used > b.limit {
		return 0, errTooLong("one game", b.limit)
	}
	n, err := b.r.Read(p)
	b.used += int64(n)
	return n, err
}
