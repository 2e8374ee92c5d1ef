package live

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/crescent/crescent/internal/msg"
)

const (
	// keepAlive is the longest silence of a stream. By it a page tells a quiet table from a dead connection.
	keepAlive = 10 * time.Second
	// lookInterval is how often a stream looks for what no event tells, such as a file that was edited by hand.
	lookInterval = time.Second
)

// stream sends server-sent events until the client goes or the server closes. News returns what there is to send.
func (s *Server) stream(w http.ResponseWriter, r *http.Request, ping string, news func() ([]byte, error)) error {
	limit := maxStreams
	if s.roleOf(r) == spectator {
		limit = maxSpectatorStreams
	}
	if !s.hub.join(limit) {
		return refusal{http.StatusServiceUnavailable, "full", msg.Errorf("%d pages are connected, which is the limit", limit)}
	}
	defer s.hub.leave()
	w.Header().Set("Content-Type", "text/event-stream")
	ticker := time.NewTicker(lookInterval)
	defer ticker.Stop()

	var spoke time.Time
	for text := []byte("retry: 1000\n\n"); ; text = nil {
		changed, last := s.hub.next()
		more, err := news()
		if err != nil {
			return err
		}
		if text = append(text, more...); text == nil && time.Since(spoke) >= keepAlive {
			text = []byte(ping)
		}
		if text != nil {
			spoke, err = time.Now(), write(w, text)
		}
		if err != nil || last || r.Method == http.MethodHead {
			return nil
		}
		select {
		case <-r.Context().Done():
			return nil
		case <-changed:
		case <-ticker.C:
		}
	}
}

// A digest is what one page has been sent.
type digest struct {
	tiles   map[int][]byte // nil at first
	view    []byte
	archive uint64
}

// serveView streams the tile of every board and, given the parameter "board", the whole view of
// that one, each whenever it changes. A slow page skips to the newest.
func (s *Server) serveView(w http.ResponseWriter, r *http.Request) error {
	var shown *board
	if r.URL.Query().Has("board") {
		var err error
		if shown, err = s.boardOf(r); err != nil {
			return err
		}
	}
	var sent digest
	who, lang := s.roleOf(r), languageOf(r)
	return s.stream(w, r, "event: ping\ndata:\n\n", func() ([]byte, error) { return s.news(&sent, shown, who, lang) })
}

// news returns the event that brings a page up to date, or nil. It is put together from
// JSON that all pages share, since encoding it again for each would take most of the time.
func (s *Server) news(sent *digest, shown *board, who role, lang language) ([]byte, error) {
	var members, tiles [][]byte
	whole := sent.tiles == nil
	if whole {
		sent.tiles, members = map[int][]byte{}, append(members, []byte(`"whole":true`))
	}
	for _, b := range s.allBoards() {
		tile, err := b.edition().tile()
		if err != nil {
			return nil, err
		}
		if !bytes.Equal(tile, sent.tiles[b.number]) {
			sent.tiles[b.number], tiles = tile, append(tiles, tile)
		}
	}
	if tiles != nil {
		members = append(members, fmt.Appendf(nil, `"tiles":[%s]`, bytes.Join(tiles, []byte(","))))
	}
	if shown != nil {
		view, err := shown.edition().views[who][lang]()
		if err != nil {
			return nil, err
		}
		if !bytes.Equal(view, sent.view) {
			sent.view, members = view, append(members, append([]byte(`"view":`), view...))
		}
		if version := s.archive.Version(); whole || version != sent.archive {
			sent.archive, members = version, append(members, fmt.Appendf(nil, `"archive":%d`, version))
		}
	}
	if members == nil {
		return nil, nil
	}
	return fmt.Appendf(nil, "data: {%s}\n\n", bytes.Join(members, []byte(","))), nil
}

// serveEvents streams a table's events, from now or from after the Last-Event-ID.
// In place of events that are no longer kept, or were of an earlier run, it sends the state.
func (s *Server) serveEvents(w http.ResponseWriter, r *http.Request, b *board) error {
	next, _ := b.log.status()
	if id := r.Header.Get("Last-Event-ID"); id != "" {
		number, thisRun := strings.CutPrefix(id, s.run+"-")
		var err error
		if next, err = strconv.Atoi(number); err != nil || !thisRun {
			next = -1
		}
	}
	lang := languageOf(r)
	return s.stream(w, r, ": ping\n\n", func() ([]byte, error) {
		var text []byte
		add := func(number int, v json.Marshaler) error {
			data, err := v.MarshalJSON()
			text = fmt.Appendf(text, "id: %s-%d\ndata: %s\n\n", s.run, number, data)
			return err
		}
		first := next
		next, _ = b.log.status()
		events, ok := b.log.between(first, next)
		if !ok {
			err := add(next, b.table.State())
			return text, err
		}
		for i, e := range events {
			e.Reason = lang.say(e.Why())
			if err := add(first+i+1, e); err != nil {
				return nil, err
			}
		}
		return text, nil
	})
}
