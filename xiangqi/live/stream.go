package live

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// keepAlive is the longest silence of a stream. By it a page tells a quiet table from a dead connection.
const keepAlive = 10 * time.Second

// stream sends server-sent events until the client goes or the server closes. For each
// edition, news returns what there is to send, given the number of events so far.
func (s *Server) stream(w http.ResponseWriter, r *http.Request, ping string, news func(*edition, int) ([]byte, error)) error {
	limit := maxStreams
	if s.roleOf(r) == spectator {
		limit = maxSpectatorStreams
	}
	if !s.hub.join(limit) {
		return refuse(http.StatusServiceUnavailable, "full", "%d pages are connected, which is the limit", limit)
	}
	defer s.hub.leave()
	w.Header().Set("Content-Type", "text/event-stream")
	ticker := time.NewTicker(keepAlive)
	defer ticker.Stop()

	for text := []byte("retry: 1000\n\n"); ; {
		latest, count := s.hub.current()
		more, err := news(latest, count)
		if err != nil {
			return err
		}
		if write(w, append(text, more...)) != nil || latest.last || r.Method == http.MethodHead {
			return nil
		}
		select {
		case <-r.Context().Done():
			return nil
		case <-latest.outdated:
			text = nil
		case <-ticker.C:
			text = []byte(ping)
		}
	}
}

// serveView streams the whole view whenever it changes. A slow page skips to the newest.
func (s *Server) serveView(w http.ResponseWriter, r *http.Request) error {
	var sent []byte
	lang := languageOf(r)
	return s.stream(w, r, "event: ping\ndata:\n\n", func(latest *edition, _ int) ([]byte, error) {
		view, err := latest.views[lang]()
		if err != nil || bytes.Equal(view, sent) {
			return nil, err
		}
		sent = view
		return fmt.Appendf(nil, "data: %s\n\n", view), nil
	})
}

// serveEvents streams the table's events, from now or from after the Last-Event-ID.
// In place of events that are no longer kept, or were of an earlier run, it sends the state.
func (s *Server) serveEvents(w http.ResponseWriter, r *http.Request) error {
	_, next := s.hub.current()
	if id := r.Header.Get("Last-Event-ID"); id != "" {
		number, thisRun := strings.CutPrefix(id, s.run+"-")
		var err error
		if next, err = strconv.Atoi(number); err != nil || !thisRun {
			next = -1
		}
	}
	lang := languageOf(r)
	return s.stream(w, r, ": ping\n\n", func(_ *edition, count int) ([]byte, error) {
		var text []byte
		add := func(number int, v json.Marshaler) error {
			data, err := v.MarshalJSON()
			text = fmt.Appendf(text, "id: %s-%d\ndata: %s\n\n", s.run, number, data)
			return err
		}
		first := next
		next = count
		events, ok := s.hub.between(first, count)
		if !ok {
			err := add(count, s.table.State())
			return text, err
		}
		for i, e := range events {
			e.Reason = lang.translate(e.Reason)
			if err := add(first+i+1, e); err != nil {
				return nil, err
			}
		}
		return text, nil
	})
}
