// Package motion tells from thumbnails which points of a board have changed, when the board is
// at rest, and so which frames of a video are worth examining. It keeps some of the others.
package motion

import (
	"image"
	"time"

	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision/internal/points"
)

// A Gate watches every frame. The zero Gate has seen none, and watches the whole of each.
type Gate struct {
	board   grid.Lattice
	sampler *sampler

	latest, examined, reference thumbnail

	// Of the latest frame: the points that differ from the frame before, from the
	// last one examined, and from the reference.
	Moving, Unexamined, Changed points.Set

	now       time.Duration
	movedAt   [xiangqi.NumSquares]time.Duration
	lastMove  time.Duration // the latest of movedAt
	upToDate  time.Duration // when the board last looked as it was examined
	newCamera bool          // no frame of this size has been examined
}

// Observe takes the next frame.
func (g *Gate) Observe(img image.Image, at time.Duration) {
	if g.sampler == nil || g.sampler.bounds != img.Bounds() {
		g.sampler, g.newCamera = newSampler(g.board, img.Bounds()), true
	}
	previous := g.latest
	g.sampler.take(&g.latest, img)
	g.now, g.Moving = at, g.latest.changes(&previous)
	g.Unexamined, g.Changed = g.latest.changes(&g.examined), g.latest.changes(&g.reference)
	for sq := range g.Moving.All() {
		g.movedAt[sq], g.lastMove = at, at
	}
	if g.Unexamined.Empty() {
		g.upToDate = at
	}
}

// Aim says where the board lies in img, which is the latest frame.
func (g *Gate) Aim(board grid.Lattice, img image.Image) {
	g.board, g.sampler = board, newSampler(board, img.Bounds())
	g.sampler.take(&g.latest, img)
	g.Changed = g.latest.changes(&g.reference)
}

// MarkExamined notes that the latest frame has been examined.
func (g *Gate) MarkExamined() {
	g.examined, g.Unexamined, g.upToDate, g.newCamera = g.latest, points.Set{}, g.now, false
}

// MarkReference notes that the latest frame is the reference.
func (g *Gate) MarkReference() { g.reference, g.Changed = g.latest, points.Set{} }

// Invalidate makes the next frame due, whatever it shows.
func (g *Gate) Invalidate() { g.newCamera = true }

// StillFor returns how long nothing has moved.
func (g *Gate) StillFor() time.Duration { return g.now - g.lastMove }

// RestedFor returns how long nothing has moved at some points.
func (g *Gate) RestedFor(where points.Set) time.Duration {
	var latest time.Duration
	for sq := range where.All() {
		latest = max(latest, g.movedAt[sq])
	}
	return g.now - latest
}

// MovedWithin returns the points at which something has moved within so long.
func (g *Gate) MovedWithin(d time.Duration) points.Set {
	return points.Where(func(sq xiangqi.Square) bool { return g.now-g.movedAt[sq] < d })
}

// Rest is how long nothing must move for a board to be at rest: one frame, at the five a second of a slow camera.
const Rest = 150 * time.Millisecond

// Due reports whether the latest frame should be examined: the board has changed, and has
// come to rest or never does, as under a hand-held camera.
func (g *Gate) Due() bool {
	const (
		patience = 1500 * time.Millisecond
		// What can only be a move in the making waits longer. A move takes one to two seconds.
		restInMove     = time.Second
		patienceInMove = 3 * time.Second
	)
	switch waited := g.now - g.upToDate; {
	case g.newCamera:
		return true
	case g.Unexamined.Empty():
		return false
	case g.Changed.Len() == 1 || !Arms(g.Changed).Empty():
		return g.StillFor() >= restInMove || waited >= patienceInMove
	case Local(g.Moving).Len() >= fewestOfArm:
		return waited >= patienceInMove
	default:
		return g.StillFor() >= Rest || waited >= patience
	}
}

// fewestOfArm is how many points an arm changes: more than two plies do.
const fewestOfArm = 5

// Local returns the changed points, or none if they are so many that it was the light or the camera.
func Local(changed points.Set) points.Set {
	if changed.Len() > xiangqi.NumSquares/3 {
		return points.Set{}
	}
	return changed
}

// Arms returns the patches of [Local] change that come in from the board's edge and are large enough.
func Arms(changed points.Set) points.Set {
	return Local(changed).InPatchesOf(fewestOfArm).ConnectedTo(points.Where(points.OnEdge))
}
