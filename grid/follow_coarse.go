package grid

import (
	"cmp"
	"image"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/field"
	"github.com/crescent/crescent/internal/kernel"
)

// Sizes in the pixels of the coarse template.
const (
	coarseSpan  = 54
	coarseReach = 22
)

// The turns, in degrees, and the scales that are tried. Each step moves the board's rim by
// about a pixel and a half of the coarse template.
const (
	mostTurn, turnStep               = 21.0, 3
	leastScale, mostScale, scaleStep = 0.85, 1.2, 1.055
)

// coarseMatches returns the likeliest few places, best first, to which the board may
// have jumped from start. Every tile of a coarse template scores every shift, and
// each turn and scale then adds up the scores of the shifts that it implies.
// The lines repeat every cell, so it is the pieces and the rim that decide.
func coarseMatches(l, start Lattice, before, after image.Image) []Lattice {
	const (
		wanted = 3
		side   = 2*coarseReach + 1
	)
	s := newTemplate(l, before, coarseSpan, coarseReach+tileSide/2+1)
	other := s.redrawn(start, after)
	tiles := s.tiles()
	scores := make([]*field.Field, len(tiles))
	for i, t := range tiles {
		scores[i] = field.Match(s.Field, other.Field, t, coarseReach)
	}

	type pose struct {
		votes float32
		turn  Homography
	}
	best := make([]pose, side*side) // for each shift of the board's middle
	middle := tileCentre(s.Bounds())
	votes := field.New(side, side)
	for degrees := -mostTurn; degrees <= mostTurn; degrees += turnStep {
		for scale := leastScale; scale < mostScale; scale *= scaleStep {
			spin := Similarity(scale, degrees*math.Pi/180, r2.Vec{})
			turn := Similarity(scale, degrees*math.Pi/180, r2.Sub(middle, spin.Apply(middle)))
			clear(votes.V)
			for i, t := range tiles {
				d := r2.Sub(turn.Apply(tileCentre(t)), tileCentre(t))
				addShifted(votes, scores[i], image.Pt(int(math.Round(d.X)), int(math.Round(d.Y))))
			}
			for i, v := range votes.V {
				if v > best[i].votes {
					best[i] = pose{v, turn}
				}
			}
		}
	}

	var found []Lattice
	for range wanted {
		top := slices.MaxFunc(best, func(a, b pose) int { return cmp.Compare(a.votes, b.votes) })
		if top.votes <= 0 {
			break
		}
		at := slices.Index(best, top)
		x, y := at%side, at/side
		shift := r2.Vec{X: float64(x - coarseReach), Y: float64(y - coarseReach)}
		found = append(found, s.moved(start, top.turn.Then(Similarity(1, 0, shift))))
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
