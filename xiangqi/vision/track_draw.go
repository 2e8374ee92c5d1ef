package vision

import (
	"fmt"
	"image"
	"image/color"

	"github.com/crescent/crescent/circle"
	"github.com/crescent/crescent/xiangqi"
)

// eventStage names an event's picture, such as "frame12-move-h2e2-committed".
func eventStage(e Event) string {
	name := fmt.Sprintf("frame%d-%v", e.Frame, e.Kind)
	if e.Move != (xiangqi.Move{}) {
		name += "-" + e.Move.String()
	}
	if e.Status != 0 {
		name += "-" + e.Status.String()
	}
	return name
}

// drawEvent marks each piece of the event's position in its side's colour, the
// event's points in amber, and its move with an arrow: blue while provisional,
// green once committed, and otherwise red.
func drawEvent(board Board, img image.Image, e Event) image.Image {
	picture := newOverlay(img)
	if board.IsZero() || e.Kind == EventLost {
		return picture.RGBA
	}
	red, cell := color.NRGBA{230, 30, 30, 230}, board.lattice.CellSize()
	for sq, piece := range e.Position.Placement() {
		if piece != xiangqi.NoPiece {
			ink := [...]color.NRGBA{xiangqi.Red: red, xiangqi.Black: {0, 0, 0, 230}}[piece.Side()]
			picture.ring(circle.Circle{Center: board.Pixel(xiangqi.Square(sq)), Radius: 0.46 * cell}, cell/24, ink)
		}
	}
	for _, sq := range e.Points {
		picture.ring(circle.Circle{Center: board.Pixel(sq), Radius: 0.55 * cell}, cell/16, amber)
	}
	if e.Move != (xiangqi.Move{}) {
		ink := [...]color.NRGBA{0: red, Provisional: {0, 110, 255, 230}, Committed: {0, 170, 60, 230}, Revised: red}[e.Status]
		picture.arrow(board.Pixel(e.Move.From), board.Pixel(e.Move.To), cell/10, ink)
	}
	return picture.RGBA
}
