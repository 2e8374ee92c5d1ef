package robot

import (
	"image"
	"math"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/internal/field"
	"github.com/crescent/crescent/morph"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision"
)

// The overhead view has Red at the top. Its margin shows from where something reaches in.
const (
	cellPixels   = 8
	marginPixels = 5 * cellPixels / 2
)

var overheadBounds = image.Rect(0, 0, (xiangqi.NumFiles-1)*cellPixels+2*marginPixels+1, (xiangqi.NumRanks-1)*cellPixels+2*marginPixels+1)

// Changes in the logarithm of a level, chosen by trial on rendered arms and hands. A shadow makes
// a surface darker, but keeps its hue and its detail.
const (
	otherHue, otherDetail = 0.12, 0.07
	brighter, darker      = 0.3, -0.9
	stirred               = 0.15 // from one frame to the next
)

// noiseLevels is how many levels a webcam's colours wander in the dark, on real video of chess.
const noiseLevels = 10

var outsideIgnored = &morph.Options{Border: morph.Ignore}

// A foreground finds what has come over a board and its margin since one clear picture. Unlike
// a diff.Watcher it never takes what stays still for part of the board: a halted arm and the hand
// beside it both do, for as long as they like.
type foreground struct {
	board  vision.Board
	bounds image.Rectangle // of the frames
	warp   *grid.Map

	clear, latest *image.RGBA // overhead
	shown         *morph.Mask // what the frames reach
	light         *image.Gray // how much lighter the latest is
	still         int         // frames since anything moved over the board
}

func newForeground(board vision.Board, img image.Image) *foreground {
	f := &foreground{light: image.NewGray(overheadBounds)}
	f.aim(board, img.Bounds())
	f.clear = f.warp.RGBA(nil, img)
	return f
}

// aim says where the board lies now.
func (f *foreground) aim(board vision.Board, bounds image.Rectangle) {
	lattice, rows := board.Lattice(), board.Plane(0).Y
	f.board, f.bounds = board, bounds
	f.warp = grid.NewMap(overheadBounds.Size(), func(p r2.Vec) r2.Vec {
		p = r2.Scale(1.0/cellPixels, r2.Sub(p, r2.Vec{X: marginPixels, Y: marginPixels}))
		return lattice.Pixel(r2.Vec{X: p.X, Y: rows * (1 - p.Y/(xiangqi.NumRanks-1))})
	}, nil)
}

// overhead returns the pixel of a place in millimetres.
func overhead(size vision.Size, mm r2.Vec) r2.Vec {
	far := size.Point(xiangqi.NumSquares - 1)
	return r2.Vec{X: marginPixels + cellPixels*mm.X/size.File, Y: marginPixels + cellPixels*(xiangqi.NumRanks-1)*mm.Y/far.Y}
}

// overBoard is the part of the overhead view that pieces stand in.
var overBoard = overheadBounds.Inset(marginPixels - cellPixels/2)

// find returns the solid things in img.
func (f *foreground) find(img image.Image) *morph.Mask {
	const levels = 100 // of light, to a unit of the logarithm
	f.latest, f.shown = f.warp.RGBA(f.latest, img), morph.NewMask(overheadBounds)
	gain, found, changed, moved := f.gain(), emptyOverhead(), emptyOverhead(), 0
	for i := range f.light.Pix {
		x, y, before := i%overheadBounds.Dx(), i/overheadBounds.Dx(), f.light.Pix[i]
		d, ok := f.change(i)
		if f.light.Pix[i] = 128; !ok {
			continue
		}
		red, green, blue := float64(d[0]-gain[0]), float64(d[1]-gain[1]), float64(d[2]-gain[2])
		light := (red + 2*green + blue) / 4
		f.light.Pix[i] = uint8(min(max(128+levels*light, 0), 255))
		f.shown.SetBit(x, y, true)
		scale := func(c int) float64 { return float64(max(f.latest.Pix[4*i+c], f.clear.Pix[4*i+c])) + field.Pedestal }
		changed.SetBit(x, y, max(math.Abs(red)*scale(0), math.Abs(green)*scale(1), math.Abs(blue)*scale(2)) > noiseLevels)
		found.SetBit(x, y, max(math.Abs(red-green), math.Abs(blue-green)) > otherHue || light > brighter || light < darker)
		if math.Abs(float64(f.light.Pix[i])-float64(before)) > levels*stirred && image.Pt(x, y).In(overBoard) {
			moved++
		}
	}
	if f.still++; moved > cellPixels {
		f.still = 0
	}
	smooth := morph.ThresholdMean(nil, f.light, 2, -levels*otherDetail, levels*otherDetail)
	morph.Or(found, found, morph.Not(smooth, smooth))
	// A plain sleeve shows only where it hides the lines, a cell apart. The edge of a hard shadow is a line too, and goes.
	morph.Close(found, morph.And(found, found, changed), morph.Disk(cellPixels/2-1), outsideIgnored)
	return morph.Open(found, morph.And(found, found, f.shown), morph.Disk(2), outsideIgnored)
}

// change returns the logarithms of the latest levels of pixel i over the clear ones, if both pictures reach it.
func (f *foreground) change(i int) (d [3]float32, ok bool) {
	now, then := f.latest.Pix[4*i:][:4], f.clear.Pix[4*i:][:4]
	for c := range d {
		d[c] = field.Log[now[c]] - field.Log[then[c]]
	}
	return d, now[3]&then[3] == math.MaxUint8
}

// gain returns the change of the light and the exposure, which is that of most of the view.
func (f *foreground) gain() (gain [3]float32) {
	const step = 11
	var samples [3][]float32
	for i := 0; i < len(f.light.Pix); i += step {
		if d, ok := f.change(i); ok {
			samples = [3][]float32{append(samples[0], d[0]), append(samples[1], d[1]), append(samples[2], d[2])}
		}
	}
	if samples[0] == nil {
		return gain
	}
	return [3]float32{field.Median(samples[0]), field.Median(samples[1]), field.Median(samples[2])}
}

// absorb moves a part of the clear picture by a share of the way to the latest.
func (f *foreground) absorb(part *morph.Mask, share float64) {
	part = morph.Dilate(nil, part, morph.Disk(2), nil)
	for i, now := range f.latest.Pix {
		if pixel := i / 4; part.Bit(pixel%overheadBounds.Dx(), pixel/overheadBounds.Dx()) {
			f.clear.Pix[i] = uint8(math.Round(float64(f.clear.Pix[i])*(1-share) + float64(now)*share))
		}
	}
}
