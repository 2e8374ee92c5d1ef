package record

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi"
)

// PGN has no place for a move against the rules or a change of position, so at
// each such ply a new PGN game begins, from the position after it. Its tag
//
//	[CrescentContinues "1 12 h2e3"]
//
// holds the version, the number of plies before the break, and the move or the
// word "setup". The ply's marks follow as in "$2".
const (
	continuesTag     = "CrescentContinues"
	continuesVersion = "1"
)

// A link ties a segment to the one before it.
type link struct {
	plies int
	setup bool
	move  xiangqi.Move
	marks []Mark
}

func (l *link) String() string {
	step := l.move.String()
	if l.setup {
		step = "setup"
	}
	text := fmt.Appendf(nil, "%s %d %s", continuesVersion, l.plies, step)
	for _, m := range l.marks {
		text = fmt.Appendf(text, " $%d", m)
	}
	return string(text)
}

// sentence explains the break to people. It opens the segment.
func (l *link) sentence() string {
	if l.setup {
		return "Play went on from this position."
	}
	return fmt.Sprintf("Play went on from this position after %v, which the rules do not allow.", l.move)
}

func parseLink(value string) (*link, error) {
	fields := strings.Fields(value)
	if len(fields) > 0 && fields[0] != continuesVersion {
		return nil, errVersion(continuesTag, fields[0])
	}
	bad := corruptf("the %s tag holds %.40q", continuesTag, value)
	if len(fields) < 3 {
		return nil, bad
	}
	l := &link{setup: fields[2] == "setup"}
	var err error
	if l.plies, err = strconv.Atoi(fields[1]); err != nil {
		return nil, bad
	}
	if l.move, err = xiangqi.ParseMove(fields[2]); err != nil && !l.setup {
		return nil, bad
	}
	for _, field := range fields[3:] {
		n, err := strconv.ParseUint(strings.TrimPrefix(field, "$"), 10, 8)
		if err != nil {
			return nil, bad
		}
		l.marks = append(l.marks, Mark(n))
	}
	return l, nil
}

func errVersion(what, version string) error {
	return msg.Errorf("%w: version %.20q of %s needs a newer crescent", errors.ErrUnsupported, version, what)
}

// A segment is one game of a file, which may go on from the one before.
type segment struct {
	game  *Game
	final xiangqi.Position
	link  *link // nil if it stands alone
	origin
	head    *draft      // of its first segment
	written []draftMove // of the main line, or of its latest segment that has moves
}

// join appends s to the game if it belongs there. A segment that was moved
// away from its game does not, and is a game of its own.
func (j *segment) join(s segment) bool {
	if j.game == nil || s.link == nil || s.link.plies != len(j.game.Plies) {
		return false
	}
	ply := Ply{Move: s.link.move, Marks: s.link.marks, Comment: s.game.Comment}
	if s.link.setup {
		start := s.game.Start
		ply.Setup = &start
	}
	if ply.Apply(j.final).Hash() != s.game.Start.Hash() {
		return false
	}
	if rest, ok := strings.CutPrefix(ply.Comment, s.link.sentence()); ok {
		ply.Comment = strings.TrimPrefix(rest, "\n")
	}
	j.game.Plies = append(append(j.game.Plies, ply), s.game.Plies...)
	j.game.Warnings = append(j.game.Warnings, s.game.Warnings...)
	j.game.Result, j.final = s.game.Result, s.final
	j.to, j.size, j.encoding = s.to, j.size+s.size, s.encoding
	if len(s.written) > 0 {
		j.written = s.written
	}
	return true
}
