package diff

import (
	"image"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/crescent/crescent/internal/field"
)

// MatchBlur returns two views of one board with the sharper blurred as the other is, so that
// [Compare] takes neither defocus nor a shaken camera for a change. The blur is a kernel
// of up to 5/6 of a cell across, fitted by least squares (PSF matching).
//
// Views that hold about as much detail, or that differ in layout, are returned as they are.
// What the blur wipes out shows no change, and what is left is faint: judge
// [Comparison.Difference] by how large it is elsewhere on the board.
func MatchBlur(before, after *View) (*View, *View) {
	// alike is the ratio of detail within which a steady camera's views of real boards lie.
	const alike = 1.3
	if before.picture.Rect != after.picture.Rect || before.picture.Rect.Empty() {
		return before, after
	}
	switch ratio := detailRatio(before, after); {
	case ratio > alike:
		return before.blurredLike(after), after
	case ratio < 1/alike:
		return before, after.blurredLike(before)
	}
	return before, after
}

// detailRatio returns the median, over the places of the board, of how much more detail a has than b.
func detailRatio(a, b *View) float32 {
	const noise = faint * cell * cell
	cols, rows := a.lattice.Size()
	ratios := make([]float32, cols*rows)
	for i := range ratios {
		r := a.around(i%cols, i/cols, cell)
		ratios[i] = (a.detail.Energy(r) + noise) / (b.detail.Energy(r) + noise)
	}
	return field.Median(ratios)
}

// A kernel is the pixel itself, and a square of taps on a copy that is smoothed to their spacing.
const (
	kernelReach = cell * 5 / 12 // a wider blur leaves nothing of a piece
	tapSpacing  = 2
	tapsAcross  = 2*kernelReach/tapSpacing + 1
	kernelTerms = tapsAcross*tapsAcross + 2 // with the pixel itself, and a constant
)

// A plane is one channel of a view, ready for a kernel.
type plane struct{ sharp, smooth *field.Field }

func (v *View) plane(channel int) plane {
	f := field.New(v.picture.Rect.Dx(), v.picture.Rect.Dy())
	for i := range f.V {
		f.V[i] = float32(v.picture.Pix[4*i+channel])
	}
	return plane{f, f.Mean(tapSpacing / 2)}
}

// terms writes what a kernel multiplies at a pixel. The plane's edge is repeated.
func (p plane) terms(terms []float64, x, y int) {
	terms[0], terms[1] = 1, float64(p.sharp.Row(y)[x])
	i := 2
	for dy := -kernelReach; dy <= kernelReach; dy += tapSpacing {
		row := p.smooth.Row(min(max(y+dy, 0), p.smooth.H-1))
		for dx := -kernelReach; dx <= kernelReach; dx += tapSpacing {
			terms[i] = float64(row[min(max(x+dx, 0), len(row)-1)])
			i++
		}
	}
}

// blurredLike returns v with the blur of another view, or v itself if no blur fits.
func (v *View) blurredLike(blurred *View) *View {
	const green = 1
	kernel, ok := fitKernel(v.plane(green), blurred.plane(green), sharedPixels(v, blurred))
	if !ok {
		return v
	}
	other := &View{lattice: v.lattice, warp: v.warp, picture: image.NewRGBA(v.picture.Rect)}
	copy(other.picture.Pix, v.picture.Pix)
	terms := mat.NewVecDense(kernelTerms, nil)
	for channel := range 3 {
		from := v.plane(channel)
		for y := range from.sharp.H {
			for x := range from.sharp.W {
				if v.shows(x, y) {
					from.terms(terms.RawVector().Data, x, y)
					other.row(y)[4*x+channel] = uint8(min(max(mat.Dot(kernel, terms)+0.5, 0), 255))
				}
			}
		}
	}
	other.measure()
	return other
}

// sharedPixels returns an even sample of the pixels on the board around which both views show all that a kernel reaches.
func sharedPixels(a, b *View) (samples []image.Point) {
	const stride = 3 // leaves some 40 samples for each term on a board of 90 places
	r := a.picture.Rect.Inset(margin - cell/2)
	corners := []image.Point{{-1, -1}, {1, -1}, {-1, 1}, {1, 1}}
	for y := r.Min.Y; y < r.Max.Y; y += stride {
		for x := r.Min.X + y/stride%stride; x < r.Max.X; x += stride {
			if !slices.ContainsFunc(corners, func(c image.Point) bool {
				p := c.Mul(kernelReach).Add(image.Pt(x, y))
				return !a.shows(p.X, p.Y) || !b.shows(p.X, p.Y)
			}) {
				samples = append(samples, image.Pt(x, y))
			}
		}
	}
	return samples
}

// fitKernel returns the kernel that best turns one plane into another at the samples,
// but for a change of light, which is [Compare]'s to take out.
func fitKernel(from, to plane, samples []image.Point) (kernel *mat.VecDense, ok bool) {
	const ridge = 4 // squared grey levels of noise, which keep neighbouring taps from cancelling
	if len(samples) < 4*kernelTerms {
		return nil, false
	}
	design, wanted := mat.NewDense(len(samples), kernelTerms, nil), mat.NewVecDense(len(samples), nil)
	for i, p := range samples {
		from.terms(design.RawRowView(i), p.X, p.Y)
		wanted.SetVec(i, float64(to.sharp.Row(p.Y)[p.X]))
	}
	var normal mat.SymDense
	normal.SymOuterK(1, design.T())
	for i := 1; i < kernelTerms; i++ {
		normal.SetSym(i, i, normal.At(i, i)+ridge*float64(len(samples)))
	}
	var factors mat.Cholesky
	kernel = new(mat.VecDense)
	kernel.MulVec(design.T(), wanted)
	if !factors.Factorize(&normal) || factors.SolveVecTo(kernel, kernel) != nil {
		return nil, false
	}
	kernel.SetVec(0, 0)
	gain := mat.Sum(kernel)
	kernel.ScaleVec(1/gain, kernel)
	return kernel, gain > 0
}
