package sight

import (
	"cmp"
	"image"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/nn"
)

// The detector looks at an overhead picture, and reports at each node of a coarser mesh.
const (
	PixelsPerCell = 16
	NodesPerCell  = 4
	PixelsPerNode = PixelsPerCell / NodesPerCell

	// OverheadChannels are brightness, two colour differences, and whether the picture reaches there.
	OverheadChannels = 4
)

// What the detector reports at a node. All but OutFace and OutCovered describe the face that is near.
const (
	OutFace    = iota // log-odds that the centre of a face is within NearFace
	OutX              // from the node to that centre, across
	OutY              // and down
	OutRadius         // logarithm of Face.Radius/UsualRadius
	OutPrint          // logarithm of Face.Print/UsualPrint
	OutRed            // Face.Red
	OutCovered        // log-odds that something foreign hides the node
)

// OutUnit is the unit of the reports that are not log-odds. It makes them as large as those
// that are; small numbers would drown in the noise of learning.
const OutUnit = 1.0 / 20

// Lengths that the detector's reports refer to.
const (
	NearFace    = 0.2
	UsualRadius = 0.42
	UsualPrint  = 0.3
)

// NewDetector returns the untrained network behind [Scan]. A node sees nearly three cells each way.
func NewDetector() *nn.Net {
	return nn.New(OverheadChannels,
		nn.Layer{Height: 4, Width: 4, Out: 16, Stride: 2},
		nn.Layer{Height: 3, Width: 3, Out: 16},
		nn.Layer{Height: 4, Width: 4, Out: 48, Stride: 2},
		nn.Layer{Height: 3, Width: 3, Out: 48},
		nn.Layer{Height: 3, Width: 3, Out: 32, Dilation: 2},
		nn.Layer{Height: 3, Width: 3, Out: 48},
		nn.Layer{Height: 1, Width: 1, Out: 64},
		nn.Layer{Height: 1, Width: 1, Out: 16},
	)
}

// A Face is the top of a piece as it appears on the plane, which is not where the piece stands.
type Face struct {
	Centre r2.Vec
	Radius float64
	Print  float64 // radius of the circle around the character
	Score  float64 // probability that it is a piece
	Red    float64 // log-odds that it is Red's, by its colours
}

// A ScanResult is what [Scan] saw.
type ScanResult struct {
	Faces []Face // best first, down to a Score of a few hundredths

	origin  r2.Vec
	nodes   image.Point
	covered []float32 // log-odds, by node
}

// Overhead returns the picture of box that the detector looks at.
func (v View) Overhead(box r2.Box) *image.RGBA {
	size := r2.Scale(NodesPerCell, box.Size())
	nodes := image.Pt(max(1, int(size.X+0.5)), max(1, int(size.Y+0.5)))
	return v.resample(nodes.Mul(PixelsPerNode), box.Min, 1.0/PixelsPerCell)
}

// logLevels makes a change of light an offset, which the network's first differences remove.
var logLevels = sync.OnceValue(func() (levels [256]float32) {
	for i := range levels {
		levels[i] = float32(math.Log(float64(i+24) / 160))
	}
	return levels
})

// EncodeOverhead turns RGBA pixels into the detector's input.
func EncodeOverhead(dst []float32, pix []uint8) {
	levels := logLevels()
	for i := 0; i+4 <= len(pix); i += 4 {
		var pixel [OverheadChannels]float32
		if pix[i+3] == 255 {
			r, g, b := levels[pix[i]], levels[pix[i+1]], levels[pix[i+2]]
			pixel = [...]float32{0.7*r + 1.4*g + 0.4*b, 2.5 * (r - g), 2 * (b - g), 0.5}
		}
		*(*[OverheadChannels]float32)(dst[i:]) = pixel
	}
}

// Node returns the place of a node in a box whose corner is the origin.
func Node(x, y int) r2.Vec {
	return r2.Vec{X: (float64(x) + 0.5) / NodesPerCell, Y: (float64(y) + 0.5) / NodesPerCell}
}

// Scan finds the faces within box. Its cost is in proportion to the area.
func Scan(v View, box r2.Box) *ScanResult {
	picture := v.Overhead(box)
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)
	w.input.Resize(1, picture.Rect.Dy(), picture.Rect.Dx(), OverheadChannels)
	EncodeOverhead(w.input.Data, picture.Pix)
	out := w.pass.Forward(detector(), &w.input)

	const faint = -3.5 // log-odds below which a node has no vote
	s := &ScanResult{origin: box.Min, nodes: image.Pt(out.Width, out.Height), covered: make([]float32, 0, out.Width*out.Height)}
	var votes []Face
	for y := range out.Height {
		for x := range out.Width {
			report := out.At(0, x, y)
			s.covered = append(s.covered, report[OutCovered])
			if report[OutFace] > faint {
				votes = append(votes, decodeFace(report, r2.Add(box.Min, Node(x, y))))
			}
		}
	}
	s.Faces = mergeVotes(votes)
	return s
}

func decodeFace(report []float32, node r2.Vec) Face {
	at := func(i int) float64 { return float64(report[i]) * OutUnit }
	bounded := func(i int) float64 { return max(-1, min(1, at(i))) }
	return Face{
		Centre: r2.Add(node, r2.Vec{X: at(OutX), Y: at(OutY)}),
		Radius: UsualRadius * math.Exp(bounded(OutRadius)),
		Print:  UsualPrint * math.Exp(bounded(OutPrint)),
		Score:  Logistic(float64(report[OutFace])),
		Red:    float64(report[OutRed]),
	}
}

// mergeVotes averages the votes for each face, and drops those that overlap a better one.
func mergeVotes(votes []Face) []Face {
	const same, overlapping = 0.15, 0.45 // distances between centres
	slices.SortStableFunc(votes, func(a, b Face) int { return cmp.Compare(b.Score, a.Score) })
	var faces []Face
	var weights []float64
	for _, vote := range votes {
		within := func(d float64) int {
			return slices.IndexFunc(faces, func(f Face) bool { return r2.Norm2(r2.Sub(f.Centre, vote.Centre)) < d*d })
		}
		if i := within(same); i >= 0 {
			weights[i] += vote.Score
			faces[i].blend(vote, vote.Score/weights[i])
		} else if within(overlapping) < 0 {
			faces, weights = append(faces, vote), append(weights, vote.Score)
		}
	}
	return faces
}

// blend moves everything but the score a share t of the way to g.
func (f *Face) blend(g Face, t float64) {
	f.Centre = r2.Add(f.Centre, r2.Scale(t, r2.Sub(g.Centre, f.Centre)))
	f.Radius += t * (g.Radius - f.Radius)
	f.Print += t * (g.Print - f.Print)
	f.Red += t * (g.Red - f.Red)
}

// Covered returns the probability that a hand or another foreign thing hides a place within the scanned box.
func (s *ScanResult) Covered(plane r2.Vec) float64 {
	at := r2.Scale(NodesPerCell, r2.Sub(plane, s.origin))
	sum := 0.0
	for corner := range 4 {
		x := max(0, min(s.nodes.X-1, int(at.X-0.5)+corner%2))
		y := max(0, min(s.nodes.Y-1, int(at.Y-0.5)+corner/2))
		sum += float64(s.covered[y*s.nodes.X+x])
	}
	return Logistic(sum / 4)
}
