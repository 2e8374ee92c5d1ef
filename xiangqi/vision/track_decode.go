package vision

import (
	"image"
	"slices"
	"time"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision/internal/decode"
	"github.com/crescent/crescent/xiangqi/vision/internal/evidence"
	"github.com/crescent/crescent/xiangqi/vision/internal/motion"
	"github.com/crescent/crescent/xiangqi/vision/internal/points"
)

// A track is a reference picture, in which all was explained, and the hypotheses that go with it.
type track struct {
	reference *evidence.Shot // owns its picture; nil until the first position has been seen
	beam      decode.Beam
}

// A frame is a picture with what the motion gate knows of it.
type frame struct {
	motion.Frame
	source decode.Source
	// recent are the points where something moved so lately that whatever has the shape of an arm is taken for one.
	recent points.Set
	past   bool // it comes from the backlog
}

// handPatience is how long a patch of change is taken for an arm by its shape alone; one that stays still
// for longer may be a shadow. It is also the least hold of a piece that fingers seem to touch.
const handPatience = 4 * time.Second

// present returns the latest frame, whose picture is img.
func (t *Tracker) present(img image.Image) frame {
	if t.photo {
		return frame{Frame: motion.Frame{Image: img, Time: t.now}, source: decode.Photo}
	}
	return frame{
		Frame:  motion.Frame{Image: img, Time: t.now, Changed: t.gate.Changed, Moving: t.gate.Moving},
		recent: t.gate.MovedWithin(handPatience).Dilated(),
	}
}

// hints returns what the thumbnails say about a hand.
func (f frame) hints() evidence.Hints {
	return evidence.Hints{Recent: f.recent, Arms: motion.Arms(f.Changed), Moving: motion.Local(f.Moving)}
}

// onlyHand reports whether the thumbnails show a moving arm and no other change, so that the frame has nothing to tell.
func (f frame) onlyHand() bool {
	h := f.hints()
	return !h.Arms.And(h.Moving).Empty() && f.Changed.Without(h.Arms.Dilated()).Empty()
}

// A decoding is what one frame makes of a beam.
type decoding struct {
	beam       decode.Beam
	seen       *decode.Observation  // by the best hypothesis
	comparison *evidence.Comparison // likewise; nil if the position was read
	occlusion  evidence.Occlusion

	added           []*decode.Step // to the best hypothesis
	undone          int
	irregular       int        // of the added steps
	missing, others points.Set // the points that contradict it
}

// extend takes a beam through an observation.
func (t *Tracker) extend(beam decode.Beam, f frame, observe func(xiangqi.Placement) *decode.Observation) *decoding {
	search := decode.Search{Casual: t.opts.Casual, Now: f.Time}
	if f.source != decode.Photo {
		search.Committed, search.Grace = t.sheet.Board(), 2*t.opts.Hold
	}
	d := &decoding{beam: search.Extend(beam, observe)}
	d.seen = observe(d.beam[0].Reference)
	d.missing, d.others = d.seen.Faults(d.beam.Best().Placement())
	d.countSince(beam.Best(), t.opts.Casual)
	return d
}

func (d *decoding) countSince(before *decode.Step, casual bool) {
	d.added, d.undone = d.beam.Best().Since(before)
	d.irregular = len(slices.DeleteFunc(slices.Clone(d.added), func(s *decode.Step) bool { return s.Regular(casual) }))
}

// plausible reports whether the best hypothesis tells what happened, but for a piece
// in each of two hands. Enough illegal moves would explain anything.
func (d *decoding) plausible() bool {
	return d.others.Empty() && d.missing.Len() <= 2 && (d.irregular == 0 || d.irregular == 1 && len(d.added) <= 2)
}

// witnessed reports whether the last of any added moves was seen, and not only inferred.
func (d *decoding) witnessed() bool { return len(d.added) == 0 || d.beam.Best().Witnessed }

// compare takes a beam through what changed between a reference and the shot of a frame.
func (t *Tracker) compare(reference *evidence.Shot, beam decode.Beam, shot *evidence.Shot, f frame) *decoding {
	comparisons := make(map[xiangqi.Placement]*evidence.Comparison)
	observations := make(map[xiangqi.Placement]*decode.Observation)
	hints := f.hints()
	if shot.Lattice.Corners() != reference.Lattice.Corners() {
		hints.Arms, hints.Moving = points.Set{}, points.Set{} // the thumbnails show the board moving
	}
	var occlusion evidence.Occlusion
	d := t.extend(beam, f, func(held xiangqi.Placement) *decode.Observation {
		if observations[held] == nil {
			c := evidence.Compare(reference, held, shot)
			if len(observations) == 0 { // the same for every hypothesis, or hiding would be a way to win
				occlusion = c.Occlusion(hints)
			}
			c.Hidden, c.Unseen = occlusion.Hidden, c.Unseen.Or(occlusion.Spots)
			comparisons[held], observations[held] = c, decode.Observe(c.Evidence, f.source)
		}
		return observations[held]
	})
	d.comparison, d.occlusion = comparisons[d.beam[0].Reference], occlusion
	return d
}

// decode explains the shot of the latest frame. One ply speaks for itself. Several, or anything
// odd, are held against the backlog, which may show their order or a piece that moved twice.
func (t *Tracker) decode(shot *evidence.Shot, f frame) *decoding {
	direct := t.compare(t.main.reference, t.main.beam, shot, f)
	simple := direct.plausible() && direct.missing.Len() <= 1 && direct.irregular == 0 && len(direct.added)+direct.undone <= 1
	if simple || t.tentative != nil || !t.replay() {
		return direct
	}
	d := t.compare(t.main.reference, t.replayed, shot, f)
	plausible := d.plausible() // over the last stretch; the earlier ones were checked in their turn
	if d.countSince(t.main.beam.Best(), t.opts.Casual); plausible && d.plausible() {
		return d
	}
	return direct
}

// replay takes the beam through the backlog, and reports whether any frame has added to it. A frame counts if
// regular moves that follow the committed ones explain every uncovered point. The last must be
// seen, and any other that is only inferred must have its points uncovered.
func (t *Tracker) replay() bool {
	t.backlog.Drain(func(kept motion.Frame) {
		f := frame{Frame: kept, source: decode.InMotion, recent: points.Board, past: true}
		if f.Changed.Empty() {
			return
		}
		if shot := t.follow(&t.main, f); shot != nil {
			d := t.compare(t.main.reference, t.furthest(), shot, f)
			inferred := slices.ContainsFunc(d.added, func(s *decode.Step) bool { return !s.Witnessed && !ends(s).And(d.seen.Hidden).Empty() })
			if d.others.Empty() && d.irregular == 0 && !inferred && d.witnessed() && d.beam.Best().Includes(t.sheet.Board()) && (len(d.added) > 0 || t.replayed != nil) {
				t.replayed = d.beam
			}
		}
	})
	return t.replayed != nil
}

// furthest returns the main beam, as far as it has been taken through the backlog.
func (t *Tracker) furthest() decode.Beam {
	if t.replayed != nil {
		return t.replayed
	}
	return t.main.beam
}

// setBeam replaces the hypotheses that go with the reference.
func (t *Tracker) setBeam(beam decode.Beam) { t.main.beam, t.decoded, t.replayed = beam, beam, nil }
