package live

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/png"
	"io"
	"io/fs"
	"mime"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/engine"
	"github.com/crescent/crescent/xiangqi/record"
	"github.com/crescent/crescent/xiangqi/table"
)

const undo = `{"command":"undo"}`

func TestOnlyThisMachinesNamesAreAnswered(t *testing.T) {
	s := openSite(t, Options{Hosts: []string{"club.test"}})
	for _, host := range []string{"localhost:80", "127.0.0.1", "[::1]:8090", "Club.Test:8090"} {
		s.expect(200, "GET /api/state", "", "Host", host)
	}
	for _, host := range []string{"other.test", "localhost.other.test:8090", "127.0.0.1.other.test", "192.0.2.7"} {
		for _, route := range []string{"GET /", "GET /api/state", "POST /api/commands"} {
			s.refuses(403, "bad_host", "does not answer", route, "", "Host", host)
		}
	}
}

func TestAnotherSiteCanNeitherReadNorCommand(t *testing.T) {
	s := openSite(t, Options{})
	s.begin("h2e2")
	for _, headers := range [][]string{
		{"Origin", "https://other.test"}, {"Origin", "null"}, {"Origin", "http://127.0.0.1:1"},
		{"Sec-Fetch-Site", "cross-site"}, {"Sec-Fetch-Site", "same-site"}, {"Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "document"},
	} {
		for _, route := range []string{"POST /api/commands", "POST /api/frames", "GET /api/events", "GET /api/preview.jpg", "OPTIONS /api/commands"} {
			s.refuses(403, "bad_origin", "another site", route, undo, headers...)
		}
	}
	s.expect(200, "GET /", "", "Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "document") // a link
	s.refuses(403, "bad_origin", "another site", "GET /", "", "Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "iframe")
	if s.moves() != "h2e2" {
		t.Errorf("the moves are %q", s.moves())
	}
	s.expect(200, "POST /api/commands", undo, "Origin", s.http.URL, "Sec-Fetch-Site", "same-origin")
}

func TestTokensGiveRoles(t *testing.T) {
	s := openSite(t, Options{Token: "lead", WatchToken: "watch", PublicURL: "https://club.test/"})
	s.begin("h2e2")
	reading := []string{
		"GET /", "GET /overlay", "GET /api/state", "GET /api/games.pgn", "GET /api/games/1.pgn", "GET /api/session",
		"GET /room", "GET /api/archive", "GET /api/archive/download",
	}
	changing := []string{
		"POST /api/commands", "POST /api/frames", "DELETE /api/frames", "POST /api/aim", "GET /api/preview",
		"GET /api/preview.jpg", "POST /api/read", "POST /api/analysis", "POST /api/review", "GET /api/qr.png",
		"POST /api/boards", "POST /api/audience", "POST /api/archive/open", "POST /api/archive/game", "POST /api/archive/proposals",
		"POST /api/archive/mend", "POST /api/archive/join", "GET /api/archive/picture",
	}
	for _, route := range append([]string{"GET /api/events", "GET /api/view"}, append(reading, changing...)...) {
		for _, query := range []string{"", "?token=", "?token=lea"} {
			s.refuses(401, "no_token", "token", route+query, undo)
		}
	}
	for _, route := range reading {
		if answer := s.expect(200, route+"?token=watch", ""); strings.Contains(answer, "lead") && route != "GET /" {
			t.Errorf("%s tells a spectator the organiser's token", route)
		}
	}
	for _, route := range changing {
		s.refuses(403, "read_only", "watching only", route+"?token=watch", undo)
	}
	if v := parse[sessionView](t, s.expect(200, "GET /api/session", "", "Authorization", "Bearer lead")); v.PublicURL != "https://club.test/" || v.WatchToken != "watch" {
		t.Errorf("the organiser's session: %+v", v)
	}
	if _, err := png.Decode(strings.NewReader(s.expect(200, "GET /api/qr.png?token=lead", ""))); err != nil {
		t.Error(err)
	}

	cookie := s.start("GET /?token=lead", "").Cookies()[0]
	jar := cookie.Name + "=" + cookie.Value
	if !cookie.HttpOnly || len(s.start("GET /?token=watch", "", "Cookie", jar).Cookies()) > 0 {
		t.Errorf("a script can read the organiser's cookie, or the spectators' address replaces it: %v", cookie)
	}
	s.refuses(403, "read_only", "watching only", "POST /api/commands?token=watch", undo, "Cookie", jar)
	s.expect(200, "POST /api/commands", undo, "Cookie", jar)

	if _, err := Open(&Options{WatchToken: "watch"}); err == nil {
		t.Error("a token for spectators was taken, though anyone could command")
	}
}

var linkPattern = regexp.MustCompile(`(?:src|href)="([^"#]+)"`)

func TestThePageLoadsOnlyItsOwnFiles(t *testing.T) {
	s := openSite(t, Options{})
	for _, route := range []string{"GET /", "GET /overlay", "GET /room", "GET /assets/main.js", "GET /api/state", "GET /missing"} {
		h := s.start(route, "").Header
		policy := h.Get("Content-Security-Policy")
		if !strings.HasPrefix(policy, "default-src 'none';") || strings.Contains(policy, "unsafe") || h.Get("X-Content-Type-Options") != "nosniff" {
			t.Errorf("%s: %v", route, h)
		}
	}
	forbidden := regexp.MustCompile(`innerHTML|outerHTML|insertAdjacentHTML|eval\(|https?://[^"']*`)
	names, _ := fs.Glob(pageFiles, "page/*")
	for _, name := range names {
		data, _ := pageFiles.ReadFile(name)
		for _, found := range forbidden.FindAllString(string(data), -1) {
			if found != "http://www.w3.org/2000/svg" {
				t.Errorf("%s holds %s", name, found)
			}
		}
	}
}

func TestNamesStayText(t *testing.T) {
	const name = `<b>"林"</b> ../\; 100%`
	s := openSite(t, Options{})
	s.begin("h2e2")
	s.command(`{"command":"tag","name":"Red","value":%q}`, name)
	if got := s.currentView().Game.Red; got != name {
		t.Errorf("the view has %q", got)
	}
	resp := s.start("GET /api/games/1.pgn", "")
	kind, params, err := mime.ParseMediaType(resp.Header.Get("Content-Disposition"))
	if err != nil || kind != "attachment" || !strings.HasSuffix(params["filename"], "-01-b-林-b-100.pgn") {
		t.Errorf("the file is named by %q", resp.Header.Get("Content-Disposition"))
	}
	for g, err := range record.Read(resp.Body, nil) {
		if err != nil || g.Tags.Get("Red") != name {
			t.Errorf("the record: %v, %+v", err, g)
		}
	}
}

// blankPNG returns a PNG, which is small whatever its size.
func blankPNG(t testing.TB, width, height int) string {
	var b bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&b, image.NewGray(image.Rect(0, 0, width, height))); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestUploadsHaveLimits(t *testing.T) {
	s := openSite(t, Options{})
	for route, limit := range map[string]int{"/api/commands": maxJSONBytes, "/api/frames": maxFrameBytes, "/api/read": maxPhotoBytes, "/api/archive/open": maxRecordBytes} {
		w := httptest.NewRecorder()
		s.ServeHTTP(w, httptest.NewRequest("POST", "http://localhost"+route, bytes.NewReader(make([]byte, limit+1))))
		if w.Code != 413 || !strings.Contains(w.Body.String(), fmt.Sprintf("limit of %d KiB", limit>>10)) {
			t.Errorf("%s: status %d, %s", route, w.Code, w.Body)
		}
	}
	s.refuses(413, "too_large", "16 megapixels", "POST /api/frames", blankPNG(t, 4001, 4000))
	s.refuses(400, "bad_picture", "not a readable picture", "POST /api/frames", "a letter")
	s.refuses(400, "bad_picture", "damaged", "POST /api/frames", photo(t, "before")[:9000])
	s.refuses(400, "bad_request", `"time"`, "POST /api/frames?time=NaN", photo(t, "before"))
	s.refuses(422, "no_board", "no xiangqi board", "POST /api/read", blankPNG(t, 200, 200))
	if v := s.currentView(); v.Source.State != sourceNone {
		t.Errorf("a refused frame began a source: %+v", v.Source)
	}
}

// inBubble runs a test on a server without a network, under a fake clock.
func inBubble(t *testing.T, opts Options, test func(t *testing.T, s *Server)) {
	synctest.Test(t, func(t *testing.T) {
		s, err := Open(&opts)
		if err != nil {
			t.Fatal(err)
		}
		defer s.Close() //nolint:errcheck // it has seen no game
		test(t, s)
	})
}

// serve answers a request in a goroutine, and then sends the answer.
func serve(ctx context.Context, s *Server, method, path, body string) <-chan *httptest.ResponseRecorder {
	done := make(chan *httptest.ResponseRecorder, 1)
	go func() {
		w := httptest.NewRecorder()
		s.ServeHTTP(w, httptest.NewRequestWithContext(ctx, method, "http://localhost"+path, strings.NewReader(body)))
		done <- w
	}()
	synctest.Wait()
	return done
}

func TestAFastSenderIsSlowedDown(t *testing.T) {
	inBubble(t, Options{}, func(t *testing.T, s *Server) {
		began, picture := time.Now(), blankPNG(t, 16, 16)
		for range maxFrameRate + 1 {
			if w := <-serve(t.Context(), s, "POST", "/api/frames", picture); w.Code != 200 {
				t.Fatal(w.Body)
			}
		}
		if took := time.Since(began).Round(time.Millisecond); took != time.Second {
			t.Errorf("a second's frames took %v", took)
		}
	})
}

func TestSpectatorsCannotShutOutTheOrganiser(t *testing.T) {
	inBubble(t, Options{Token: "lead", WatchToken: "watch"}, func(t *testing.T, s *Server) {
		ctx, leave := context.WithCancel(t.Context())
		admitted := func(token string) (n int) {
			for ; n <= maxStreams; n++ {
				select {
				case w := <-serve(ctx, s, "GET", "/api/view?token="+token, ""):
					if w.Code != 503 || !strings.Contains(w.Body.String(), "which is the limit") {
						t.Errorf("status %d, %s", w.Code, w.Body)
					}
					return n
				default:
				}
			}
			return n
		}
		if watching, leading := admitted("watch"), admitted("lead"); watching != maxSpectatorStreams || watching+leading != maxStreams {
			t.Errorf("%d spectators and %d organisers were admitted", watching, leading)
		}
		leave()
		if synctest.Wait(); s.hub.streams != 0 {
			t.Errorf("%d places stay taken", s.hub.streams)
		}
	})
}

// A ponderer is an engine that thinks for as long as it may.
type ponderer struct{}

func (ponderer) Search(ctx context.Context, _ *xiangqi.Game, _ *engine.SearchOptions) (engine.Result, error) {
	<-ctx.Done()
	return engine.Result{}, ctx.Err()
}

func TestAnalysisHasLimits(t *testing.T) {
	inBubble(t, Options{Table: table.Options{Engine: ponderer{}}}, func(t *testing.T, s *Server) {
		ask := func(ctx context.Context) <-chan *httptest.ResponseRecorder {
			return serve(ctx, s, "POST", "/api/analysis", fmt.Sprintf(`{"fen":%q}`, xiangqi.Start().FEN()))
		}
		ctx, leave := context.WithCancel(t.Context())
		ask(ctx)
		if w := <-ask(t.Context()); w.Code != 429 || w.Header().Get("Retry-After") == "" {
			t.Errorf("a second analysis: status %d, %s", w.Code, w.Body)
		}
		leave() // which frees the engine
		if w := <-ask(t.Context()); w.Code != 422 || !strings.Contains(w.Body.String(), "limit of 30s") {
			t.Errorf("an endless analysis: status %d, %s", w.Code, w.Body)
		}
	})
}

func TestAReviewHoldsUpNoPhoto(t *testing.T) {
	inBubble(t, Options{Table: table.Options{Engine: ponderer{}}}, func(t *testing.T, s *Server) {
		if _, err := s.DoLine(t.Context(), "move h2e2"); err != nil {
			t.Fatal(err)
		}
		review := serve(t.Context(), s, "POST", "/api/review?id="+string(s.Table().State().GameID), "")
		if w := <-serve(t.Context(), s, "POST", "/api/read", blankPNG(t, 64, 64)); !strings.Contains(w.Body.String(), "no_board") || len(review) > 0 {
			t.Errorf("status %d, %s", w.Code, w.Body)
		}
	})
}

// A stuckWriter is a client that takes nothing.
type stuckWriter struct {
	*httptest.ResponseRecorder
	deadline time.Time
}

func (w *stuckWriter) SetWriteDeadline(t time.Time) error {
	w.deadline = t
	return nil
}

func (w *stuckWriter) Write([]byte) (int, error) {
	time.Sleep(time.Until(w.deadline))
	return 0, os.ErrDeadlineExceeded
}

func TestASlowClientDelaysNoOne(t *testing.T) {
	inBubble(t, Options{}, func(t *testing.T, s *Server) {
		for _, route := range []string{"events", "view", "games.pgn"} {
			go s.ServeHTTP(&stuckWriter{ResponseRecorder: httptest.NewRecorder()}, httptest.NewRequest("GET", "http://localhost/api/"+route, nil))
		}
		ctx, leave := context.WithCancel(t.Context())
		began, quick := time.Now(), serve(ctx, s, "GET", "/api/events", "")
		for range 2 * keptEvents {
			<-serve(ctx, s, "POST", "/api/commands", `{"command":"state"}`)
		}
		download := <-serve(ctx, s, "GET", "/api/games.pgn", "")
		leave()
		if heard := strings.Count((<-quick).Body.String(), `"event":"done"`); heard != 2*keptEvents || download.Code != 200 || time.Since(began) > 0 {
			t.Errorf("another client heard %d events, and got status %d, in %v", heard, download.Code, time.Since(began))
		}
		if time.Sleep(writeTimeout + 1); !s.hub.join(1) {
			t.Error("the slow clients keep their places")
		}
	})
}

func TestASleepingClientLosesNothing(t *testing.T) {
	s := openSite(t, Options{})
	first := s.listen("/api/events")
	s.begin("h2e2")
	first.until(`"event":"done"`)
	s.command(`{"command":"move","move":"h9g7"}`)
	if e := s.listen("/api/events", "Last-Event-ID", first.id).until("{"); !strings.Contains(e, `"move":"h9g7"`) {
		t.Errorf("after a short sleep: %s", e)
	}
	for range keptEvents {
		_, _ = s.Table().DoLine(t.Context(), "state")
	}
	for _, id := range []string{first.id, "earlier-1"} {
		if e := s.listen("/api/events", "Last-Event-ID", id).until("{"); !strings.Contains(e, `"event":"state"`) || !strings.Contains(e, `["h2e2","h9g7"]`) {
			t.Errorf("after event %s: %s", id, e)
		}
	}
}

func TestARestartLosesNothing(t *testing.T) {
	opts := Options{Table: table.Options{Output: filepath.Join(t.TempDir(), "games.pgn"), File: record.FileOptions{Resume: true}}}
	first := openSite(t, opts)
	first.begin("h2e2")
	first.command(`{"command":"tag","name":"Red","value":"林"}`)

	if err := first.Close(); err != nil {
		t.Fatal(err)
	}
	second := openSite(t, opts)
	events := second.listen("/api/events")
	second.expect(200, "POST /api/frames?still", photo(t, "after"))
	second.command(`{"command":"move","move":"h9g7"}`)
	if err := second.Close(); err != nil {
		t.Fatal(err)
	}
	events.until(`"event":"end"`)
	if _, err := io.ReadAll(events.body); err != nil {
		t.Errorf("the stream did not end cleanly: %v", err)
	}
	games, err := record.Load(opts.Table.Output, nil)
	if err != nil || len(games) != 1 || len(games[0].Plies) != 2 || games[0].Tags.Get("Red") != "林" {
		t.Errorf("the record: %v, %+v", err, games)
	}
	second.refuses(http.StatusServiceUnavailable, "closed", "closed", "POST /api/frames", photo(t, "after"))
}

func TestAFailedSaveIsShown(t *testing.T) {
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	dir := filepath.Join(t.TempDir(), "stick", "games")
	if err := os.MkdirAll(dir, 0o777); err != nil {
		t.Fatal(err)
	}
	s := openSite(t, Options{Table: table.Options{Output: filepath.Join(dir, "games.pgn")}})
	if err := os.RemoveAll(filepath.Dir(dir)); err != nil {
		t.Fatal(err)
	}
	s.begin("h2e2")
	if v := s.currentView(); !strings.Contains(v.Unsaved, "not saved") || !strings.Contains(s.expect(200, "GET /api/games.pgn", ""), "炮二平五") {
		t.Errorf("the view says %q", v.Unsaved)
	}
}
