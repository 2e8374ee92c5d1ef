package browser

import (
	"bytes"
	"errors"
	"image/png"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/lab/scene"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/engine"
	"github.com/crescent/crescent/xiangqi/live"
	"github.com/crescent/crescent/xiangqi/record"
	"github.com/crescent/crescent/xiangqi/table"
)

func TestPage(t *testing.T) {
	for _, d := range []*device{
		{name: "phone", width: 390, height: 760, language: "zh-CN"},
		{name: "desktop", width: 1366, height: 768, language: "en-GB"},
	} {
		t.Run(d.name, func(t *testing.T) {
			d.start(t)
			t.Run("aim", d.aimsTheCamera)
			t.Run("watch", d.watchesAndCorrects)
			t.Run("resume", d.resumesASavedGame)
			t.Run("computer", d.playsTheComputer)
			t.Run("files", d.recordsFromFiles)
			t.Run("frames", d.sendsEachFrameAtItsTime)
			t.Run("position", d.asksAboutAPosition)
			t.Run("records", d.reviewsAndTakesHome)
			t.Run("share", d.showsTheRoom)
			t.Run("faults", d.tellsOfAStalledSourceAndAFailedSave)
			t.Run("illegal", d.keepsAnIllegalMove)
			t.Run("aside", d.followsPlayersGoingOverAGame)
			t.Run("misplaced", d.tellsOfAMisplacedReply)
		})
	}
}

// A club is a server at an address that outlasts a restart.
type club struct {
	t       *testing.T
	opts    live.Options
	page    atomic.Pointer[live.Server]
	address string
}

// openClub starts a server whose file already holds the given games.
func openClub(t *testing.T, games string, opts live.Options) *club {
	opts.Table.Output, opts.Table.File.Resume = filepath.Join(t.TempDir(), "evening.pgn"), true
	opts.Table.Robot.Search = &engine.SearchOptions{Depth: 3}
	if games != "" {
		if err := os.WriteFile(opts.Table.Output, []byte(games), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	c := &club{t: t, opts: opts}
	c.start()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { c.page.Load().ServeHTTP(w, r) }))
	t.Cleanup(func() {
		c.stop()
		server.Close()
	})
	c.address = server.URL + "/"
	return c
}

func (c *club) start() {
	page, err := live.Open(&c.opts)
	if err != nil {
		c.t.Fatal(err)
	}
	c.page.Store(page)
}

func (c *club) stop() {
	if err := c.page.Load().Close(); err != nil && !errors.Is(err, table.ErrNoGame) {
		c.t.Error(err)
	}
}

// saved checks the moves of the last game in the server's file.
func (c *club) saved(moves ...string) *record.Game {
	c.t.Helper()
	games, err := record.Load(c.opts.Table.Output, nil)
	if err != nil {
		c.t.Fatal(err)
	}
	game := games[len(games)-1]
	var got []string
	for _, m := range game.Moves() {
		got = append(got, m.String())
	}
	if strings.Join(got, " ") != strings.Join(moves, " ") {
		c.t.Fatalf("the file has %v, want %v", got, moves)
	}
	return game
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

func (d *device) aimsTheCamera(t *testing.T) {
	aimed := func(from, to r2.Vec) *scene.Scene {
		s := newScene()
		s.Camera.Fit(r2.Box{Min: from, Max: to})
		return s
	}
	film(t, d.camera, aimed(r2.Vec{X: 14}, r2.Vec{X: 18, Y: 4}))
	p := d.open(t, openClub(t, "", live.Options{}).address)
	p.reads("h1", "real board", "自动记谱")
	p.look("welcome")
	p.tap("#use-camera")
	p.reads("#advice", "No board", "看不到棋盘")
	p.look("no-board")
	film(t, d.camera, aimed(r2.Vec{X: -9, Y: -9}, r2.Vec{X: 17, Y: 18}))
	p.reads("#advice", "too small", "太小")
	p.look("too-small")

	p = d.open(t, openClub(t, "", live.Options{}).address)
	film(t, d.camera, aimed(r2.Vec{X: -1, Y: -1}, r2.Vec{X: 9, Y: 8.8}))
	p.tap("#use-camera")
	p.reads("#advice", "cut off", "没有拍全")
	p.await("$('#preview-lines .lattice')")
	p.look("cut-off")
}

func (d *device) watchesAndCorrects(t *testing.T) {
	c, p, s := d.startGame(t)
	p.look("start")
	p.tap("#speak")
	p.moves(s, "h2e2", 1)
	p.reads("#headline", "1. C2.5", "1. 炮二平五")
	p.await("$('.board .last') && spoken.some((words) => /炮二平五|red cannon 2 across to 5/.test(words))")
	s.Reach(scene.Hand, xiangqi.SquareAt(4, 4))
	film(t, d.camera, s)
	p.reads("#advice", "covers", "挡住")
	p.look("covered")
	s.Occluders = nil
	p.moves(s, "h9g7", 2)
	p.tap(`nav [href="#games"]`) // the camera goes on behind another screen
	s.Play("h0g2")
	film(t, d.camera, s)
	p.reads("#game-list", "2 moves", "2 回合")
	p.tap(`nav [href="#game"]`)
	p.lists("h0g2", 3)
	p.look("game")

	p.do(chromedp.Reload())
	p.lists("h0g2", 3)
	p.moves(s, "i9h9", 4) // so the camera is on again
	p.tolerate("status of 503")
	c.stop()
	p.reads("#alarm", "No connection", "连接已断开")
	p.look("offline")
	c.start()
	p.await("!$('#alarm')")
	p.reads("#advice", "plain view", "清晰可见")
	p.moves(s, "i0h0", 5)
	p.tap("#edit-position", "#from-empty", "#from-camera")
	p.shows("/RNBAKABR1")
	p.tap("#cancel-position", "#stop-source")
	p.reads("#advice", "ended", "已结束")

	p.tap("#moves > .move", "#correct")
	p.shows("/1C5C1/")
	p.await("$('#candidates button')")
	p.look("correct")
	p.tap("#candidates [value=h2f2]")
	p.shows("/1C3CN2/")
	p.tap("#correct", "[data-square=c3]")
	p.await("$('.board .target')")
	p.look("pick")
	p.tap("[data-square=c4]")
	p.lists("c3c4", 5)
	p.tap("#undo")
	p.lists("i9h9", 4)
	p.play("g3g4")
	p.lists("g3g4", 5)
	p.tolerate("status of 409")
	p.play("a9a4")
	p.reads("#toast", "in the way", "挡路")
	p.look("refused")

	p.tap("#edit-position", "[data-square=a9]", "#piece-dialog [value=empty]")
	p.shows("1nbakabr1/")
	p.look("edit")
	p.tap("#apply-position")
	p.reads("#headline", "New position", "重摆局面")
	p.shows(" b - - 5 3")
	const name = `<img src=x>"林"`
	p.tap("#edit-details")
	p.write("#red-input", name)
	p.tap(`[value="1-0"]`)
	p.look("details")
	p.tap("#details-dialog [value=save]")
	p.reads("#result", "1 – 0", "1 – 0")
	p.reads("#red-name", name, name)
	if g := c.saved("h2f2", "h9g7", "h0g2", "i9h9", "g3g4"); g.Tags.Get("Red") != name || g.Result != record.RedWins {
		t.Errorf("the file has %v and %v", g.Tags, g.Result)
	}
	p.tap("#new-game")
	p.look("new")
	p.tap("#new-dialog [value=new]")
	p.reads("#game-number", "Game 2", "第 2 局")
}

func (d *device) playsTheComputer(t *testing.T) {
	c, p, s := d.startGame(t)
	p.tap("#play-computer", "#level")
	p.look("computer")
	p.tap("#computer-dialog [value=play]")
	p.reads("#black-name", "Computer", "电脑")
	p.moves(s, "h2e2", 1)
	p.await("$('.board .arrow')")
	p.reads("#headline", "Reply: ", "电脑应着")
	p.look("reply")
	reply := c.page.Load().Table().State().Reply.Move.String()
	p.moves(s, reply, 2)
	p.await("!$('.board .arrow')")
	c.saved("h2e2", reply)
}

func (d *device) recordsFromFiles(t *testing.T) {
	c, s := openClub(t, "", live.Options{}), newScene()
	p := d.open(t, c.address)
	p.pick("#video-file", videoOf(t, "c3c4", "g6g5"))
	p.lists("g6g5", 2)
	p.reads("#advice", "ended", "已结束")
	p.look("ended")

	s.Play("c3c4", "g6g5")
	first := photoOf(t, s, "9.jpg")
	s.Play("b0c2")
	p.pick("#photo-files", photoOf(t, s, "10.jpg"), first)
	p.lists("b0c2", 3)
	c.saved("c3c4", "g6g5", "b0c2")
}

func (d *device) asksAboutAPosition(t *testing.T) {
	pos, err := xiangqi.ParseFEN("4k4/R8/9/9/9/9/9/9/9/3K3R1 w")
	if err != nil {
		t.Fatal(err)
	}
	s := newScene()
	s.SetUp(pos.Placement())
	s.Reach(scene.Hand, xiangqi.SquareAt(0, 2))
	p := d.open(t, openClub(t, "", live.Options{}).address)
	p.pick("#photo-files", photoOf(t, s, "puzzle.jpg"))
	p.shows("4k4/R8/")
	p.await("$('.board .marked') && $('#photo .lattice')")
	p.look("photo")

	p.tap("[data-square=e9]")
	p.look("piece")
	p.tap("#piece-dialog [value=empty]")
	p.reads("#position-hint", "black has no general", "黑方没有将帅")
	p.look("invalid")
	p.tap("[data-square=e9]", "#piece-dialog [value=k]", "#black-to-move")
	p.shows(" b")
	p.tap("#find-best")
	p.reads("#score", "Red mates in 1", "红方 1 步杀")
	p.await("$('.board .arrow') && $('#line .black') && $('#line .red')")
	p.look("best")
	p.tap("#line .black")
	p.shows("5k3/R8/")
	if _, err := png.Decode(strings.NewReader(p.download("#save-diagram", "position.png"))); err != nil {
		t.Error(err)
	}
}

// evening holds a finished game with a doubtful move, a variation and a blunder, and a second in progress.
const evening = `[Event "周五棋会"]
[Red "林 Lin"]
[Black "陈 Chen"]

1. h2e2 h9g7 2. h0g2 {Doubtful: seen with 70% confidence.} i9i8 (2... i9h9 3. i0h0) 3. i0h0 i8b8 4. b2b8 g6g5 5. c3c4 c9e7 1-0

[Red "陈 Chen"]
[Black "林 Lin"]

1. h2e2 h9g7 2. h0g2 i9h9 3. i0h0 b9c7 4. c3c4 g6g5 5. h0h6 h7i7 6. h6g6 i7i8 *
`

const secondGame = "h2e2 h9g7 h0g2 i9h9 i0h0 b9c7 c3c4 g6g5 h0h6 h7i7 h6g6 i7i8"

// Its screenshot on the desktop is docs/images/page.png.
func (d *device) resumesASavedGame(t *testing.T) {
	s := newScene()
	s.Play(strings.Fields(secondGame)...)
	film(t, d.camera, s)
	p := d.open(t, openClub(t, evening, live.Options{}).address)
	p.tap("#use-camera", "#wxf")
	p.reads("#advice", "plain view", "清晰可见")
	p.moves(s, "b0c2", 13)
	p.reads("#headline", "7. 马八进七", "7. H8+7")
	p.look("resumed")
}

func (d *device) reviewsAndTakesHome(t *testing.T) {
	p := d.open(t, openClub(t, evening, live.Options{}).address)
	p.tap(`nav [href="#games"]`)
	p.reads("#saved-in", "evening.pgn", "evening.pgn")
	p.look("records")
	const first = "#game-list article:last-child "
	for _, file := range []struct{ button, pattern, holds string }{
		{first + "[value=pgn]", "*-01-林-Lin-陈-Chen.pgn", "炮二平五"},
		{first + "[value=xqf]", "*.xqf", "XQ"},
		{first + "[value=png]", "*.png", "PNG"},
		{"#all-downloads [value=gbk]", "*.pgn", "\xc1\xd6"},
		{"#all-downloads [value=xqf]", "*-xqf.zip", "-02-陈-Chen-林-Lin.xqf"},
	} {
		if content := p.download(file.button, file.pattern); !strings.Contains(content, file.holds) {
			t.Errorf("%s saves %.200q", file.button, content)
		}
	}

	p.tap(first+"[value=open]", "#moves .doubtful")
	p.reads("#detail", "unsure", "没有看清")
	p.look("doubtful")
	p.tap(".variation .move", "#next")
	p.shows("rnbakabr1/9/1c4nc1/p1p1p1p1p/9/9/P1P1P1P1P/1C2C1N2/9/RNBAKABR1")
	p.tap("#first")
	p.reads("#headline", "Start position", "起始局面")
	p.tap("#start-review", "#mistakes button")
	p.reads("#headline", "3… R9.2", "3… 车９平２")
	p.await("$('.board .arrow') && $('#graph .mistake')")
	p.look("review")
	p.tap("#graph")
	p.reads("#headline", "3. R1.2", "3. 车一平二")
	p.tap("#back-to-live")
	p.lists("i7i8", 12)
}

func (d *device) showsTheRoom(t *testing.T) {
	p := d.open(t, openClub(t, "", live.Options{}).address+"#share")
	p.reads("#no-lan", "--lan", "--lan")
	p.look("share-local")

	c := openClub(t, evening, live.Options{Token: "lead", WatchToken: "watch", PublicURL: "https://192.168.1.20:8443/"})
	p = d.open(t, c.address+"?token=lead#share")
	p.await("$('#spectator-qr')?.naturalWidth && !$('#organiser-qr') && !location.search")
	p.do(chromedp.Reload())
	p.await("$('#spectator-qr')?.naturalWidth")
	p.look("share")

	p = d.open(t, run(p, chromedp.Evaluate[string]("$('#overlay-link').href")))
	p.shows("8c/")
	if _, err := c.page.Load().Table().DoLine(t.Context(), "move b0c2"); err != nil {
		t.Fatal(err)
	}
	p.shows("/1CN1C1N2/")
	call(p, "Emulation.setDefaultBackgroundColorOverride", map[string]map[string]int{"color": {"r": 0, "g": 0, "b": 0, "a": 0}})
	picture, err := png.Decode(bytes.NewReader(run(p, chromedp.CaptureScreenshot())))
	if err != nil {
		t.Fatal(err)
	}
	_, _, _, corner := picture.At(0, 0).RGBA()
	if _, _, _, middle := picture.At(int(d.width/2), int(d.height/2)).RGBA(); corner != 0 || middle != 0xffff {
		t.Errorf("the overlay's alpha is %d in a corner and %d in the middle", corner, middle)
	}
	p.shoot("overlay")

	p = d.open(t, c.address+"?token=watch")
	p.lists("b0c2", 13)
	p.await("!$('#undo') && !$('#correct') && !$('#camera') && !$('[data-square]')")
	p.look("spectator")
}
