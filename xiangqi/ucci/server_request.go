package ucci

import (
	"slices"
	"strconv"
	"time"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/engine"
)

// A request is what a "go" asks for.
type request struct {
	options engine.SearchOptions
	ponder  bool
	static  bool // depth 0, which in UCCI wants no move
	perft   int
}

// maxPerft is beyond what any machine can count, and bounds the recursion.
const maxPerft = 64

// parseRequest reads the words after "go". It takes those of both protocols,
// and skips the ones that it has no use for.
func (s *server) parseRequest(args []string) (r request, err error) {
	p, o := s.game.Position(), &r.options
	o.Banned = slices.Clone(s.banned)
	for len(args) > 0 {
		word := args[0]
		args = args[1:]
		switch {
		case word == "ponder":
			r.ponder = true
		case word == "infinite" || word == "depth" && len(args) > 0 && args[0] == "infinite":
			o.Infinite = true
		case word == "searchmoves":
			others := p.LegalMoves()
			for ; len(args) > 0; args = args[1:] {
				m, err := s.settings.ranks().parse(args[0])
				if err != nil {
					break
				}
				others = slices.DeleteFunc(others, func(other xiangqi.Move) bool { return other == m })
			}
			o.Banned = append(o.Banned, others...)
		default:
			if set := s.limit(&r, word); set != nil {
				n, err := firstNumber(args)
				if err != nil {
					return r, msg.Errorf("go %s wants a whole number", word)
				}
				set(n)
			}
		}
	}
	return r, nil
}

func firstNumber(args []string) (int64, error) {
	if len(args) == 0 {
		return 0, strconv.ErrSyntax
	}
	return strconv.ParseInt(args[0], 10, 64)
}

// limit returns the function that stores the number after word, or nil.
func (s *server) limit(r *request, word string) func(n int64) {
	o, unit := &r.options, time.Millisecond
	if !s.settings.milliseconds && (word == "time" || word == "increment") {
		unit = time.Second
	}
	// A limit of nothing must not read as no limit.
	count := func(n int64) int { return int(max(1, min(n, 1<<20))) }
	duration := func(n int64) time.Duration { return max(1, time.Duration(max(0, min(n, 1<<32)))*unit) }

	switch own := [...]string{"w", "b"}[s.game.Position().Turn()]; word {
	case "depth":
		return func(n int64) { o.Depth, r.static = count(n), n == 0 && s.protocol == UCCI }
	case "mate":
		return func(n int64) { o.Depth = 4 * count(n) }
	case "perft":
		return func(n int64) { r.perft = min(count(n), maxPerft) }
	case "nodes":
		return func(n int64) { o.Nodes = max(n, 1) }
	case "movetime":
		return func(n int64) { o.MoveTime = duration(n) }
	case "time", own + "time":
		return func(n int64) { o.Clock.Remaining = duration(n) }
	case "increment", own + "inc":
		return func(n int64) { o.Clock.Increment = duration(n) }
	case "movestogo":
		return func(n int64) { o.Clock.MovesToGo = int(max(0, min(n, 1<<20))) }
	}
	return nil
}
