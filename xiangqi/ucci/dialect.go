package ucci

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/engine"
)

// A dialect is how one engine wants to be spoken to. The protocol's name
// settles little of it.
type dialect struct {
	protocol Protocol
	ranks    numbering
	horses   bool // a FEN needs H and E for N and B
	seconds  bool // not milliseconds
	uciVerbs bool // it takes "go movetime" and "go infinite"
	cpMate   int  // if not zero, "score cp" counts mates down from here
}

// learnDialect finds out by experiment what the greeting does not tell.
func (c *Client) learnDialect(ctx context.Context) (err error) {
	d := &c.dialect
	// A UCCI engine with UCI's options and none for the unit of time is a UCI
	// engine underneath, and counts milliseconds.
	if !c.offers("usemillisec") {
		d.uciVerbs = c.offers("UCI_Variant")
		d.seconds = d.protocol == UCCI && !d.uciVerbs
	}
	d.uciVerbs = d.uciVerbs || d.protocol == UCI
	if strings.HasPrefix(c.name, "Sjaak") {
		// It complains of N and B only on standard error, and then never searches.
		d.horses, d.cpMate = true, 16000
	} else if d.horses, err = c.sync(ctx, "position fen "+xiangqi.Start().FEN()); err != nil {
		return err
	}

	// Black has one move here, and the engine's name for it gives the numbering.
	if err := c.process.send("position fen 3k5/9/9/9/9/9/9/9/9/4K3R b - - 0 1", "go depth 1"); err != nil {
		return err
	}
	var answer string
	if err := c.process.await(ctx, "a search of one move", func(line string) (over bool) {
		answer, over = bestMove(split(line))
		return over
	}); err != nil {
		return err
	}
	d.ranks = numbering(slices.Index([]string{"d9d8", "d10d9"}, strings.ToLower(answer)))
	if d.ranks < 0 {
		return msg.Errorf("%w: it does not play xiangqi, for it chose %.20q where d9d8 is the only move", ErrBadAnswer, answer)
	}
	return nil
}

func (d dialect) setOption(name, value string) string {
	switch {
	case d.protocol == UCCI:
		return strings.TrimSpace("setoption " + name + " " + value)
	case value == "":
		return "setoption name " + name
	}
	return "setoption name " + name + " value " + value
}

// position describes the game from its last capture, so that the engine sees
// repetitions. It leaves out whatever comes before a break of the rules.
func (d dialect) position(game *xiangqi.Game) string {
	const maxHistory = 200 // some engines keep it in an array of 256
	moves := game.Moves()
	first := len(moves)
	for ; first > 0 && len(moves)-first < maxHistory; first-- {
		p, m := game.PositionAt(first-1), moves[first-1]
		if p.At(m.To) != xiangqi.NoPiece || !p.IsLegal(m) || p.Validate() != nil {
			break
		}
	}
	command := "position fen " + d.fen(game.PositionAt(first))
	if first < len(moves) {
		command += " moves " + d.ranks.format(moves[first:]...)
	}
	return command
}

func (d dialect) fen(p xiangqi.Position) string {
	fields := strings.Fields(p.FEN())
	if d.horses {
		fields[0] = strings.NewReplacer("N", "H", "B", "E", "n", "h", "b", "e").Replace(fields[0])
	}
	if p.PliesSinceCapture() > 119 {
		fields[4] = "119" // Pikafish refuses more
	}
	return strings.Join(fields, " ")
}

// search returns the commands that start a search of p.
func (d dialect) search(p xiangqi.Position, o engine.SearchOptions) []string {
	var commands []string
	command := "go" + d.limits(p.Turn(), o)
	if banned := slices.DeleteFunc(p.LegalMoves(), func(m xiangqi.Move) bool {
		return !slices.Contains(o.Banned, m)
	}); len(banned) > 0 && d.protocol == UCCI {
		commands = append(commands, "banmoves "+d.ranks.format(banned...))
	} else if len(banned) > 0 {
		command += " searchmoves " + d.ranks.format(o.Allowed(p)...)
	}
	return append(commands, command)
}

// limits returns the arguments of "go". Plain UCCI takes a single limit; the
// client enforces the others with "stop".
func (d dialect) limits(turn xiangqi.Side, o engine.SearchOptions) string {
	var limits []string
	if o.Clock.Remaining > 0 {
		limits = append(limits, d.clock(turn, o.Clock))
	}
	if o.Depth > 0 {
		limits = append(limits, fmt.Sprintf(" depth %d", o.Depth))
	}
	if o.Nodes > 0 {
		limits = append(limits, fmt.Sprintf(" nodes %d", o.Nodes))
	}
	switch {
	case !d.uciVerbs && len(limits) > 0:
		return limits[0]
	case !d.uciVerbs && o.MoveTime > 0:
		return d.clock(turn, engine.Clock{Remaining: o.MoveTime, MovesToGo: 1})
	case !d.uciVerbs:
		return " depth 64" // any engine reads a number; not all know "infinite"
	case o.MoveTime > 0:
		limits = append(limits, fmt.Sprintf(" movetime %d", max(o.MoveTime.Milliseconds(), 1)))
	case len(limits) == 0:
		return " infinite"
	}
	return strings.Join(limits, "")
}

func (d dialect) clock(turn xiangqi.Side, c engine.Clock) string {
	unit := time.Millisecond
	if d.seconds {
		unit = time.Second
	}
	remaining, increment := int64(max(c.Remaining/unit, 1)), int64(max(c.Increment/unit, 0))
	if d.protocol == UCCI && c.MovesToGo > 0 {
		return fmt.Sprintf(" time %d movestogo %d", remaining, c.MovesToGo)
	}
	if d.protocol == UCCI {
		return fmt.Sprintf(" time %d increment %d", remaining, increment)
	}
	text := fmt.Sprintf(" %[1]ctime %[2]d %[1]cinc %[3]d", "wb"[turn], remaining, increment)
	if c.MovesToGo > 0 {
		text += fmt.Sprintf(" movestogo %d", c.MovesToGo)
	}
	return text
}
