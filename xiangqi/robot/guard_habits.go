package robot

import (
	"github.com/crescent/crescent/blob"
	"github.com/crescent/crescent/morph"
)

// edges is a set of the four edges of the overhead view, and of its middle.
type edges uint8

// edgesNear returns the edges that any of the parts lies near. One at a corner has two.
func edgesNear(parts []blob.Blob) (near edges) {
	const reach = 4 * cellPixels
	for _, p := range parts {
		c, own := p.Centroid, edges(0)
		for i, distance := range [...]float64{c.X, c.Y, float64(overheadBounds.Dx()) - c.X, float64(overheadBounds.Dy()) - c.Y} {
			if distance < reach {
				own |= 1 << i
			}
		}
		if near |= own; own == 0 {
			near |= 1 << 4
		}
	}
	return near
}

// habits are what the guards of earlier orders have learned of the arm.
type habits struct {
	known   bool        // an order has been done with nothing else in view
	used    edges       // by the arm then; none by a magnet under the board
	vouched *morph.Mask // the parts of the rim where a person has said that the arm is
}

func newHabits() *habits { return &habits{vouched: emptyOverhead()} }

// allow reports whether the arm may come into view at these edges.
func (h *habits) allow(at edges) bool { return !h.known || h.used&at != 0 }

// learn takes note of an order that has been carried out.
func (g *guard) learn() {
	if g != nil && !g.disturbed {
		g.habits.known, g.habits.used = true, g.habits.used|g.used
	}
}
