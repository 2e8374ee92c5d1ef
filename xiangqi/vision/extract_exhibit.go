package vision

import (
	"math"

	"github.com/crescent/crescent/internal/sight"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision/internal/detect"
	"github.com/crescent/crescent/xiangqi/vision/internal/naming"
)

// An exhibit is one piece cut out of a shot, to be held against others of the same set.
type exhibit struct {
	piece  xiangqi.Piece // if known
	radius float64
	*sight.Description
}

func newExhibit(s *shot, face sight.Face, piece xiangqi.Piece) *exhibit {
	return &exhibit{piece, face.Radius, s.describe(face)}
}

// sameAs returns the log-odds that e is of the kind and side of a known piece, against
// being some other. The model need not read this set rightly, only alike both times.
func (e *exhibit) sameAs(known *exhibit) float64 {
	agree := 0.0
	for kind, nats := range e.Kinds {
		agree += math.Exp(nats + known.Kinds[kind])
	}
	agree = max(agree, math.Exp(e.Kinds[known.piece.Kind()-xiangqi.General]))
	kind := 1.2*math.Log(naming.NumKinds*agree+0.001) + 12*(sight.Likeness(e.Description, known.Description)-0.7)

	redness := func(e *exhibit) float64 { return min(max(e.Red, -5), 5) }
	side := -2.4 * max(0, math.Abs(redness(e)-redness(known))-3)
	return max(kind+side, -16)
}

// oddness returns the log-odds, or 0, that e is no piece because it lacks the character or the
// size that the known pieces have. River text and ornaments look round enough to be detected.
func (e *exhibit) oddness(known []*exhibit) float64 {
	if e == nil || len(known) == 0 {
		return 0
	}
	usual, misfit := 0.0, math.Inf(1)
	for _, k := range known {
		usual += max(0, detect.LogOdds(k.Blank, 6)+2) / float64(len(known))
		misfit = min(misfit, math.Abs(math.Log(e.radius/k.radius))/0.12)
	}
	return 1.3*max(0, detect.LogOdds(e.Blank, 6)+1-usual) + min(max(0, misfit*misfit/2-0.5), 4)
}
