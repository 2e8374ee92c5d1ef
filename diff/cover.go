package diff

import (
	"image"
	"slices"

	"github.com/crescent/crescent/blob"
	"github.com/crescent/crescent/morph"
)

// The search for an intruder goes by square spots, each judged by the window around it.
const (
	spotSide   = cell / 4
	windowSide = cell * 2 / 3
)

// intruder returns the parts of the second view that belong to something which
// reaches in from outside. Such a thing wipes out the detail of the first view,
// which a shadow only dims, and it hangs together with the view's edge, which a
// moved piece does not. So the search floods inwards from the edge.
func intruder(before, after *View, l light, threshold uint8) *morph.Mask {
	bounds := before.picture.Rect
	spots := image.Rectangle{Max: bounds.Max.Div(spotSide)}.Inset(1)
	window := func(spot image.Point) image.Rectangle {
		return image.Rect(0, 0, windowSide, windowSide).Add(spot.Mul(spotSide)).Sub(image.Pt(1, 1).Mul((windowSide - spotSide) / 2))
	}
	shown := func(spot image.Point) bool {
		p := spot.Mul(spotSide).Add(image.Pt(spotSide/2, spotSide/2))
		return spot.In(spots) && before.shows(p.X, p.Y) && after.shows(p.X, p.Y)
	}
	usual := l.overall()
	wiped := func(spot image.Point) bool {
		// The local light would follow an arm and hide it, so the overall light stands in.
		changed := usual.difference(before, after, spot.Mul(spotSide).Div(block)) > float32(threshold)
		r := window(spot)
		switch {
		case before.detail.Energy(r) < 4*faint*windowSide*windowSide:
			return changed // there was no detail to lose
		case changed: // a thin arm leaves some detail at the window's sides
			return likeness(before, after, r, 0.7) < 0.7
		}
		return likeness(before, after, r, 0.5) < 0.5
	}

	// Where the frame cuts into the outermost pieces, its edge is no sign of an arm.
	board := spots.Inset(2)
	var queue, edge []image.Point
	seen := morph.NewMask(spots)
	for y := spots.Min.Y; y < spots.Max.Y; y++ {
		for x := spots.Min.X; x < spots.Max.X; x++ {
			if p := image.Pt(x, y); shown(p) && !p.In(board) && slices.ContainsFunc(sides[:], func(d image.Point) bool { return !shown(p.Add(d)) }) {
				queue = append(queue, p)
				seen.SetBit(x, y, true)
			}
		}
	}
	edge = append(edge, queue...)
	lost := morph.NewMask(bounds)
	for len(queue) > 0 {
		spot := queue[0]
		if queue = queue[1:]; !wiped(spot) {
			continue
		}
		lost.SetRect(image.Rect(0, 0, spotSide, spotSide).Add(spot.Mul(spotSide)), true)
		for _, d := range sides {
			if p := spot.Add(d); shown(p) && !seen.Bit(p.X, p.Y) {
				queue = append(queue, p)
				seen.SetBit(p.X, p.Y, true)
			}
		}
	}

	// What hangs on the edge by a thread is a piece next to a shadow, not an arm.
	morph.Close(lost, lost, morph.Disk(spotSide), nil)
	morph.Open(lost, lost, morph.Disk(spotSide+1), nil)
	return blob.Mask(lost, bounds, blob.Select(blob.Find(lost, nil), func(b blob.Blob) bool {
		own := blob.Mask(nil, bounds, b)
		contact := 0
		for _, spot := range edge {
			if own.Bit(spot.X*spotSide+spotSide/2, spot.Y*spotSide+spotSide/2) {
				contact++
			}
		}
		return contact >= 2 && b.Area > 3*cell*cell/2
	})...)
}

var sides = [4]image.Point{{1, 0}, {-1, 0}, {0, 1}, {0, -1}}
