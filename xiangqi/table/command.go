package table

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/record"
)

// A Verb names a command.
type Verb string

// The commands, with the fields of [Command] that each one takes.
const (
	VerbConfirm  Verb = "confirm"  // commit the moves that have been seen, as certain
	VerbCorrect  Verb = "correct"  // Move replaces the last move, or the one at Ply
	VerbMove     Verb = "move"     // Move was made on the board, and the camera missed it
	VerbUndo     Verb = "undo"     // the last move was never made
	VerbPosition Verb = "position" // the board shows Position
	VerbTurn     Verb = "turn"     // Side is to move
	VerbTag      Verb = "tag"      // give Tag to the game in progress, or to Game
	VerbResult   Verb = "result"   // give Result to the last game that has moves, or to Game
	VerbNew      Verb = "new"      // begin a new game from what the board shows
	VerbRetry    Verb = "retry"    // ask for the reply again
	VerbReply    Verb = "reply"    // Move is the reply, in place of the engine's
	VerbEngine   Verb = "engine"   // the engine plays Side, or with nil stops playing
	VerbState    Verb = "state"    // answer with the State
	VerbQuit     Verb = "quit"     // only answered: it is for the program to stop feeding and to close the table
)

// An ID is the JSON text of a string or a number by which a program knows the answer to its command.
type ID string

// MarshalJSON returns the text, or a string that holds it if it is not JSON.
func (id ID) MarshalJSON() ([]byte, error) {
	if json.Valid([]byte(id)) {
		return []byte(id), nil
	}
	return json.Marshal(string(id))
}

// A Command steers a table. [Verb] says which fields each one takes.
type Command struct {
	Verb  Verb
	ID    ID  // optional
	Board int // its number in a [Room]

	Move     string // in any notation
	Ply      int    // from 1
	Position xiangqi.Position
	Side     *xiangqi.Side
	Tag      record.Tag
	Result   record.Result
	Game     int // its number among [Table.Games]
}

// A refusal is why a command was not carried out.
type refusal struct {
	code Code
	error
}

func (r refusal) Unwrap() error { return r.error }

func refuse(code Code, format string, args ...any) error {
	return refusal{code, fmt.Errorf(format, args...)}
}

// maxLine is the length of the longest command, in bytes: ample for a FEN or a name.
const maxLine = 4096

// usages give each command's operands, as words. An operand in brackets may be left out.
var usages = map[Verb]string{
	VerbConfirm: "", VerbCorrect: "MOVE [PLY]", VerbMove: "MOVE", VerbUndo: "", VerbPosition: "FEN", VerbTurn: "SIDE",
	VerbTag: "[GAME:]NAME VALUE", VerbResult: "RESULT [GAME]", VerbNew: "", VerbRetry: "", VerbReply: "MOVE",
	VerbEngine: "SIDE", VerbState: "", VerbQuit: "",
}

func unknown(verb Verb) error {
	var verbs []string
	for v := range usages {
		verbs = append(verbs, string(v))
	}
	slices.Sort(verbs)
	return refuse(CodeUnknownCommand, "unknown command %.40q: want one of %s", verb, strings.Join(verbs, ", "))
}

// operands are a command as text, from either of its two forms.
type operands struct {
	Command Verb            `json:"command"`
	ID      json.RawMessage `json:"id"`
	Board   int             `json:"board"`
	Move    string          `json:"move"`
	Ply     int             `json:"ply"`
	FEN     string          `json:"fen"`
	Side    string          `json:"side"`
	Name    string          `json:"name"`
	Value   string          `json:"value"`
	Result  string          `json:"result"`
	Game    int             `json:"game"`
}

// parseCommand reads a word with its operands, or a JSON object. With an error it still returns what names the command.
func parseCommand(line string) (Command, error) {
	var o operands
	var err error
	switch line = strings.TrimSpace(strings.TrimPrefix(line, "\ufeff")); {
	case len(line) > maxLine:
		err = fmt.Errorf("the command is longer than %d bytes", maxLine)
	case strings.HasPrefix(line, "{"):
		err = o.fromJSON(line)
	default:
		err = o.fromWords(line)
	}
	c := Command{Verb: o.Command, ID: ID(o.ID), Board: o.Board, Move: o.Move, Ply: o.Ply, Tag: record.Tag{Name: o.Name, Value: o.Value}, Game: o.Game}
	if err != nil {
		return c, err
	}
	switch {
	case c.Verb == VerbPosition && o.FEN != "":
		c.Position, err = xiangqi.ParseFEN(o.FEN)
	case c.Verb == VerbResult && o.Result != "":
		err = c.Result.UnmarshalText([]byte(o.Result))
	case c.Verb == VerbEngine && strings.EqualFold(o.Side, "off"):
	case (c.Verb == VerbTurn || c.Verb == VerbEngine) && o.Side != "":
		c.Side = new(xiangqi.Side)
		err = c.Side.UnmarshalText([]byte(o.Side))
	case c.Verb == VerbResult || c.Verb == VerbEngine: // from Go, their zero operands mean something
		err = usage(c.Verb)
	}
	return c, err
}

func usage(verb Verb) error {
	return fmt.Errorf("want %q", strings.TrimSpace(string(verb)+" "+usages[verb]))
}

func (o *operands) fromJSON(line string) error {
	if err := json.Unmarshal([]byte(line), o); err != nil {
		return fmt.Errorf("the command is not the JSON that was expected: %w", err)
	}
	// A misspelt key could otherwise turn a command on one game or move into one on another.
	strict := json.NewDecoder(strings.NewReader(line))
	strict.DisallowUnknownFields()
	if err := strict.Decode(new(operands)); err != nil {
		return err
	}
	if o.Command == "" {
		return errors.New(`the object has no "command"`)
	}
	return nil
}

func (o *operands) fromWords(line string) (err error) {
	if number, rest, ok := strings.Cut(line, ":"); ok {
		if board, err := strconv.Atoi(number); err == nil {
			o.Board, line = cmp.Or(board, -1), strings.TrimSpace(rest)
		}
	}
	words := strings.Fields(line)
	if len(words) == 0 {
		return errors.New("the command is empty")
	}
	o.Command = Verb(strings.ToLower(words[0]))
	rest := strings.TrimSpace(strings.TrimPrefix(line, words[0]))
	first, number := rest, 0
	if len(words) == 3 {
		if n, err := strconv.Atoi(words[2]); err == nil {
			first, number = words[1], cmp.Or(n, -1) // 0 is out of range too
		}
	}
	switch o.Command {
	case VerbCorrect:
		o.Move, o.Ply = first, number
	case VerbResult:
		o.Result, o.Game = first, number
	case VerbMove, VerbReply:
		o.Move = rest
	case VerbPosition:
		o.FEN = rest
	case VerbTurn, VerbEngine:
		o.Side = rest
	case VerbTag:
		end := strings.IndexAny(rest, "= \t")
		if end < 0 {
			return usage(o.Command)
		}
		var tag record.Tag
		o.Game, tag, err = ParseTag(rest[:end] + "=" + strings.TrimSpace(rest[end+1:]))
		o.Name, o.Value = tag.Name, tag.Value
	default:
		if _, known := usages[o.Command]; known && rest != "" && !strings.EqualFold(line, "new game") {
			return usage(o.Command)
		}
	}
	return err
}

// ParseTag reads a tag as NAME=VALUE, or as GAME:NAME=VALUE for the game of that
// number alone. Without a number, game is 0. The tag passes [record.Tag.Check].
func ParseTag(text string) (game int, tag record.Tag, err error) {
	name, value, ok := strings.Cut(text, "=")
	if !ok {
		return 0, tag, fmt.Errorf("%q is not NAME=VALUE", text)
	}
	if number, rest, ok := strings.Cut(name, ":"); ok {
		if game, err = strconv.Atoi(number); err != nil || game < 1 {
			return 0, tag, fmt.Errorf("%q is not the number of a game", number)
		}
		name = rest
	}
	tag = record.Tag{Name: name, Value: value}
	return game, tag, tag.Check()
}
