package diff

import (
	"image"
	"slices"
	"time"
)

// Sizes of patches, in tiles. A piece that comes or goes changes up to nine.
const (
	smallestHand  = 16 // of a patch that comes in from outside: more than a move along the picture's edge
	smallestSheet = 48 // of one that does not, such as a dialog on a screen: more than two plies side by side
)

// findIntruders marks the patches of foreign tiles that hang together with the outside, or are large.
func (w *Watcher) findIntruders() {
	w.intruded = false
	for i := range w.spots {
		s := &w.spots[i]
		// Beyond the pieces any plain change counts: a finger leaves most of the board's own edge to be seen.
		s.foreign = w.tiles[i].shown && s.scene.shown && (w.foreign(s.match) || w.beyond(i) && s.match.residual > mostNoise)
		s.seen, s.reached, s.covered = false, false, false
	}
	for i := range w.spots {
		if !w.spots[i].foreign || w.spots[i].seen {
			continue
		}
		patch, fromOutside := w.flood(i)
		if !fromOutside && len(patch) < smallestSheet {
			continue
		}
		var movedAt time.Duration
		for _, j := range patch {
			movedAt = max(movedAt, w.spots[j].movedAt)
		}
		for _, j := range patch {
			// A part that outlasts the rest by far is not of it, such as a moved piece beside a restless onlooker.
			if s := &w.spots[j]; w.now-movedAt < Patience && w.now-s.movedAt < 3*Patience {
				s.reached, s.covered, w.intruded = true, len(patch) >= smallestHand, true
			} else if !s.former.shown {
				s.former = s.scene
			}
		}
	}
}

// flood returns the patch of foreign tiles that includes the first, and whether it borders on what is not watched.
func (w *Watcher) flood(first int) (patch []int, fromOutside bool) {
	patch, w.spots[first].seen = append(w.queue[:0], first), true
	for n := 0; n < len(patch); n++ {
		at := image.Pt(patch[n]%w.size.X, patch[n]/w.size.X)
		for _, side := range sides {
			p := at.Add(side)
			switch i := p.Y*w.size.X + p.X; {
			case !p.In(image.Rectangle{Max: w.size}) || !w.tiles[i].shown:
				fromOutside = true
			case w.spots[i].foreign && !w.spots[i].seen:
				patch, w.spots[i].seen = append(patch, i), true
			}
		}
	}
	// A hand may be of the table's colour. A patch of its size need only reach beyond the outermost pieces.
	w.queue = patch
	return patch, fromOutside || len(patch) >= smallestHand && slices.ContainsFunc(patch, w.beyond)
}

// beyond reports whether a tile lies a cell or more outside the outermost places.
func (w *Watcher) beyond(i int) bool {
	return !image.Pt(i%w.size.X, i/w.size.X).In(image.Rectangle{Max: w.size}.Inset(tileMargin - 1))
}

// reachedNear reports whether an intruder is within a cell of a place's tile.
func (w *Watcher) reachedNear(at int) bool {
	for y := -2; y <= 2; y++ {
		for x := -2; x <= 2; x++ {
			if x*x+y*y <= 4 && w.spots[at+y*w.size.X+x].reached {
				return true
			}
		}
	}
	return false
}

// learnScene takes what has come to rest, and is no intruder, into the scene. It reports whether that is all there is.
func (w *Watcher) learnScene(sparse bool) (calm bool) {
	calm = true
	for i := range w.spots {
		switch s, t := &w.spots[i], &w.tiles[i]; {
		case s.covered, !sparse && s.movedAt == w.now:
			calm = false
		case s.reached:
		case w.differs(s.match) || t.shown != s.scene.shown:
			s.scene, w.outdated = *t, w.outdated || s.foreign
		default:
			s.scene.colour = t.colour
		}
	}
	return calm
}
