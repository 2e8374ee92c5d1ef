package table

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/archive"
	"github.com/crescent/crescent/xiangqi/record"
)

// maxLine is the length of the longest command, in bytes: ample for a FEN or a name.
const maxLine = 4096

// usages give each command's operands, as words. An operand in brackets may be left out.
var usages = map[Verb]string{
	VerbConfirm: "[PLY]", VerbCorrect: "MOVE [PLY]", VerbMove: "MOVE", VerbUndo: "", VerbPosition: "FEN", VerbTurn: "SIDE",
	VerbTag: "[GAME:]NAME VALUE", VerbResult: "RESULT [GAME]", VerbNew: "", VerbRetry: "", VerbReply: "MOVE",
	VerbEngine: "SIDE [LEVEL]", VerbState: "", VerbQuit: "", VerbReplace: "PLY COUNT [MOVE ...]",
	VerbRevert: "[GAME]", VerbRedo: "[GAME]", VerbDelete: "[GAME]", VerbJoin: "[GAME]", VerbSplit: "PLY [GAME]",
	VerbArrange: "[FEN]", VerbResume: "",
}

func unknown(verb Verb) error {
	var verbs []string
	for v := range usages {
		verbs = append(verbs, string(v))
	}
	slices.Sort(verbs)
	return refuse(CodeUnknownCommand, msg.Errorf("unknown command %.40q: want one of %s", string(verb), strings.Join(verbs, ", ")))
}

// operands are a command as text, from either of its two forms.
type operands struct {
	Command Verb            `json:"command"`
	ID      json.RawMessage `json:"id"`
	Board   int             `json:"board"`
	Move    string          `json:"move"`
	Moves   []string        `json:"moves"`
	Ply     *int            `json:"ply"`
	Count   int             `json:"count"`
	Level   int             `json:"level"`
	FEN     string          `json:"fen"`
	Side    string          `json:"side"`
	Name    string          `json:"name"`
	Value   string          `json:"value"`
	Result  string          `json:"result"`
	Game    int             `json:"game"`
	GameID  archive.ID      `json:"game_id"`
}

// parseCommand reads a word with its operands, or a JSON object. With an error it still returns what names the command.
func parseCommand(line string) (Command, error) {
	var o operands
	var err error
	switch line = strings.TrimSpace(strings.TrimPrefix(line, "\ufeff")); {
	case len(line) > maxLine:
		err = msg.Errorf("the command is longer than %d bytes", maxLine)
	case strings.HasPrefix(line, "{"):
		err = o.fromJSON(line)
	default:
		err = o.fromWords(line)
	}
	c := Command{
		Verb: o.Command, ID: ID(o.ID), Board: o.Board, Move: o.Move, Moves: strings.Join(o.Moves, " "), Count: o.Count, Level: o.Level,
		Tag: record.Tag{Name: o.Name, Value: o.Value}, Game: o.Game, GameID: o.GameID,
	}
	if o.Ply != nil {
		c.Ply, c.Start = *o.Ply, *o.Ply == 0
	}
	if err != nil {
		return c, err
	}
	switch {
	case (c.Verb == VerbPosition || c.Verb == VerbArrange) && o.FEN != "":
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
	return msg.Errorf("want %q", strings.TrimSpace(string(verb)+" "+usages[verb]))
}

func (o *operands) fromJSON(line string) error {
	if err := json.Unmarshal([]byte(line), o); err != nil {
		return msg.Errorf("the command is not the JSON that was expected: %w", err)
	}
	// A misspelt key could otherwise turn a command on one game or move into one on another.
	strict := json.NewDecoder(strings.NewReader(line))
	strict.DisallowUnknownFields()
	if err := strict.Decode(new(operands)); err != nil {
		return err
	}
	for i, m := range o.Moves {
		if o.Moves[i] = strings.Join(strings.Fields(m), ""); o.Moves[i] == "" {
			return usage(VerbReplace)
		}
	}
	if o.Command == "" {
		return msg.New(`the object has no "command"`)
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
		return msg.New("the command is empty")
	}
	if len(words) > 2 && strings.EqualFold(words[0], "game") {
		game, _ := strconv.Atoi(strings.TrimSuffix(words[1], ":"))
		_, line, _ = strings.Cut(line, words[1])
		err = o.fromWords(strings.TrimSpace(line))
		o.Game = cmp.Or(game, -1)
		return err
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
		if o.Move = first; number != 0 {
			o.Ply = &number
		}
	case VerbConfirm, VerbReplace, VerbRevert, VerbRedo, VerbDelete, VerbJoin, VerbSplit:
		return o.fromNumbers(words[1:])
	case VerbEngine:
		o.Side, o.Level = first, number
	case VerbResult:
		o.Result, o.Game = first, number
	case VerbMove, VerbReply:
		o.Move = rest
	case VerbPosition, VerbArrange:
		o.FEN = rest
	case VerbTurn:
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

// fromNumbers reads the operands of a command that begin with numbers, by its usage.
func (o *operands) fromNumbers(words []string) error {
	for _, name := range strings.Fields(usages[o.Command]) {
		switch {
		case name == "[MOVE":
			o.Moves = words
			return nil
		case len(words) == 0 && name[0] == '[':
			return nil
		case len(words) == 0:
			return usage(o.Command)
		}
		n, err := strconv.Atoi(words[0])
		if words = words[1:]; err != nil {
			return usage(o.Command)
		}
		switch strings.Trim(name, "[]") {
		case "PLY":
			o.Ply = &n
		case "COUNT":
			o.Count = n
		default:
			o.Game = cmp.Or(n, -1)
		}
	}
	if len(words) > 0 {
		return usage(o.Command)
	}
	return nil
}

// ParseTag reads a tag as NAME=VALUE, or as GAME:NAME=VALUE for the game of that
// number alone. Without a number, game is 0. The tag passes [record.Tag.Check].
func ParseTag(text string) (game int, tag record.Tag, err error) {
	name, value, ok := strings.Cut(text, "=")
	if !ok {
		return 0, tag, msg.Errorf("%q is not NAME=VALUE", text)
	}
	if number, rest, ok := strings.Cut(name, ":"); ok {
		if game, err = strconv.Atoi(number); err != nil || game < 1 {
			return 0, tag, msg.Errorf("%q is not the number of a game", number)
		}
		name = rest
	}
	tag = record.Tag{Name: name, Value: value}
	return game, tag, tag.Check()
}
