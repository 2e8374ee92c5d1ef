package diff

import (
	"image"

	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/internal/pixels"
)

// remember keeps the latest frame as the one that the board is followed from.
func (w *Watcher) remember(img image.Image) {
	w.reference, w.origin, w.outdated = pixels.Clone(w.reference, img), w.lattice, false
	for i := range w.spots {
		s := &w.spots[i]
		if s.weight = 0; !w.beyond(i) {
			s.weight = s.scene.energy
			for _, side := range sides {
				s.weight = min(s.weight, s.scene.match(&w.spots[i+2*(side.Y*w.size.X+side.X)].scene).residual)
			}
		}
	}
}

// Shares of the board's detail, from [Watcher.agreement].
const (
	leastSame  = 0.45 // two arms and their shadows leave more, and a shift by a whole cell less
	leastAlike = 0.3
	nearlyAll  = 0.9
)

// agreement returns the shares of the board's detail that are the same as in the scene, and that are like it.
func (w *Watcher) agreement() (same, alike float32) {
	var all float32
	for i := range w.spots {
		s := &w.spots[i]
		if all += s.weight; s.match.residual <= w.noise && s.match.likeness > lostDetail {
			same, alike = same+s.weight, alike+s.weight
		} else if s.match.likeness > keptDetail {
			alike += s.weight
		}
	}
	return same / (all + faint), alike / (all + faint)
}

// follow seeks the board where it may have gone.
func (w *Watcher) follow(img image.Image) {
	const leastAgreement = 0.7 // lines alone can agree nearly so well
	w.nextFollow = w.now + followEvery
	_, before := w.agreement()
	old := w.lattice
	motion, err := grid.Follow(w.origin, w.reference, img, nil)
	if err == nil && motion.Lattice.Corners() != old.Corners() {
		w.cut(motion.Lattice, img)
		w.compare()
		if _, after := w.agreement(); after < before && before >= leastAlike || motion.Agreement < leastAgreement && after < 2*leastAlike {
			w.cut(old, img)
			w.compare()
		}
	}
	if w.shaking = w.lattice.Corners() != old.Corners(); w.shaking {
		w.nextFollow = w.now + followShaking
	}
	w.lost, w.lostAt = err != nil || motion.Agreement < leastAgreement, w.now
}
