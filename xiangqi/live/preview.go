package live

import (
	"image"
	"image/jpeg"
	"io"
	"math"
	"net/http"

	"golang.org/x/image/draw"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/table"
	"github.com/crescent/crescent/xiangqi/vision"
)

// An advice names what is wrong with the picture. The page has the words for it.
type advice string

const (
	adviceNoBoard  advice = "no_board"
	adviceTooSmall advice = "too_small"
	adviceCutOff   advice = "cut_off"
	adviceCovered  advice = "covered"
)

// smallestCell is the width in pixels that [vision.Locate] asks of a cell.
const smallestCell = 20

func adviceFor(s table.State) advice {
	if s.Board.IsZero() || s.Trouble != nil && s.Trouble.Kind == table.EventLost {
		return adviceNoBoard
	}
	for _, c := range s.Board.Corners() {
		if !image.Pt(int(math.Round(c.X)), int(math.Round(c.Y))).In(image.Rectangle{Max: s.Picture}) {
			return adviceCutOff
		}
	}
	switch {
	case s.Board.Lattice().CellSize() < smallestCell:
		return adviceTooSmall
	case s.Trouble != nil && s.Trouble.Kind == table.EventOccluded:
		return adviceCovered
	}
	return ""
}

// servePreviewPicture gives a small copy of the latest frame.
func servePreviewPicture(w http.ResponseWriter, _ *http.Request, b *board) error {
	const longestSide = 800 // pixels
	img, _ := b.table.Picture()
	if img == nil {
		return sendNothing(w)
	}
	size := img.Bounds().Size()
	if side := max(size.X, size.Y); side > longestSide {
		size = size.Mul(longestSide).Div(side)
	}
	small := image.NewRGBA(image.Rect(0, 0, max(1, size.X), max(1, size.Y)))
	draw.ApproxBiLinear.Scale(small, small.Rect, img, img.Bounds(), draw.Src, nil)
	return sendFile(w, "image/jpeg", func(w io.Writer) error { return jpeg.Encode(w, small, nil) })
}

// A placeView says where a board lies in a picture.
type placeView struct {
	Width  int      `json:"width"`
	Height int      `json:"height"`
	Points [][2]int `json:"points"` // the pixels of a0, b0 and so on to i9, or none
}

func newPlaceView(board vision.Board, picture image.Rectangle) placeView {
	v := placeView{picture.Dx(), picture.Dy(), [][2]int{}}
	if board.IsZero() {
		return v
	}
	for rank := range xiangqi.NumRanks {
		for file := range xiangqi.NumFiles {
			p := board.Pixel(xiangqi.SquareAt(file, rank))
			v.Points = append(v.Points, [2]int{int(math.Round(p.X)) - picture.Min.X, int(math.Round(p.Y)) - picture.Min.Y})
		}
	}
	return v
}

func servePreview(w http.ResponseWriter, _ *http.Request, b *board) error {
	img, place := b.table.Picture()
	if img == nil {
		img = image.Rectangle{}
	}
	if adviceFor(b.table.State()) == adviceNoBoard {
		place = vision.Board{}
	}
	return sendJSON(w, http.StatusOK, newPlaceView(place, img.Bounds()))
}
