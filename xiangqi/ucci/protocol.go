package ucci

import (
	"bufio"
	"errors"
	"io"
	"strconv"
	"strings"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi"
)

// A Protocol is UCCI or UCI. Its value is the command that opens a session.
type Protocol string

// The protocols.
const (
	UCCI Protocol = "ucci"
	UCI  Protocol = "uci"
)

const maxLine = 1 << 20

// ErrLineTooLong means that the other end sent a line of more than 1 MiB.
var ErrLineTooLong = msg.New("a line is longer than the limit of 1 MiB")

// ucciMate less the plies to a mate is how UCCI engines score it.
const ucciMate = 10000

// ucciUnit is our points in one of UCCI's, in which a horse or a cannon is about 100.
const ucciUnit = 4

// A lineReader delivers lines on a channel, so that a wait for one can be given up.
type lineReader struct {
	lines chan string
	err   error // why lines was closed; nil at the end of the input
}

// readLines reads until the input ends, or until a line arrives after done is closed.
func readLines(r io.Reader, done <-chan struct{}) *lineReader {
	lr := &lineReader{lines: make(chan string)}
	go func() {
		defer close(lr.lines)
		scanner := bufio.NewScanner(r)
		scanner.Buffer(nil, maxLine+len("\r\n"))
		for scanner.Scan() {
			select {
			case lr.lines <- scanner.Text():
			case <-done:
				return
			}
		}
		if lr.err = scanner.Err(); errors.Is(lr.err, bufio.ErrTooLong) {
			lr.err = ErrLineTooLong
		}
	}()
	return lr
}

// split parts a line into its first word and the others.
func split(line string) (verb string, args []string) {
	if words := strings.Fields(line); len(words) > 0 {
		return words[0], words[1:]
	}
	return "", nil
}

// optionKey is the form in which the names of options are compared: engines
// differ in case, and UCCI allows no spaces.
func optionKey(name string) string { return strings.ToLower(strings.ReplaceAll(name, " ", "_")) }

// A numbering is the number given to Red's back rank: 0 as in ICCS, or 1.
type numbering int

func (n numbering) format(moves ...xiangqi.Move) string {
	var b []byte
	for i, m := range moves {
		if i > 0 {
			b = append(b, ' ')
		}
		for _, sq := range [...]xiangqi.Square{m.From, m.To} {
			b = strconv.AppendInt(append(b, 'a'+byte(sq.File())), int64(sq.Rank()+int(n)), 10)
		}
	}
	return string(b)
}

func (n numbering) parse(text string) (xiangqi.Move, error) {
	from, rest := n.cutSquare(strings.ToLower(text))
	to, rest := n.cutSquare(rest)
	if from == xiangqi.NumSquares || to == xiangqi.NumSquares || rest != "" {
		return xiangqi.Move{}, msg.Errorf("%w move %.20q: want two points with ranks %d to %d",
			xiangqi.ErrSyntax, text, n, n+xiangqi.NumRanks-1)
	}
	return xiangqi.Move{From: from, To: to}, nil
}

// cutSquare reads the point at the start of s, or returns NumSquares.
func (n numbering) cutSquare(s string) (sq xiangqi.Square, rest string) {
	if len(s) < 2 {
		return xiangqi.NumSquares, ""
	}
	file := int(s[0]) - 'a'
	if strings.HasPrefix(s[1:], "10") {
		return xiangqi.SquareAt(file, 10-int(n)), s[3:]
	}
	if s[1] > '9' {
		return xiangqi.NumSquares, ""
	}
	return xiangqi.SquareAt(file, int(s[1])-'0'-int(n)), s[2:]
}
