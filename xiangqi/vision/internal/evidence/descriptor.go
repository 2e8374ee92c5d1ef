package evidence

import (
	"math"
	"slices"

	"github.com/crescent/crescent/internal/field"
	"github.com/crescent/crescent/internal/sight"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision/internal/detect"
	"github.com/crescent/crescent/xiangqi/vision/internal/naming"
)

// A Descriptor is one piece as the classifier sees it, to be matched with others of the same set.
type Descriptor struct {
	piece  xiangqi.Piece // if known
	Radius float64
	// Contrast is that of the middle of its face, as a share of the brightness.
	Contrast float64
	*sight.Description
}

// descriptorAt describes the face on sq, or else one of the usual size on the point itself.
func (s *Shot) descriptorAt(sq xiangqi.Square, d *detections, piece xiangqi.Piece) *Descriptor {
	face := sight.Face{Centre: s.plane(sq), Radius: sight.UsualRadius, Print: sight.UsualPrint}
	if d.faces[sq] != nil {
		face = *d.faces[sq]
	}
	if s.descriptors == nil {
		s.descriptors = make(map[sight.Face]Descriptor)
	}
	found, ok := s.descriptors[face]
	if !ok {
		patch := sight.Cut(s.overhead(), face)
		found = Descriptor{Radius: face.Radius, Contrast: contrastOf(patch), Description: new(sight.Describe(patch))}
		s.descriptors[face] = found
	}
	found.piece = piece
	return &found
}

// contrastOf measures a square that lies within the character, in green, which both inks absorb.
// It leaves out the darkest and lightest sixth, where the rim of a cap may be.
func contrastOf(p *sight.Patch) float64 {
	const side, first, pedestal = sight.PatchSize / 3, sight.PatchSize / 3, 16
	levels := make([]uint8, 0, side*side)
	for i := range side * side {
		levels = append(levels, p[3*((first+i/side)*sight.PatchSize+first+i%side)+1])
	}
	slices.Sort(levels)
	dark, light := float64(levels[len(levels)/6]), float64(levels[len(levels)*5/6])
	return (light - dark) / (light + pedestal)
}

// sameAs returns the log-odds that d is of the kind and side of a known piece, against being some other.
func (d *Descriptor) sameAs(known *Descriptor) float64 {
	// Chosen by trial, on the labelled pairs.
	const (
		kindWeight     = 1.2   // of the classifier's agreement about the kind
		kindFloor      = 0.001 // of that agreement, since it can be surely wrong
		likenessWeight = 12    // of the cosine between the embeddings ...
		evenLikeness   = 0.7   // ... over that at which it says nothing
		sideWeight     = 2.4   // of the difference in the log-odds of red ink ...
		sideSlack      = 3     // ... beyond what light makes
		sureOfSide     = 5
		least          = -16
	)
	agree := 0.0
	for kind, nats := range d.Kinds {
		agree += math.Exp(nats + known.Kinds[kind])
	}
	agree = max(agree, math.Exp(d.Kinds[known.piece.Kind()-xiangqi.General]))
	kind := kindWeight*math.Log(naming.NumKinds*agree+kindFloor) + likenessWeight*(sight.Likeness(d.Description, known.Description)-evenLikeness)
	side := -sideWeight * max(0, math.Abs(clamp(d.Red, sureOfSide)-clamp(known.Red, sureOfSide))-sideSlack)
	return max(kind+side, least)
}

// oddness returns the log-odds, or 0, that d is no piece because it lacks the character or the size
// that the known pieces have. River text, ornaments and bottle caps look round enough to be detected.
func (d *Descriptor) oddness(known []*Descriptor) float64 {
	const (
		sureOfBlank = 6
		blankWeight = 1.3  // as in reading a position
		sizeSpread  = 0.12 // of the logarithm of the detector's radius
		mostForSize = 4
		// leastContrast is the share of the faintest known character's that any character keeps in other light.
		leastContrast = 0.2
	)
	if len(known) == 0 {
		return 0
	}
	// A set whose own pieces look blank to the classifier excuses as much.
	excused, sizeMisfit, faintest := 0.0, math.Inf(1), math.Inf(1)
	for _, k := range known {
		faintest = min(faintest, k.Contrast)
		excused += max(0, detect.LogOdds(k.Blank, sureOfBlank)+2) / float64(len(known))
		sizeMisfit = min(sizeMisfit, math.Abs(math.Log(d.Radius/k.Radius))/sizeSpread)
	}
	if d.Contrast < leastContrast*faintest {
		return mostCost
	}
	return blankWeight*max(0, detect.LogOdds(d.Blank, sureOfBlank)+1-excused) + min(max(0, sizeMisfit*sizeMisfit-1)/2, mostForSize)
}

// plainlyOneOf reports whether d shows a character, and matches a known piece in that and in hue. A blur
// leaves little else to tell a piece from a cap, so it excuses nothing.
func (d *Descriptor) plainlyOneOf(known []*Descriptor) bool {
	const mostBlank, leastOdds, mostTint = 0.3, 2, 0.1 // between blurred real pieces and blurred caps
	tint := func(c sight.Colour, channel int) float64 {
		return math.Log((c[channel] + field.Pedestal) / (c[1] + field.Pedestal))
	}
	return d.Blank < mostBlank && slices.ContainsFunc(known, func(k *Descriptor) bool {
		return d.sameAs(k) > leastOdds && math.Hypot(tint(d.Body, 0)-tint(k.Body, 0), tint(d.Body, 2)-tint(k.Body, 2)) < mostTint
	})
}

func clamp(v, limit float64) float64 { return min(max(v, -limit), limit) }
