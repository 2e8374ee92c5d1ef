package record

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/notation"
)

// A resolver turns one draft into a game.
type resolver struct {
	*draft
	number  int // of the game in its file
	opts    notation.ParseOptions
	escaped bool // the text holds character references
}

// resolve holds the draft against the rules. Its error is an *Error.
func (d *draft) resolve(number int) (segment, error) {
	r := resolver{draft: d, number: number}
	if d.nodes > maxNodes {
		return segment{}, &Error{Game: number, Line: d.fault.Line, Err: errTooMany}
	}
	g := new(Game)
	link, fault := r.readTags(g)
	if fault != nil {
		fault.Game = number
		return segment{}, fault
	}
	moves := r.mainLine(g)
	final, fault := r.fill(&g.Line, &d.main, g.Start, moves, 0)
	if isUpsideDown(g.Start) && link == nil {
		tag, _ := r.tag("FEN")
		if r.warn(tag.line, errUpsideDown); fault != nil {
			fault.Err = msg.Errorf("%w; %w", fault.Err, errUpsideDown)
		}
	}
	if fault = cmp.Or(fault, d.fault); fault != nil {
		fault.Game, fault.Partial = number, g
		return segment{}, fault
	}
	for _, w := range d.warnings {
		w.Game = number
	}
	g.Warnings = d.warnings
	return segment{g, final, link, d.origin, d, d.main.moves}, nil
}

var errUpsideDown = msg.New("the generals stand in each other's palace, so the set-up may be upside down")

func isUpsideDown(pos xiangqi.Position) bool {
	var astray [2]bool
	for sq, piece := range pos.Placement() {
		if piece.Kind() == xiangqi.General && xiangqi.NewPiece(piece.Side().Other(), xiangqi.General).CanStand(xiangqi.Square(sq)) {
			astray[piece.Side()] = true
		}
	}
	return astray[xiangqi.Red] && astray[xiangqi.Black]
}

// readTags fills in all of g but its moves.
func (r *resolver) readTags(g *Game) (*link, *Error) {
	if tag, ok := r.tag(escapesTag); ok {
		if tag.Value != escapesVersion {
			return nil, &Error{Line: tag.line, Err: errVersion(escapesTag, tag.Value)}
		}
		r.escaped = true
	}
	// XBoard and pychess write no Game tag, and borrow the tags of Western chess.
	_, native := r.tag("Game")
	for _, tag := range r.tags {
		// A name copied from a web page is still the same name.
		name, value := tag.Name, r.text(strings.ReplaceAll(tag.Value, "\u00a0", " "))
		value = r.exactValue(name, value)
		switch {
		case name == "result":
			var ok bool
			if g.Result, ok = parseResult(value); ok {
				continue
			}
			name = "ResultText"
		case isReserved(name):
			continue
		case !native && name == "Variant":
			if !isXiangqi(value) {
				return nil, &Error{Line: tag.line, Err: msg.Errorf("%w: the game is %.40q, not xiangqi", errors.ErrUnsupported, value)}
			}
			continue
		case !native && strings.HasPrefix(name, "White"):
			name = "Red" + strings.TrimPrefix(name, "White")
		}
		if _, taken := r.tag(name); name == tag.Name || !taken {
			g.Tags = append(g.Tags, Tag{name, value})
		}
	}
	g.Result, g.ID = cmp.Or(g.Result, r.result), r.statedID()

	g.Start = xiangqi.Start()
	if r.start != nil {
		g.Start = *r.start
	}
	if fen := r.fen(); fen != "" {
		var err error
		if g.Start, err = xiangqi.ParseFEN(fen); err != nil {
			tag, _ := r.tag("FEN")
			return nil, &Error{Line: tag.line, Err: err}
		}
	}
	tag, ok := r.tag(continuesTag)
	if !ok {
		return nil, nil
	}
	l, err := parseLink(tag.Value)
	if err != nil {
		return nil, &Error{Line: tag.line, Err: err}
	}
	return l, nil
}

func isXiangqi(variant string) bool {
	switch strings.ToLower(strings.ReplaceAll(variant, " ", "")) {
	case "", "?", "-", "xiangqi", "chinesechess", "chinese", "standard", "fromposition", "象棋", "中国象棋", "中國象棋":
		return true
	}
	return false
}

func (r *resolver) fen() string {
	tag, _ := r.tag("FEN")
	return strings.TrimSpace(strings.Map(plain, tag.Value))
}

func (r *resolver) text(s string) string {
	if r.escaped {
		return unescape(s)
	}
	return s
}

// mainLine settles who begins and how moves are spelt, which files often leave
// unsaid: it takes the first convention under which every move is legal.
// Failing that, it returns the longest start of the game.
func (r *resolver) mainLine(g *Game) reading {
	stated := len(strings.Fields(r.fen())) > 1
	var best reading
	given, first := g.Start, true
	for _, opts := range r.spellingOrder(g.Tags) {
		for _, side := range r.sideOrder(given.Turn(), stated) {
			start := given.WithTurn(side)
			got := readLine(start, r.main.moves, &opts)
			whole := len(got.moves) == len(r.main.moves)
			// A wrong convention gets a move further by chance.
			if first || whole || len(got.moves) > len(best.moves)+1 {
				best, g.Start, r.opts, first = got, start, opts, false
			}
			if !whole {
				continue
			}
			if stated && side != given.Turn() {
				tag, _ := r.tag("FEN")
				r.warn(tag.line, msg.Errorf("the FEN has %v to move, but the first move is %v's", given.Turn(), side))
			}
			return best
		}
	}
	return best
}

// spellingOrder lists the ways to read the moves, the likelier first.
func (r *resolver) spellingOrder(tags Tags) []notation.ParseOptions {
	usual, fromOne, vietnamese := notation.ParseOptions{}, notation.ParseOptions{RanksFromOne: true}, notation.ParseOptions{Vietnamese: true}
	format, _ := r.tag("Format")
	switch {
	case r.fromZero:
		return []notation.ParseOptions{usual}
	case slices.ContainsFunc(r.main.moves, onlyVietnamese):
		return []notation.ParseOptions{vietnamese, usual}
	case strings.EqualFold(format.Value, "ICCS"):
		return []notation.ParseOptions{usual}
	case strings.Contains(strings.ToLower(tags.Get("Site")+tags.Get("Event")), "pychess"):
		return []notation.ParseOptions{fromOne, usual}
	}
	return []notation.ParseOptions{usual, fromOne, vietnamese}
}

// onlyVietnamese reports whether the move has a letter or a sign that no other notation has there.
func onlyVietnamese(m draftMove) bool {
	r, _ := first(m.text)
	return m.pattern != notation.Pattern{} && (strings.ContainsRune("MSTX", r) || strings.Contains(m.text, "/"))
}

// sideOrder lists the sides that may begin, the likelier first.
func (r *resolver) sideOrder(given xiangqi.Side, stated bool) []xiangqi.Side {
	// A spelling tells the side only if the reply is spelt otherwise.
	if moves := r.main.moves; len(moves) > 0 {
		side, telling := moves[0].pattern.Side()
		if len(moves) == 1 {
			telling = telling && side == xiangqi.Red
		} else if reply, ok := moves[1].pattern.Side(); ok && reply == side {
			telling = false
		}
		switch {
		case telling && stated:
			return slices.Compact([]xiangqi.Side{given, side})
		case telling:
			return []xiangqi.Side{side}
		}
	}
	if r.blackFirst && !stated {
		given = xiangqi.Black
	}
	return []xiangqi.Side{given, given.Other()}
}

// fill puts the moves that were read into dst, with their notes and variations,
// and returns the position after them. The line starts at pos, after the given
// number of plies. The error is that of the first move that could not be read.
func (r *resolver) fill(dst *Line, src *draftLine, pos xiangqi.Position, got reading, plies int) (xiangqi.Position, *Error) {
	dst.Comment = r.text(string(src.comment))
	if len(got.moves) > 0 {
		dst.Plies = make([]Ply, len(got.moves))
	}
	for i, m := range got.moves {
		ply := &dst.Plies[i]
		ply.Move = m
		if i == got.guess {
			w := r.moveError(pos, &src.moves[i], plies+i)
			w.Err = msg.Errorf("%w; the later moves do not decide, so %v was taken", w.Err, m)
			r.warnings = append(r.warnings, w)
		}
		if n := src.moves[i].notes; n != nil {
			ply.Comment, ply.Marks = r.text(string(n.comment)), n.marks
			r.fillVariations(ply, n.variations, pos, plies+i)
		}
		pos = pos.Force(m)
	}
	if n := len(got.moves); n < len(src.moves) {
		return pos, r.moveError(pos, &src.moves[n], plies+n)
	}
	return pos, nil
}

// fillVariations keeps what cannot be played as a comment, since a slip in the
// analysis is no reason to refuse the game.
func (r *resolver) fillVariations(ply *Ply, variations []*draftLine, pos xiangqi.Position, plies int) {
	var unplayed []string
	for _, src := range variations {
		var line Line
		if src.mayOpenWithBlank && pos.Turn() == xiangqi.Black && src.moves[0].notes == nil {
			src.moves = src.moves[1:]
		}
		_, fault := r.fill(&line, src, pos, readLine(pos, src.moves, &r.opts), plies)
		if fault != nil {
			fault.Err = msg.Errorf("%w; the rest of the variation is kept as a comment", fault.Err)
			r.warnings = append(r.warnings, fault)
			rest := r.text(strings.TrimSpace(string(appendAsText(nil, src.moves[len(line.Plies):]))))
			if len(line.Plies) == 0 {
				unplayed = append(unplayed, paragraphs(line.Comment, rest))
				continue
			}
			last := &line.Plies[len(line.Plies)-1]
			last.Comment = paragraphs(last.Comment, rest)
		}
		ply.Variations = append(ply.Variations, line)
	}
	ply.Comment = paragraphs(ply.Comment, strings.Join(unplayed, "\n"))
}

func paragraphs(a, b string) string {
	if a == "" || b == "" {
		return a + b
	}
	return a + "\n" + b
}

// appendAsText appends moves as they were written, with all that hangs on them.
func appendAsText(dst []byte, moves []draftMove) []byte {
	comment := func(text []byte) {
		if len(text) > 0 {
			dst = append(append(dst, ' '), text...)
		}
	}
	for _, m := range moves {
		dst = append(append(dst, ' '), m.text...)
		if m.notes == nil {
			continue
		}
		comment(m.notes.comment)
		for _, v := range m.notes.variations {
			dst = append(dst, " ("...)
			comment(v.comment)
			dst = append(appendAsText(dst, v.moves), " )"...)
		}
	}
	return dst
}

// moveError says why m is not exactly one legal move of pos.
func (r *resolver) moveError(pos xiangqi.Position, m *draftMove, plies int) *Error {
	text := strings.Clone(m.text)
	var err error = &notation.Error{Text: text, Err: notation.ErrMalformed}
	if m.pattern != (notation.Pattern{}) {
		_, fault := notation.Parse(pos, text, &r.opts)
		err = cmp.Or(fault, err)
	}
	return &Error{
		Game: r.number, Line: m.line, Ply: plies + 1, Move: text, Err: err,
		where: new(msg.Textf("%v's move %d", pos.Turn(), pos.MoveNumber())),
	}
}
