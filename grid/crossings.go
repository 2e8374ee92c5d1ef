package grid

import (
	"image"
	"math"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/pixels"
)

// A Crossing is a place where two of a board's lines meet, or four of its chequered cells.
type Crossing struct {
	Col, Row int    // the numbers of its vertical and its horizontal line, from 0
	Fitted   r2.Vec // its pixel according to the lattice
	Measured r2.Vec // its pixel according to the image around it, or Fitted if it was not seen
	Seen     bool   // false where it is hidden, outside the image, or too faint to measure
}

// Crossings measures each crossing of l's lines by itself, to a fraction of a pixel, and
// returns them row by row. Unlike the lattice, the measurements assume no flat board and no
// model of the lens, so they suit calibration. Each should be within a fifth of a cell of
// where l has it.
//
// A board of 10×7 cells has 11×8 crossings. Those on the rim of a chequered board are
// often not seen; the 9×6 inner ones are what OpenCV calls its corners.
func Crossings(img image.Image, l Lattice) []Crossing {
	if l.IsZero() {
		return nil
	}
	l = l.withLayout(l.layout.points())
	img = pixels.OnWhite(pixels.FullScale(img))
	var best []Crossing
	most := -1
	for _, pyr := range renditions(img, l.reach(img.Bounds()), l.layout) {
		crossings, seen := make([]Crossing, 0, l.layout.Cols*l.layout.Rows), 0
		for row := range l.layout.Rows {
			for col := range l.layout.Cols {
				c := Crossing{Col: col, Row: row, Fitted: l.Pixel(l.At(col, row))}
				if c.Measured, c.Seen = pyr.measureCrossing(&l, l.At(col, row)); c.Seen {
					seen++
				} else {
					c.Measured = c.Fitted
				}
				crossings = append(crossings, c)
			}
		}
		if seen > most {
			best, most = crossings, seen
		}
		if 2*most > len(best) {
			break
		}
	}
	return best
}

const (
	// The window around a crossing has a radius of windowCells, which keeps out the
	// next lines and a frame, on a level where that is at most widestWindow pixels.
	windowCells     = 0.35
	widestWindow    = 32
	narrowestWindow = 3

	// An edge belongs to a line if the sine of the angle between them is under
	// edgeAlignment, which is 25°. In a crossing, such edges have at least leastAligned of the
	// squared gradients; the strokes of a character or the rim of a stone give about half.
	edgeAlignment = 0.42
	leastAligned  = 0.7

	leastBalance  = 0.1  // of the weaker line's squared gradients to the stronger's
	faintestEdge  = 1.0  // grey levels per pixel, as the root mean square over the window
	widestScatter = 0.3  // of the edges from the crossing, as a share of the window's radius
	settledWithin = 0.01 // pixels
	mostRecentres = 20
)

// measureCrossing returns the pixel, near a point of l's plane, to which the edges around
// it lead: the one from which the way to each edge is square to its gradient (Förstner and
// Gülch, 1987). The two edges of a ruled line pull equally, so that it gives their middle.
func (p *pyramid) measureCrossing(l *Lattice, plane r2.Vec) (pixel r2.Vec, ok bool) {
	fitted := l.Pixel(plane)
	axis := func(d r2.Vec) r2.Vec { return r2.Sub(l.Pixel(r2.Add(plane, d)), l.Pixel(r2.Sub(plane, d))) }
	across, down := axis(r2.Vec{X: 0.5}), axis(r2.Vec{Y: 0.5})
	radius := windowCells * math.Abs(r2.Cross(across, down)) / max(r2.Norm(across), r2.Norm(down))
	if !(radius >= narrowestWindow && radius < farthest) || !p.shows(fitted) {
		return r2.Vec{}, false
	}
	n := max(math.Ilogb(radius/widestWindow)+1, 0)
	radius = math.Ldexp(radius, -n)
	start := p.toLevel(n, fitted)
	centre := start
	var e edgeSums
	for range mostRecentres {
		e = sumEdges(p.level(n), centre, radius, [2]r2.Vec{r2.Unit(across), r2.Unit(down)})
		step := e.solve()
		if centre = r2.Add(centre, step); !(r2.Norm(r2.Sub(centre, start)) < radius*0.75) {
			return r2.Vec{}, false
		}
		if r2.Norm(step) < settledWithin {
			break
		}
	}
	aligned := e.byLine[0] + e.byLine[1]
	return p.fromLevel(n, centre), aligned > leastAligned*e.all && aligned > faintestEdge*faintestEdge*e.window &&
		min(e.byLine[0], e.byLine[1]) > leastBalance*max(e.byLine[0], e.byLine[1]) &&
		e.scatter < widestScatter*widestScatter*radius*radius*aligned
}

// edgeSums are the weighted sums over the gradients g of a window, at offsets d from its centre.
type edgeSums struct {
	window, all float64    // of 1, and of |g|²
	byLine      [2]float64 // of |g|² along each line; the sums below take only these
	xx, xy, yy  float64    // of g·gᵀ
	pull        r2.Vec     // of g·(gᵀd)
	scatter     float64    // of (gᵀd)²
}

func sumEdges(m *image.Gray, centre r2.Vec, radius float64, lines [2]r2.Vec) (e edgeSums) {
	reach := r2.Vec{X: radius, Y: radius}
	r := around(r2.Sub(centre, reach), r2.Add(centre, reach)).Intersect(m.Rect.Inset(1))
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			d := r2.Vec{X: float64(x) - centre.X, Y: float64(y) - centre.Y}
			weight := 1 - r2.Norm2(d)/(radius*radius)
			if weight <= 0 {
				continue
			}
			g := scharr(m, x, y)
			size := r2.Norm2(g)
			e.window, e.all = e.window+weight, e.all+weight*size
			for i, line := range lines {
				if along := r2.Dot(g, line); along*along < edgeAlignment*edgeAlignment*size {
					miss := r2.Dot(g, d)
					e.byLine[i] += weight * size
					e.xx, e.xy, e.yy = e.xx+weight*g.X*g.X, e.xy+weight*g.X*g.Y, e.yy+weight*g.Y*g.Y
					e.pull, e.scatter = r2.Add(e.pull, r2.Scale(weight*miss, g)), e.scatter+weight*miss*miss
					break
				}
			}
		}
	}
	return e
}

// solve returns the way from the window's centre to the crossing, which is not finite if there are no edges.
func (e *edgeSums) solve() r2.Vec {
	return r2.Scale(1/(e.xx*e.yy-e.xy*e.xy), r2.Vec{X: e.yy*e.pull.X - e.xy*e.pull.Y, Y: e.xx*e.pull.Y - e.xy*e.pull.X})
}

// scharr returns the gradient of m in grey levels per pixel, by the 3×3 filter that best keeps its direction.
func scharr(m *image.Gray, x, y int) r2.Vec {
	at := func(dx, dy int) int { return int(m.Pix[(y+dy)*m.Stride+x+dx]) }
	falling, rising := at(1, 1)-at(-1, -1), at(1, -1)-at(-1, 1)
	return r2.Vec{
		X: float64(3*(falling+rising)+10*(at(1, 0)-at(-1, 0))) / 32,
		Y: float64(3*(falling-rising)+10*(at(0, 1)-at(0, -1))) / 32,
	}
}
