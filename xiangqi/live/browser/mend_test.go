package browser

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/live"
	"github.com/crescent/crescent/xiangqi/record"
)

func (d *device) settlesADoubtWhileTheCameraRuns(t *testing.T) {
	c, p, s := d.startGame(t)
	for i, move := range []string{"h2e2", "h9g7", "h0g2"} {
		p.moves(s, move, i+1)
	}
	rival := xiangqi.Move{From: xiangqi.SquareAt(7, 2), To: xiangqi.SquareAt(5, 2)}
	longer := xiangqi.Move{From: xiangqi.SquareAt(7, 0), To: xiangqi.SquareAt(8, 2)}
	err := c.opts.Table.Archive.Update(c.page.Load().Table().State().GameID, func(g *record.Game) (*record.Game, error) {
		unsure := *g
		unsure.Plies = slices.Clone(g.Plies)
		unsure.Plies[0].Doubt, unsure.Plies[0].Rivals = 0.4, []record.Rival{{Moves: []xiangqi.Move{rival}, Confidence: 0.35}}
		unsure.Plies[1].Doubt = 0.2
		unsure.Plies[0].Rivals = append(unsure.Plies[0].Rivals, record.Rival{Moves: append(g.Moves()[:2], longer), Confidence: 0.05})
		return &unsure, nil
	})
	if err != nil {
		t.Fatal(err)
	}
	p.reads("#doubt-count", "2 to check", "2 处待核对")
	p.moves(s, "i9h9", 4)
	p.look("doubts")
	p.tap("#doubt-list button")
	p.await("[...document.querySelectorAll('#evidence img')].filter((img) => img.naturalWidth).length === 2")
	p.reads("#candidates button", "35%", "35%")
	p.reads("#candidates .long", "C2.5 H8+7 H2+1", "炮二平五 马８进７ 马二进一")
	p.look("check")
	p.tap("#candidates [value=h2f2]")
	p.reads("#move-is-right", "H8+7", "马８进７") // the next doubt
	c.saved("h2f2 h9g7 h0g2 i9h9")
	p.tap("#move-is-right")
	p.await("!$('#doubts') && !$('#check')")

	p.tap("#undo")
	p.reads("#doubt-count", "1 to check", "1 处待核对")
	p.tap("#undo")
	c.saved("h2e2 h9g7 h0g2 i9h9")
	p.tap("#back-to-live")
	p.moves(s, "i0h0", 5)
}

func (d *device) mendsAnEarlierGameWhileTheCameraRuns(t *testing.T) {
	c, s := openClub(t, evening, live.Options{}), newScene()
	s.Play(strings.Fields(secondGame)...)
	film(t, d.camera, s)
	p := d.open(t, c.address)
	p.tap("#use-camera")
	p.reads("#advice", "plain view", "清晰可见")
	p.tap(`nav [href="#games"]`, "#game-list article:last-child [value=open]")
	p.reads("#result", "1 – 0", "1 – 0")

	p.tap("#moves [value$=g6g5]")
	p.play("g3g4") // in place of c3c4
	p.reads("#mend-effect", "later move stays", "保持不变")
	s.Play("b0c2")
	film(t, d.camera, s)
	second := secondGame + " b0c2"
	c.saved(firstGame, second)
	p.look("replace")
	p.tap("#apply-mend")
	replaced := strings.Replace(firstGame, "c3c4", "g3g4", 1)
	if g := c.saved(replaced, second)[0]; g.Result != record.RedWins || len(g.Plies[3].Variations) != 1 {
		t.Errorf("the game has lost its result or its variation: %+v", g)
	}

	p.await("!$('#mend')")
	p.tap("#moves [value$=h9g7]")
	p.play("a3a4", "a6a5")
	p.tap("#mend-ways [value=insert]")
	p.reads("#mend-effect", "All 8 later moves stay", "8 着保持不变")
	p.look("insert")
	p.tap("#apply-mend")
	inserted := strings.Replace(replaced, "h9g7", "h9g7 a3a4 a6a5", 1)
	c.saved(inserted, second)

	p.await("!$('#mend')")
	p.tap("#first")
	p.play("a3a4")
	p.await("$('#mend-ways [value=reorder][aria-pressed=true]')")
	p.tap("#apply-mend")
	reordered := strings.Replace(inserted, "h2e2 h9g7 a3a4", "a3a4 h9g7 h2e2", 1)
	c.saved(reordered, second)

	p.await("!$('#mend')")
	p.tap("#undo")
	c.saved(inserted, second)
	p.tap("#redo")
	c.saved(reordered, second)

	p.tap("#moves [value$=h0g2]", "#correct")
	p.play("b0c2") // so that the horse stays in the chariot's way
	p.reads("#mend-effect", "cannot follow", "接不上")
	p.look("set-aside")
	p.tap("#cancel-mend")
	c.saved(reordered, second)
}

func (d *device) namesTheGameJustPlayed(t *testing.T) {
	c := openClub(t, evening, live.Options{})
	c.do("new")
	p := d.open(t, c.address)
	p.reads("#game-number", "Game 3", "第 3 局")
	p.tap("#edit-details")
	p.reads("#details-game", "Game 2", "第 2 局")
	const event = `<img src=x>"林"`
	p.write("#event-input", event)
	p.tap(`[value="0-1"]`)
	p.look("details")
	p.drag(p.at("#event-input", 0.5, 0.5), [2]float64{5, 5}) // a selection that ends beside the dialog

	p.tolerate("status of 502")
	c.before(func(w http.ResponseWriter, _ *http.Request) bool {
		w.WriteHeader(http.StatusBadGateway)
		return true
	})
	p.tap("#details-dialog [value=save]")
	p.reads("#details-dialog .problem", "No connection", "连接已断开")
	c.intercept.Store(nil)
	p.drag([2]float64{5, 5}, [2]float64{5, 5}) // a slip
	p.await("!$('#details-dialog')")
	p.tap("#edit-details", "#details-dialog [value=save]")
	p.await("!$('#details-dialog')")
	if g := c.saved(firstGame, secondGame)[1]; g.Tags.Get("Event") != event || g.Result != record.BlackWins {
		t.Errorf("the file has %v and %v", g.Tags, g.Result)
	}
	p.tap(`nav [href="#games"]`)
	p.reads("#game-list", event, event)
}

func (d *device) editsThePosition(t *testing.T) {
	c := openClub(t, evening, live.Options{})
	p := d.open(t, c.address)
	p.tap("#more")
	p.look("more")
	p.tap("#edit-position")
	p.await("$('#apply-position')")
	p.tap(point("a9"), "#piece-dialog [value=empty]")
	p.shows("2bakabr1/")
	p.look("edit")
	p.tap("#apply-position")
	p.reads("#headline", "New position", "重摆局面")
	p.shows(" w - - ")
	p.tap("#moves [value$=c3c4]")
	p.play("a6a5") // before the change of position
	p.tap("#apply-mend")
	c.saved(firstGame, strings.Replace(secondGame, "g6g5", "a6a5", 1))

	p.await("!$('#mend')")
	p.tap("#new-game")
	p.look("new")
	p.tap("#question-yes")
	p.reads("#game-number", "Game 3", "第 3 局")
	p.tap("#more", "#edit-position", "#from-start", "#apply-position")
	p.await("$('#game-board')?.dataset.fen.startsWith('rnbakabnr/9/1c5c1/')")
	p.play("h2e2")
	p.reads("#headline", "1. C2.5", "1. 炮二平五")
}

func (d *device) saysWhyAMoveIsRefused(t *testing.T) {
	p := d.open(t, openClub(t, evening, live.Options{}).address)
	p.tolerate("status of 409")
	p.tap(point("b0"))
	p.await("$('.board .target')")
	p.tap(point("d1"))
	p.reads("#toast", "H8+6: the horse's leg is blocked", "马八进六：蹩马腿")
	p.await("$('.board [data-at=c0] .marked')")
	p.look("refused")

	p.tap("#more", "#edit-position")
	p.await("$('#apply-position')")
	p.tap(point("e4"), "#piece-dialog [value=A]")
	p.reads("#position-hint", "ringed point", "圈出")
	p.await("$('.board [data-at=e4] .marked') && !/[a-z]/.test($('#position-hint').innerText)")
	p.look("invalid")
}
