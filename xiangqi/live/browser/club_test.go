package browser

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/crescent/crescent/internal/lab/scene"
	"github.com/crescent/crescent/xiangqi/archive"
	"github.com/crescent/crescent/xiangqi/engine"
	"github.com/crescent/crescent/xiangqi/live"
	"github.com/crescent/crescent/xiangqi/record"
	"github.com/crescent/crescent/xiangqi/table"
)

// A club is a server at an address that outlasts a restart.
type club struct {
	t       *testing.T
	opts    live.Options
	page    atomic.Pointer[live.Server]
	address string
	// intercept, if set, sees each request first, and reports whether it has dealt with it.
	intercept atomic.Pointer[func(http.ResponseWriter, *http.Request) bool]
}

// openClub starts a server whose file already holds the given games.
func openClub(t *testing.T, games string, opts live.Options) *club {
	opts.Table.Output, opts.Table.File.Resume = filepath.Join(t.TempDir(), "club", "evening.pgn"), true
	if err := os.Mkdir(filepath.Dir(opts.Table.Output), 0o777); err != nil {
		t.Fatal(err)
	}
	opts.Table.Robot.Search = &engine.SearchOptions{Depth: 3}
	if games != "" {
		writeFile(t, opts.Table.Output, []byte(games))
	}
	c := &club{t: t, opts: opts}
	c.start()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if intercept := c.intercept.Load(); intercept == nil || !(*intercept)(w, r) {
			c.page.Load().ServeHTTP(w, r)
		}
	}))
	t.Cleanup(func() {
		c.stop()
		server.CloseClientConnections()
		server.Close()
	})
	c.address = server.URL + "/"
	return c
}

func writeFile(t *testing.T, path string, data []byte) string {
	t.Helper()
	if err := os.WriteFile(path, data, 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func (c *club) start() {
	var err error
	if c.opts.Table.Archive, err = archive.Open(filepath.Dir(c.opts.Table.Output), nil); err != nil {
		c.t.Fatal(err)
	}
	page, err := live.Open(&c.opts)
	if err != nil {
		c.t.Fatal(err)
	}
	c.page.Store(page)
}

func (c *club) stop() {
	if err := errors.Join(c.page.Load().Close(), c.opts.Table.Archive.Close()); err != nil && !errors.Is(err, table.ErrNoGame) {
		c.t.Error(err)
	}
}

func (c *club) before(intercept func(http.ResponseWriter, *http.Request) bool) {
	c.intercept.Store(&intercept)
}

// do gives commands as on the server's standard input.
func (c *club) do(lines ...string) {
	c.t.Helper()
	for _, line := range lines {
		if _, err := c.page.Load().DoLine(c.t.Context(), line); err != nil {
			c.t.Fatalf("%s: %v", line, err)
		}
	}
}

// saved waits until the server's file has games of these moves, and returns them.
func (c *club) saved(want ...string) []*record.Game {
	c.t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(50 * time.Millisecond) {
		games, err := record.Load(c.opts.Table.Output, nil)
		var got []string
		for _, g := range games {
			got = append(got, strings.Trim(fmt.Sprint(g.Moves()), "[]"))
		}
		if slices.Equal(got, want) {
			return games
		} else if time.Now().After(deadline) {
			c.t.Fatalf("the file has %q, want %q: %v", got, want, err)
		}
	}
}

// startGame opens the page, turns on the camera and waits until it has seen the start position.
func (d *device) startGame(t *testing.T) (*club, *tab, *scene.Scene) {
	c, s := openClub(t, "", live.Options{}), newScene()
	film(t, d.camera, s)
	p := d.open(t, c.address)
	p.tap("#use-camera")
	p.reads("#advice", "plain view", "清晰可见")
	return c, p, s
}

// moves makes a move on the real board, and waits until the page has it as the last of so many.
func (p *tab) moves(s *scene.Scene, move string, plies int) {
	p.t.Helper()
	s.Play(move)
	film(p.t, p.camera, s)
	p.lists(move, plies)
}

func (p *tab) lists(last string, plies int) {
	p.t.Helper()
	p.await("((moves) => moves.length === %d && moves[%[1]d - 1].value.endsWith(%q))(document.querySelectorAll('#moves > .move:not(.pending)'))", plies, last)
}

// evening holds a finished game with a doubtful move, a variation and a blunder, and a second in progress.
const evening = `[Event "周五棋会"]
[Date "2026.05.08"]
[Red "林 Lin"]
[Black "陈 Chen"]

1. h2e2 h9g7 2. h0g2 {Doubtful: seen with 70% confidence.} i9i8 (2... i9h9 3. i0h0) 3. i0h0 i8b8 4. b2b8 g6g5 5. c3c4 c9e7 1-0

[Date "2026.05.08"]
[Red "陈 Chen"]
[Black "Nguyễn Thành Bảo"]

1. h2e2 h9g7 2. h0g2 i9h9 3. i0h0 b9c7 4. c3c4 g6g5 5. h0h6 h7i7 6. h6g6 i7i8 *
`

const (
	firstGame  = "h2e2 h9g7 h0g2 i9i8 i0h0 i8b8 b2b8 g6g5 c3c4 c9e7"
	secondGame = "h2e2 h9g7 h0g2 i9h9 i0h0 b9c7 c3c4 g6g5 h0h6 h7i7 h6g6 i7i8"
)
