package robot

import (
	"image"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/blob"
	"github.com/crescent/crescent/circle"
	"github.com/crescent/crescent/morph"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision"
)

// A guard watches an arm at work, and tells it from anything else that comes over the board.
//
// It knows nothing of the arm's looks, and goes by where things enter the view. The first thing that
// comes from elsewhere than the person's side, and from where the arm has come before, is the arm.
// From then on the arm is what hangs together
// with where it was, and at the person's side
// crosses the view's rim only where it did before or where its work takes it.
type guard struct {
	*foreground
	rig    *vision.Rig
	person xiangqi.Side

	handled *morph.Mask // the places of the steps, where pieces come and go
	work    *morph.Mask // where the steps may take the gripper
	habits  *habits

	arm       *morph.Mask // in the latest frame; while there are intruders, as it was before them
	intruders *morph.Mask
	foreign   *morph.Mask // the parts of the rim that they cross
	used      edges       // by the arm
	disturbed bool        // there have been intruders
	came      bool        // the arm has been over the board
	swamped   bool        // more is changed than an arm hides
}

// Sizes in the overhead view.
const (
	cellArea = cellPixels * cellPixels

	armStride = 3 * cellPixels / 2 // how far an arm moves between frames: 300 mm a second, at 5 frames
	rimWidth  = 3

	// A thing that crosses the rim is larger than a piece with its shadow, and any other larger than two.
	leastReaching, leastLoose = cellArea, 2 * cellArea
	leastOver                 = cellArea / 2 // of the board, for a thing to be over it: a fingertip
	mostHidden                = 0.6          // of the board, by an arm
	personsRanks              = 2.5          // so far along each side, what reaches in is the person's
)

func emptyOverhead() *morph.Mask { return morph.NewMask(overheadBounds) }

func overlap(a, b *morph.Mask) int { return morph.And(nil, a, b).Count() }

func over(m *morph.Mask) int { return morph.Crop(nil, m, overBoard).Count() }

func grown(m *morph.Mask, by int) *morph.Mask { return morph.Dilate(nil, m, morph.Disk(by), nil) }

// newGuard begins with a picture of the clear board.
func newGuard(rig *vision.Rig, person xiangqi.Side, v *view, steps []Step, habits *habits) *guard {
	// With their shadows and their parallax, which grows towards the tray.
	const pieceRadius, trayRadius, gripperReach = 0.9 * cellPixels, 1.3 * cellPixels, 3 * cellPixels
	g := &guard{
		foreground: newForeground(v.board, v.picture), rig: rig, person: person, habits: habits,
		handled: emptyOverhead(), work: emptyOverhead(), arm: emptyOverhead(), intruders: emptyOverhead(), foreign: emptyOverhead(),
	}
	g.work.SetRect(overBoard.Inset(-cellPixels), true)
	for _, s := range steps {
		if s.Action == Discard && s.Tray == 0 {
			continue
		}
		at := overhead(rig.Size, s.MM)
		circle.Circle{Center: at, Radius: pieceRadius}.Draw(g.handled)
		if s.Tray > 0 {
			circle.Circle{Center: at, Radius: trayRadius}.Draw(g.handled)
			// The tray may lie beyond the view.
			at = r2.Vec{X: min(max(at.X, 0), float64(overheadBounds.Dx())), Y: min(max(at.Y, 0), float64(overheadBounds.Dy()))}
			circle.Circle{Center: at, Radius: gripperReach}.Draw(g.work)
		}
	}
	return g
}

// busy reports whether anything is over the board, be it only the arm.
func (g *guard) busy() bool { return g.swamped || g.intruders.Count() > 0 || g.armOver() }

func (g *guard) armOver() bool { return over(morph.AndNot(nil, g.arm, g.handled)) >= leastOver }

// rim returns the edge of the view, where things enter it.
func (g *guard) rim() *morph.Mask {
	inside := morph.Erode(nil, g.shown, morph.Disk(rimWidth), nil)
	return morph.AndNot(nil, g.shown, morph.Or(inside, inside, g.handled))
}

// watch sorts the things in a frame.
func (g *guard) watch(img image.Image) {
	const fading = 0.3 // a frame, for what lies beside the board, such as the person's resting hand
	if img.Bounds() != g.bounds {
		g.swamped = true
		return
	}
	found := g.find(img)
	if g.swamped = float64(over(morph.AndNot(nil, found, g.handled))) > mostHidden*float64(overBoard.Dx()*overBoard.Dy()) || over(g.shown) == 0; g.swamped {
		return
	}
	rim, near := g.rim(), grown(g.arm, armStride)
	usual := morph.Or(nil, grown(morph.And(nil, g.arm, rim), armStride), morph.And(nil, near, g.work))
	morph.Or(usual, usual, g.habits.vouched)
	// An arm whose links look like the table shows late where it comes from.
	rootless, absent := overlap(g.arm, rim) == 0, !g.armOver() && g.intruders.Count() == 0
	arm, intruders, foreign, beside := emptyOverhead(), emptyOverhead(), emptyOverhead(), emptyOverhead()
	for _, b := range blob.Find(found, &blob.Options{MinArea: leastReaching}) {
		thing := blob.Mask(nil, overheadBounds, b)
		size, crossings := b.Area, blob.Find(morph.And(nil, thing, rim), nil)
		if own := size - overlap(thing, g.handled); own < leastReaching || own < leastLoose && len(crossings) == 0 {
			continue
		}
		known, strange := overlap(thing, near), emptyOverhead()
		for _, c := range crossings {
			m := blob.Mask(nil, overheadBounds, c)
			if overlap(m, g.foreign) > 0 || overlap(m, usual) == 0 && (g.fromPerson(c) || overlap(m, near) == 0 && (!rootless || 2*known < size)) {
				morph.Or(strange, strange, m)
			}
		}
		if len(crossings) == 0 {
			crossings = []blob.Blob{b}
			if known == 0 || size-known >= leastOver && overlap(thing, g.intruders) > 0 {
				strange = thing
			}
		}
		switch {
		case strange.Count() == 0, absent && !g.fromPerson(crossings...) && g.habits.allow(edgesNear(crossings)):
			g.used |= edgesNear(crossings)
			morph.Or(arm, arm, thing)
		case over(thing) >= leastOver:
			g.disturbed = true
			morph.Or(intruders, intruders, thing)
			morph.Or(foreign, foreign, morph.And(nil, strange, rim))
		default:
			morph.Or(beside, beside, thing)
		}
	}
	if g.intruders, g.foreign = intruders, foreign; intruders.Count() > 0 {
		// An arm that touches an intruder is one thing with it, and is known only by where it was.
		morph.Or(arm, arm, morph.And(nil, intruders, g.arm))
	}
	g.came = g.came || over(arm) >= leastOver
	if g.arm = arm; beside.Count() > 0 {
		beside.SetRect(overBoard.Inset(-2), false)
		g.absorb(beside, fading)
	}
}

// fromPerson reports whether all of these lie on the person's side.
func (g *guard) fromPerson(parts ...blob.Blob) bool {
	return !slices.ContainsFunc(parts, func(c blob.Blob) bool {
		rank := (c.Centroid.Y - marginPixels) / cellPixels
		if g.person == xiangqi.Black {
			rank = xiangqi.NumRanks - 1 - rank
		}
		return rank > personsRanks
	})
}

// follow looks for the board afresh, and goes by that if less then seems changed.
func (g *guard) follow(img image.Image) {
	board := relocate(g.rig, g.board, img)
	trial := &foreground{clear: g.clear, light: image.NewGray(overheadBounds)}
	trial.aim(board, img.Bounds())
	still := g.still
	if img.Bounds() != g.bounds || over(trial.find(img))+cellArea < over(g.find(img)) {
		g.aim(board, img.Bounds())
		g.watch(img)
	}
	g.still = still
}

// dismiss takes for part of the board each thing under which a reading shows every point: a patch
// of light, a piece that was put down, or the place of a hand that was in the first picture.
// What passes for the arm is spared until its work is over, since it may wait at the board's edge.
func (g *guard) dismiss(v *view, workOver bool) {
	covered := emptyOverhead()
	for _, sq := range v.hidden() {
		circle.Circle{Center: overhead(g.rig.Size, v.point(sq)), Radius: cellPixels / 2}.Draw(covered)
	}
	if g.swamped && covered.Count() == 0 {
		g.absorb(g.shown, 1)
		return
	}
	things := morph.AndNot(nil, g.intruders, grown(g.arm, cellPixels/2))
	if workOver {
		morph.Or(things, things, g.arm)
	}
	g.absorb(morph.AndNot(nil, things, morph.Reconstruct(nil, things, covered, nil)), 1)
}

// vouch takes all that is in view for the arm.
func (g *guard) vouch() {
	morph.Or(g.habits.vouched, g.habits.vouched, grown(g.foreign, armStride))
	g.arm, g.intruders, g.foreign = morph.Or(nil, g.arm, g.intruders), emptyOverhead(), emptyOverhead()
}

// points returns those that intruders are over, and the arm was not.
func (g *guard) points() (points []xiangqi.Square) {
	for sq := range xiangqi.Square(xiangqi.NumSquares) {
		if x, y := marginPixels+cellPixels*sq.File(), marginPixels+cellPixels*sq.Rank(); g.intruders.Bit(x, y) && !g.arm.Bit(x, y) {
			points = append(points, sq)
		}
	}
	return points
}
