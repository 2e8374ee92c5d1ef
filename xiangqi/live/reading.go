package live

import (
	"errors"
	"image"
	"net/http"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/frame"
	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision"
)

// A readingView is the position on one board in a photo.
type readingView struct {
	placeView
	FEN      xiangqi.Position `json:"fen"`
	Doubtful []xiangqi.Square `json:"doubtful"`
}

var errNoPicture = refusal{http.StatusConflict, "no_picture", msg.New("no frame has come yet")}

// serveReading reads each board of the photo in the body or, with the parameter "camera", a board's latest frame.
func (s *Server) serveReading(w http.ResponseWriter, r *http.Request, b *board) error {
	marks, err := parseCorners(r.URL.Query().Get("corners"))
	if err != nil {
		return err
	}
	if err := s.reading.take(r.Context()); err != nil {
		return err
	}
	defer s.reading.release()
	var img image.Image
	var known vision.Board
	if !r.URL.Query().Has("camera") {
		img, err = readPicture(w, r, frame.Limits{MaxBytes: maxPhotoBytes, MaxPixels: maxPhotoPixels}, uploadTimeout)
	} else if img, known = b.table.Picture(); img == nil {
		err = errNoPicture
	}
	if err != nil {
		return err
	}
	views, err := readPositions(img, known, marks)
	if err != nil {
		return refusal{http.StatusUnprocessableEntity, "no_board", err}
	}
	return sendJSON(w, http.StatusOK, views)
}

// readPositions reads the board that is marked or known, or else each one that it finds.
func readPositions(img image.Image, known vision.Board, marks *corners) (views []readingView, err error) {
	boards := []vision.Board{known}
	if marks != nil {
		boards[0], err = marks.locate(img)
	} else if known.IsZero() {
		boards, err = vision.LocateAll(img, nil)
	}
	if err != nil {
		return nil, err
	}
	for _, board := range boards {
		reading, failure := vision.Read(board, img, nil)
		if err = errors.Join(err, failure); failure == nil {
			views = append(views, readingView{newPlaceView(board, img.Bounds()), reading.Position, append([]xiangqi.Square{}, reading.Doubtful...)})
		}
	}
	if views == nil {
		return nil, err
	}
	return views, nil
}

// corners are those of a board as a person has marked them, as shares of the picture's width
// and height: the two on Red's side and then the two on Black's, each pair in either order.
type corners [4][2]float64

// parseCorners reads eight numbers between commas, or returns nil for "".
func parseCorners(text string) (*corners, error) {
	if text == "" {
		return nil, nil
	}
	var c corners
	numbers := strings.Split(text, ",")
	for i, number := range numbers {
		x, err := strconv.ParseFloat(number, 64)
		if err != nil || len(numbers) != 2*len(c) {
			return nil, badRequest(msg.New("the corners must be eight numbers"))
		}
		c[i/2][i%2] = x
	}
	return &c, nil
}

// locate fits a board to the marks.
func (c *corners) locate(img image.Image) (vision.Board, error) {
	var at [4]r2.Vec
	bounds := img.Bounds()
	for i, share := range c {
		// A pixel's centre is a whole number.
		at[i] = r2.Vec{X: float64(bounds.Min.X) + share[0]*float64(bounds.Dx()) - 0.5, Y: float64(bounds.Min.Y) + share[1]*float64(bounds.Dy()) - 0.5}
	}
	forward := r2.Sub(r2.Add(at[2], at[3]), r2.Add(at[0], at[1]))
	if r2.Cross(forward, r2.Sub(at[1], at[0])) < 0 { // a0 is on Red's left
		at[0], at[1] = at[1], at[0]
	}
	if r2.Cross(forward, r2.Sub(at[2], at[3])) < 0 {
		at[2], at[3] = at[3], at[2]
	}
	if _, err := vision.NewBoard(at); err != nil {
		return vision.Board{}, msg.New("those four points are not the corners of a board")
	}
	return vision.Locate(img, &vision.LocateOptions{Corners: &at})
}
