package scene

import (
	"cmp"
	"image"
	"slices"
	"sync"

	"gonum.org/v1/gonum/spatial/r2"
)

// A cache holds what stays true while the table, the board and the camera do.
type cache struct {
	view     View
	middle   r2.Vec
	bounds   image.Rectangle
	plane    []xy  // the place on the plane that each pixel shows
	backdrop []RGB // the table and the empty board
	stamps   map[stampKey]*stamp

	work    []RGB
	heights []float32 // only while a depth image is made

	picture *image.RGBA // without noise
	shown   *Scene      // what the picture shows
}

// spare holds the buffers of released scenes.
var spare = sync.Pool{New: func() any { return new(cache) }}

func newCache(s *Scene) *cache {
	old, n := spare.Get().(*cache), s.Camera.Size.X*s.Camera.Size.Y
	c := &cache{
		view: s.Camera.View(), middle: s.Board.Middle(), bounds: image.Rectangle{Max: s.Camera.Size},
		plane: resize(old.plane, n), backdrop: resize(old.backdrop, n), work: resize(old.work, n),
		stamps: map[stampKey]*stamp{},
	}
	c.picture = image.NewRGBA(c.bounds)
	for y := range c.bounds.Dy() {
		row := c.plane[c.index(0, y):][:c.bounds.Dx()]
		for x := range row {
			row[x] = vec32(c.view.Plane(r2.Vec{X: float64(x), Y: float64(y)}))
		}
	}
	c.paintBackdrop(s)
	return c
}

func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

func (c *cache) index(x, y int) int { return y*c.bounds.Max.X + x }

// Release hands the scene's buffers on to other scenes, which saves time when there are thousands.
// The scene and its pictures stay valid.
func (s *Scene) Release() {
	if s.cache != nil {
		spare.Put(s.cache)
		s.cache = nil
	}
}

// Render returns a new picture of the scene, with fresh noise and no compression.
// It redraws only what has changed since the last, so the frames of a sequence are cheap.
func (s *Scene) Render() *image.RGBA {
	if c := s.cache; c == nil || c.shown.Camera != s.Camera || c.shown.Board != s.Board || c.shown.Table != s.Table {
		s.Release()
		s.cache = newCache(s)
	}
	c := s.cache
	rows, cols := s.Sensor.kernels()
	reach := max(len(rows), len(cols))
	for _, r := range c.changes(s) {
		if r = r.Inset(-reach).Intersect(c.bounds); r.Empty() {
			continue
		}
		needed := r.Inset(-reach).Intersect(c.bounds)
		c.compose(s, needed)
		c.illuminate(s, needed)
		c.develop(s.Sensor, r)
	}
	c.shown = s.Clone()

	img := &image.RGBA{Pix: slices.Clone(c.picture.Pix), Stride: c.picture.Stride, Rect: c.bounds}
	if s.Sensor.Metering > 0 {
		meter(img, s.Sensor.Metering)
	}
	if s.Sensor.Noise > 0 {
		addNoise(img, s.Sensor.Noise, &s.rng)
	}
	for _, o := range s.Overlays {
		o.draw(img)
	}
	if s.Sensor.Levels > 1 {
		dither(img, s.Sensor.Levels)
	}
	return img
}

// changes returns rectangles that hold every difference between the picture and s.
func (c *cache) changes(s *Scene) []image.Rectangle {
	old := c.shown
	if old == nil || old.Set != s.Set || old.Sensor != s.Sensor || !old.Light.equal(&s.Light) {
		return []image.Rectangle{c.bounds}
	}
	var changes []image.Rectangle
	add := func(r image.Rectangle) {
		if i := slices.IndexFunc(changes, r.Overlaps); i >= 0 {
			changes[i] = changes[i].Union(r)
		} else {
			changes = append(changes, r)
		}
	}
	if !slices.Equal(old.Occluders, s.Occluders) {
		for _, o := range slices.Concat(old.Occluders, s.Occluders) {
			add(c.occluderBounds(s, o))
		}
	}
	for _, p := range slices.Concat(old.Pieces, s.Pieces) {
		if !slices.Contains(old.Pieces, p) || !slices.Contains(s.Pieces, p) {
			add(c.pieceBounds(s, &p).Union(c.pieceShadowBounds(s, &p)))
		}
	}
	return changes
}

// compose paints the unlit colours within r, from back to front.
func (c *cache) compose(s *Scene, r image.Rectangle) {
	for y := r.Min.Y; y < r.Max.Y; y++ {
		copy(c.work[c.index(r.Min.X, y):][:r.Dx()], c.backdrop[c.index(r.Min.X, y):])
	}
	pieces := make([]*Piece, len(s.Pieces))
	for i := range pieces {
		pieces[i] = &s.Pieces[i]
	}
	distance := func(p *Piece) float64 { return r2.Norm2(r2.Sub(s.centre(p), c.view.foot())) }
	slices.SortStableFunc(pieces, func(p, q *Piece) int {
		return cmp.Or(cmp.Compare(p.Lift, q.Lift), cmp.Compare(distance(q), distance(p)))
	})
	for _, p := range pieces {
		c.drawPieceShadow(s, p, r)
	}
	for _, p := range pieces {
		c.drawPiece(s, p, r)
	}
	for _, o := range s.Occluders {
		c.drawOccluder(s, o, r)
	}
}
