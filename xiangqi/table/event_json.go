package table

import (
	"bytes"
	"cmp"
	"encoding/json"
	"math"
	"time"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/archive"
	"github.com/crescent/crescent/xiangqi/record"
	"github.com/crescent/crescent/xiangqi/robot"
	"github.com/crescent/crescent/xiangqi/vision"
)

type eventJSON struct {
	Event Kind    `json:"event"`
	Ply   int     `json:"ply"`
	Frame int     `json:"frame"`
	Time  float64 `json:"time"` // in seconds
	File  string  `json:"file,omitempty"`
	Code  Code    `json:"code"`
	Board int     `json:"board,omitzero"`
	Game  int     `json:"game,omitzero"`

	Command    Verb              `json:"command,omitempty"`
	ID         ID                `json:"id,omitempty"`
	Status     vision.MoveStatus `json:"status,omitzero"`
	Move       xiangqi.Move      `json:"move,omitzero"`
	Written    string            `json:"written,omitempty"`
	Confidence float64           `json:"confidence,omitzero"`
	Pick       *stepJSON         `json:"pick,omitempty"`
	Place      *stepJSON         `json:"place,omitempty"`
	Steps      []stepJSON        `json:"steps,omitempty"`
	Drift      float64           `json:"drift,omitzero"`
	Offset     *float64          `json:"offset_mm,omitempty"`
	Seen       xiangqi.Move      `json:"seen,omitzero"`
	Points     []xiangqi.Square  `json:"points,omitempty"`
	Faults     []faultJSON       `json:"faults,omitempty"`
	Repair     []stepJSON        `json:"repair,omitempty"`
	Pieces     [][2]float64      `json:"pieces,omitempty"`
	*stateJSON
	GameID archive.ID       `json:"game_id,omitempty"`
	Result *record.Result   `json:"result,omitempty"`
	Reason string           `json:"reason,omitempty"`
	FEN    xiangqi.Position `json:"fen,omitzero"`
}

type stateJSON struct {
	Games      int               `json:"games"`
	Start      xiangqi.Position  `json:"start_fen"`
	Moves      []xiangqi.Move    `json:"moves"`
	Started    bool              `json:"started"`
	Tags       map[string]string `json:"tags,omitempty"`
	Doubtful   []int             `json:"doubtful,omitempty"`
	Pending    []xiangqi.Move    `json:"pending,omitempty"`
	Shown      xiangqi.Position  `json:"shown_fen,omitzero"`
	Candidates []Candidate       `json:"candidates,omitempty"`
	Corners    [][2]float64      `json:"corners,omitempty"`
	Picture    [2]int            `json:"picture,omitzero"`
	Trouble    *Event            `json:"trouble,omitempty"`
	Reply      *Event            `json:"reply,omitempty"`
	Engine     *xiangqi.Side     `json:"engine,omitempty"`
	Level      int               `json:"level,omitzero"`
	Output     string            `json:"output,omitempty"`
	Saved      bool              `json:"saved"`
}

// A placeJSON is a place on the board, in the coordinates that the rig has.
type placeJSON struct {
	MM  *[2]float64 `json:"mm,omitempty"`
	Arm *[2]float64 `json:"arm,omitempty"`
}

type stepJSON struct {
	Action robot.Action    `json:"action"`
	Piece  xiangqi.Piece   `json:"piece"`
	Square *xiangqi.Square `json:"square,omitempty"`
	Tray   int             `json:"tray,omitzero"`
	placeJSON
	Z        *float64 `json:"z,omitempty"`
	Height   float64  `json:"height_mm,omitzero"`
	Measured bool     `json:"measured,omitzero"`
}

type faultJSON struct {
	Code   robot.Code     `json:"code"`
	Piece  xiangqi.Piece  `json:"piece"`
	Square xiangqi.Square `json:"square"`
	placeJSON
	Offset float64 `json:"offset_mm,omitzero"`
}

// MarshalJSON returns the event as the line that "crescent record --json" prints.
func (e Event) MarshalJSON() ([]byte, error) {
	out := eventJSON{
		Event: e.Kind, Ply: e.Ply, Frame: e.Frame, Time: e.Time.Round(time.Millisecond).Seconds(), File: e.File,
		Code: cmp.Or(e.Code, Code(e.Kind)), Board: e.Board, Game: e.Game, GameID: e.GameID, Command: e.Command, ID: e.ID,
		Status: e.Status, Move: e.Move, Written: e.Written, Confidence: round(e.Confidence, 3),
		Steps: e.stepsJSON(e.Steps), Drift: round(e.Drift.Cells, 2), Seen: e.Seen, Points: e.Points,
		Repair: e.stepsJSON(e.Repair), Reason: e.Reason, FEN: e.Position,
	}
	if n := len(out.Steps); n >= 2 && e.Kind == EventReply {
		out.Pick, out.Place = &out.Steps[n-2], &out.Steps[n-1]
	}
	if e.hasArm {
		for _, p := range e.Pieces {
			out.Pieces = append(out.Pieces, roundPoint(p, armDecimals))
		}
	}
	if e.Measured {
		out.Offset = new(round(e.Offset, 2))
	}
	for _, f := range e.Faults {
		out.Faults = append(out.Faults, faultJSON{f.Code, f.Piece, f.Square, e.placeJSON(f.MM, f.Arm), round(f.Offset, 2)})
	}
	if e.Result != record.Unknown {
		out.Result = &e.Result
	}
	if s := e.State; s != nil {
		out.stateJSON, out.Ply, out.Result, out.FEN = s.toJSON(), s.Ply, &s.Result, s.Position
	}
	// Whether to escape HTML is left to the caller's encoder.
	var b bytes.Buffer
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	err := enc.Encode(out)
	return bytes.TrimSpace(b.Bytes()), err
}

// MarshalJSON returns the state with the keys of the end event.
func (s State) MarshalJSON() ([]byte, error) {
	e := s.event("state", "")
	e.State = &s
	return e.MarshalJSON()
}

func (s *State) toJSON() *stateJSON {
	out := &stateJSON{
		Games: s.Games, Start: s.Start, Moves: s.Moves, Started: s.Started, Tags: map[string]string{},
		Doubtful: s.Doubtful, Pending: s.Pending, Shown: s.Shown, Candidates: s.Candidates,
		Picture: [2]int{s.Picture.X, s.Picture.Y}, Trouble: s.Trouble, Reply: s.Reply,
		Engine: s.Engine, Level: s.Level, Output: s.Output, Saved: s.Saved,
	}
	if s.Record != nil {
		for _, tag := range s.Record.Tags {
			out.Tags[tag.Name] = tag.Value
		}
	}
	if !s.Board.IsZero() {
		for _, c := range s.Board.Corners() {
			out.Corners = append(out.Corners, roundPoint(c, 2))
		}
	}
	return out
}

func (e *Event) stepsJSON(steps []robot.Step) (out []stepJSON) {
	for _, s := range steps {
		step := stepJSON{Action: s.Action, Piece: s.Piece, Height: s.Height, Measured: s.Measured}
		if s.Action != robot.Discard && s.Tray == 0 {
			step.Square = &s.Square
		}
		if step.Tray = s.Tray; step.Square != nil || s.Tray > 0 {
			if step.placeJSON = e.placeJSON(s.MM, s.Arm); e.hasZ {
				step.Z = new(round(s.Z, armDecimals))
			}
		}
		out = append(out, step)
	}
	return out
}

// armDecimals are enough for an arm that works in metres.
const armDecimals = 5

func (e *Event) placeJSON(mm, arm r2.Vec) (p placeJSON) {
	if e.hasMM {
		p.MM = new(roundPoint(mm, 2))
	}
	if e.hasArm {
		p.Arm = new(roundPoint(arm, armDecimals))
	}
	return p
}

func round(x float64, decimals int) float64 {
	return math.Round(x*math.Pow10(decimals)) / math.Pow10(decimals)
}

func roundPoint(p r2.Vec, decimals int) [2]float64 {
	return [2]float64{round(p.X, decimals), round(p.Y, decimals)}
}
