package record

import (
	"regexp"

	"github.com/crescent/crescent/xiangqi/notation"
)

// A pass is a null move, which analysts use to show a threat. These are the spellings of Western
// chess programs; Z0 is one too, but like any unknown word it is taken for a move anyway.
var passThenNotes = regexp.MustCompile(`^(--|0000|@@@@)(?:[\s!?]|\$\d+|\{[^}]*\})+`)

// pass reads a pass that another move follows, and reports whether s starts with one. The rules
// have no such move, but to skip it would give each later move to the other side.
func (p *textParser) pass(s string) bool {
	if s[0] != '-' && s[0] != '0' && s[0] != '@' {
		return false
	}
	m, line := passThenNotes.FindStringSubmatch(s), p.current()
	if m == nil || len(p.main.moves) == 0 || !startsWithMove(skipNumber(s[len(m[0]):])) {
		return false // before the first move, a dash says that Black begins
	}
	if len(line.moves) == 0 {
		line.mayOpenWithBlank = p.wantMove && !p.ellipsis && startsWithMove(s[len(m[0]):])
	}
	p.move(notation.Pattern{}, len(m[1]))
	return true
}
