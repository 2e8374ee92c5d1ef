package table

import (
	"encoding/json"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/archive"
	"github.com/crescent/crescent/xiangqi/record"
)

// A Verb names a command.
type Verb string

// The commands, with the fields of [Command] that each one takes. Those up to VerbSplit edit
// a game: the one that Game or GameID names, finished or not, and otherwise the one in progress.
const (
	VerbConfirm  Verb = "confirm"  // the move at Ply, the Start or all of the game is right; with none of them, commit the moves that have been seen
	VerbCorrect  Verb = "correct"  // Move replaces the last move, or the one at Ply, if those after it can still follow
	VerbReplace  Verb = "replace"  // Moves replace the Count moves from Ply on, as by [record.Game.Replace]
	VerbMove     Verb = "move"     // Move was made, and no camera has seen it
	VerbUndo     Verb = "undo"     // the last move was never made
	VerbPosition Verb = "position" // the board shows Position, or with Start did so when the game began
	VerbTurn     Verb = "turn"     // Side is to move, likewise
	VerbTag      Verb = "tag"      // give Tag to the game, which may be yet to come
	VerbResult   Verb = "result"   // give Result to the game, by default the last that has moves
	VerbRevert   Verb = "revert"   // take back the latest edit of the game, by default of any in the output
	VerbRedo     Verb = "redo"     // make the edit again that was last reverted, likewise
	VerbDelete   Verb = "delete"   // delete the game
	VerbJoin     Verb = "join"     // append the game to the one before it
	VerbSplit    Verb = "split"    // make a new game of the moves from Ply on
	VerbNew      Verb = "new"      // begin a new game from what the board shows
	VerbRetry    Verb = "retry"    // ask for the reply again
	VerbReply    Verb = "reply"    // Move is the reply, in place of the engine's
	VerbArrange  Verb = "arrange"  // have the arm set up Position, by default the start, and begin a new game from it
	VerbResume   Verb = "resume"   // a halt is for nothing; see [robot.Player.Resume]
	VerbEngine   Verb = "engine"   // the engine plays Side, at Level if that is given, or with nil stops playing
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
	Moves    string // likewise, with spaces between them
	Count    int
	Start    bool // the command is about the game's start position, the ply 0 of JSON
	Level    int

	Game   int        // its number among [Table.Games]
	GameID archive.ID // or its ID, which may be that of any game in the archive
}

// A refusal is why a command was not carried out.
type refusal struct {
	code Code
	error
}

func (r refusal) Unwrap() error { return r.error }

func (r refusal) Message() (key string, args []any) { return msg.Textf("%v", r.error).Message() }

func refuse(code Code, err error) error { return refusal{code, err} }
