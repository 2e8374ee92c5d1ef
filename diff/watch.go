package diff

import (
	"image"
	"slices"
	"time"

	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/internal/field"
)

// A Place is how one point or cell of a board stands in the latest frame of a [Watcher].
type Place struct {
	// Covered says that something which reaches in from beyond the board, or is larger than a few pieces,
	// is over the place. What stays still for four seconds becomes part of the scene.
	Covered bool
	// Touched says that such a thing is within a cell of it, so that fingers may hold its piece.
	Touched bool
	// Moving says that it differs from the frame before, and Rest is how long it has not.
	Moving bool
	Rest   time.Duration
	// Changed says that it differs, by more than light and noise do, from when it was last marked; see [Watcher.Mark].
	// Likeness is the correlation of the two, up to 1. A shadow lowers that little.
	Changed  bool
	Likeness float64
	// Visible says that the picture shows it.
	Visible bool
}

// A Watcher follows any board through the frames of a video, and tells for each place what is covered,
// moving, touched and changed. It knows no game, goes by shape and not by colour, and follows a camera that is
// knocked or held in the hand. It works on thumbnails of 8 pixels a cell, and keeps a copy of one frame.
//
// A Watcher is not safe for concurrent use.
type Watcher struct {
	lattice grid.Lattice
	tiler   *tiler
	size    image.Point // in tiles
	now     time.Duration
	began   time.Duration // when the scene was first taken

	tiles    []tile // of the latest frame, with the light taken out of their colours
	spots    []spot
	marks    []tile // by place
	places   []Place
	noise    float32   // the residual up to which two tiles are the same
	values   []float32 // room for medians
	queue    []int     // and for flooding
	started  bool
	intruded bool // something reaches some tile
	// light is how much brighter than the first frame the latest is, and exposure the scene, in nats.
	light, exposure float32

	// reference is a frame in which the board lay at origin. The board is followed from there.
	reference  image.Image
	origin     grid.Lattice
	outdated   bool          // the scene has changed since
	nextFollow time.Duration // the earliest time to follow it again
	shaking    bool          // it had moved when it was last followed
	lost       bool
	lostAt     time.Duration // when following last failed
}

// A spot is what a watcher remembers of one tile.
type spot struct {
	rested  tile // as it has been since movedAt
	movedAt time.Duration
	scene   tile // as it is with nothing over it
	former  tile // the scene before something came to stay, if that is shown
	// weight is how much the scene here differs from that a cell away. Lines alone also fit a board that has moved by whole cells.
	weight  float32
	match   match // of the latest frame with the scene
	foreign bool  // the scene's detail or hue is gone
	seen    bool  // by the flood
	// reached says that an intruder is here, and covered that it is large enough to be a hand.
	reached, covered bool
}

// Thresholds on a [match]. They were chosen by trial on rendered video, and checked on real video of chess.
const (
	leastNoise   = 0.03 * 0.03 // under the faintest moved piece
	mostNoise    = 0.07 * 0.07 // so that a moving camera is not taken for noise
	noiseFactor  = 3 * 3       // over the median tile
	leastForeign = 0.05 * 0.05 // over what a soft shadow does to a plain surface
	lostDetail   = 0.6         // the likeness under which lines and marks are gone; shadows leave more
	keptDetail   = 0.8
	otherHue     = 0.15
)

const (
	// Patience is how long something must stay still to become part of the scene. A lasting shadow or a
	// captured piece beside the board can look like a hand, and a hand at work never waits so long.
	Patience = 4 * time.Second
	// followEvery spaces the attempts to follow a board, each of which costs as much as dozens of frames.
	followEvery = 500 * time.Millisecond
	// followShaking takes its place while the camera keeps moving. A hand pauses for longer.
	followShaking = 190 * time.Millisecond
	// settling is how long a camera takes to find its exposure. Meanwhile each frame that is
	// brighter by settlingStep replaces the scene, which lacks what was still in the dark.
	settling, settlingStep = 2 * time.Second, 0.1
)

// NewWatcher returns a watcher of the board that lies at l in the first frame. It panics if l is the zero Lattice.
func NewWatcher(l grid.Lattice) *Watcher {
	if l.IsZero() {
		panic("diff: NewWatcher of the zero Lattice")
	}
	cols, rows := l.Size()
	size := tilesOf(l)
	return &Watcher{
		lattice: l, size: size, tiles: make([]tile, size.X*size.Y), spots: make([]spot, size.X*size.Y),
		marks: make([]tile, cols*rows), places: make([]Place, cols*rows), noise: leastNoise,
	}
}

// Lattice returns where the board was last seen.
func (w *Watcher) Lattice() grid.Lattice { return w.lattice }

// At returns how a point or cell stands in the latest frame. It panics outside the board.
func (w *Watcher) At(col, row int) Place { return w.places[w.place(col, row)] }

// Mark takes the present look of a place as the one that [Place.Changed] refers to. At first that is the first frame's.
func (w *Watcher) Mark(col, row int) {
	i := w.place(col, row)
	w.marks[i] = w.tiles[w.tileAt(col, row)]
	w.places[i].Changed, w.places[i].Likeness = false, 1
}

// Accept takes all that the latest frame shows as the scene, for a caller who knows that nothing covers the board.
func (w *Watcher) Accept() {
	for i := range w.spots {
		if s := &w.spots[i]; s.reached {
			s.former, s.scene, s.reached, s.covered = s.scene, w.tiles[i], false, false
		}
	}
	w.outdated = true
	w.describe()
}

// Aim says exactly where the board lies in img, which is the latest frame, if that is known better than by following it.
// All places are marked.
func (w *Watcher) Aim(l grid.Lattice, img image.Image) {
	w.cut(l, img)
	w.begin(img)
}

func (w *Watcher) place(col, row int) int {
	cols, rows := w.lattice.Size()
	if col < 0 || col >= cols || row < 0 || row >= rows {
		panic("diff: place outside the board")
	}
	return row*cols + col
}

func (w *Watcher) tileAt(col, row int) int { return (2*row+tileMargin)*w.size.X + 2*col + tileMargin }

// Feed takes the next frame and its time. It returns [grid.ErrLost] while the frames do not show the board, as in the
// dark or after a cut; every place is then covered. Frames with no detail at the start, such as black ones, count as that.
func (w *Watcher) Feed(img image.Image, at time.Duration) error {
	before := w.now
	sparse := at-before >= followEvery // too far apart to tell what is at rest
	w.now = max(w.now, at)
	if w.tiler != nil && w.tiler.same(img) {
		for i := range w.places {
			w.places[i].Rest += w.now - before
		}
		return nil
	}
	resized := w.tiler != nil && w.tiler.bounds != img.Bounds()
	if w.cut(w.lattice, img); !w.started {
		if w.begin(img); !w.started {
			return w.blind()
		}
		return nil
	}
	w.compare()
	if w.now-w.began < settling && w.light > w.exposure+settlingStep {
		w.takeScene(img)
	}
	if same, alike := w.agreement(); resized || same < leastSame || w.shaking && same < nearlyAll {
		switch due := w.now >= w.nextFollow || resized; {
		case due && (!w.lost || resized || w.lastMove() > w.lostAt):
			w.follow(img)
		case !w.lost && (w.shaking || alike < leastAlike):
			return nil // the places stand as they did until the board has been followed
		}
		if _, alike = w.agreement(); w.lost && alike < leastAlike {
			w.noteMotion()
			return w.blind()
		}
	}
	w.lost = false
	w.noteMotion()
	w.findIntruders()
	calm := w.learnScene(sparse)
	if calm && w.outdated {
		w.remember(img)
	}
	if calm && w.now-w.lastMove() >= followEvery && !w.intruded {
		w.tiler.rest(img)
	}
	w.describe()
	return nil
}

func (w *Watcher) cut(l grid.Lattice, img image.Image) {
	if w.tiler == nil || w.tiler.bounds != img.Bounds() || l.Corners() != w.lattice.Corners() {
		w.lattice, w.tiler = l, newTiler(l, img.Bounds())
	}
	w.tiler.cut(w.tiles, img)
}

// takeScene takes the latest frame as the scene.
func (w *Watcher) takeScene(img image.Image) {
	for i, t := range w.tiles {
		w.spots[i] = spot{rested: t, movedAt: w.now, scene: t, match: t.match(&t)}
	}
	w.exposure, w.lost = w.light, false
	w.remember(img)
}

// begin takes the latest frame as the first.
func (w *Watcher) begin(img image.Image) {
	detailed := 0
	for i := range w.tiles {
		if w.tiles[i].energy > leastNoise {
			detailed++
		}
	}
	cols, _ := w.lattice.Size()
	for i := range w.marks {
		w.marks[i] = w.tiles[w.tileAt(i%cols, i/cols)]
	}
	w.started, w.began, w.light = detailed >= len(w.places)/2, w.now, 0
	w.takeScene(img)
	w.describe()
}

// blind ends a frame that does not show the board.
func (w *Watcher) blind() error {
	for i := range w.places {
		w.places[i] = Place{Covered: true, Touched: true, Changed: true}
	}
	return grid.ErrLost
}

// median returns the median of a measure over the tiles that the picture shows.
func (w *Watcher) median(measure func(i int) float32) float32 {
	w.values = w.values[:0]
	for i := 0; i < len(w.tiles); i += 2 { // half of them tell as much
		if w.tiles[i].shown && w.spots[i].scene.shown {
			w.values = append(w.values, measure(i))
		}
	}
	if len(w.values) == 0 {
		return 0
	}
	return field.Median(w.values)
}

// compare takes the change of light out of the tiles, and holds each against the scene.
func (w *Watcher) compare() {
	w.light = 0
	for c := range 3 {
		light := w.median(func(i int) float32 { return w.tiles[i].colour[c] - w.spots[i].scene.colour[c] })
		w.light += light / 3
		for i := range w.tiles {
			w.tiles[i].colour[c] -= light
		}
	}
	for i := range w.spots {
		s, t := &w.spots[i], &w.tiles[i]
		if s.match = t.match(&s.scene); s.former.shown {
			if m := t.match(&s.former); !w.foreign(m) && m.residual < s.match.residual {
				s.scene, s.former, s.match = s.former, tile{}, m
			}
		}
	}
	w.noise = min(max(noiseFactor*w.median(func(i int) float32 { return w.spots[i].match.residual }), leastNoise), mostNoise)
}

func (w *Watcher) differs(m match) bool { return m.residual > w.noise || m.tint > otherHue }

func (w *Watcher) foreign(m match) bool {
	return m.residual > max(w.noise, leastForeign) && m.likeness < lostDetail || m.tint > otherHue && m.likeness < keptDetail
}

func (w *Watcher) noteMotion() {
	for i := range w.spots {
		if s, t := &w.spots[i], &w.tiles[i]; w.differs(t.match(&s.rested)) {
			s.rested, s.movedAt = *t, w.now
		}
	}
}

func (w *Watcher) lastMove() (at time.Duration) {
	for i := range w.spots {
		at = max(at, w.spots[i].movedAt)
	}
	return at
}

// describe brings the places up to date.
func (w *Watcher) describe() {
	cols, _ := w.lattice.Size()
	for i := range w.places {
		at := w.tileAt(i%cols, i/cols)
		s, m := &w.spots[at], w.tiles[at].match(&w.marks[i])
		// The middle of a plain hand can pass for a plain square, but its outline cannot.
		sides := []int{at - 1, at + 1, at - w.size.X, at + w.size.X}
		enclosed := len(slices.DeleteFunc(sides, func(j int) bool { return w.spots[j].covered })) <= 1
		w.places[i] = Place{
			Covered: s.covered || enclosed && w.differs(s.match), Touched: w.reachedNear(at),
			Moving: s.movedAt == w.now && w.now > w.began, Rest: w.now - s.movedAt,
			Changed: w.differs(m) || m.likeness < keptDetail && m.residual > w.noise/4, Likeness: float64(m.likeness), Visible: w.tiles[at].shown,
		}
	}
}
