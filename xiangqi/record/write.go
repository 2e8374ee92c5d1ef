package record

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/crescent/crescent/internal/atomicfile"
	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/notation"
)

// WriteOptions adjust writing. Nil means the defaults.
type WriteOptions struct {
	// Notation is that of the moves. The default is Chinese, as in PGN itself.
	Notation notation.Style
	// Encoding is by default UTF-8, and GBK in XQF. Older Windows programs want GBK or
	// Big5. Big5 has no simplified characters, so it turns Chinese into Traditional.
	Encoding Encoding
}

// Write writes the games to w as PGN. Several calls may add to one file.
//
// [Read] gives back the same games, whatever their tags and comments hold, but
// for bytes that are not UTF-8, which become U+FFFD. A tag named Result stands
// in for an Unknown result.
//
// At each main-line ply that is against the rules or sets up a position, a new
// segment begins: a PGN game of its own, with a set-up position and a comment,
// which any program can open. Such a ply can have no variations, and a variation
// can hold no such ply. That is an error, and so is a tag that fails
// [Tag.Check]; nothing of that game is then written.
func Write(w io.Writer, games []*Game, opts *WriteOptions) error {
	o, err := opts.forPGN()
	if err != nil {
		return err
	}
	return writeEach(w, games, func(g *Game) ([]byte, error) { return formatGame(g, o) })
}

func writeEach(w io.Writer, games []*Game, format func(*Game) ([]byte, error)) error {
	for i, g := range games {
		text, err := format(g)
		if err != nil {
			if len(games) > 1 {
				return msg.Errorf("game %d: %w", i+1, err)
			}
			return err
		}
		if _, err := w.Write(text); err != nil {
			return err
		}
	}
	return nil
}

// forPGN returns the options with a notation that the encoding can hold.
func (opts *WriteOptions) forPGN() (WriteOptions, error) {
	var o WriteOptions
	if opts != nil {
		o = *opts
	}
	switch chinese := o.Notation == notation.Chinese || o.Notation == notation.Traditional; {
	case chinese && o.Encoding == Big5:
		o.Notation = notation.Traditional
	case chinese && o.Encoding == Windows1252:
		return o, msg.Errorf("%v has no Chinese characters: choose WXF or ICCS, or another encoding", o.Encoding)
	}
	return o, o.Encoding.checkWritable()
}

// Save replaces the file at path with the games: as by [WriteXQF] if its name
// ends in .xqf, [WriteJSON] for .json or .jsonl, and otherwise [Write]. Whatever
// happens, be it a kill or a full disk, the file holds all of the old content
// or all of the new.
func Save(path string, games []*Game, opts *WriteOptions) error {
	return atomicfile.Write(path, func(w io.Writer) error {
		switch formatOf(path) {
		case formatJSON:
			return WriteJSON(w, games, nil)
		case formatXQF:
			if len(games) != 1 {
				return msg.Errorf("%w: an XQF file holds one game, not %d", errors.ErrUnsupported, len(games))
			}
			return WriteXQF(w, games[0], opts)
		}
		return Write(w, games, opts)
	})
}

func formatGame(g *Game, o WriteOptions) ([]byte, error) {
	tags, parts, err := split(g.withReply().withCommands())
	if err != nil {
		return nil, err
	}
	p := printer{style: o.Notation, escaper: escaper{encoding: o.Encoding}}
	err = p.segments(tags, parts)
	if err == nil && p.needed {
		p.out, p.active = p.out[:0], true
		err = p.segments(tags, parts)
	}
	if err != nil {
		return nil, err
	}
	text, err := o.Encoding.encode(p.out)
	if err != nil {
		return nil, errTagName(o.Encoding)
	}
	return text, nil
}

// errTagName names the only text that has no escapes.
func errTagName(e Encoding) error { return msg.Errorf("a tag's name cannot be written in %v", e) }

// A part is what one segment of a game holds.
type part struct {
	from   *link // nil in the first
	start  xiangqi.Position
	line   Line
	result Result
}

// split checks the game's tags, and cuts its main line at each ply that PGN cannot hold.
func split(g *Game) (tags Tags, parts []part, err error) {
	result := g.Result
	seen := make(map[string]bool)
	for _, tag := range g.Tags {
		if err := tag.Check(); err != nil {
			return nil, nil, err
		}
		if seen[tag.Name] {
			return nil, nil, msg.Errorf("there are two tags named %s", tag.Name)
		}
		seen[tag.Name] = true
		if strings.EqualFold(tag.Name, "Result") {
			stated, _ := parseResult(tag.Value)
			result = cmp.Or(result, stated)
		} else {
			tags = append(tags, tag)
		}
	}

	if isID(g.ID) {
		tags = append(tags, Tag{idTag, idVersion + " " + g.ID})
	}

	var from *link
	start, pos, first, comment := g.Start, g.Start, 0, g.Comment
	for i, ply := range g.Plies {
		if ply.Setup == nil && pos.IsLegal(ply.Move) {
			pos = pos.Force(ply.Move)
			continue
		}
		if err := checkBreak(ply); err != nil {
			return nil, nil, msg.Errorf("ply %d: %w", i+1, err)
		}
		parts = append(parts, part{from, start, Line{comment, g.Plies[first:i]}, Unknown})
		pos = ply.Apply(pos)
		from = &link{plies: i, setup: ply.Setup != nil, move: ply.Move, marks: ply.Marks}
		start, first, comment = pos, i+1, ply.Comment
	}
	return tags, append(parts, part{from, start, Line{comment, g.Plies[first:]}, result}), nil
}

// checkBreak reports why a segment cannot begin at ply.
func checkBreak(ply Ply) error {
	switch {
	case len(ply.Variations) > 0:
		return msg.New("only a legal move can have variations")
	case ply.Setup != nil && ply.Move != xiangqi.Move{}:
		return msg.New("it has both a move and a set-up position")
	case ply.Move.From >= xiangqi.NumSquares || ply.Move.To >= xiangqi.NumSquares:
		return msg.New("the move is off the board")
	}
	return nil
}

// A printer builds the PGN of one game.
type printer struct {
	out   []byte
	style notation.Style
	depth int // of the variation in hand
	escaper
}

func (p *printer) segments(tags Tags, parts []part) error {
	for _, s := range parts {
		if err := p.segment(tags, s); err != nil {
			return err
		}
	}
	return nil
}

func (p *printer) segment(tags Tags, s part) error {
	p.tag("Game", "Chinese Chess")
	if sample, ok := encodingSamples[p.encoding]; ok {
		p.tag(encodingTag, sample)
	}
	for _, tag := range tags {
		p.legibleTag(tag)
	}
	p.tag("Result", s.result.String())
	if s.start != xiangqi.Start() {
		p.tag("SetUp", "1")
		p.tag("FEN", s.start.FEN())
	}
	switch p.style {
	case notation.Chinese, notation.Traditional:
		p.tag("Format", "Chinese")
	case notation.WXF:
		p.tag("Format", "WXF")
	default:
		p.tag("Format", "ICCS")
	}
	if p.active {
		p.tag(escapesTag, escapesVersion)
	}
	if s.from != nil {
		p.tag(continuesTag, s.from.String())
	}
	p.out = append(p.out, '\n')
	if s.from != nil {
		p.comment(s.from.sentence())
	}
	if err := p.line(s.start, s.line); err != nil {
		return err
	}
	p.separate('\n')
	p.out = fmt.Appendf(p.out, "%v\n\n", s.result)
	return nil
}

func (p *printer) tag(name, value string) {
	p.out = append(p.appendTagValue(fmt.Appendf(p.out, `[%s "`, name), value), "\"]\n"...)
}

// separate writes c between two words. A variation stays on one line, since
// vschess cuts a game short at one that does not.
func (p *printer) separate(c byte) {
	if p.depth > 0 {
		c = ' '
	}
	if last := p.out[len(p.out)-1]; last != '\n' && last != '(' {
		p.out = append(p.out, c)
	}
}

func (p *printer) comment(text string) {
	if text != "" {
		p.separate(' ')
		p.out = append(p.appendComment(append(p.out, '{'), text, p.depth > 0), '}')
	}
}

// line writes one full move of the main line to a line of text.
func (p *printer) line(pos xiangqi.Position, line Line) error {
	if p.depth > maxDepth {
		return errTooDeep
	}
	p.comment(line.Comment)
	interrupted := true
	for _, ply := range line.Plies {
		if ply.Setup != nil {
			return msg.New("a variation cannot set up a position")
		}
		if err := pos.Check(ply.Move); err != nil {
			return msg.Errorf("variation at move %d: %w", pos.MoveNumber(), err)
		}
		switch {
		case pos.Turn() == xiangqi.Red:
			p.separate('\n')
			p.out = fmt.Appendf(p.out, "%d.", pos.MoveNumber())
		case interrupted:
			p.separate('\n')
			p.out = fmt.Appendf(p.out, "%d. ...", pos.MoveNumber())
		}
		p.move(pos, ply)
		p.comment(ply.Comment)
		for _, v := range ply.Variations {
			p.separate('\n')
			p.out = append(p.out, '(')
			p.depth++
			if err := p.line(pos, v); err != nil {
				return err
			}
			p.depth--
			p.out = append(p.out, ')')
		}
		interrupted = len(ply.Variations) > 0
		pos = pos.Force(ply.Move)
	}
	return nil
}

func (p *printer) move(pos xiangqi.Position, ply Ply) {
	text := notation.Format(pos, ply.Move, p.style)
	if text == ply.Move.String() {
		text = strings.ToUpper(text[:2] + "-" + text[2:])
	}
	p.out = append(append(p.out, ' '), text...)
	for i, m := range ply.Marks {
		if i == 0 && m > 0 && int(m) < len(markSigns) {
			p.out = append(p.out, markSigns[m]...)
		} else {
			p.out = fmt.Appendf(p.out, " $%d", m)
		}
	}
}

// markOf returns the mark that a run of '!' and '?' stands for.
func markOf(signs string) Mark {
	return Mark(max(0, slices.Index(markSigns[:], signs[:min(len(signs), 2)])))
}
