package vision

import (
	"image"
	"image/color"
	"image/draw"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/frame/paint"
	"github.com/crescent/crescent/internal/glyph"
	"github.com/crescent/crescent/internal/pixels"
	"github.com/crescent/crescent/internal/sight"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision/internal/detect"
)

// The colours of a reading's debug pictures.
var (
	lineInk  = color.RGBA{0, 110, 255, 255}
	sureInk  = color.RGBA{0, 220, 0, 255}
	doubtInk = color.RGBA{255, 0, 200, 255}
	sideInks = [2]color.RGBA{xiangqi.Red: {210, 0, 0, 255}, xiangqi.Black: {0, 0, 0, 255}}
)

// drawReading shows the lattice, and each piece's circle, name and place on the board, over the
// photo. Doubtful points are marked in magenta, with a cross if they are covered.
func drawReading(board Board, img image.Image, reading Reading) image.Image {
	canvas, l := pixels.RGBA(nil, img), board.lattice
	cell := min(l.CellSize(), float64(canvas.Rect.Dx()))
	pen := max(1, cell/45)
	for sq := range xiangqi.Square(xiangqi.NumSquares) {
		if sq.File() > 0 {
			paint.Line(canvas, board.Pixel(sq-1), board.Pixel(sq), pen, lineInk)
		}
		if sq.Rank() > 0 {
			paint.Line(canvas, board.Pixel(sq-boardCols), board.Pixel(sq), pen, lineInk)
		}
	}
	for _, sq := range reading.Doubtful {
		if slices.Contains(reading.Covered, sq) {
			glyph.Kai()['X'].Draw(canvas, board.Pixel(sq), cell/2, doubtInk)
		} else if reading.Position.At(sq) == xiangqi.NoPiece {
			paint.Ring(canvas, board.Pixel(sq), cell/6, 1.5*pen, doubtInk)
		}
	}
	for _, s := range reading.Pieces {
		ink := sureInk
		if s.Confidence < sureConfidence {
			ink = doubtInk
		}
		paint.Ring(canvas, s.Pixel, s.Radius+pen/4, 1.5*pen, ink)
		paint.Disc(canvas, l.Pixel(s.Plane), 2*pen, ink)
		drawBadge(canvas, r2.Add(s.Pixel, r2.Vec{X: 0.85 * s.Radius, Y: -0.85 * s.Radius}), max(7, cell/5), s.Piece)
	}
	return canvas
}

// drawDetections shows each detection's patch in its place on a diagram, with the name that it got.
func drawDetections(found []detect.Detection, pieces []xiangqi.Piece) image.Image {
	const pitch = sight.PatchSize + 12
	canvas := image.NewRGBA(image.Rect(0, 0, boardCols*pitch, boardRows*pitch))
	draw.Draw(canvas, canvas.Rect, image.NewUniform(color.Gray{Y: 200}), image.Point{}, draw.Src)
	for i := range found {
		sq := found[i].Square
		corner := image.Pt(sq.File()*pitch+2, (boardRows-sq.Rank())*pitch-sight.PatchSize-2)
		found[i].Patch.Draw(canvas, corner)
		if pieces[i] != xiangqi.NoPiece {
			drawBadge(canvas, r2.Vec{X: float64(corner.X + sight.PatchSize), Y: float64(corner.Y)}, 9, pieces[i])
		}
	}
	return canvas
}

// drawBadge draws a piece's FEN letter, as a capital, on a disc of its side's colour.
func drawBadge(canvas *image.RGBA, centre r2.Vec, radius float64, p xiangqi.Piece) {
	paint.Disc(canvas, centre, radius, sideInks[p.Side()])
	letter := rune(xiangqi.NewPiece(xiangqi.Red, p.Kind()).String()[0])
	glyph.Kai()[letter].Draw(canvas, centre, 1.7*radius, color.White)
}
