package record

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/crescent/crescent/xiangqi"
)

// PGN and XQF have no place for what a camera knows of a ply. So that opens the ply's comment as a
// command, in the manner of PGN's supplement for clocks, which other programs show or skip:
//
//	[%seen 1 doubt=0.48 or=b2e2,h9g7:0.3 at=1m5.2s in="game.mp4"]
//
// The number is the version. A ply with a time and no source has the source of the one before.
var (
	seenCommand  = regexp.MustCompile(`\[%seen 1(?: doubt=([\d.]+))?((?: or=(?:[a-i]\d[a-i]\d,?)+:[\d.]+)*)(?: at=(\S+?s))?(?: in=("(?:[^"\\]|\\.)*"))?\] ?`)
	replyCommand = regexp.MustCompile(` ?\[%reply (\w+)\]`)
	// doubtSentence is how files without the command mark a ply, in English or Chinese.
	doubtSentence = regexp.MustCompile(`(?:Doubtful: seen with (\d+)% confidence\.|存疑：识别置信度 (\d+)%。) ?`)
)

// withCommands returns a copy of g whose comments also hold its doubts, rivals, sources and times.
func (g *Game) withCommands() *Game {
	out := *g
	start := Ply{Comment: g.Comment, Doubt: g.StartDoubt}
	out.Line = g.withSeen("")
	out.Comment = start.seenComment("")
	return &out
}

func (l Line) withSeen(source string) Line {
	l.Plies = slices.Clone(l.Plies)
	for i := range l.Plies {
		p := &l.Plies[i]
		if p.Comment = p.seenComment(source); p.Time != nil {
			source = p.Source
		}
		p.Variations = slices.Clone(p.Variations)
		for k, v := range p.Variations {
			p.Variations[k] = v.withSeen(source)
		}
	}
	return l
}

func (p *Ply) seenComment(lastSource string) string {
	var fields []byte
	number := func(x float64) string { return strconv.FormatFloat(min(max(x, 0), 1), 'f', -1, 64) }
	if p.Doubt > 0 {
		fields = fmt.Appendf(fields, " doubt=%s", number(p.Doubt))
	}
	for _, r := range p.Rivals {
		if len(r.Moves) > 0 {
			fields = fmt.Appendf(fields, " or=%s:%s", spellMoves(r.Moves, ","), number(r.Confidence))
		}
	}
	if p.Time != nil {
		fields = fmt.Appendf(fields, " at=%s", strings.ReplaceAll(p.Time.String(), "µ", "u"))
	} else {
		lastSource = ""
	}
	if p.Source != lastSource {
		fields = fmt.Appendf(fields, " in=%q", p.Source)
	}
	switch {
	case fields == nil && !mayHoldSeen(p.Comment): // else an empty command keeps a person's words from being taken for one
		return p.Comment
	case p.Comment == "":
		return "[%seen 1" + string(fields) + "]"
	}
	return "[%seen 1" + string(fields) + "] " + p.Comment
}

func spellMoves(moves []xiangqi.Move, separator string) string {
	words := make([]string, len(moves))
	for i, m := range moves {
		words[i] = m.String()
	}
	return strings.Join(words, separator)
}

// mayHoldSeen spares most comments the regular expressions.
func mayHoldSeen(comment string) bool {
	return strings.Contains(comment, "[%seen ") || strings.Contains(comment, "Doubtful: seen") || strings.Contains(comment, "存疑：识别")
}

// takeCommands moves the commands of the comments into the game's fields.
func (g *Game) takeCommands() {
	start := Ply{Comment: g.Comment}
	start.takeSeen("")
	g.Comment, g.StartDoubt = start.Comment, start.Doubt
	g.takeSeen("")
	if comment := g.lastComment(); strings.Contains(*comment, "[%reply ") {
		if match := cut(replyCommand, comment); match != nil {
			g.Reply, _ = xiangqi.ParseMove(match[1]) // a damaged one is chosen afresh
		}
	}
}

func (l Line) takeSeen(source string) {
	for i := range l.Plies {
		p := &l.Plies[i]
		if p.takeSeen(source); p.Time != nil {
			source = p.Source
		}
		for _, v := range p.Variations {
			v.takeSeen(source)
		}
	}
}

func (p *Ply) takeSeen(lastSource string) {
	if !mayHoldSeen(p.Comment) {
		return
	}
	match := cut(seenCommand, &p.Comment)
	if match == nil {
		p.takeDoubtSentence()
		return
	}
	p.Doubt, _ = strconv.ParseFloat(match[1], 64)
	for field := range strings.FieldsSeq(match[2]) {
		var r Rival
		moves, confidence, _ := strings.Cut(strings.TrimPrefix(field, "or="), ":")
		for text := range strings.SplitSeq(moves, ",") {
			if m, err := xiangqi.ParseMove(text); err == nil {
				r.Moves = append(r.Moves, m)
			}
		}
		r.Confidence, _ = strconv.ParseFloat(confidence, 64)
		p.Rivals = append(p.Rivals, r)
	}
	if at, err := time.ParseDuration(match[3]); err == nil {
		p.Time, p.Source = &at, lastSource
	}
	if source, err := strconv.Unquote(match[4]); err == nil {
		p.Source = source
	}
}

func (p *Ply) takeDoubtSentence() {
	if match := cut(doubtSentence, &p.Comment); match != nil {
		percent, _ := strconv.Atoi(match[1] + match[2])
		p.Doubt = float64(max(100-percent, 1)) / 100
	}
}

// takeDoubtSentences is all of takeSeen that JSON needs, which has keys for the rest.
func (l Line) takeDoubtSentences() {
	for i := range l.Plies {
		l.Plies[i].takeDoubtSentence()
		for _, v := range l.Plies[i].Variations {
			v.takeDoubtSentences()
		}
	}
}

// cut removes the first match from text, and returns its submatches or nil.
func cut(pattern *regexp.Regexp, text *string) []string {
	match := pattern.FindStringSubmatch(*text)
	if match != nil {
		*text = strings.Replace(*text, match[0], "", 1)
	}
	return match
}

// withReply returns g with its Reply, if any, as a command that ends its last comment.
func (g *Game) withReply() *Game {
	if g.Reply == (xiangqi.Move{}) {
		return g
	}
	out := *g
	out.Plies = slices.Clone(g.Plies)
	comment := out.lastComment()
	if *comment != "" {
		*comment += " "
	}
	*comment += fmt.Sprintf("[%%reply %v]", g.Reply)
	return &out
}

func (g *Game) lastComment() *string {
	if n := len(g.Plies); n > 0 {
		return &g.Plies[n-1].Comment
	}
	return &g.Comment
}
