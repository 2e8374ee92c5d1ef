package browser

import (
	"bytes"
	"fmt"
	"image"
	"image/draw"
	"image/jpeg"
	"image/png"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crescent/crescent/internal/lab/scene"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/live"
)

var lan = live.Options{Token: "lead", WatchToken: "watch", PublicURL: "https://192.168.1.20:8443/"}

func (d *device) givesEachBoardAPhone(t *testing.T) {
	c, s := openClub(t, evening, lan), newScene()
	film(t, d.camera, s)
	p := d.open(t, c.address+"?token=lead#boards")
	p.tap("#add-board", "#use-camera")
	p.reads("#advice", "plain view", "清晰可见")
	p.moves(s, "c3c4", 1)
	p.reads("#game-number", "Board 2", "第 2 台")
	p.tap("#nav-boards")
	p.await("$('[data-board=\"2\"] .board')?.dataset.fen.includes('/2P6/')")
	p.look("boards")
	p.tap(`[data-board="1"]`) // the camera stays with its board
	p.lists("i7i8", 12)
	s.Play("g6g5")
	film(t, d.camera, s)
	p.tap("#nav-boards", `[data-board="2"]`)
	p.lists("g6g5", 2)
	c.saved(firstGame, secondGame)

	p.tap(`nav [href="#share"]`, "#phone summary")
	p.await("$('#spectator-qr')?.naturalWidth && document.querySelectorAll('#phone-codes img').length === 2 && !location.search.includes('token')")
	p.reads("#audience", "today", "今天")
	p.look("share")
}

func (d *device) showsASpectatorTheGame(t *testing.T) {
	opts := lan
	opts.Source = "a camera that has stalled"
	c := openClub(t, evening, opts)
	p := d.open(t, c.address+"?token=watch")
	p.lists("i7i8", 12)
	p.await("!$('#undo') && !$('#correct') && !$('#camera') && !$('[data-square]') && !$('#back-to-live')")
	p.tap("#moves [value$=h9g7]")
	c.do("move b0c2")
	p.lists("b0c2", 13)
	p.look("spectator")
	p.tap("#back-to-live")
	p.shows("/1CN1C1N2/")
	p.tap(records)
	p.listsGames(1) // the other is of an earlier day
}

var players = strings.Split("王天一,郑惟桐,Lại Lý Huynh,Alexandra Featherstonehaugh,许银川,吕钦,Ng Jun Ming,唐丹", ",")

// seat begins a game at a board after the first, with as many moves as its number.
func (c *club) seat(board int) {
	commands := []string{"position " + xiangqi.Start().FEN(), "tag Red " + players[board-1], "tag Black " + players[board-2]}
	for _, move := range strings.Fields(secondGame)[:board] {
		commands = append(commands, "move "+move)
	}
	for _, command := range commands {
		c.do(fmt.Sprint(board, ": ", command))
	}
}

func (d *device) showsTheRoom(t *testing.T) {
	c := openClub(t, evening, lan)
	for board := 2; board <= 8; board++ {
		c.seat(board)
		if board == 2 || board == 4 {
			p := d.open(t, c.address+"room?token=watch&lang=zh")
			p.await("document.querySelectorAll('.tile').length === %d", board)
			p.look(fmt.Sprint("room-of-", board))
		}
	}
	p := d.open(t, c.address+"room?token=watch")
	c.do("3: result 1-0")
	p.reads(`[data-board="3"]`, "1 – 0", "1 – 0")
	p.await("document.querySelectorAll('.tile').length === 8")
	p.look("room-of-8")
}

func (d *device) showsOverlays(t *testing.T) {
	opts := lan
	opts.LocalURL = "http://127.0.0.1:8090/"
	c := openClub(t, evening, opts)
	for board := 2; board <= 8; board++ {
		c.seat(board)
	}
	var p *tab
	for board := 1; board <= 7; board++ { // more than a browser has connections
		p = d.open(t, fmt.Sprint(c.address, "overlay?token=watch&board=", board))
	}
	p.reads(".player.red", players[6], players[6])
	c.do("7: move g6g5")
	p.shows("/6p2/")
	call(p, "Emulation.setDefaultBackgroundColorOverride", map[string]map[string]int{"color": {"r": 0, "g": 0, "b": 0, "a": 0}})
	picture, err := png.Decode(bytes.NewReader(p.screenshot()))
	if err != nil {
		t.Fatal(err)
	}
	_, _, _, corner := picture.At(0, 0).RGBA()
	if _, _, _, middle := picture.At(int(d.width/2), int(d.height/2)).RGBA(); corner != 0 || middle != 0xffff {
		t.Errorf("the overlay's alpha is %d in a corner and %d in the middle", corner, middle)
	}
	p.shoot("overlay")

	p = d.open(t, c.address+"?token=lead#share")
	p.reads("#overlay-links", "http://127.0.0.1:8090/overlay?board=8&token=watch", "")
}

// sideBySide returns a JPEG of two boards.
func sideBySide(t *testing.T, name string, left, right *scene.Scene) string {
	t.Helper()
	both := image.NewRGBA(image.Rect(0, 0, 2*pictureSize.X, pictureSize.Y))
	draw.Draw(both, both.Rect, left.Render(), image.Point{}, draw.Src)
	draw.Draw(both, both.Rect.Add(image.Pt(pictureSize.X, 0)), right.Render(), image.Point{}, draw.Src)
	var b bytes.Buffer
	if err := jpeg.Encode(&b, both, &jpeg.Options{Quality: 90}); err != nil {
		t.Fatal(err)
	}
	return writeFile(t, filepath.Join(t.TempDir(), name), b.Bytes())
}

func (d *device) offersEveryBoardInAPicture(t *testing.T) {
	left, right := newScene(), newScene()
	before := sideBySide(t, "1.jpg", left, right)
	left.Play("h2e2")
	right.Play("c3c4")
	after := sideBySide(t, "2.jpg", left, right)

	p := d.open(t, openClub(t, "", live.Options{}).address)
	p.pick("#photo-files", after)
	p.shows("/1C2C4/")
	p.tap(`#photo-boards [value="2"]`)
	p.shows("/2P6/")
	p.look("several")

	p.tap(`nav [href="#game"]`)
	p.pick("#photo-files", before, after)
	p.reads("#question-game", "2 boards", "2 副棋盘")
	p.tap("#question-yes", "#nav-boards")
	p.await("['/1C2C4/', '/2P6/'].every((fen) => [...document.querySelectorAll('.tile .board')].some((board) => board.dataset.fen.includes(fen)))")
}
