package scene

import (
	"image"
	"math"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"
)

// A Camera is a pinhole behind a lens with one radial term. Its principal point is the middle of the picture.
type Camera struct {
	Size     image.Point
	Target   r2.Vec  // the place on the plane in the middle of the picture
	Distance float64 // from the target
	Roll     float64 // 0 has Red at the bottom
	Tilt     float64 // from straight down
	Lean     float64 // which edge of the picture the tilt brings nearer; 0 is the bottom
	Focal    float64 // in pixels
	Lens     float64 // how much further out a picture's corner would lie without the lens; positive is barrel distortion
}

// A View is a camera prepared for projecting.
type View struct {
	eye, right, down, ahead r3.Vec
	middle                  r2.Vec
	focal                   float64
	lens                    float64 // per square pixel
}

// View prepares the camera for projecting.
func (c Camera) View() View {
	up := r3.Vec{Z: 1}
	right, down := r3.Rotate(r3.Vec{X: 1}, -c.Roll, up), r3.Rotate(r3.Vec{Y: 1}, -c.Roll, up)
	tilt := r3.NewRotation(-c.Tilt, r3.Rotate(right, c.Lean, up))
	back := tilt.Rotate(up)
	middle := r2.Vec{X: float64(c.Size.X-1) / 2, Y: float64(c.Size.Y-1) / 2}
	return View{
		eye:   r3.Add(r3.Vec{X: c.Target.X, Y: c.Target.Y}, r3.Scale(c.Distance, back)),
		right: tilt.Rotate(right), down: tilt.Rotate(down), ahead: r3.Scale(-1, back),
		middle: middle, focal: c.Focal, lens: c.Lens / r2.Norm2(middle),
	}
}

// Intrinsics returns fx, fy, cx and cy.
func (c Camera) Intrinsics() [4]float64 {
	return [4]float64{c.Focal, c.Focal, float64(c.Size.X-1) / 2, float64(c.Size.Y-1) / 2}
}

// Fit aims and zooms the camera so that a box on the plane just fills the picture.
func (c *Camera) Fit(box r2.Box) {
	c.Target = box.Center()
	for range 4 {
		seen := c.ideal(box)
		c.Focal *= min(float64(c.Size.X)/seen.Size().X, float64(c.Size.Y)/seen.Size().Y)
		pinhole := c.View()
		pinhole.lens = 0
		c.Target = pinhole.Plane(c.ideal(box).Center())
	}
}

// ideal returns the pixels that a box on the plane would span without the lens.
func (c Camera) ideal(box r2.Box) r2.Box {
	c.Lens = 0
	return c.View().span(box, 0)
}

// span returns the box around the pixels of the corners of a box at some height.
func (v View) span(box r2.Box, height float64) r2.Box {
	first := v.Pixel(box.Min, height)
	span := r2.Box{Min: first, Max: first}
	for _, corner := range box.Vertices()[1:] {
		p := v.Pixel(corner, height)
		span.Min = r2.Vec{X: min(span.Min.X, p.X), Y: min(span.Min.Y, p.Y)}
		span.Max = r2.Vec{X: max(span.Max.X, p.X), Y: max(span.Max.Y, p.Y)}
	}
	return span
}

// Pixel returns the pixel of a point at some height above the plane.
func (v View) Pixel(plane r2.Vec, height float64) r2.Vec {
	ray := r3.Sub(r3.Vec{X: plane.X, Y: plane.Y, Z: height}, v.eye)
	const near = 1 // what lies behind the camera lands far outside the picture
	p := r2.Scale(v.focal/max(near, r3.Dot(ray, v.ahead)), r2.Vec{X: r3.Dot(ray, v.right), Y: r3.Dot(ray, v.down)})
	if v.lens != 0 {
		// Solve t(1 + kt²) = 1. Far outside the picture the lens term would fold over, so it is capped.
		k, t := v.lens*min(r2.Norm2(p), 2*r2.Norm2(v.middle)), 1.0
		for range 4 {
			t -= (t + k*t*t*t - 1) / (1 + 3*k*t*t)
		}
		p = r2.Scale(t, p)
	}
	return r2.Add(v.middle, p)
}

// Plane returns the place on the plane that a pixel shows.
func (v *View) Plane(pixel r2.Vec) r2.Vec {
	x, y := pixel.X-v.middle.X, pixel.Y-v.middle.Y
	k := 1 + v.lens*(x*x+y*y)
	x, y = k*x, k*y
	// Rays above the horizon land far away.
	t := v.eye.Z / max(0.02*v.focal, -(x*v.right.Z+y*v.down.Z+v.focal*v.ahead.Z))
	return r2.Vec{
		X: v.eye.X + t*(x*v.right.X+y*v.down.X+v.focal*v.ahead.X),
		Y: v.eye.Y + t*(x*v.right.Y+y*v.down.Y+v.focal*v.ahead.Y),
	}
}

func (v View) depth(plane r2.Vec, height float64) float64 {
	return r3.Dot(r3.Sub(r3.Vec{X: plane.X, Y: plane.Y, Z: height}, v.eye), v.ahead)
}

// foot is the place on the plane below the camera.
func (v View) foot() r2.Vec { return r2.Vec{X: v.eye.X, Y: v.eye.Y} }

// shrink is how much closer together rays pass at some height than on the plane.
func (v View) shrink(height float64) float64 { return 1 - height/v.eye.Z }

// apparent returns the place on the plane that a raised point hides.
func (v View) apparent(plane r2.Vec, height float64) r2.Vec {
	return r2.Add(v.foot(), r2.Scale(1/v.shrink(height), r2.Sub(plane, v.foot())))
}

// steps returns how far one pixel rightwards and one downwards go on the plane, at a place on it.
func (v View) steps(plane r2.Vec) (dx, dy r2.Vec) {
	p := v.Pixel(plane, 0)
	at := v.Plane(p)
	return r2.Sub(v.Plane(r2.Add(p, r2.Vec{X: 1})), at), r2.Sub(v.Plane(r2.Add(p, r2.Vec{Y: 1})), at)
}

// around returns pixels that include everything within some radius of the segment from a to b on the plane.
func (v View) around(a, b r2.Vec, radius float64) image.Rectangle {
	var r image.Rectangle
	// A long segment goes in stretches, since the lens bends it.
	stretches := math.Ceil(r2.Norm(r2.Sub(b, a))/2 + 1e-9)
	step := r2.Scale(1/stretches, r2.Sub(b, a))
	for range int(stretches) {
		span := v.span(grow(r2.Box{Min: a, Max: r2.Add(a, step)}.Canon(), r2.Vec{X: radius, Y: radius}), 0)
		r = r.Union(image.Rect(int(span.Min.X)-2, int(span.Min.Y)-2, int(span.Max.X)+3, int(span.Max.Y)+3))
		a = r2.Add(a, step)
	}
	return r
}

func grow(box r2.Box, by r2.Vec) r2.Box {
	return r2.Box{Min: r2.Sub(box.Min, by), Max: r2.Add(box.Max, by)}
}

func heading(angle float64) r2.Vec {
	sin, cos := math.Sincos(angle)
	return r2.Vec{X: cos, Y: sin}
}
