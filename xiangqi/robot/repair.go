package robot

import (
	"slices"

	"github.com/crescent/crescent/xiangqi"
)

// mend is repair during a game, in which a piece that has left the board needs a person.
func (v *view) mend(faults []Fault) []Step {
	steps, _ := v.repair(faults, v.pieces, Tray{})
	return steps
}

// repair returns the steps that put faults right among these pieces, and the missing ones that are not in the
// tray either. A stray piece goes to the nearest point that lacks one like it, or else off the board.
func (v *view) repair(faults []Fault, pieces xiangqi.Placement, tray Tray) (steps []Step, fetch []Fault) {
	var lacking xiangqi.Placement
	for _, f := range faults {
		if f.Code == CodeMissingPiece {
			lacking[f.Square] = f.Piece
		}
	}
	wanted := lacking
	var carries []xiangqi.Move
	var spare []xiangqi.Square
	for _, f := range faults {
		switch to, ok := nearest(&lacking, f.Piece, f.Square); {
		case f.Code == CodeOffPoint:
			steps = append(steps, v.carry(f.Piece, f.Square, f.Square)...)
		case f.Code == CodeStrayPiece && ok:
			lacking[to], pieces[f.Square], carries = xiangqi.NoPiece, f.Piece, append(carries, xiangqi.Move{From: f.Square, To: to})
		case f.Code == CodeStrayPiece:
			pieces[f.Square], spare = f.Piece, append(spare, f.Square)
		}
	}
	for _, sq := range spare {
		steps, pieces[sq] = append(steps, v.discard(pieces[sq], sq)...), xiangqi.NoPiece
	}
	steps = append(steps, v.shuffle(carries, pieces, wanted)...)
	for _, f := range faults {
		if f.Code != CodeMissingPiece || lacking[f.Square] == xiangqi.NoPiece {
			continue
		}
		if i := slices.Index(tray[:v.rig.Tray.Len()], f.Piece); i < 0 {
			fetch = append(fetch, f)
		} else {
			pick := v.inTray(Step{Action: Pick, Piece: f.Piece, Height: v.rig.Size.PieceHeight}, i)
			steps, tray[i] = append(steps, pick, v.step(Place, f.Piece, f.Square, v.point(f.Square))), xiangqi.NoPiece
		}
	}
	return steps, fetch
}

// shuffle orders the carries so that each point is left before it is filled. Where they form
// a cycle, one piece waits on the nearest point that is neither taken nor wanted.
func (v *view) shuffle(carries []xiangqi.Move, pieces, wanted xiangqi.Placement) (steps []Step) {
	waiting := xiangqi.Square(xiangqi.NumSquares)
	for len(carries) > 0 {
		i := slices.IndexFunc(carries, func(m xiangqi.Move) bool { return pieces[m.To] == xiangqi.NoPiece })
		m := carries[max(i, 0)]
		if i >= 0 {
			carries = slices.Delete(carries, i, i+1)
		} else {
			taken := pieces
			for sq, piece := range wanted {
				taken[sq] = max(taken[sq], piece)
			}
			var ok bool
			if m.To, ok = nearest(&taken, xiangqi.NoPiece, m.From); !ok || m.From == waiting {
				return steps // a piece that is no stray is in the way
			}
			carries[0].From = m.To
		}
		pair := v.carry(pieces[m.From], m.From, m.To)
		if m.From == waiting { // the picture does not show it there
			pair[0] = v.step(Pick, pieces[m.From], m.From, v.point(m.From))
		}
		if i < 0 {
			waiting = m.To
		}
		steps, pieces[m.From], pieces[m.To] = append(steps, pair...), xiangqi.NoPiece, pieces[m.From]
	}
	return steps
}

// nearest returns the point with the given piece that is closest to from.
func nearest(p *xiangqi.Placement, piece xiangqi.Piece, from xiangqi.Square) (best xiangqi.Square, found bool) {
	distance := func(sq xiangqi.Square) int {
		dx, dy := sq.File()-from.File(), sq.Rank()-from.Rank()
		return dx*dx + dy*dy
	}
	for sq := range xiangqi.Square(xiangqi.NumSquares) {
		if p[sq] == piece && (!found || distance(sq) < distance(best)) {
			best, found = sq, true
		}
	}
	return best, found
}
