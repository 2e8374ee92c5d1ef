// Package sight finds round pieces on a plane and reads the characters on them, with
// two small embedded networks. It knows nothing of boards or of the rules.
//
// [Scan] finds the pieces' top faces; [Cut] takes a picture of one, and
// [Describe] reads it. Lengths on the plane are in cells, the distance between
// neighbouring points. docs/model.md explains the networks and their training.
//
// Every function is safe for concurrent use.
package sight

import (
	_ "embed"
	"image"
	"math"
	"sync"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/internal/nn"
)

// A View is a picture of a plane.
type View struct {
	Image image.Image
	Pixel func(plane r2.Vec) r2.Vec
}

// resample returns a picture of the plane whose top left corner is at origin, with pixels of the size step.
func (v View) resample(size image.Point, origin r2.Vec, step float64) *image.RGBA {
	return grid.NewMap(size, func(p r2.Vec) r2.Vec {
		return v.Pixel(r2.Vec{X: origin.X + (p.X+0.5)*step, Y: origin.Y + (p.Y+0.5)*step})
	}, nil).RGBA(nil, v.Image)
}

var (
	//go:embed detector.bin
	detectorFile []byte
	//go:embed classifier.bin
	classifierFile []byte

	detector   = sync.OnceValue(func() *nn.Net { return mustLoad(NewDetector(), detectorFile) })
	classifier = sync.OnceValue(func() *nn.Net { return mustLoad(NewClassifier(), classifierFile) })
)

func mustLoad(n *nn.Net, file []byte) *nn.Net {
	if err := n.UnmarshalBinary(file); err != nil {
		panic("sight: embedded weights: " + err.Error())
	}
	return n
}

// A workspace is the storage for one run of a network.
type workspace struct {
	input nn.Tensor
	pass  nn.Pass
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// Logistic turns log-odds into a probability.
func Logistic(x float64) float64 { return 1 / (1 + math.Exp(-x)) }
