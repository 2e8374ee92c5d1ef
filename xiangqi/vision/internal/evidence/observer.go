package evidence

import (
	"image"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/diff"
	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/internal/sight"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision/internal/detect"
	"github.com/crescent/crescent/xiangqi/vision/internal/points"
)

// A Reader reads the whole position in a picture, and gives the probability that it is right about each point.
type Reader func(grid.Lattice, image.Image) (xiangqi.Placement, [xiangqi.NumSquares]float64, bool)

// An Observer keeps the log of one board in one view. A watcher tells it which points have changed and
// come to rest, and only those does it show to the networks.
type Observer struct {
	watcher *diff.Watcher
	read    Reader
	fitted  grid.Lattice // where the board lay when it was last measured

	now    time.Duration
	clock  time.Duration // the watcher's, by which photos are far apart
	points [xiangqi.NumSquares]watched
	seen   detections // the faces of the last looks
	hasAll bool       // every point has had a look
	gap    bool       // not all points have been seen since the camera was away
	// drifted are the pieces that have changed their look with no hand near since the last reading, as by light or focus.
	drifted points.Set
	outside points.Set

	turned        bool          // Red's end is the far one
	doubtful      int           // points of the last reading
	age, nextRead time.Duration // since the first frame
}

// watched is what an observer remembers of one point.
type watched struct {
	look      *Look         // the last; nil before the first
	held      bool          // that was next to a hand
	handled   bool          // a hand has been near since
	disturbed bool          // it has differed from that since
	waiting   time.Duration // since when it has differed from that
	blocked   bool          // the networks have seen something over it ...
	blockedAt time.Duration // ... at this time by the watcher's clock
	byShape   bool          // ... and the watcher saw a cover too
}

// How long a point that has changed must rest before it gets a look.
const (
	restInView  = 80 * time.Millisecond // one frame, unless they come very fast
	restCovered = 500 * time.Millisecond
	// restless is when it gets one anyway, as on a flickering screen.
	restless = 1500 * time.Millisecond
	// sparse is the time between frames from which there is no waiting for rest.
	sparse = 450 * time.Millisecond
)

// untouchedLikeness is the likeness from which a point cannot have changed.
const untouchedLikeness = 0.997

// NewObserver returns an observer of the board that lies at l in the first frame.
func NewObserver(l grid.Lattice, read Reader) *Observer {
	return &Observer{watcher: diff.NewWatcher(l), read: read, fitted: l}
}

// Lattice returns where the board was last seen.
func (o *Observer) Lattice() grid.Lattice { return o.watcher.Lattice() }

func (o *Observer) place(sq xiangqi.Square) diff.Place {
	return o.watcher.At(sq.File(), xiangqi.NumRanks-1-sq.Rank())
}

// Observe takes the next frame. With last, it is taken to be at rest since no other follows.
func (o *Observer) Observe(img image.Image, at time.Duration, photo, last bool) Entry {
	const (
		mostDrifted      = 12          // a third of the pieces
		gap              = time.Second // longer than a slow camera's frame
		pointsOfTwoPlies = 4
	)
	dt := at - o.now
	if o.now = at; photo {
		dt = diff.Patience
	}
	if o.clock += dt; o.hasAll {
		o.age += dt
	}
	e := Entry{Time: at, Photo: photo}
	if o.watcher.Feed(img, o.clock) != nil {
		o.gap, e.Lost, e.Hidden = true, true, points.Board
		return e
	}
	e.Outside = detect.Outside(o.Lattice(), img.Bounds())
	o.gap = o.gap || !photo && o.hasAll && dt >= gap || !o.outside.Without(e.Outside).Empty()
	o.outside = e.Outside

	before := o.occupied()
	due := o.survey(&e, dt >= sparse || last || !o.hasAll)
	for sq := range due.And(e.Hidden).And(before).All() {
		o.drifted[sq] = o.drifted[sq] || !o.points[sq].handled
	}
	calm := e.Touched.Empty() && e.Hidden.Without(e.Outside).Without(due).Len() <= 2
	if !o.hasAll || calm && (o.drifted.Len() >= mostDrifted || due.And(e.Hidden).Len() > 2*mostDrifted || o.readsBetter(img)) {
		o.lookAtAll(&e, img)
	} else if !due.Empty() {
		o.look(&e, &Shot{Lattice: o.Lattice(), Image: img}, due)
	}
	if o.drifted == points.Board && e.Covered.Empty() && e.Hidden == e.Outside && !e.Touched.Empty() {
		o.watcher.Accept() // it takes the hand that was in its first frame, and has left, for one that has come
	}
	// More than two plies at once were played while the camera was away, though its clock may not show that.
	o.gap = o.gap || !photo && !before.Empty() && before.Xor(o.occupied()).Len() > pointsOfTwoPlies
	pending := e.Hidden.Without(e.Outside).Without(e.Covered)
	e.Busy = !pending.Empty()
	for sq := range e.Touched.All() {
		e.Busy = e.Busy || e.Covered[sq] || !photo && o.place(sq).Rest < restCovered
	}
	e.Gap, o.gap = o.gap, o.gap && !pending.Empty()
	return e
}

// occupied returns the points whose last looks show a piece.
func (o *Observer) occupied() points.Set {
	return points.Where(func(sq xiangqi.Square) bool { return o.points[sq].look != nil && o.points[sq].look.Occupied > 0 })
}

// survey sorts the points by what the watcher says, and returns those that are due a look.
func (o *Observer) survey(e *Entry, atOnce bool) (due points.Set) {
	for sq := range xiangqi.Square(xiangqi.NumSquares) {
		p, place := &o.points[sq], o.place(sq)
		e.Touched[sq], p.handled = place.Touched, p.handled || place.Touched
		if e.Hidden[sq] = e.Outside[sq] || p.look == nil || place.Changed; !e.Hidden[sq] {
			// To the watcher's thumbnails one piece can look like another that stands just as it did.
			suspect := p.look.Occupied > 0 && p.disturbed && place.Likeness < untouchedLikeness
			p.waiting, p.blocked = o.clock, false
			p.disturbed = suspect
			due[sq] = e.Photo && place.Likeness < untouchedLikeness || (p.held || suspect) && !place.Touched && (place.Rest >= restInView || atOnce)
			continue
		}
		p.disturbed = true
		if p.blocked && (o.clock-place.Rest > p.blockedAt || !place.Covered && p.byShape) {
			p.blocked = false
		}
		if place.Covered {
			p.waiting = o.clock
		}
		rested := place.Rest >= restCovered || !place.Covered && (place.Rest >= restInView || !place.Moving && place.Rest > 0 && atOnce)
		due[sq] = !e.Outside[sq] && !p.blocked && (rested || atOnce || o.clock-p.waiting >= restless)
		e.Covered[sq] = !e.Outside[sq] && (place.Covered || p.blocked)
	}
	return due
}

// lookAtAll reads the whole position, and takes the chance to measure the board again: the small errors of following add up.
func (o *Observer) lookAtAll(e *Entry, img image.Image) {
	l := o.Lattice()
	if o.hasAll || l.Corners() != o.fitted.Corners() {
		l = grid.Refine(img, l, nil).Lattice
	}
	var likeness [xiangqi.NumSquares]float64
	for sq := range xiangqi.Square(xiangqi.NumSquares) {
		likeness[sq], o.points[sq] = o.place(sq).Likeness, watched{}
	}
	if l.Corners() != o.Lattice().Corners() {
		o.watcher.Aim(l, img)
	}
	shot, inside := &Shot{Lattice: l, Image: img}, points.Board.Without(e.Outside)
	var standing xiangqi.Placement
	for _, d := range detect.Assign(l, shot.facesAround(inside)) {
		if d.Face.Score > 0.5 {
			standing[d.Square] = anyPiece
		}
	}
	o.seen = detections{height: shot.likeliestHeight(detect.GuessPose(l), shot.facesAround(inside), standing)}
	e.Hidden, e.Covered = points.Board, points.Set{}
	o.look(e, shot, inside)
	o.turned = o.hasAll && o.redIsFar(e.Looks)
	named, confidence, ok := o.readPosition(img)
	o.doubtful = countDoubtful(confidence)
	for i := range e.Looks {
		look := &e.Looks[i]
		look.Named, look.Confidence, look.Likeness = named[look.Square], confidence[look.Square], likeness[look.Square]
	}
	e.Read, o.fitted, o.hasAll, o.drifted = ok, l, true, points.Set{}
	if e.Covered.Len() > 2 { // what the cover hides is to be read once it has gone
		o.drifted = points.Board
	}
}

// readsBetter reads the position again while that has had doubtful points, at doubling intervals, and reports whether it now
// has fewer. A camera takes a while to focus, and a blur that spoils the characters is too fine for the watcher.
func (o *Observer) readsBetter(img image.Image) bool {
	const first, last = 200 * time.Millisecond, 30 * time.Second
	if o.doubtful == 0 || o.age < o.nextRead || o.age > last {
		return false
	}
	o.nextRead = max(2*o.age, first)
	_, confidence, ok := o.readPosition(img)
	return ok && 2*countDoubtful(confidence) <= o.doubtful
}

func countDoubtful(confidence [xiangqi.NumSquares]float64) int {
	return points.Where(func(sq xiangqi.Square) bool { return confidence[sq] < sureConfidence }).Len()
}

// redIsFar reports whether the players have changed ends, by the ink of the pieces in the palaces.
func (o *Observer) redIsFar(looks []Look) bool {
	const sure = 4 // log-odds
	near := 0.0
	for _, look := range looks {
		switch sq := look.Square; {
		case look.Occupied <= 0 || look.Face == nil:
		case xiangqi.NewPiece(xiangqi.Red, xiangqi.General).CanStand(sq):
			near += clamp(look.Face.Red, sure)
		case xiangqi.NewPiece(xiangqi.Black, xiangqi.General).CanStand(sq):
			near -= clamp(look.Face.Red, sure)
		}
	}
	return near < -sure || o.turned && near < sure
}

// readPosition reads the position with Red at its own end, and returns it on the camera's points.
func (o *Observer) readPosition(img image.Image) (xiangqi.Placement, [xiangqi.NumSquares]float64, bool) {
	if !o.turned {
		return o.read(o.Lattice(), img)
	}
	named, confidence, ok := o.read(o.Lattice().HalfTurn(), img)
	slices.Reverse(named[:])
	slices.Reverse(confidence[:])
	return named, confidence, ok
}

// anyPiece stands for a piece whose name does not matter.
var anyPiece = xiangqi.NewPiece(xiangqi.Red, xiangqi.Soldier)

// look shows some points to the networks.
func (o *Observer) look(e *Entry, shot *Shot, due points.Set) {
	var standing xiangqi.Placement
	for sq := range o.occupied().All() {
		standing[sq] = anyPiece
	}
	found := shot.detect(due, standing, points.Board.Without(due).Without(e.Hidden), &o.seen)
	for sq := range due.All() {
		p, place := &o.points[sq], o.place(sq)
		released := p.held && !place.Touched
		p.disturbed, p.waiting = false, o.clock
		if p.blocked = hides(found.covered[sq], found.occupied[sq], place.Covered); p.blocked {
			p.blockedAt, p.byShape, e.Hidden[sq], e.Covered[sq] = o.clock, place.Covered, true, true
			continue
		}
		look := Look{Square: sq, Occupied: found.occupied[sq], Likeness: place.Likeness, Rest: min(place.Rest, restCovered)}
		if released {
			look.Rest = 0
		}
		if face := found.faces[sq]; face != nil && face.Score > faintestFace {
			look.Face = shot.descriptorAt(sq, found, xiangqi.NoPiece)
		}
		if !o.repeats(&look, found.faces[sq]) || released {
			p.look, o.seen.faces[sq], e.Looks = &look, found.faces[sq], append(e.Looks, look)
			p.held, p.handled = place.Touched, place.Touched
		}
		e.Hidden[sq], e.Covered[sq] = false, false
		o.watcher.Mark(sq.File(), xiangqi.NumRanks-1-sq.Rank())
	}
}

// hides reports whether something is over a point, given the detector's log-odds of a cover and of a piece. Where
// the watcher sees a cover by its shape, the detector must plainly deny that.
func hides(cover, occupied float64, byShape bool) bool {
	const plainPiece = 2
	switch {
	case occupied > plainPiece:
		return cover > plainPiece || byShape && cover > 0
	case byShape:
		return cover > 2*plainlyClear
	}
	return cover > 0
}

// repeats reports whether a look shows just what the point's last one did, in other light.
func (o *Observer) repeats(look *Look, face *sight.Face) bool {
	const (
		leastLikeness, leastKinship = 0.85, 0.9 // of the pixels, and of the embeddings
		samePlace, sameInk          = 0.06, 2   // in cells, and in log-odds
	)
	last, lastFace := o.points[look.Square].look, o.seen.faces[look.Square]
	switch {
	case last == nil || (last.Face == nil) != (look.Face == nil):
		return false
	case look.Face == nil:
		return true
	}
	return look.Likeness > leastLikeness && sight.Likeness(look.Face.Description, last.Face.Description) > leastKinship &&
		math.Abs(look.Face.Red-last.Face.Red) < sameInk && r2.Norm(r2.Sub(face.Centre, lastFace.Centre)) < samePlace
}
