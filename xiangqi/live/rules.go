package live

import (
	"errors"
	"net/http"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi"
)

// A positionView is what the rules say of a position.
type positionView struct {
	FEN     xiangqi.Position `json:"fen"`
	Invalid string           `json:"invalid,omitempty"` // why no game can reach it
	Points  []xiangqi.Square `json:"points,omitempty"`  // that those words mean
	Moves   []plyView        `json:"moves"`             // the legal ones
}

func servePosition(w http.ResponseWriter, r *http.Request) error {
	pos, err := xiangqi.ParseFEN(r.URL.Query().Get("fen"))
	if err != nil {
		return badRequest(err)
	}
	v, lang := positionView{FEN: pos, Moves: []plyView{}}, languageOf(r)
	v.Invalid, v.Points = lang.point(pos.Validate())
	for _, m := range pos.LegalMoves() {
		v.Moves = append(v.Moves, newPlyView(pos, m, lang))
	}
	return sendJSON(w, http.StatusOK, v)
}

// serveMove writes out and plays any move of a piece, and says what is wrong with it.
func serveMove(w http.ResponseWriter, r *http.Request) error {
	pos, err := xiangqi.ParseFEN(r.URL.Query().Get("fen"))
	if err != nil {
		return badRequest(err)
	}
	var m xiangqi.Move
	if err := parseText(r.URL.Query().Get("move"), &m); err != nil {
		return err
	}
	if m.From == m.To || pos.At(m.From) == xiangqi.NoPiece {
		return badRequest(msg.Errorf("%v", xiangqi.RuleNoPiece))
	}
	return sendJSON(w, http.StatusOK, newPlyView(pos, m, languageOf(r)))
}

// brokenRule returns the rule that a move breaks, or 0.
func brokenRule(pos xiangqi.Position, m xiangqi.Move) xiangqi.Rule {
	if illegal, ok := errors.AsType[*xiangqi.IllegalMoveError](pos.Check(m)); ok {
		return illegal.Rule
	}
	return 0
}

// culprits returns the points that a player must look at to see why a move breaks a rule.
func culprits(pos xiangqi.Position, m xiangqi.Move, rule xiangqi.Rule) (points []xiangqi.Square) {
	files, ranks := m.To.File()-m.From.File(), m.To.Rank()-m.From.Rank()
	switch rule {
	case xiangqi.RuleHorseLeg, xiangqi.RuleElephantEye:
		points = append(points, xiangqi.SquareAt(m.From.File()+files/2, m.From.Rank()+ranks/2))
	case xiangqi.RuleBlocked, xiangqi.RuleCannonScreen:
		length := max(files, -files, ranks, -ranks)
		for i := 1; i < length; i++ {
			if sq := xiangqi.SquareAt(m.From.File()+i*files/length, m.From.Rank()+i*ranks/length); pos.At(sq) != xiangqi.NoPiece {
				points = append(points, sq)
			}
		}
	case xiangqi.RuleIgnoresCheck, xiangqi.RuleIntoCheck, xiangqi.RuleFacingGenerals:
		after := pos.Force(m)
		for sq := range xiangqi.Square(xiangqi.NumSquares) {
			if piece := after.At(sq); piece.Kind() == xiangqi.General && (piece.Side() == pos.Turn() || rule == xiangqi.RuleFacingGenerals) {
				points = append(points, sq)
			}
		}
	case xiangqi.RuleOutOfTurn:
		points = append(points, m.From)
	}
	if points == nil {
		return []xiangqi.Square{m.To}
	}
	return points
}
