package gallery

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"math/rand/v2"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/circle"
	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/morph"
)

// shade returns a picture of a function from points to grey levels, with smooth edges.
func shade(width, height int, level func(p r2.Vec) float64) *image.Gray {
	g := image.NewGray(image.Rect(0, 0, width, height))
	for y := range height {
		for x := range width {
			var sum float64
			for _, d := range []r2.Vec{{X: -0.375, Y: -0.125}, {X: 0.125, Y: -0.375}, {X: 0.375, Y: 0.125}, {X: -0.125, Y: 0.375}} {
				sum += level(r2.Vec{X: float64(x) + d.X, Y: float64(y) + d.Y})
			}
			g.SetGray(x, y, color.Gray{Y: uint8(min(max(sum/4+0.5, 0), 255))})
		}
	}
	return g
}

func polar(radius, angle float64) r2.Vec {
	sin, cos := math.Sincos(angle)
	return r2.Vec{X: radius * cos, Y: radius * sin}
}

type coin struct {
	centre        r2.Vec
	radius, level float64
}

// heap returns n coins of three sizes, each of which lies at a gap from an earlier one.
func heap(n int, gap float64) []coin {
	rng := rand.New(rand.NewPCG(1, 4))
	coins := []coin{{r2.Vec{X: 160, Y: 120}, 24, 100}}
next:
	for len(coins) < n {
		other, c := coins[rng.IntN(len(coins))], coin{radius: float64(14 + 6*rng.IntN(3)), level: float64(80 + rng.IntN(40))}
		c.centre = r2.Add(other.centre, polar(c.radius+other.radius+gap, 2*math.Pi*rng.Float64()))
		if math.Abs(c.centre.X-160) > 154-c.radius || math.Abs(c.centre.Y-120) > 114-c.radius {
			continue
		}
		for _, d := range coins {
			if r2.Norm(r2.Sub(c.centre, d.centre)) < c.radius+d.radius+gap-0.5 {
				continue next
			}
		}
		coins = append(coins, c)
	}
	return coins
}

// face returns the level of the coin at p, which has a rim and a rosette, if there is one.
func face(coins []coin, p r2.Vec) (float64, bool) {
	for i, c := range coins {
		if d := r2.Sub(p, c.centre); r2.Norm2(d) < c.radius*c.radius {
			switch r := r2.Norm(d) / c.radius; {
			case r > 0.86:
				return c.level - 25, true
			case r < 0.45+0.15*math.Cos(5*math.Atan2(d.Y, d.X)+float64(i)):
				return c.level + 22, true
			}
			return c.level, true
		}
	}
	return 0, false
}

func touchingCoins() image.Image {
	coins := heap(24, -2)
	return shade(320, 240, func(p r2.Vec) float64 {
		if level, ok := face(coins, p); ok {
			return level
		}
		return 235
	})
}

func unevenCoins() image.Image {
	coins := heap(24, 8)
	return shade(320, 240, func(p r2.Vec) float64 {
		level, _ := face(coins, p)
		return 0.8*level + 150*(1-p.X/320)*(1-p.Y/600)
	})
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// paper returns a white sheet, and a function that writes on it from a point of the baseline.
func paper(width, height int, size float64) (*image.Gray, func(x, y int, text string)) {
	sheet := image.NewGray(image.Rect(0, 0, width, height))
	draw.Draw(sheet, sheet.Rect, image.White, image.Point{}, draw.Src)
	face := must(opentype.NewFace(must(opentype.Parse(goregular.TTF)), &opentype.FaceOptions{Size: size, DPI: 72}))
	return sheet, func(x, y int, text string) {
		(&font.Drawer{Dst: sheet, Src: image.Black, Face: face, Dot: fixed.P(x, y)}).DrawString(text)
	}
}

// seen returns the view from a photo of a rectangle with these corners in it, clockwise.
func seen(width, height float64, corners ...r2.Vec) grid.Homography {
	return must(grid.FitHomography(corners, []r2.Vec{{}, {X: width}, {X: width, Y: height}, {Y: height}}))
}

// inkAt returns how dark a sheet is at p, from 0 to 1.
func inkAt(sheet *image.Gray, p r2.Vec) float64 {
	if at := image.Pt(int(math.Floor(p.X)), int(math.Floor(p.Y))); at.In(sheet.Rect) {
		return 1 - float64(sheet.GrayAt(at.X, at.Y).Y)/255
	}
	return 0
}

// verse returns a page of twice the size of a picture.
func verse() *image.Gray {
	sheet, write := paper(640, 480, 32)
	for i, line := range []string{
		"The chariot runs the open file,", "the horse is hobbled at the leg,", "the cannon needs a screen to leap,",
		"the elephant stays by the river.", "The guards attend the general,", "who never leaves his palace,",
		"and soldiers, once across the water,", "may also step aside.",
	} {
		write(62, 94+45*i, line)
	}
	return sheet
}

func shadedPage() image.Image {
	sheet := verse()
	return shade(320, 240, func(p r2.Vec) float64 {
		light := 60 + 180/(1+math.Exp((130-p.X+0.3*p.Y)/30))
		return light * (1 - 0.6*inkAt(sheet, r2.Scale(2, p)))
	})
}

func skewedPage() image.Image {
	sheet, turn := verse(), grid.Rotation(7*math.Pi/180, r2.Vec{X: 320, Y: 240})
	return shade(320, 240, func(p r2.Vec) float64 { return 255 - 230*inkAt(sheet, turn.Apply(r2.Scale(2, p))) })
}

// branches draws a tree that forks four times, so that it has 16 tips.
func branches() image.Image {
	m, rng := morph.NewMask(image.Rect(0, 0, 640, 480)), rand.New(rand.NewPCG(2, 5))
	var grow func(at r2.Vec, heading, length, fork float64, forks int)
	grow = func(at r2.Vec, heading, length, fork float64, forks int) {
		for range int(length) {
			at, heading = r2.Add(at, polar(1, heading)), heading+0.04*(rng.Float64()-0.5)
			circle.Circle{Center: at, Radius: 2.5 + 1.5*float64(forks) + rng.Float64()}.Draw(m)
		}
		if forks > 0 {
			grow(at, heading-fork, 0.8*length, 0.7*fork, forks-1)
			grow(at, heading+fork, 0.8*length, 0.7*fork, forks-1)
		}
	}
	grow(r2.Vec{X: 320, Y: 450}, -math.Pi/2, 115, 0.9, 4)
	tree := morph.Not(m, m).Gray(nil)
	return shade(320, 240, func(p r2.Vec) float64 { return (110 + 0.4*p.X) * (1 - 0.35*inkAt(tree, r2.Scale(2, p))) })
}

// offLine returns how far the nearer coordinate of p is from a multiple of step.
func offLine(p r2.Vec, step float64) float64 {
	return min(math.Abs(math.Remainder(p.X, step)), math.Abs(math.Remainder(p.Y, step)))
}

// within reports whether p is in a rectangle from the origin, with a margin added all round.
func within(p r2.Vec, width, height, margin float64) bool {
	return min(p.X, p.Y, width-p.X, height-p.Y) > -margin
}

func sudoku() image.Image {
	sheet, write := paper(540, 540, 42)
	rng := rand.New(rand.NewPCG(3, 1))
	for i := range 81 {
		if col, row := i%9, i/9; rng.IntN(5) < 2 {
			write(60*col+18, 60*row+45, string(rune('1'+(4*col+3*row+row/3)%9)))
		}
	}
	view := seen(540, 540, r2.Vec{X: 78, Y: 22}, r2.Vec{X: 262, Y: 12}, r2.Vec{X: 290, Y: 226}, r2.Vec{X: 42, Y: 216})
	return shade(320, 240, func(p r2.Vec) float64 {
		q := view.Apply(p)
		ink := inkAt(sheet, q)
		if within(q, 540, 540, 3) && (offLine(q, 60) < 1.4 || offLine(q, 180) < 3) {
			ink = 1
		}
		return (150 + 0.25*p.X) * (1 - 0.8*ink)
	})
}

// matches returns 60 pairs of points, of which two in five are wrong. The others turn by 0.1
// radians about the middle, move 12 pixels to the right, and are up to half a pixel off.
func matches() (from, to []r2.Vec) {
	rng, turn := rand.New(rand.NewPCG(4, 1)), grid.Rotation(0.1, r2.Vec{X: 160, Y: 120})
	anywhere := func() r2.Vec { return r2.Vec{X: 20 + 260*rng.Float64(), Y: 20 + 200*rng.Float64()} }
	for i := range 60 {
		p, q := anywhere(), anywhere()
		if i%5 >= 2 {
			q = r2.Add(turn.Apply(p), r2.Vec{X: 11.5 + rng.Float64(), Y: rng.Float64() - 0.5})
		}
		from, to = append(from, p), append(to, q)
	}
	return from, to
}

// drawMatches draws each match as a line from a dot, or only the inliers if they are given.
func drawMatches(inliers []bool) image.Image {
	m := morph.NewMask(image.Rect(0, 0, 320, 240))
	from, to := matches()
	for i, p := range from {
		if inliers == nil || inliers[i] {
			circle.Circle{Center: p, Radius: 2.5}.Draw(m)
			for share := 0.0; share < 1; share += 0.002 {
				q := r2.Add(p, r2.Scale(share, r2.Sub(to[i], p)))
				m.SetBit(int(q.X+0.5), int(q.Y+0.5), true)
			}
		}
	}
	return m
}

func checkerboard() image.Image {
	view := seen(10, 7, r2.Vec{X: 60, Y: 50}, r2.Vec{X: 275, Y: 28}, r2.Vec{X: 288, Y: 212}, r2.Vec{X: 42, Y: 186})
	return shade(320, 240, func(p r2.Vec) float64 {
		switch q := view.Apply(p); {
		case !within(q, 10, 7, 0.7):
			return 110
		case within(q, 10, 7, 0) && (int(q.X)+int(q.Y))%2 == 0:
			return 30
		}
		return 230
	})
}

// goBoard has 50 stones of each colour.
func goBoard() image.Image {
	const empty, black, white = 0, 1, 2
	var stones [19 * 19]int
	for i, point := range rand.New(rand.NewPCG(5, 1)).Perm(len(stones))[:100] {
		stones[point] = black + i%2
	}
	view := seen(18, 18, r2.Vec{X: 72, Y: 24}, r2.Vec{X: 330, Y: 18}, r2.Vec{X: 366, Y: 276}, r2.Vec{X: 40, Y: 280})
	channel := func(wood float64) *image.Gray {
		return shade(400, 300, func(p r2.Vec) float64 {
			q := view.Apply(p)
			point := r2.Vec{X: min(max(math.Round(q.X), 0), 18), Y: min(max(math.Round(q.Y), 0), 18)}
			switch stone := stones[int(19*point.Y+point.X)]; {
			case stone != empty && r2.Norm2(r2.Sub(q, point)) < 0.46*0.46:
				return [...]float64{black: 25, white: 240}[stone]
			case within(q, 18, 18, 0.04) && offLine(q, 1) < 0.04:
				return 0.25 * wood
			case within(q, 18, 18, 0.9):
				return wood
			}
			return 70
		})
	}
	r, g, b := channel(220), channel(175), channel(100)
	photo := image.NewRGBA(r.Rect)
	for i := range r.Pix {
		copy(photo.Pix[4*i:], []uint8{r.Pix[i], g.Pix[i], b.Pix[i], 255})
	}
	return photo
}

// wells draws a plate of 12×8 with most wells lit, and some specks between them.
func wells() image.Image {
	view := seen(11, 7, r2.Vec{X: 48, Y: 52}, r2.Vec{X: 272, Y: 26}, r2.Vec{X: 296, Y: 190}, r2.Vec{X: 56, Y: 212}).Inverse()
	m, rng := morph.NewMask(image.Rect(0, 0, 640, 480)), rand.New(rand.NewPCG(6, 1))
	for i := range 96 {
		well := r2.Vec{X: float64(i % 12), Y: float64(i / 12)}
		if rng.IntN(4) > 0 {
			circle.Circle{Center: r2.Scale(2, view.Apply(well)), Radius: 12}.Draw(m)
		}
		if rng.IntN(8) == 0 {
			circle.Circle{Center: r2.Scale(2, view.Apply(r2.Add(well, r2.Vec{X: 0.5, Y: 0.5}))), Radius: 6}.Draw(m)
		}
	}
	lit := m.Gray(nil)
	return shade(320, 240, func(p r2.Vec) float64 { return 220 - 190*inkAt(lit, r2.Scale(2, p)) })
}

func bricks() image.Image {
	view := seen(7, 14, r2.Vec{X: 10, Y: 10}, r2.Vec{X: 310}, r2.Vec{X: 330, Y: 240}, r2.Vec{Y: 225})
	return shade(320, 240, func(p r2.Vec) float64 {
		q := view.Apply(p)
		course := math.Floor(q.Y)
		if q.X += course / 2; math.Abs(math.Remainder(q.X, 1)) < 0.03 || math.Abs(math.Remainder(q.Y, 1)) < 0.08 {
			return 60
		}
		return 165 + 20*math.Sin(7*course+12*math.Floor(q.X))
	})
}
