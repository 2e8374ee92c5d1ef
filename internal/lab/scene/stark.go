package scene

import "image"

// Stark returns a scene that suits the published constants of the nine steps: a white
// board in flat light under a fixed camera, dark pieces for Black, and for Red pale ones
// with a bold ring. The pieces are in the start position, on their points.
func Stark() *Scene {
	s := Random(1, &Options{Size: image.Pt(560, 620), MaxTilt: -1, Upright: true})
	s.Table = Table{Surface: Surface{Colour: Grey(1)}}
	b := &s.Board
	b.Surface, b.Ink, b.LineWidth, b.Slogans, b.Fold, b.Scratches = Surface{Colour: Grey(1)}, Grey(0.5), 0.025, 0, 0, 0
	red, black := &s.Set.Looks[0], &s.Set.Looks[1]
	red.Body, red.Ink, red.RingInk, red.Ring, red.RingWidth = Hex(0xf0c8a0), Hex(0xd01010), Hex(0xd01010), 0.88, 0.16
	black.Body, black.Ink, black.Ring = Grey(0.08), Grey(0.6), 0
	for _, look := range []*Look{red, black} {
		look.InlaySize, look.Faded, look.Beads, look.Print = 0, 0, 0, 0.6
	}
	s.Set = Set{Radius: 0.45, Height: 0.2, Looks: s.Set.Looks}
	s.Light, s.Sensor, s.Habits = Light{Gain: Grey(1), Softness: 0.1}, Sensor{Noise: 1}, Habits{}
	s.SetUp(s.Placement())
	return s
}
