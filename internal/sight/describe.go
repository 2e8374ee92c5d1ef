package sight

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/nn"
)

// Characters are those that the classifier tells apart, in the order of its outputs.
var Characters = [...]rune{'帥', '帅', '將', '将', '仕', '士', '相', '象', '傌', '馬', '马', '俥', '車', '车', '炮', '砲', '包', '兵', '卒'}

// KindOf returns the kind of Characters[class], from 0 for the general to 6 for the soldier.
func KindOf(class int) int { return kindOf[class] }

var kindOf = [len(Characters)]int{0, 0, 0, 0, 1, 1, 2, 2, 3, 3, 3, 4, 4, 4, 5, 5, 5, 6, 6}

// The classifier reports once for each of Turns rotations. One softmax spans the
// characters and ClassBlank at every turn, so that it says what is written and which way up.
const (
	Turns      = 16
	ClassBlank = len(Characters) // no piece's character
	Classes    = ClassBlank + 1
	ClassRed   = Classes // outside the softmax: its mean over the turns is the log-odds of Red

	features = 128
)

// NewClassifier returns the untrained network behind [Describe]. Its rows are angles and
// wrap around, so turning a piece only shifts the output, and one view teaches all.
func NewClassifier() *nn.Net {
	return nn.New(PolarChannels,
		nn.Layer{Height: 4, Width: 4, Out: 32, Stride: 2, Wrap: true},
		nn.Layer{Height: 3, Width: 3, Out: 32, Wrap: true},
		nn.Layer{Height: 4, Width: 4, Out: 48, Stride: 2, Wrap: true},
		nn.Layer{Height: 3, Width: 3, Out: 64, Wrap: true},
		nn.Layer{Height: 3, Width: Rings / 4, Out: 96, Wrap: true, Collapse: true},
		nn.Layer{Height: 4, Width: 1, Out: 160, Dilation: Turns / 4, Wrap: true},
		nn.Layer{Height: 3, Width: 1, Out: features, Wrap: true},
		nn.Layer{Height: 1, Width: 1, Out: 32},
	)
}

// A Description is what can be said of one piece by itself.
type Description struct {
	Kinds      [7]float64               // log-probabilities, from general to soldier, given that it is a piece
	Characters [len(Characters)]float64 // the same for each of [Characters]
	Blank      float64                  // probability that it bears no piece's character
	Red        float64                  // log-odds that it is Red's, by its colours
	Embedding  [features]float32        // of length 1, and the same however the piece is turned
	Ink, Body  Colour
	Rim        [2]float64 // logarithm of the brightness of two bands around the character, beside the body's
}

// Describe reads a patch.
func Describe(p *Patch) Description { return Study(p, 1) }

// MaxLooks is the most looks that [Study] can take.
const MaxLooks = len(looks)

// looks are ways of looking at a patch that allow for error in its centre and scale.
// A small character within a large ring is taken for a larger one, so more of them look closer.
var looks = [...]struct {
	turn, scale float64 // turn is a share of the step between two of Turns
	shift       r2.Vec
}{
	{0, 1, r2.Vec{}},
	{0.5, 0.85, r2.Vec{}},
	{0.25, 1.1, r2.Vec{}},
	{0.75, 0.75, r2.Vec{}},
	{0.375, 0.95, r2.Vec{X: 0.05, Y: 0.05}},
	{0.625, 0.95, r2.Vec{X: -0.05, Y: -0.05}},
}

// Study is [Describe] with the average of several looks, at as many times the cost.
func Study(p *Patch, count int) Description {
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)
	w.input.Resize(count, Spokes, Rings, PolarChannels)
	var d Description
	for i, look := range looks[:count] {
		warp := Similarity(look.turn*2*math.Pi/Turns, look.scale, look.shift)
		p.Unroll(w.input.Picture(i), &warp)
		if i == 0 {
			d.Ink, d.Body = measureColours(w.input.Picture(0))
		}
		Normalize(w.input.Picture(i))
	}
	out := w.pass.Forward(classifier(), &w.input)

	var classes [Classes]float64 // mean log-probabilities
	for i := range count {
		var sums [Classes]float64
		for turn, chances := range Softmax(out, i) {
			weight := 0.0
			for class, chance := range chances {
				sums[class] += chance
				weight += chance
			}
			d.Red += float64(out.At(i, 0, turn)[ClassRed]) / float64(Turns*count)
			for j, v := range w.pass.Features().At(i, 0, turn) {
				d.Embedding[j] += float32(weight) * v
			}
		}
		for class, sum := range sums {
			classes[class] += math.Log(sum+1e-12) / float64(count)
		}
	}
	d.Rim = measureRim(p, d.Body)
	d.setClasses(&classes)
	normalize(d.Embedding[:])
	return d
}

// setClasses fills in the probabilities, from logarithms that need not be normalised.
func (d *Description) setClasses(classes *[Classes]float64) {
	var kinds [len(d.Kinds)]float64
	total := 0.0
	for i, kind := range kindOf {
		kinds[kind] += math.Exp(classes[i])
		total += math.Exp(classes[i])
	}
	for i := range d.Characters {
		d.Characters[i] = classes[i] - math.Log(total)
	}
	for kind, sum := range kinds {
		d.Kinds[kind] = math.Log(sum / total)
	}
	d.Blank = Logistic(classes[ClassBlank] - math.Log(total))
}

// Softmax returns the probability of each class at each turn, for picture i of the classifier's output.
func Softmax(out *nn.Tensor, i int) (chances [Turns][Classes]float64) {
	top := float32(math.Inf(-1))
	for turn := range Turns {
		top = max(top, slices.Max(out.At(i, 0, turn)[:Classes]))
	}
	total := 0.0
	for turn := range Turns {
		for class, v := range out.At(i, 0, turn)[:Classes] {
			chances[turn][class] = math.Exp(float64(max(v-top, -40)))
			total += chances[turn][class]
		}
	}
	for turn := range Turns {
		for class := range Classes {
			chances[turn][class] /= total
		}
	}
	return chances
}

// Likeness returns the cosine between two embeddings.
func Likeness(a, b *Description) float64 { return float64(dot(a.Embedding[:], b.Embedding[:])) }

func dot(a, b []float32) (sum float32) {
	for i, v := range a {
		sum += v * b[i]
	}
	return sum
}

// normalize scales v to length 1, unless it is zero.
func normalize(v []float32) {
	scale := float32(1 / math.Sqrt(float64(dot(v, v))+1e-12))
	for i := range v {
		v[i] *= scale
	}
}
