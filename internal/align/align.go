// Package align finds roughly how one picture has moved against another, from small copies of
// both. It is what following a board and aligning any two pictures have in common.
package align

import (
	"cmp"
	"image"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/field"
	"github.com/crescent/crescent/internal/kernel"
)

// Sizes in the pixels of a small copy.
const (
	// TileSide is that of the squares that are matched.
	TileSide = 16
	tileStep = 12

	// Span is the size of a picture to which the steps of [Search] are suited.
	Span = 54
	// Margin is how much must lie around it, for the tiles at its edge to be seen at every shift.
	Margin = reach + TileSide/2 + 1
	reach  = 22
)

// The turns, in degrees, and the scales that are tried. Each step moves the picture's rim by
// about a pixel and a half.
const (
	mostTurn, turnStep               = 21.0, 3
	leastScale, mostScale, scaleStep = 0.85, 1.2, 1.055
)

// Contrast returns only the local contrast of a small copy, which a change of light leaves alone.
func Contrast(gray *image.Gray) *field.Field {
	logs := field.New(gray.Rect.Dx(), gray.Rect.Dy())
	for y := range logs.H {
		row := logs.Row(y)
		for x, v := range gray.Pix[y*gray.Stride:][:logs.W] {
			row[x] = field.Log[v]
		}
	}
	// Detail is what differs from a fifth of a tile around, and its contrast is evened
	// out over most of a tile, down to about the noise of a camera.
	const detailRadius, contrastRadius, noise = 3, 6, 0.02
	detail := logs.Detail(detailRadius)
	detail.Equalize(contrastRadius, noise)
	return detail
}

// Tiles returns overlapping squares whose centres cover r, from edge to edge.
func Tiles(r image.Rectangle) (tiles []image.Rectangle) {
	spread := func(first, length int) (starts []int) {
		n := max(1, int(math.Round(float64(length)/tileStep)))
		for i := range n + 1 {
			starts = append(starts, first+i*length/n-TileSide/2)
		}
		return starts
	}
	for _, y := range spread(r.Min.Y, r.Dy()) {
		for _, x := range spread(r.Min.X, r.Dx()) {
			tiles = append(tiles, image.Rect(x, y, x+TileSide, y+TileSide))
		}
	}
	return tiles
}

// Centre returns the middle of the pixels of r.
func Centre(r image.Rectangle) r2.Vec {
	return r2.Vec{X: float64(r.Min.X+r.Max.X-1) / 2, Y: float64(r.Min.Y+r.Max.Y-1) / 2}
}

// A Pose scales about the origin, turns by Angle radians, and then adds Shift.
type Pose struct {
	Scale, Angle float64
	Shift        r2.Vec
}

// Freedom says what a pose may do besides a shift.
type Freedom struct{ Turn, Scale bool }

// poses returns the turns and scales to try, about a point.
func (f Freedom) poses(middle r2.Vec) (all []Pose) {
	degrees, scales := []float64{0}, []float64{1}
	if f.Turn {
		degrees = nil
		for d := -mostTurn; d <= mostTurn; d += turnStep {
			degrees = append(degrees, d)
		}
	}
	if f.Scale {
		scales = nil
		for s := leastScale; s < mostScale; s *= scaleStep {
			scales = append(scales, s)
		}
	}
	for _, d := range degrees {
		for _, s := range scales {
			angle := d * math.Pi / 180
			all = append(all, Pose{s, angle, r2.Sub(middle, r2.Scale(s, r2.Rotate(middle, angle, r2.Vec{})))})
		}
	}
	return all
}

// Search returns up to so many of the likeliest poses, best first, that take the tiles of a to their places in b.
// Both are results of [Contrast], of one size. Every tile scores every shift, and each turn and scale
// then adds up the scores of the shifts that it implies, so what repeats is outvoted by what does not.
func Search(a, b *field.Field, tiles []image.Rectangle, free Freedom, wanted int) (found []Pose) {
	const side = 2*reach + 1
	scores := make([]*field.Field, len(tiles))
	for i, t := range tiles {
		scores[i] = field.Match(a, b, t, reach)
	}

	type choice struct {
		votes float32
		pose  int32
	}
	best := make([]choice, side*side) // for each shift of the picture's middle
	poses, votes := free.poses(Centre(a.Bounds())), field.New(side, side)
	for k, pose := range poses {
		clear(votes.V)
		turn := r2.NewRotation(pose.Angle, r2.Vec{})
		for i, t := range tiles {
			d := r2.Sub(r2.Add(r2.Scale(pose.Scale, turn.Rotate(Centre(t))), pose.Shift), Centre(t))
			addShifted(votes, scores[i], image.Pt(int(math.Round(d.X)), int(math.Round(d.Y))))
		}
		for i, v := range votes.V {
			if v > best[i].votes {
				best[i] = choice{v, int32(k)}
			}
		}
	}

	for range wanted {
		top := slices.MaxFunc(best, func(a, b choice) int { return cmp.Compare(a.votes, b.votes) })
		if top.votes <= 0 {
			break
		}
		at, pose := slices.Index(best, top), poses[top.pose]
		x, y := at%side, at/side
		pose.Shift = r2.Add(pose.Shift, r2.Vec{X: float64(x - reach), Y: float64(y - reach)})
		found = append(found, pose)
		for i := range best {
			if dx, dy := i%side-x, i/side-y; dx*dx+dy*dy <= 9 {
				best[i].votes = 0
			}
		}
	}
	return found
}

// addShifted adds src at p+d to dst at p, wherever both exist.
func addShifted(dst, src *field.Field, d image.Point) {
	r := dst.Bounds().Intersect(src.Bounds().Sub(d))
	for y := r.Min.Y; y < r.Max.Y; y++ {
		kernel.AddFloats(dst.Row(y)[r.Min.X:], src.Row(y + d.Y)[r.Min.X+d.X:][:r.Dx()])
	}
}
