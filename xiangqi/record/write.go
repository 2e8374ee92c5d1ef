package record

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/crescent/crescent/internal/atomicfile"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/notation"
)

// WriteOptions adjust writing. Nil means the defaults.
type WriteOptions struct {
	// Notation is that of the moves. The default is Chinese, as in PGN itself.
	Notation notation.Style
	// Encoding is UTF-8 by default; older Windows programs want GBK or Big5. Big5
	// has no simplified characters, so it turns Chinese into Traditional.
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
	var o WriteOptions
	if opts != nil {
		o = *opts
	}
	switch chinese := o.Notation == notation.Chinese || o.Notation == notation.Traditional; {
	case chinese && o.Encoding == Big5:
		o.Notation = notation.Traditional
	case chinese && o.Encoding == Windows1252:
		return fmt.Errorf("%v has no Chinese characters: choose WXF or ICCS, or another encoding", o.Encoding)
	}
	for i, g := range games {
		text, err := formatGame(g, o)
		if err != nil {
			if len(games) > 1 {
				return fmt.Errorf("game %d: %w", i+1, err)
			}
			return err
		}
		if _, err := w.Write(text); err != nil {
			return err
		}
	}
	return nil
}

// Save is like [Write], and replaces the file at path. Whatever happens, be it
// a kill or a full disk, the file holds all of the old content or all of the new.
func Save(path string, games []*Game, opts *WriteOptions) error {
	return atomicfile.Write(path, func(w io.Writer) error { return Write(w, games, opts) })
}

func formatGame(g *Game, o WriteOptions) ([]byte, error) {
	p := printer{style: o.Notation, escaper: escaper{encoding: o.Encoding}}
	err := p.game(g)
	if err == nil && p.needed {
		p.out, p.active = p.out[:0], true
		err = p.game(g)
	}
	charset := o.Encoding.charset()
	if err != nil || charset == nil {
		return p.out, err
	}
	text, err := charset.NewEncoder().Bytes(p.out)
	if err != nil {
		return nil, fmt.Errorf("a tag's name cannot be written in %v", o.Encoding)
	}
	return text, nil
}

// A printer builds the PGN of one game.
type printer struct {
	out   []byte
	style notation.Style
	escaper
}

func (p *printer) game(g *Game) error {
	result, tags := g.Result, make(Tags, 0, len(g.Tags))
	seen := make(map[string]bool)
	for _, tag := range g.Tags {
		if err := tag.Check(); err != nil {
			return err
		}
		if seen[tag.Name] {
			return fmt.Errorf("there are two tags named %s", tag.Name)
		}
		seen[tag.Name] = true
		if strings.EqualFold(tag.Name, "Result") {
			stated, _ := parseResult(tag.Value)
			result = cmp.Or(result, stated)
		} else {
			tags = append(tags, tag)
		}
	}

	var from *link
	start, pos, first, comment := g.Start, g.Start, 0, g.Comment
	for i, ply := range g.Plies {
		if ply.Setup == nil && pos.IsLegal(ply.Move) {
			pos = pos.Force(ply.Move)
			continue
		}
		if err := checkBreak(ply); err != nil {
			return fmt.Errorf("ply %d: %w", i+1, err)
		}
		if err := p.segment(tags, from, start, Line{comment, g.Plies[first:i]}, Unknown); err != nil {
			return err
		}
		pos = ply.Apply(pos)
		from = &link{plies: i, setup: ply.Setup != nil, move: ply.Move, marks: ply.Marks}
		start, first, comment = pos, i+1, ply.Comment
	}
	return p.segment(tags, from, start, Line{comment, g.Plies[first:]}, result)
}

// checkBreak reports why a segment cannot begin at ply.
func checkBreak(ply Ply) error {
	switch {
	case len(ply.Variations) > 0:
		return errors.New("only a legal move can have variations")
	case ply.Setup != nil && ply.Move != xiangqi.Move{}:
		return errors.New("it has both a move and a set-up position")
	case ply.Move.From >= xiangqi.NumSquares || ply.Move.To >= xiangqi.NumSquares:
		return errors.New("the move is off the board")
	}
	return nil
}

func (p *printer) segment(tags Tags, from *link, start xiangqi.Position, line Line, result Result) error {
	p.tag("Game", "Chinese Chess")
	if sample, ok := encodingSamples[p.encoding]; ok {
		p.tag(encodingTag, sample)
	}
	for _, tag := range tags {
		p.tag(tag.Name, tag.Value)
	}
	p.tag("Result", result.String())
	if start != xiangqi.Start() {
		p.tag("SetUp", "1")
		p.tag("FEN", start.FEN())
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
	if from != nil {
		p.tag(continuesTag, from.String())
	}
	p.out = append(p.out, '\n')
	if from != nil {
		p.comment(from.sentence())
	}
	if err := p.line(start, line, 0); err != nil {
		return err
	}
	p.separate('\n')
	p.out = fmt.Appendf(p.out, "%v\n\n", result)
	return nil
}

func (p *printer) tag(name, value string) {
	p.out = append(p.appendTagValue(fmt.Appendf(p.out, `[%s "`, name), value), "\"]\n"...)
}

// separate writes c between two words.
func (p *printer) separate(c byte) {
	if last := p.out[len(p.out)-1]; last != '\n' && last != '(' {
		p.out = append(p.out, c)
	}
}

func (p *printer) comment(text string) {
	if text != "" {
		p.separate(' ')
		p.out = append(p.appendComment(append(p.out, '{'), text), '}')
	}
}

// line writes one full move to a line of text.
func (p *printer) line(pos xiangqi.Position, line Line, depth int) error {
	if depth > maxDepth {
		return errTooDeep
	}
	p.comment(line.Comment)
	interrupted := true
	for _, ply := range line.Plies {
		if ply.Setup != nil {
			return errors.New("a variation cannot set up a position")
		}
		if err := pos.Check(ply.Move); err != nil {
			return fmt.Errorf("variation at move %d: %w", pos.MoveNumber(), err)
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
			if err := p.line(pos, v, depth+1); err != nil {
				return err
			}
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
