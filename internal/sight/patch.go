package sight

import (
	"image"
	"image/color"
	"math"
	"sync"

	"gonum.org/v1/gonum/spatial/r2"
)

// A patch has PatchSize pixels each way, and pixelsPerPrint of them in a [Face.Print].
// Saved piece sets hold patches, so these two must not change.
const (
	PatchSize      = 48
	pixelsPerPrint = 16
)

// A Patch is an overhead picture of a face, centred and scaled by its character.
// It holds red, green and blue for each pixel, row by row, and owes nothing to the networks' weights.
type Patch [PatchSize * PatchSize * 3]uint8

// Cut returns the patch of a face, of which it uses Centre and Print.
func Cut(v View, f Face) *Patch {
	step := f.Print / pixelsPerPrint
	corner := r2.Sub(f.Centre, r2.Scale(step*PatchSize/2, r2.Vec{X: 1, Y: 1}))
	return PatchAt(v.resample(image.Pt(PatchSize, PatchSize), corner, step), image.Point{})
}

// PatchAt returns the patch whose top left corner is at a pixel of img.
// Where img is transparent, the patch takes the mean colour of the rest.
func PatchAt(img *image.RGBA, corner image.Point) *Patch {
	p := new(Patch)
	var sum [3]int
	var unseen []int
	for i := range PatchSize * PatchSize {
		if from := img.Pix[img.PixOffset(corner.X+i%PatchSize, corner.Y+i/PatchSize):][:4]; from[3] == 255 {
			*(*[3]uint8)(p[3*i:]) = [3]uint8(from)
			sum = [3]int{sum[0] + int(from[0]), sum[1] + int(from[1]), sum[2] + int(from[2])}
		} else {
			unseen = append(unseen, i)
		}
	}
	seen := max(1, PatchSize*PatchSize-len(unseen))
	for _, i := range unseen {
		*(*[3]uint8)(p[3*i:]) = [3]uint8{uint8(sum[0] / seen), uint8(sum[1] / seen), uint8(sum[2] / seen)}
	}
	return p
}

// Draw copies the patch to img, with its top left corner at a pixel.
func (p *Patch) Draw(img *image.RGBA, corner image.Point) {
	for i := range PatchSize * PatchSize {
		img.SetRGBA(corner.X+i%PatchSize, corner.Y+i/PatchSize, color.RGBA{p[3*i], p[3*i+1], p[3*i+2], 255})
	}
}

// A polar picture has a row for each of Spokes directions, clockwise from the right,
// and a column for each of Rings distances out to polarReach times the print's radius.
const (
	Spokes        = 64
	Rings         = 16
	PolarChannels = 3
	polarReach    = 1.1
)

// polarPlaces are the places of a polar picture's pixels, in radii of the print.
var polarPlaces = sync.OnceValue(func() *[Spokes * Rings][2]float32 {
	places := new([Spokes * Rings][2]float32)
	for i := range places {
		sin, cos := math.Sincos(2 * math.Pi * float64(i/Rings) / Spokes)
		r := polarReach * (float64(i%Rings) + 0.75) / Rings
		places[i] = [2]float32{float32(r * cos), float32(r * sin)}
	}
	return places
})

// A Warp says where in a patch to look for the place (x, y). Each coordinate has the
// coefficients of 1, x, y, x², xy and y², and the unit is the print's radius.
type Warp [2][6]float32

// Similarity returns the warp that turns clockwise by angle, scales, and then shifts.
func Similarity(angle, scale float64, shift r2.Vec) Warp {
	sin, cos := math.Sincos(angle)
	s, c := float32(scale*sin), float32(scale*cos)
	return Warp{{float32(shift.X), c, -s}, {float32(shift.Y), s, c}}
}

// Unroll writes the polar picture of the patch, in red, green and blue, to dst.
func (p *Patch) Unroll(dst []float32, w *Warp) {
	for i, place := range polarPlaces() {
		x, y := place[0], place[1]
		col, fx := patchPixel(w[0][0] + x*(w[0][1]+x*w[0][3]+y*w[0][4]) + y*(w[0][2]+y*w[0][5]))
		row, fy := patchPixel(w[1][0] + x*(w[1][1]+x*w[1][3]+y*w[1][4]) + y*(w[1][2]+y*w[1][5]))
		above, below := p[3*(row*PatchSize+col):][:6], p[3*((row+1)*PatchSize+col):][:6]
		nw, ne, sw, se := (1-fx)*(1-fy), fx*(1-fy), (1-fx)*fy, fx*fy
		to := dst[3*i:][:3]
		for c := range to {
			to[c] = nw*float32(above[c]) + ne*float32(above[c+3]) + sw*float32(below[c]) + se*float32(below[c+3])
		}
	}
}

// patchPixel returns the pixel before a coordinate, and how far past it that lies.
func patchPixel(v float32) (int, float32) {
	v = v*pixelsPerPrint + (PatchSize-1)/2.0
	if v < 0 {
		return 0, 0
	}
	if v >= PatchSize-1 {
		return PatchSize - 2, 1
	}
	return int(v), v - float32(int(v))
}

// Normalize turns a polar picture into the classifier's input: brightness and two colour
// differences, relative to the mean colour so that the light's own is lost, at a fixed contrast.
func Normalize(polar []float32) {
	const (
		n     = Spokes * Rings
		dark  = 20   // added to levels, so that a channel with little but noise stays small
		faint = 0.02 // contrast below which the picture is not amplified fully
	)
	var r, g, b float32
	for i := 0; i < 3*n; i += 3 {
		r, g, b = r+polar[i], g+polar[i+1], b+polar[i+2]
	}
	r, g, b = r/n, g/n, b/n
	perR, perG, perB := 1/(r+dark), 1/(g+dark), 1/(b+dark)
	var energy float32
	for i := 0; i < 3*n; i += 3 {
		v := polar[i:][:3]
		dr, dg, db := (v[0]-r)*perR, (v[1]-g)*perG, (v[2]-b)*perB
		v[0], v[1], v[2] = 0.3*dr+0.55*dg+0.15*db, dr-dg, 0.7*(db-dg)
		energy += v[0]*v[0] + 0.3*(v[1]*v[1]+v[2]*v[2])
	}
	gain := float32(1 / math.Sqrt(float64(energy)/n+faint*faint))
	for i := range polar[:3*n] {
		polar[i] *= gain
	}
}

// Mirror returns the patch with left and right exchanged.
func (p *Patch) Mirror() *Patch {
	m := new(Patch)
	for i := range PatchSize * PatchSize {
		x := i % PatchSize
		*(*[3]uint8)(m[3*i:]) = [3]uint8(p[3*(i-x+PatchSize-1-x):])
	}
	return m
}
