package live

import (
	"bytes"
	"errors"
	"image"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/crescent/crescent/frame"
	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi/table"
)

// A sender is a client that posts frames.
type sender struct {
	id          string
	frames      int
	began, last time.Time
	time        time.Duration // of its latest frame
}

type frameAnswer struct {
	Frame  int `json:"frame"`
	Boards int `json:"boards,omitempty"` // as in a sourceView
}

// serveFrame takes one picture from a client, and answers once the table has seen it.
func (s *Server) serveFrame(w http.ResponseWriter, r *http.Request, b *board) error {
	query := r.URL.Query()
	f, err := parseFrame(query)
	if err != nil {
		return err
	}
	if err := b.feeding.take(r.Context()); err != nil {
		return err
	}
	defer b.feeding.release()
	if f.Image, err = readPicture(w, r, frame.Limits{MaxBytes: maxFrameBytes, MaxPixels: maxFramePixels}, frameTimeout); err != nil {
		return err
	}
	if err := b.admit(query, f.Time); err != nil {
		return err
	}

	from := &b.source.sender
	time.Sleep(time.Until(from.last.Add(time.Second / maxFrameRate)))
	if from.last = time.Now(); !query.Has("time") {
		f.Time = from.last.Sub(from.began)
	}
	f.Index, from.frames, from.time = from.frames, from.frames+1, f.Time
	for _, each := range b.audience() {
		each.table.SetSource(query.Get("name"))
	}
	if err := b.feed(s.ctx, f, sourceView{}); errors.Is(err, table.ErrClosed) {
		return refusal{http.StatusServiceUnavailable, "closed", err}
	} else if err != nil {
		return err
	}
	return sendJSON(w, http.StatusOK, frameAnswer{f.Index, b.source.status().Boards})
}

// admit lets a frame's sender be the source, unless another is. One that says
// "first" takes over from another client, and begins its times anew unless it goes on with them.
func (b *board) admit(query url.Values, at time.Duration) error {
	now, from := b.source.status(), &b.source.sender
	same := query.Get("sender") == from.id && (!query.Has("first") || query.Has("time") && at > 0)
	switch {
	case now.Shared && now.State == sourceRunning:
		return refusal{http.StatusConflict, "source_taken", msg.New("the first board's camera is watching this board too")}
	case now.Own && now.State != sourceEnded:
		return refusal{http.StatusConflict, "source_taken", msg.New("the server is watching a source of its own")}
	case now.State == sourceRunning && !same && !query.Has("first"):
		return refusal{http.StatusConflict, "source_taken", msg.New("another device has taken over as the camera")}
	case same && from.frames > 0 && now.State != sourceEnded && (at >= from.time || !query.Has("time")):
		return nil
	}
	*from = sender{id: query.Get("sender"), began: time.Now(), last: from.last}
	if b.source.census = (census{}); now.State == sourceNone {
		return nil
	}
	return b.flush(b.server.ctx, nil)
}

// serveLastFrame ends a client's source, if it still is the source.
func (s *Server) serveLastFrame(w http.ResponseWriter, r *http.Request, b *board) error {
	if err := b.feeding.take(r.Context()); err != nil {
		return err
	}
	defer b.feeding.release()
	if from := b.source.sender; from.frames > 0 && from.id == r.URL.Query().Get("sender") && !b.source.status().Own {
		if err := b.flush(s.ctx, nil); err != nil {
			return err
		}
	}
	return sendNothing(w)
}

// parseFrame reads what a request says of its frame.
func parseFrame(query url.Values) (frame.Frame, error) {
	const longest = 7 * 24 * 60 * 60 // seconds
	seconds, timeErr := parseNumber(query, "time", longest)
	progress, progressErr := parseNumber(query, "progress", 1)
	f := frame.Frame{Time: time.Duration(seconds * float64(time.Second)), Progress: progress, Still: query.Has("still")}
	if len(query.Get("name")) > maxNameBytes {
		return f, badRequest(msg.Errorf("the name is longer than %d bytes", maxNameBytes))
	}
	return f, errors.Join(timeErr, progressErr)
}

// parseNumber returns a parameter from 0 to most, or 0 if it is absent.
func parseNumber(query url.Values, name string, most int) (float64, error) {
	x, err := strconv.ParseFloat(query.Get(name), 64)
	if query.Has(name) && (err != nil || !(x >= 0 && x <= float64(most))) {
		return 0, refusal{http.StatusBadRequest, "bad_request", msg.Errorf("the parameter %q must be a number from %d to %d", name, 0, most)}
	}
	return x, nil
}

// readPicture decodes the picture that is a request's body.
func readPicture(w http.ResponseWriter, r *http.Request, limits frame.Limits, timeout time.Duration) (image.Image, error) {
	body, err := readBody(w, r, limits.MaxBytes, timeout)
	if err != nil {
		return nil, err
	}
	img, err := frame.Decode(bytes.NewReader(body), &limits)
	if errors.Is(err, frame.ErrTooLarge) {
		return nil, refusal{http.StatusRequestEntityTooLarge, "too_large", err}
	} else if err != nil {
		return nil, refusal{http.StatusBadRequest, "bad_picture", err}
	}
	return img, nil
}
