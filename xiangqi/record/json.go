package record

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/notation"
)

// JSONOptions adjust [WriteJSON]. Nil means the defaults.
type JSONOptions struct {
	// Notation, if not nil, adds the key "written": the moves in that notation.
	Notation *notation.Style
}

// WriteJSON writes each game to w as one line of JSON, with the keys that
// docs/formats.md lists. [Read] gives back the same games, with their tags in
// alphabetical order.
func WriteJSON(w io.Writer, games []*Game, opts *JSONOptions) error {
	var o JSONOptions
	if opts != nil {
		o = *opts
	}
	return writeEach(w, games, o.format)
}

// jsonVersion is also that of an object without the key "version".
const jsonVersion = "1"

type jsonGame struct {
	StartFEN xiangqi.Position `json:"start_fen"`
	jsonLine
	FinalFEN xiangqi.Position  `json:"final_fen"`
	Tags     map[string]string `json:"tags"`
	// Doubtful is nil in a file that marks its doubts by a sentence in the comment.
	Doubtful []int       `json:"doubtful"`
	ID       string      `json:"id,omitempty"`
	Warnings []string    `json:"warnings,omitempty"`
	Version  json.Number `json:"version,omitempty"`
}

type jsonLine struct {
	Moves   []xiangqi.Move `json:"moves"`
	Written []string       `json:"written,omitempty"`
	Notes   []jsonNote     `json:"notes,omitempty"`
}

// A jsonNote is what follows a number of a line's moves.
type jsonNote struct {
	After      int               `json:"after"`
	Setup      *xiangqi.Position `json:"setup_fen,omitempty"`
	Comment    string            `json:"comment,omitempty"`
	Marks      []uint            `json:"marks,omitempty"` // []Mark would be written in base 64
	Variations []jsonLine        `json:"variations,omitempty"`
	Doubt      float64           `json:"doubt,omitzero"`
	Rivals     []Rival           `json:"rivals,omitempty"`
	Source     string            `json:"source,omitempty"`
	Time       *float64          `json:"time,omitempty"` // in seconds
}

func (o JSONOptions) format(g *Game) ([]byte, error) {
	tags, parts, err := split(g)
	if err != nil {
		return nil, err
	}
	out := jsonGame{
		StartFEN: g.Start, jsonLine: o.line(g.Start, g.withReply().Line, g.StartDoubt), FinalFEN: g.Final(), Doubtful: g.Doubtful(), ID: g.ID,
		Tags: map[string]string{"Result": parts[len(parts)-1].result.String()},
	}
	for _, tag := range tags {
		if tag.Name != idTag {
			out.Tags[tag.Name] = tag.Value
		}
	}
	for _, warning := range g.Warnings {
		out.Warnings = append(out.Warnings, warning.Err.Error())
	}
	var text bytes.Buffer
	enc := json.NewEncoder(&text)
	enc.SetEscapeHTML(false)
	err = enc.Encode(out)
	return escapeControls(text.Bytes()), err
}

// escapeControls escapes the control characters that JSON lets stand, but a terminal may obey.
func escapeControls(text []byte) []byte {
	out := make([]byte, 0, len(text))
	for _, r := range string(text) {
		if r > ' ' && unicode.IsControl(r) {
			out = fmt.Appendf(out, `\u%04x`, r)
		} else {
			out = utf8.AppendRune(out, r)
		}
	}
	return out
}

func (o JSONOptions) line(pos xiangqi.Position, line Line, startDoubt float64) jsonLine {
	out := jsonLine{Moves: line.Moves()}
	if line.Comment != "" || startDoubt > 0 {
		out.Notes = append(out.Notes, jsonNote{Comment: line.Comment, Doubt: startDoubt})
	}
	moves := 0
	for _, ply := range line.Plies {
		if ply.Setup == nil {
			if moves++; o.Notation != nil {
				out.Written = append(out.Written, notation.Format(pos, ply.Move, *o.Notation))
			}
		}
		note := jsonNote{After: moves, Setup: ply.Setup, Comment: ply.Comment, Doubt: ply.Doubt, Rivals: ply.Rivals, Source: ply.Source}
		if ply.Time != nil {
			note.Time = new(ply.Time.Seconds())
		}
		for _, mark := range ply.Marks {
			note.Marks = append(note.Marks, uint(mark))
		}
		for _, variation := range ply.Variations {
			note.Variations = append(note.Variations, o.line(pos, variation, 0))
		}
		if note.Setup != nil || note.Comment != "" || note.Marks != nil || note.Variations != nil ||
			note.Doubt > 0 || len(note.Rivals) > 0 || note.Source != "" || note.Time != nil {
			out.Notes = append(out.Notes, note)
		}
		pos = ply.Apply(pos)
	}
	return out
}

// A jsonParser reads what WriteJSON writes. Each game passes through PGN, so
// that it meets the same checks as any other.
type jsonParser struct {
	src      *source
	segments parser // of the game in hand, or nil
	origin   origin
	inArray  bool // so no game can be added at the end
}

func (p *jsonParser) next() (*draft, error) {
	if p.segments != nil {
		if d, err := p.segments(); !errors.Is(err, errEnd) {
			if err == nil {
				d.origin = p.origin
				if d.fault != nil {
					d.fault.Line = d.from.line
				}
			}
			return d, err
		}
	}
	if !p.skipBetweenObjects() {
		return p.src.finish(nil)
	}
	d := &draft{origin: origin{format: formatJSON, from: p.src.mark}}
	if p.inArray {
		d.format = formatOther
	}
	line := p.takeObject()
	p.src.skipSpace()
	if _, err := p.src.finish(d); err != nil {
		return nil, err
	}
	text, err := jsonToPGN(line)
	if err != nil {
		p.segments = nil
		d.fail(d.from.line, err)
		return d, nil
	}
	p.segments, p.origin = parseText(string(text)), d.origin
	p.origin.size = 0 // finish has held the whole game against the limit
	return p.next()
}

func jsonToPGN(line string) ([]byte, error) {
	if strings.Count(line, "{")+strings.Count(line, `","`) > 2*maxNodes { // before they take memory
		return nil, errTooMany
	}
	in := jsonGame{StartFEN: xiangqi.Start(), Version: jsonVersion}
	if err := json.Unmarshal([]byte(line), &in); err != nil {
		return nil, corruptf("it is not one game in JSON: %.200q", err)
	}
	if in.Version != jsonVersion {
		return nil, errVersion("JSON", in.Version.String())
	}
	if in.Moves == nil && in.Tags == nil && !hasStart(line) {
		return nil, msg.Errorf("%w: found no moves, tags or position", ErrFormat)
	}
	g := NewGame(in.StartFEN)
	for _, name := range slices.Sorted(maps.Keys(in.Tags)) {
		g.Tags = append(g.Tags, Tag{name, in.Tags[name]})
	}
	var err error
	if g.Line, err = in.line(); err != nil {
		return nil, err
	}
	if g.ID = in.ID; len(in.Notes) > 0 && in.Notes[0].After == 0 && in.Notes[0].Setup == nil {
		g.StartDoubt = in.Notes[0].Doubt
	}
	if in.Doubtful == nil {
		g.takeDoubtSentences()
	}
	// Each segment of a casual game repeats the tags.
	const ownTags = 300 // bytes, about, that a segment has beside the game's tags
	size := ownTags
	for _, tag := range g.Tags {
		size += len(tag.Name) + len(tag.Value)
	}
	breaks := 0
	for step := range g.Replay() {
		if step.Setup != nil || !step.Before.IsLegal(step.Move) {
			breaks++
		}
	}
	if breaks > maxGameBytes/size {
		return nil, errTooLong("one game as PGN", maxGameBytes)
	}
	return formatGame(g, WriteOptions{Notation: notation.ICCS})
}

func (in jsonLine) line() (line Line, err error) {
	played := 0
	playTo := func(n int) {
		for ; played < n; played++ {
			line.Plies = append(line.Plies, Ply{Move: in.Moves[played]})
		}
	}
	for i, note := range in.Notes {
		if note.After < played || note.After > len(in.Moves) || i > 0 && note.After == played && note.Setup == nil {
			return line, corruptf("the note after %d moves is out of order", note.After)
		}
		if playTo(note.After); note.Setup != nil {
			line.Plies = append(line.Plies, Ply{Setup: note.Setup})
		}
		if len(line.Plies) == 0 {
			if len(note.Marks)+len(note.Variations) > 0 {
				return line, corruptf("a mark or a variation comes before any move")
			}
			line.Comment = note.Comment
			continue
		}
		ply := &line.Plies[len(line.Plies)-1]
		ply.Comment, ply.Doubt, ply.Rivals, ply.Source = note.Comment, note.Doubt, note.Rivals, note.Source
		if note.Time != nil {
			ply.Time = new(time.Duration(math.Round(*note.Time * float64(time.Second))))
		}
		for _, mark := range note.Marks {
			if uint(Mark(mark)) != mark {
				return line, corruptf("%d is not a mark", mark)
			}
			ply.Marks = append(ply.Marks, Mark(mark))
		}
		for _, v := range note.Variations {
			variation, err := v.line()
			if err != nil {
				return line, err
			}
			ply.Variations = append(ply.Variations, variation)
		}
	}
	playTo(len(in.Moves))
	return line, nil
}
