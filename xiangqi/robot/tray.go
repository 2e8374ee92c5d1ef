package robot

import (
	"slices"
	"strings"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision"
)

// A Tray says what lies in each place of a rig's [vision.Tray]. The zero Tray is empty.
type Tray [vision.MaxTray]xiangqi.Piece

// MarshalText writes a FEN letter for each place up to the last that is taken, and a dot for a free one.
func (t Tray) MarshalText() ([]byte, error) {
	var text strings.Builder
	for _, piece := range t {
		if piece == xiangqi.NoPiece {
			text.WriteByte('.')
		} else {
			text.WriteString(piece.String())
		}
	}
	return []byte(strings.TrimRight(text.String(), ".")), nil
}

// UnmarshalText reads what MarshalText wrote.
func (t *Tray) UnmarshalText(text []byte) error {
	var read Tray
	if len(text) > len(read) {
		return msg.Errorf("a tray has at most %d places", len(read))
	}
	for i, letter := range text {
		if letter == '.' {
			continue
		}
		if err := read[i].UnmarshalText([]byte{letter}); err != nil {
			return err
		}
	}
	*t = read
	return nil
}

// inTray returns s at place i of the rig's tray, counted from 0.
func (v *view) inTray(s Step, i int) Step {
	at := v.rig.Tray.At(i)
	s.Tray, s.Arm, s.Z = i+1, r2.Vec{X: at.X, Y: at.Y}, at.Z
	s.MM = v.turned(v.rig.Arm.Board(s.Arm))
	return s
}

// stow gives each Discard the first place that is free by then, if there is one.
func (v *view) stow(tray *Tray, steps []Step) {
	for i, s := range steps {
		if s.Action == Pick && s.Tray > 0 {
			tray[s.Tray-1] = xiangqi.NoPiece
		} else if free := slices.Index(tray[:v.rig.Tray.Len()], xiangqi.NoPiece); s.Action == Discard && free >= 0 {
			steps[i], tray[free] = v.inTray(s, free), s.Piece
		}
	}
}

// obstacles returns where every piece stands to the arm, on the board and in the tray.
func (v *view) obstacles(tray Tray) (places []r2.Vec) {
	for sq := range xiangqi.Square(xiangqi.NumSquares) {
		if centre, measured := v.centre(sq); measured {
			places = append(places, v.arm(centre))
		}
	}
	for i, piece := range tray[:v.rig.Tray.Len()] {
		if piece != xiangqi.NoPiece {
			places = append(places, v.inTray(Step{}, i).Arm)
		}
	}
	return places
}

// A store remembers a tray. The camera need not see that, so it goes by what leaves and reaches the board.
type store struct {
	tray    Tray
	pending [][2]Step           // picks and their releases that have been asked for, and not seen done
	failed  [vision.MaxTray]int // how often a pick from each place has brought nothing
}

// fetchAttempts is how often a piece is picked from the tray in vain before a person is asked for it.
const fetchAttempts = 2

// Tray returns what lies in the tray, or will once the steps that were asked for have put it there.
func (p *Player) Tray() Tray {
	tray := p.store.tray
	for _, pair := range p.store.pending {
		if to := pair[1]; to.Tray > 0 && tray[to.Tray-1] == xiangqi.NoPiece {
			tray[to.Tray-1] = to.Piece
		}
	}
	return tray
}

// SetTray says what lies in the tray, as after a restart. A piece of which the board shows all is forgotten again.
func (p *Player) SetTray(tray Tray) { *p.store = store{tray: tray} }

// plan takes note of new steps, which replace those that are pending.
func (s *store) plan(v *view, lists ...[]Step) {
	tray := s.tray
	s.pending = nil
	for _, steps := range lists {
		v.stow(&tray, steps)
		for pair := range slices.Chunk(steps, 2) {
			s.pending = append(s.pending, [2]Step(pair))
		}
	}
}

// settle books the pending steps that are done, in their order.
func (s *store) settle(done func(pick, release Step) bool) {
	s.pending = slices.DeleteFunc(s.pending, func(pair [2]Step) bool {
		pick, release := pair[0], pair[1]
		if !done(pick, release) {
			return false
		}
		if pick.Tray > 0 {
			s.tray[pick.Tray-1], s.failed[pick.Tray-1] = xiangqi.NoPiece, 0
		}
		if release.Tray > 0 {
			s.tray[release.Tray-1], s.failed[release.Tray-1] = release.Piece, 0
		}
		return true
	})
}

// see brings the tray up to date with a clear board, on which these pieces stand.
func (s *store) see(pieces xiangqi.Placement) {
	s.settle(func(pick, release Step) bool {
		if release.Action == Discard {
			return pieces[pick.Square] != pick.Piece
		}
		return pieces[release.Square] == pick.Piece
	})
	// A set has only so many of each, so the rest were taken out by hand.
	var left [16]int
	for sq, piece := range xiangqi.Start().Placement() {
		left[piece]++
		left[pieces[sq]]--
	}
	for i, piece := range s.tray {
		if left[piece]--; left[piece] < 0 {
			s.tray[i] = xiangqi.NoPiece
		}
	}
}

// giveUp counts the picks from the tray that are still pending as failed.
func (s *store) giveUp() {
	for _, pair := range s.pending {
		if i := pair[0].Tray - 1; i >= 0 {
			s.failed[i]++
		}
	}
	s.pending = nil
}

// fetchable returns the tray without what the arm has failed to bring. Those places stay taken, since it may lie there still.
func (s *store) fetchable() Tray {
	tray := s.tray
	for i, failed := range s.failed {
		if failed >= fetchAttempts {
			tray[i] = xiangqi.NoPiece
		}
	}
	return tray
}
