package gallery

import (
	"image"
	"image/color"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/spatial/r2"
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
