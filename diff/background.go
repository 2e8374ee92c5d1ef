package diff

import (
	"cmp"
	"image"

	"github.com/crescent/crescent/internal/kernel"
	"github.com/crescent/crescent/internal/pixels"
	"github.com/crescent/crescent/morph"
)

// A Background learns what a fixed camera usually sees, and so tells what moves. The zero value is
// ready. It serves one goroutine at a time, and keeps 31 bytes for each pixel.
//
// Each pixel has a usual colour, and a spread about it that is wide where leaves or water move. It
// learns little from things that pass, and nothing from one that stays. A colour is kept by a running vote, so
// what was in the first frames and then left is forgotten about as soon as it was learnt.
type Background struct {
	// Memory is for how many frames a thing must stay still to become background. The default of 500
	// is 20 seconds of ordinary video.
	Memory int
	// Contrast is the least change, in grey levels of any channel, that is sure to be a thing. Half of it counts
	// next to that. The default is 30. Where the picture is noisy, more is needed.
	Contrast float64

	bounds image.Rectangle
	frames int
	stride int // of the planes

	usual        []usual
	frame, model [3][]uint8 // the planes of this frame, and of the usual colours
	limit        []uint8    // the change that counts, for each pixel
	channels     int
	rows         []uint8 // room for three
	faint, sure  *morph.Mask
	samples      []lightSample
	ratios       []float32
}

// usual is what is known of a pixel.
type usual struct {
	colour [3]float32
	spread float32 // the mean change in the channel that changes most
	votes  float32 // for the colour, in frames
	away   float32 // for how many frames it has differed
}

// These were chosen on CDnet's "highway", and checked on rendered scenes.
const (
	defaultMemory   = 500
	defaultContrast = 30

	// A change counts if it is this many times the spread.
	spreads = 2.5
	// Each row learns from one frame in so many, which is several a second and saves most of the time.
	learnEvery = 8
	// brief is for how many frames a pixel may differ and still be learnt from.
	brief = 16
	// colourFrames is about how many frames make up a colour and its spread.
	colourFrames = 200
)

// Feed learns from the next frame, and makes dst what differs from the background in it, with specks removed
// and small gaps closed. The first frame is all background, as is the first with other bounds. A change of exposure,
// or of the light on the whole scene, is no motion. Deep pictures are read at their own depth, from 10 to 16 bits.
func (b *Background) Feed(dst *morph.Mask, img image.Image) *morph.Mask {
	r := img.Bounds()
	if r.Empty() {
		return dst.Reset(r)
	}
	img = pixels.FullScale(img)
	channels := []pixels.Channel{pixels.Red, pixels.Green, pixels.Blue}
	if _, grey := img.(*image.Gray); grey {
		channels = channels[:1]
	}
	if r != b.bounds || len(channels) != b.channels {
		b.reset(r, len(channels))
	}
	b.read(img, channels)
	if b.frames > 0 {
		b.followLight()
		dst = b.detect(dst)
	} else {
		dst = dst.Reset(r)
	}
	for y := range r.Dy() {
		if b.frames < 2*learnEvery {
			b.learn(y, dst.Row(r.Min.Y+y), 1)
		} else if (y+b.frames)%learnEvery == 0 {
			b.learn(y, dst.Row(r.Min.Y+y), learnEvery)
		}
	}
	b.frames++
	return dst
}

func (b *Background) reset(r image.Rectangle, channels int) {
	stride := (r.Dx() + kernel.ExtremeBlock - 1) / kernel.ExtremeBlock * kernel.ExtremeBlock
	*b = Background{
		Memory: b.Memory, Contrast: b.Contrast, bounds: r, stride: stride, channels: channels,
		usual: make([]usual, r.Dx()*r.Dy()), limit: make([]uint8, stride*r.Dy()), faint: morph.NewMask(r), sure: morph.NewMask(r),
	}
	for c := range channels {
		b.frame[c], b.model[c] = make([]uint8, len(b.limit)), make([]uint8, len(b.limit))
	}
	b.rows = make([]uint8, 3*stride)
}

// read sets the planes of the frame.
func (b *Background) read(img image.Image, channels []pixels.Channel) {
	r := b.bounds
	var line image.RGBA
	for y := r.Min.Y; y < r.Max.Y; y++ {
		src := img
		if len(channels) > 1 {
			src = pixels.Crop(&line, img, image.Rect(r.Min.X, y, r.Max.X, y+1))
		}
		for c, channel := range channels {
			row := b.frame[c][(y-r.Min.Y)*b.stride:][:r.Dx()]
			copy(row, pixels.GrayRow(row, src, r.Min.X, y, channel))
		}
	}
}

// detect makes dst the things in the frame.
func (b *Background) detect(dst *morph.Mask) *morph.Mask {
	r, change, spare := b.bounds, b.rows[:b.stride], b.rows[b.stride:]
	for y := range r.Dy() {
		row := func(plane []uint8) []uint8 { return plane[y*b.stride:][:b.stride] }
		clear(change)
		for c := range b.channels {
			kernel.RaiseToDiff(change, row(b.frame[c]), row(b.model[c]), spare)
		}
		for _, m := range [...]*morph.Mask{b.faint, b.sure} { // over the limit, and over twice that
			kernel.Excess(change, change, row(b.limit))
			kernel.Pack(m.Row(r.Min.Y+y), change[:r.Dx()], 1, 255)
		}
	}
	ignore := &morph.Options{Border: morph.Ignore}
	morph.Open(b.faint, b.faint, morph.Rect(3, 3), ignore)
	dst = morph.Reconstruct(dst, b.faint, b.sure, nil)
	return morph.Close(dst, dst, morph.Disk(3), ignore)
}

// learn updates row y from the frame, which stands for so many frames. Things cover the pixels that have a bit.
func (b *Background) learn(y int, covered []uint64, frames float32) {
	memory := float32(cmp.Or(max(b.Memory, 0), defaultMemory))
	row, at := b.usual[y*b.bounds.Dx():][:b.bounds.Dx()], y*b.stride
	last := b.channels - 1
	red, green, blue := b.frame[0][at:][:len(row)], b.frame[last/2][at:][:len(row)], b.frame[last][at:][:len(row)]
	rate := frames / min(float32(b.frames)+frames, colourFrames)
	limit := b.limit[at:][:len(row)]
	for x := range row {
		u, now := &row[x], [3]float32{float32(red[x]), float32(green[x]), float32(blue[x])}
		dr, dg, db := now[0]-u.colour[0], now[1]-u.colour[1], now[2]-u.colour[2]
		change := max(int(dr), -int(dr), int(dg), -int(dg), int(db), -int(db))
		if covered[x/64]>>(x%64)&1 != 0 && change > int(limit[x]) || b.frames == 0 {
			if u.away, u.votes = u.away+frames, u.votes-frames; u.votes < 0 {
				*u = usual{colour: now}
				continue
			}
			if u.away > brief {
				continue
			}
		} else if u.away, u.votes = 0, u.votes+2*frames; u.votes > memory {
			u.votes = memory
		}
		// A large change counts as a moderate one, so things that pass teach little, and water much.
		step := rate
		if most := int(1.5*u.spread) + 4; change > most {
			step, change = rate*float32(most)/float32(change), most
		}
		u.colour = [3]float32{u.colour[0] + step*dr, u.colour[1] + step*dg, u.colour[2] + step*db}
		u.spread += rate * (float32(change) - u.spread)
	}
	b.publish(y)
}

// publish rounds what is known of row y to the bytes that detect reads.
func (b *Background) publish(y int) {
	least := defaultContrast / 2
	if b.Contrast > 0 {
		least = int(min(b.Contrast, 510) / 2)
	}
	row, at := b.usual[y*b.bounds.Dx():][:b.bounds.Dx()], y*b.stride
	for c := range b.channels {
		model := b.model[c][at:][:len(row)]
		for x := range row {
			model[x] = uint8(min(int(row[x].colour[c]+0.5), 255))
		}
	}
	limit := b.limit[at:][:len(row)]
	for x := range row {
		limit[x] = uint8(min(max(int(spreads*row[x].spread), least), 255))
	}
}
