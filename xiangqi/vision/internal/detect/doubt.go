package detect

import (
	"cmp"
	"image"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/internal/sight"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision/internal/points"
)

// placementSpread is the standard deviation, in cells, by which two points compete for a piece between
// them. It makes the nearer point 88% likely at 0.45 of the way, and 98% at 0.4.
const placementSpread = 0.16

// placeLead returns the log-odds that a piece whose base is at a place was meant for one point and not another.
func placeLead(base, point, other r2.Vec, spread float64) float64 {
	return (r2.Norm2(r2.Sub(base, other)) - r2.Norm2(r2.Sub(base, point))) / (2 * spread * spread)
}

// spreadOf returns placementSpread, or more for a board on which all the pieces stand far off their points.
func spreadOf(l grid.Lattice, found []Detection) float64 {
	var squares, count float64
	for i := range found {
		if d := &found[i]; d.Presence > 0 {
			squares, count = squares+r2.Norm2(r2.Sub(d.Base, Plane(l, d.Square))), count+1
		}
	}
	return max(placementSpread, math.Sqrt(squares/max(2*count, 1))) // along one axis
}

// findRivals gives each detection the nearest other point that is free, if it may have been meant.
// No two of the result share a point: a rival that holds only a faint detection loses that.
func findRivals(l grid.Lattice, found []Detection) []Detection {
	const (
		leastOdds = 0.003 // of a rival worth weighing
		faint     = -4    // a presence that no rule will make up for
	)
	var taken points.Set
	spread := spreadOf(l, found)
	for i := range found {
		taken[found[i].Square] = found[i].Presence > faint
	}
	for i := range found {
		d := &found[i]
		if d.Presence < 0 {
			continue
		}
		for sq := range xiangqi.Square(xiangqi.NumSquares) {
			if lead := placeLead(d.Base, Plane(l, d.Square), Plane(l, sq), spread); !taken[sq] && -lead > math.Log(max(leastOdds, d.RivalOdds)) {
				d.Rival, d.RivalOdds = sq, math.Exp(-lead)
			}
		}
		if d.RivalOdds > 0 {
			taken[d.Rival] = true
		}
	}
	return slices.DeleteFunc(found, func(d Detection) bool { return d.Presence <= faint && taken[d.Square] })
}

// boardLead returns the log-odds that a detection stands on its point, and not beside the board as a
// captured piece does: a cell further out.
func boardLead(l grid.Lattice, d *Detection) float64 {
	point, lead := Plane(l, d.Square), math.Inf(1)
	for _, step := range []r2.Vec{{X: -1}, {X: 1}, {Y: -1}, {Y: 1}} {
		if half := r2.Add(point, r2.Scale(0.5, step)); half.X < 0 || half.Y < 0 || half.X > Extent(l).Max.X || half.Y > Extent(l).Max.Y {
			lead = min(lead, placeLead(d.Base, point, r2.Add(point, step), placementSpread))
		}
	}
	return lead
}

// edgeInset is how far within the outer lines, in cells, a cover is judged. Further out the detector sees
// a frame, a tray or the table, which it may take for a sleeve; what hides half a piece reaches this far in.
const edgeInset = 0.25

// Covered returns the probability that something foreign hides a place on the board.
func Covered(l grid.Lattice, scanned *sight.ScanResult, plane r2.Vec) float64 {
	far := Extent(l).Max
	return scanned.Covered(r2.Vec{X: max(edgeInset, min(far.X-edgeInset, plane.X)), Y: max(edgeInset, min(far.Y-edgeInset, plane.Y))})
}

// hiddenBy returns the probability that a piece cannot be made out where the detector sees a cover. The
// detector also answers to a hand's edge and to watermarks. On real photos, points are labelled
// illegible at 35% where it says 0.6, and at 64% where it says 0.8.
func hiddenBy(cover float64) float64 { return cover * cover }

// obscured returns, for each point, the probability that a piece there would not have been found,
// because something hides it or the picture's edge cuts it.
func (r *Result) obscured(l grid.Lattice, scanned *sight.ScanResult, bounds image.Rectangle) (chances [xiangqi.NumSquares]float64) {
	// Shares of a top that lie outside the picture. The detector is taught to find one
	// of which half shows, and on real photos it finds some of which a third does.
	const seldomMissed, oftenMissed = 0.35, 0.75
	for sq := range xiangqi.Square(xiangqi.NumSquares) {
		point := Plane(l, sq)
		top := r2.Add(point, r.parallaxNear(point))
		share := shareOutside(l, top, cmp.Or(r.Usual.Radius, sight.UsualRadius), bounds)
		cut := max(0, min(1, (share-seldomMissed)/(oftenMissed-seldomMissed)))
		chances[sq] = max(cut*cut, hiddenBy((Covered(l, scanned, point)+Covered(l, scanned, top))/2))
		if r.Hidden[sq] {
			chances[sq] = max(chances[sq], 0.5)
		}
	}
	return chances
}

// beyond returns [Result.Beyond]: the score of a face there, or the share of one that would lie outside the picture.
func (r *Result) beyond(l grid.Lattice, faces []sight.Face, bounds image.Rectangle) (chances [xiangqi.NumSquares][2]float64) {
	outwards := func(line, lines int) float64 { return float64(line/(lines-1) - (lines-1-line)/(lines-1)) }
	for sq := range xiangqi.Square(xiangqi.NumSquares) {
		point := Plane(l, sq)
		for axis, step := range [2]r2.Vec{{X: outwards(sq.File(), xiangqi.NumFiles)}, {Y: -outwards(sq.Rank(), xiangqi.NumRanks)}} {
			if step == (r2.Vec{}) {
				continue
			}
			top := r2.Add(r2.Add(point, step), r.parallaxNear(point))
			chances[sq][axis] = shareOutside(l, top, sight.UsualRadius, bounds)
			for _, f := range faces {
				if r2.Norm(r2.Sub(f.Centre, top)) < farthestStray {
					chances[sq][axis] = max(chances[sq][axis], f.Score)
				}
			}
		}
	}
	return chances
}

// parallaxNear returns the way from a base to its top, as it is for the nearest detection.
func (r *Result) parallaxNear(plane r2.Vec) r2.Vec {
	var way r2.Vec
	least := math.Inf(1)
	for i := range r.Detections {
		if d := &r.Detections[i]; r2.Norm2(r2.Sub(d.Base, plane)) < least {
			way, least = r2.Sub(d.Face.Centre, d.Base), r2.Norm2(r2.Sub(d.Base, plane))
		}
	}
	return way
}

// shareOutside returns how much of a disc on the plane lies outside a picture.
func shareOutside(l grid.Lattice, centre r2.Vec, radius float64, bounds image.Rectangle) (share float64) {
	const samples = 12
	for i := range samples {
		// This circle halves the disc's area.
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / samples)
		if !inside(l.Pixel(r2.Add(centre, r2.Scale(radius/math.Sqrt2, r2.Vec{X: cos, Y: sin}))), bounds) {
			share += 1.0 / samples
		}
	}
	return share
}
