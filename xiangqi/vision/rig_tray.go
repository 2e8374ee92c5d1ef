package vision

import (
	"encoding/json"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi"
)

// ErrBadTray is wrapped by every error about a [Tray] that an arm could not use.
var ErrBadTray = msg.New("bad tray")

// MaxTray is the most places that a tray may have. Two bare generals leave 30 pieces to be kept.
const MaxTray = 64

// A Tray is the places beside the board where an arm keeps captured pieces, one to a place.
// They are in the arm's coordinates, or in the board's if the rig has no arm. Z is the height that
// a piece stands on. A Tray is an immutable value, and the zero Tray has no places.
type Tray struct{ places *[]r3.Vec } // behind a pointer, since a Rig is comparable

// NewTray returns the tray of these places, which are numbered from 0.
func NewTray(places ...r3.Vec) Tray {
	if len(places) == 0 {
		return Tray{}
	}
	return Tray{new(slices.Clone(places))}
}

// Len returns the number of places.
func (t Tray) Len() int {
	if t.places == nil {
		return 0
	}
	return len(*t.places)
}

// At returns place i.
func (t Tray) At(i int) r3.Vec { return (*t.places)[i] }

// MarshalJSON writes each place as an array of three numbers.
func (t Tray) MarshalJSON() ([]byte, error) {
	places := make([][3]float64, t.Len())
	for i := range places {
		places[i] = [3]float64{t.At(i).X, t.At(i).Y, t.At(i).Z}
	}
	return json.Marshal(places)
}

// UnmarshalJSON reads what MarshalJSON wrote.
func (t *Tray) UnmarshalJSON(data []byte) error {
	var saved [][]float64
	if err := json.Unmarshal(data, &saved); err != nil {
		return err
	}
	places := make([]r3.Vec, len(saved))
	for i, p := range saved {
		if len(p) != 3 {
			return msg.Errorf("%w: place %d has %d numbers, not 3", ErrBadTray, i+1, len(p))
		}
		places[i] = r3.Vec{X: p[0], Y: p[1], Z: p[2]}
	}
	*t = NewTray(places...)
	return nil
}

// CheckTray returns an [ErrBadTray] if a piece in the rig's tray would touch one in another place or on the board.
func (r *Rig) CheckTray() error {
	const narrowest = 0.8 // cells; few pieces are smaller
	switch n := r.Tray.Len(); {
	case n > 0 && r.Size.IsZero():
		return msg.Errorf("%w: it needs the board's size", ErrBadTray)
	case n > MaxTray:
		return msg.Errorf("%w: it has %d places, and may have %d", ErrBadTray, n, MaxTray)
	}
	far, room := r.Size.Point(xiangqi.NumSquares-1), narrowest*r.Size.File
	var taken []r2.Vec
	for i := range r.Tray.Len() {
		p := r.Arm.Board(r2.Vec{X: r.Tray.At(i).X, Y: r.Tray.At(i).Y})
		if !(max(-p.X, -p.Y, p.X-far.X, p.Y-far.Y) >= room) {
			return msg.Errorf("%w: place %d is on the board, or too close to it", ErrBadTray, i+1)
		}
		if j := slices.IndexFunc(taken, func(q r2.Vec) bool { return r2.Norm(r2.Sub(p, q)) < room }); j >= 0 {
			return msg.Errorf("%w: places %d and %d are less than a piece apart", ErrBadTray, j+1, i+1)
		}
		taken = append(taken, p)
	}
	return nil
}
