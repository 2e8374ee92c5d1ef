package blob

import "math"

// Moments are the second central moments of a blob's pixel centres, divided by
// its area: the covariance of their coordinates.
type Moments struct{ XX, XY, YY float64 }

// Moments returns the second moments of b. Area and Centroid are the lower ones.
func (b Blob) Moments() Moments {
	runs := b.Runs()
	if len(runs) == 0 {
		return Moments{}
	}
	var m Moments
	for _, run := range runs {
		n := float64(run.X1 - run.X0)
		dx, dy := float64(run.X0)+(n-1)/2-b.Centroid.X, float64(run.Y)-b.Centroid.Y
		m.XX += n * (dx*dx + (n*n-1)/12)
		m.XY += n * dx * dy
		m.YY += n * dy * dy
	}
	area := float64(b.Area)
	return Moments{m.XX / area, m.XY / area, m.YY / area}
}

// Angle returns the direction of the major axis, from -π/2 to π/2.
func (m Moments) Angle() float64 {
	return math.Atan2(2*m.XY, m.XX-m.YY) / 2
}

// Radii returns the semi-axes of the solid ellipse that has these moments.
func (m Moments) Radii() (major, minor float64) {
	mean, spread := (m.XX+m.YY)/2, math.Hypot((m.XX-m.YY)/2, m.XY)
	return 2 * math.Sqrt(mean+spread), 2 * math.Sqrt(max(mean-spread, 0))
}
