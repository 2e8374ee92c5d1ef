package live

import (
	"bytes"
	"context"
	"errors"
	"image"
	"net/http"
	"net/url"
	"strconv"
	"sync"
	"time"

	"github.com/crescent/crescent/frame"
	"github.com/crescent/crescent/xiangqi/table"
)

// A sourceState says whether frames are coming.
type sourceState string

const (
	sourceNone    sourceState = "none"
	sourceRunning sourceState = "running"
	sourceStalled sourceState = "stalled"
	sourceEnded   sourceState = "ended"
)

// stallTime is the pause after which a source counts as stalled. A camera sends several frames a second.
const stallTime = 5 * time.Second

// A sourceView is what the page knows of the source.
type sourceView struct {
	State   sourceState `json:"state"`
	Own     bool        `json:"own,omitempty"` // it is the program's, and not a client's
	Name    string      `json:"name,omitempty"`
	Percent int         `json:"percent,omitempty"`
	Error   string      `json:"error,omitempty"`
	Advice  advice      `json:"advice,omitempty"`
}

// A source keeps track of who supplies the frames.
type source struct {
	changed func()
	stall   *time.Timer

	mu   sync.Mutex
	view sourceView

	sender sender // guarded by the server's feeding slot
}

// A sender is a client that posts frames.
type sender struct {
	id          string
	frames      int
	began, last time.Time
	time        time.Duration // of its latest frame
}

func (s *source) open(name string, changed func()) {
	s.changed, s.view = changed, sourceView{State: sourceNone}
	if name != "" {
		s.view = sourceView{State: sourceRunning, Own: true, Name: name}
	}
	s.stall = time.AfterFunc(stallTime, func() {
		s.update(func(v *sourceView) {
			if v.State == sourceRunning {
				v.State = sourceStalled
			}
		})
	})
}

func (s *source) status() sourceView {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.view
}

func (s *source) update(change func(*sourceView)) {
	s.mu.Lock()
	before := s.view
	change(&s.view)
	after := s.view
	s.mu.Unlock()
	if after != before {
		s.changed()
	}
}

// Feed gives the table a frame of the program's own source, as [table.Table.Feed] does.
// Until [Server.Flush], clients cannot send frames.
func (s *Server) Feed(ctx context.Context, f frame.Frame) error {
	return s.feed(ctx, f, sourceView{Own: true, Name: s.opts.Source})
}

func (s *Server) feed(ctx context.Context, f frame.Frame, from sourceView) error {
	s.source.stall.Stop() // the engine may think for longer
	defer s.source.stall.Reset(stallTime)
	err := s.table.Feed(ctx, f)
	from.State, from.Percent, from.Advice = sourceRunning, int(100*f.Progress), adviceFor(s.table.State())
	s.source.update(func(v *sourceView) { *v = from })
	return err
}

// Flush ends a source, as [table.Table.Flush] does. The page then offers to choose
// another, and shows the cause if that is not nil.
func (s *Server) Flush(ctx context.Context, cause error) error {
	err := s.table.Flush(ctx)
	s.source.update(func(v *sourceView) {
		if v.State = sourceEnded; cause != nil {
			v.Error = cause.Error()
		}
	})
	return err
}

// serveFrame takes one picture from a client, and answers once the table has seen it.
func (s *Server) serveFrame(w http.ResponseWriter, r *http.Request) error {
	if err := s.feeding.take(r.Context()); err != nil {
		return err
	}
	defer s.feeding.release()
	query := r.URL.Query()
	f, err := parseFrame(query)
	if err != nil {
		return err
	}
	limits := frame.Limits{MaxBytes: maxFrameBytes, MaxPixels: maxFramePixels}
	if f.Image, err = readPicture(w, r, limits, frameTimeout); err != nil {
		return err
	}
	if err := s.admit(query, f.Time); err != nil {
		return err
	}

	from := &s.source.sender
	time.Sleep(time.Until(from.last.Add(time.Second / maxFrameRate)))
	if from.last = time.Now(); !query.Has("time") {
		f.Time = from.last.Sub(from.began)
	}
	f.Index, from.frames, from.time = from.frames, from.frames+1, f.Time
	if err := s.feed(s.ctx, f, sourceView{}); errors.Is(err, table.ErrClosed) {
		return refusal{http.StatusServiceUnavailable, "closed", err}
	} else if err != nil {
		return err
	}
	return sendJSON(w, http.StatusOK, map[string]int{"frame": f.Index})
}

// admit lets a frame's sender be the source, unless another is. One that says
// "first" takes over from another client, and begins its times anew.
func (s *Server) admit(query url.Values, at time.Duration) error {
	now, from := s.source.status(), &s.source.sender
	same := query.Get("sender") == from.id && !query.Has("first")
	switch {
	case now.Own && now.State != sourceEnded:
		return refuse(http.StatusConflict, "source_taken", "the server is watching a source of its own")
	case now.State == sourceRunning && !same && !query.Has("first"):
		return refuse(http.StatusConflict, "source_taken", "another device has taken over as the camera")
	case same && from.frames > 0 && now.State != sourceEnded && (at >= from.time || !query.Has("time")):
		return nil
	}
	*from = sender{id: query.Get("sender"), began: time.Now(), last: from.last}
	if now.State == sourceNone {
		return nil
	}
	return s.table.Flush(s.ctx)
}

// serveLastFrame ends a client's source, if it still is the source.
func (s *Server) serveLastFrame(w http.ResponseWriter, r *http.Request) error {
	if err := s.feeding.take(r.Context()); err != nil {
		return err
	}
	defer s.feeding.release()
	if from := s.source.sender; from.frames > 0 && from.id == r.URL.Query().Get("sender") && !s.source.status().Own {
		if err := s.Flush(s.ctx, nil); err != nil {
			return err
		}
	}
	w.WriteHeader(http.StatusNoContent)
	return nil
}

// parseFrame reads what a request says of its frame.
func parseFrame(query url.Values) (frame.Frame, error) {
	const longest = 7 * 24 * 60 * 60 // seconds
	seconds, timeErr := parseNumber(query, "time", longest)
	progress, progressErr := parseNumber(query, "progress", 1)
	f := frame.Frame{Time: time.Duration(seconds * float64(time.Second)), Progress: progress, Still: query.Has("still")}
	return f, errors.Join(timeErr, progressErr)
}

// parseNumber returns a parameter from 0 to most, or 0 if it is absent.
func parseNumber(query url.Values, name string, most int) (float64, error) {
	x, err := strconv.ParseFloat(query.Get(name), 64)
	if query.Has(name) && (err != nil || !(x >= 0 && x <= float64(most))) {
		return 0, refuse(http.StatusBadRequest, "bad_request", "the parameter %q must be a number from 0 to %d", name, most)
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
