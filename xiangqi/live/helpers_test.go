package live

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/crescent/crescent/xiangqi/engine"
)

// A site is a server on a port of its own, and a client of it.
type site struct {
	*Server
	t    testing.TB
	http *httptest.Server
}

func openSite(t testing.TB, opts Options) *site {
	t.Helper()
	if opts.Table.Robot.Search == nil {
		opts.Table.Robot.Search = &engine.SearchOptions{Depth: 3}
	}
	server, err := Open(&opts)
	if err != nil {
		t.Fatal(err)
	}
	s := &site{server, t, httptest.NewServer(server)}
	t.Cleanup(s.stop)
	return s
}

func (s *site) stop() {
	_ = s.Close() // it may have been closed, or have seen no game
	s.http.CloseClientConnections()
	s.http.Close()
}

// start makes a request such as "GET /api/state". Headers are names and values in turn.
func (s *site) start(route, body string, headers ...string) *http.Response {
	s.t.Helper()
	method, path, _ := strings.Cut(route, " ")
	req, err := http.NewRequestWithContext(s.t.Context(), method, s.http.URL+path, strings.NewReader(body))
	if err != nil {
		s.t.Fatal(err)
	}
	for i := 0; i < len(headers); i += 2 {
		req.Header.Set(headers[i], headers[i+1])
	}
	req.Host = req.Header.Get("Host")
	resp, err := s.http.Client().Do(req)
	if err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(func() { _ = resp.Body.Close() })
	return resp
}

// expect makes a request, which must get the given status, and returns the answer.
func (s *site) expect(status int, route, body string, headers ...string) string {
	s.t.Helper()
	resp := s.start(route, body, headers...)
	data, err := io.ReadAll(resp.Body)
	if err != nil || resp.StatusCode != status {
		s.t.Fatalf("%s %q: status %d, want %d: %v %.300s", route, headers, resp.StatusCode, status, err, data)
	}
	return string(data)
}

// refuses checks the status and the code of a refusal, and that its reason holds some words.
func (s *site) refuses(status int, code, words, route, body string, headers ...string) {
	s.t.Helper()
	if got := parse[refusalJSON](s.t, s.expect(status, route, body, headers...)); got.Code != code || !strings.Contains(got.Reason, words) {
		s.t.Errorf("%s: refused with %+v, want %s and %q", route, got, code, words)
	}
}

func (s *site) command(format string, args ...any) {
	s.t.Helper()
	s.expect(http.StatusOK, "POST /api/commands", fmt.Sprintf(format, args...))
}

// begin shows the server the start position, and gives it some moves by command.
func (s *site) begin(moves ...string) {
	s.t.Helper()
	s.expect(http.StatusOK, "POST /api/frames?still&token="+s.opts.Token, photo(s.t, "before"))
	for _, m := range moves {
		if _, err := s.Table().DoLine(s.t.Context(), "move "+m); err != nil {
			s.t.Fatal(err)
		}
	}
}

func (s *site) moves() string { return strings.Trim(fmt.Sprint(s.Table().State().Moves), "[]") }

// photo returns the JPEG of the start position ("before") or of the one after h2e2 ("after").
func photo(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile("../../testdata/" + name + ".jpg")
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func parse[T any](t testing.TB, text string) (v T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &v); err != nil {
		t.Fatalf("%v in %.300s", err, text)
	}
	return v
}

// A listener reads server-sent events.
type listener struct {
	t     testing.TB
	body  io.ReadCloser
	lines *bufio.Scanner
	id    string // of the latest
}

func (s *site) listen(route string, headers ...string) *listener {
	s.t.Helper()
	resp := s.start("GET "+route, "", headers...)
	if resp.StatusCode != http.StatusOK || resp.Header.Get("Content-Type") != "text/event-stream" {
		s.t.Fatalf("%s: status %d, type %q", route, resp.StatusCode, resp.Header.Get("Content-Type"))
	}
	l := &listener{t: s.t, body: resp.Body, lines: bufio.NewScanner(resp.Body)}
	l.lines.Buffer(nil, 1<<20)
	return l
}

// until returns the data of the next event that holds the text, or "" if none comes.
func (l *listener) until(text string) string {
	defer time.AfterFunc(30*time.Second, func() { _ = l.body.Close() }).Stop()
	for l.lines.Scan() {
		if id, ok := bytes.CutPrefix(l.lines.Bytes(), []byte("id: ")); ok {
			l.id = string(id)
		} else if data, ok := bytes.CutPrefix(l.lines.Bytes(), []byte("data: ")); ok && bytes.Contains(data, []byte(text)) {
			return string(data)
		}
	}
	l.t.Errorf("no event with %s", text)
	return ""
}

// currentView returns what a page that connects now is told.
func (s *site) currentView() boardView {
	s.t.Helper()
	l := s.listen("/api/view?board=1&token=" + s.opts.Token)
	defer l.body.Close() //nolint:errcheck // read only
	return parse[struct{ View boardView }](s.t, l.until("{")).View
}

// id returns the parameter that names the first board's game.
func (s *site) id() string { return "id=" + string(s.Table().State().GameID) }

// openFolder opens a site whose folder has files of those names and contents. It records into games.pgn.
func openFolder(t testing.TB, opts Options, files map[string]string) *site {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	opts.Table.Output, opts.Table.File.Resume = filepath.Join(dir, "games.pgn"), true
	return openSite(t, opts)
}
