package record

import (
	"cmp"
	"html"
	"slices"
	"strconv"
	"strings"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi"
)

// DhtmlXQ is the forum markup of dpxq.com: fields of the form
// [DhtmlXQ_name]value[/DhtmlXQ_name], with any text or HTML around them.
const dhtmlOpen = "[DhtmlXQ"

// isDhtmlXQ judges by the first block of text.
func isDhtmlXQ(head string) bool {
	before, _, found := strings.Cut(head, dhtmlOpen+"_")
	if !found {
		return false
	}
	// A PGN may quote the markup in a tag or a comment.
	for line := range strings.Lines(before) {
		if startsWithTag(skipSpace(line)) {
			return false
		}
	}
	return true
}

type dhtmlField struct {
	name, value string
	line        int
}

type dhtmlParser struct {
	src  *source
	held *dhtmlField // the first field of the next game
}

// next gathers the fields of one game. Pages put some of them outside the
// enclosing [DhtmlXQ], so a game lasts until another one opens or until a field
// that it already has comes with another value.
func (p *dhtmlParser) next() (*draft, error) {
	var fields []dhtmlField
	values := make(map[string]string)
	opened := false
	for {
		f, ok := p.field()
		if !ok {
			break
		}
		old, again := values[f.name]
		container := !strings.HasPrefix(f.name, "_")
		defining := f.name == "_title" || f.name == "_binit" || f.name == "_movelist"
		if container && opened && len(fields) > 0 || defining && again && f.value != "" && f.value != old {
			p.held = &f
			break
		}
		opened = opened || container
		if !container && !again && f.value != "" {
			values[f.name] = f.value
			f.name = f.name[1:]
			fields = append(fields, f)
		}
	}
	if len(fields) == 0 {
		return p.src.finish(nil)
	}
	return p.src.finish(dhtmlDraft(fields))
}

// field returns the next field. Its name is what follows "[DhtmlXQ".
func (p *dhtmlParser) field() (f dhtmlField, ok bool) {
	if p.held != nil {
		f, p.held = *p.held, nil
		return f, true
	}
	src := p.src
	for {
		s := src.peek(blockSize)
		i := strings.Index(s, dhtmlOpen)
		switch {
		case i < 0 && len(s) < blockSize:
			src.take(-1)
			return f, false
		case i < 0:
			src.take(len(s) - len(dhtmlOpen))
			continue
		}
		src.take(i + len(dhtmlOpen))
		name, _, closed := strings.Cut(src.peek(64), "]")
		if !closed || strings.TrimLeftFunc(name, isNameRune) != "" {
			continue
		}
		f.name, f.line = strings.ToLower(name), src.line
		src.take(len(name) + 1)
		// The closing name is often wrong, and sometimes the closing is missing.
		end := src.index(0, "[")
		for ; end >= 0; end = src.index(end+1, "[") {
			if hasPrefixFold(strings.TrimPrefix(src.peek(end + 16)[end+1:], "/"), dhtmlOpen[1:]) {
				break
			}
		}
		f.value = trimSpace(src.take(end))
		return f, true
	}
}

// A dhtmlLine is a numbered line of play. Line 0 is the main line.
type dhtmlLine struct {
	*draftLine
	field         dhtmlField
	parent, first int    // it replaces the parent's moves from this ply on
	fork          *notes // the move that it is a variation of
	depth         int
}

func dhtmlDraft(fields []dhtmlField) *draft {
	d := &draft{fromZero: true, origin: origin{format: formatOther}}
	lines := map[int]*dhtmlLine{0: {draftLine: &d.main, first: 1}}
	var variations []int
	var comments []dhtmlField
	for _, f := range fields {
		numbers := dhtmlNumbers(f.name, "move_")
		switch tag := headerKeys[f.name]; {
		case (f.name == "movelist" || len(numbers) == 3) && !d.grow(1+len(f.value)/4, f.line):
			return d
		case f.name == "binit":
			dhtmlSetUp(d, f)
		case f.name == "movelist":
			var err error
			if d.main.moves, err = dhtmlMoves(f); err != nil {
				d.fail(f.line, err)
			}
		case len(numbers) == 3 && lines[numbers[2]] == nil:
			lines[numbers[2]] = &dhtmlLine{field: f, parent: numbers[0], first: numbers[1]}
			variations = append(variations, numbers[2])
		case strings.HasPrefix(f.name, "comment"):
			comments = append(comments, f)
		case tag != "" && tag != movesKey:
			d.setTag(tag, dhtmlText(f.value), f.line)
		}
	}
	// A line branches no earlier than its parent, and at the same ply has a
	// higher number, so this order puts parents first.
	slices.SortFunc(variations, func(a, b int) int {
		return cmp.Or(cmp.Compare(lines[a].first, lines[b].first), cmp.Compare(a, b))
	})
	for _, k := range variations {
		lines[k].attach(d, lines)
	}
	for _, f := range comments {
		numbers := append([]int{0}, dhtmlNumbers(f.name, "comment")...)
		if len(numbers) < 2 {
			continue
		}
		line, ply := lines[numbers[len(numbers)-2]], numbers[len(numbers)-1]
		if line == nil || line.draftLine == nil {
			d.warn(f.line, corruptf("%s is on a line that does not exist", f.name))
			continue
		}
		line.commentAfter(min(max(ply-line.first+1, 0), len(line.moves)), dhtmlText(f.value))
	}
	return d
}

// attach hangs the line on the move that it replaces.
func (l *dhtmlLine) attach(d *draft, lines map[int]*dhtmlLine) {
	parent := lines[l.parent]
	if parent == nil || parent.draftLine == nil || l.first < parent.first || l.first-parent.first > len(parent.moves) {
		d.warn(l.field.line, corruptf("%s branches from a move that does not exist, and is left out", l.field.name))
		return
	}
	moves, err := dhtmlMoves(l.field)
	if err != nil {
		d.warn(l.field.line, msg.Errorf("%w; the rest of the variation is left out", err))
	}
	switch i := l.first - parent.first; {
	case len(moves) == 0:
		return
	case i == 0 && parent.fork != nil: // another alternative to the same move
		l.fork, l.depth = parent.fork, parent.depth
	case i < len(parent.moves):
		l.fork, l.depth = parent.moves[i].annotate(), parent.depth+1
	case i > 0: // it goes on where the parent ends, so it repeats the last move
		last := parent.last()
		moves = slices.Insert(moves, 0, draftMove{text: last.text, line: last.line, pattern: last.pattern})
		l.fork, l.depth, l.first = last.annotate(), parent.depth+1, l.first-1
	default:
		d.warn(l.field.line, corruptf("%s branches from a game without moves, and is left out", l.field.name))
		return
	}
	if l.depth > maxDepth {
		d.fail(l.field.line, errTooDeep)
		return
	}
	l.draftLine = &draftLine{moves: moves}
	l.fork.variations = append(l.fork.variations, l.draftLine)
}

// dhtmlNumbers returns the numbers in a name such as move_0_12_3, or nil.
func dhtmlNumbers(name, prefix string) (numbers []int) {
	rest, ok := strings.CutPrefix(name, prefix)
	if !ok {
		return nil
	}
	for part := range strings.SplitSeq(rest, "_") {
		n, err := strconv.ParseUint(part, 10, 30)
		if err != nil {
			return nil
		}
		numbers = append(numbers, int(n))
	}
	return numbers
}

var dhtmlBreaks = strings.NewReplacer("||", "\n", "<br>", "\n", "<BR>", "\n", "<br/>", "\n", "<br />", "\n", "<wbr>", "")

func dhtmlText(value string) string { return html.UnescapeString(dhtmlBreaks.Replace(value)) }

// dhtmlDigits removes the breaks that forums put into long runs of digits.
func dhtmlDigits(value string) string {
	return strings.Join(strings.FieldsFunc(dhtmlText(value), isSpace), "")
}

// dhtmlSquare reads a column from Red's left and a row from Black's back rank.
// Anything else is off the board.
func dhtmlSquare(s string) xiangqi.Square {
	return xiangqi.SquareAt(int(s[0])-'0', xiangqi.NumRanks-1-(int(s[1])-'0'))
}

func dhtmlSetUp(d *draft, f dhtmlField) {
	digits := dhtmlDigits(f.value)
	var points [32]xiangqi.Square
	if len(digits) != 2*len(points) || strings.TrimLeftFunc(digits, isDigit) != "" {
		d.fail(f.line, corruptf("binit is not %d digits", 2*len(points)))
		return
	}
	for i := range points {
		points[i] = dhtmlSquare(digits[2*i:])
	}
	d.setUp(&points, f.line)
}

// dhtmlMoves returns the moves before the first fault.
func dhtmlMoves(f dhtmlField) ([]draftMove, error) {
	digits := dhtmlDigits(f.value)
	moves := make([]draftMove, 0, len(digits)/4)
	for ; len(digits) >= 4; digits = digits[4:] {
		m := xiangqi.Move{From: dhtmlSquare(digits), To: dhtmlSquare(digits[2:])}
		if m.From >= xiangqi.NumSquares || m.To >= xiangqi.NumSquares {
			break
		}
		moves = append(moves, moveAt(m, f.line))
	}
	if digits != "" {
		return moves, corruptf("%.4q in %s, after %d plies, is not a move", digits, f.name, len(moves))
	}
	return moves, nil
}
