package browser

import (
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/lab/scene"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/live"
)

// TestPage runs each use on one of two devices. Every state that it looks at must also fit the other screens.
func TestPage(t *testing.T) {
	type use struct {
		name string
		run  func(*device, *testing.T)
	}
	for _, c := range []struct {
		device device
		uses   []use
	}{
		{device{screen: phone, language: "zh-CN"}, []use{
			{"aim", (*device).aimsTheCamera},
			{"watch", (*device).watchesThroughAReloadAndARestart},
			{"doubt", (*device).settlesADoubtWhileTheCameraRuns},
			{"rules", (*device).saysWhyAMoveIsRefused},
			{"screen", (*device).playsTheComputerOnTheScreen},
			{"analysis", (*device).analysesAPhoto},
			{"review", (*device).reviewsAGame},
			{"wifi", (*device).outlastsLostWiFi},
			{"refused", (*device).tellsOfARefusedCamera},
			{"boards", (*device).givesEachBoardAPhone},
			{"spectator", (*device).showsASpectatorTheGame},
			{"illegal", (*device).keepsAnIllegalMove},
		}},
		{device{screen: laptop, language: "en-GB"}, []use{
			{"resume", (*device).resumesASavedGame},
			{"mend", (*device).mendsAnEarlierGameWhileTheCameraRuns},
			{"names", (*device).namesTheGameJustPlayed},
			{"position", (*device).editsThePosition},
			{"archive", (*device).findsJoinsSplitsAndDeletes},
			{"foreign", (*device).opensAFileFromElsewhere},
			{"downloads", (*device).takesGamesHome},
			{"variations", (*device).analysesWithVariations},
			{"computer", (*device).playsTheComputerOnTheRealBoard},
			{"files", (*device).recordsFromFiles},
			{"video", (*device).sendsEachFrameOnceAtItsTime},
			{"corners", (*device).marksTheCorners},
			{"several", (*device).offersEveryBoardInAPicture},
			{"room", (*device).showsTheRoom},
			{"overlays", (*device).showsOverlays},
			{"faults", (*device).tellsOfAStalledSourceAndAFailedSave},
			{"aside", (*device).followsPlayersGoingOverAGame},
		}},
	} {
		t.Run(c.device.name, func(t *testing.T) {
			c.device.start(t)
			for _, u := range c.uses {
				t.Run(u.name, func(t *testing.T) { u.run(&c.device, t) })
			}
		})
	}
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

func (d *device) watchesThroughAReloadAndARestart(t *testing.T) {
	c, p, s := d.startGame(t)
	p.tap("#speak")
	p.moves(s, "h2e2", 1)
	p.reads("#headline", "1. C2.5", "1. 炮二平五")
	p.await("$('.board .last') && spoken.some((words) => /炮二平五|red cannon 2 across to 5/.test(words))")
	p.tap("#speak")
	s.Reach(scene.Hand, xiangqi.SquareAt(4, 4))
	film(t, d.camera, s)
	p.reads("#advice", "covers", "挡住")
	s.Occluders = nil
	p.moves(s, "h9g7", 2)
	p.tap(`nav [href="#games"]`) // the camera goes on behind another screen
	s.Play("h0g2")
	film(t, d.camera, s)
	p.reads("#game-list", "2 moves", "2 回合")
	p.tap(`nav [href="#game"]`)
	p.lists("h0g2", 3)
	p.look("game")

	p.reload()
	p.lists("h0g2", 3)
	p.moves(s, "i9h9", 4) // so the camera is on again
	p.tolerate("status of 503")
	c.stop()
	p.reads("#alarm", "No connection", "连接已断开")
	c.start()
	p.await("!$('#alarm')")
	p.reads("#advice", "plain view", "清晰可见")
	p.moves(s, "i0h0", 5)
	p.tap("#stop-source")
	p.reads("#advice", "ended", "已结束")
	c.saved("h2e2 h9g7 h0g2 i9h9 i0h0")
}

// Its screenshot on a laptop is docs/images/page.png.
func (d *device) resumesASavedGame(t *testing.T) {
	s := newScene()
	s.Play(strings.Fields(secondGame)...)
	film(t, d.camera, s)
	p := d.open(t, openClub(t, evening, live.Options{}).address)
	p.tap("#use-camera")
	p.reads("#advice", "plain view", "清晰可见")
	p.moves(s, "b0c2", 13)
	p.reads("#black-name", "Nguyễn Thành Bảo", "Nguyễn Thành Bảo")
	p.look("resumed")
	p.tap("#wxf")
	p.reads("#headline", "7. 马八进七", "7. H8+7")
	p.tap("#wxf")
}

func (d *device) playsTheComputerOnTheRealBoard(t *testing.T) {
	c, p, s := d.startGame(t)
	p.tap("#play-computer", "#computer-dialog [value=play]")
	p.reads("#black-name", "Computer", "电脑")
	p.moves(s, "h2e2", 1)
	p.await("$('.board .arrow')")
	p.reads("#headline", "Reply: ", "电脑应着")
	reply := c.page.Load().Table().State().Reply.Move.String()
	p.moves(s, reply, 2)
	p.await("!$('.board .arrow')")
	c.saved("h2e2 " + reply)

	p.moves(s, "a0a1", 3)
	p.await("$('.board .arrow')")
	state := c.page.Load().Table().State()
	legal := state.Position.LegalMoves()
	other := legal[slices.IndexFunc(legal, func(m xiangqi.Move) bool {
		return m.From != state.Reply.Move.From && state.Position.At(m.To) == xiangqi.NoPiece
	})]
	s.Move(other)
	film(t, d.camera, s)
	p.reads("#detail", "was played instead", "却走了")
	p.await("$('.board .arrow') && !/[a-i]\\d/.test($('#detail').innerText)")
	p.look("misplaced")
}

func (d *device) playsTheComputerOnTheScreen(t *testing.T) {
	c := openClub(t, "", live.Options{})
	p := d.open(t, c.address)
	p.tap("#use-screen")
	p.reads("#level-text", "Level 3", "难度 3")
	p.look("computer")
	p.tap("#computer-dialog [value=play]")
	p.reads("#black-name", "Computer", "电脑")
	p.try("h2e2")
	p.lists("", 2)
	p.look("on-screen")

	p.tolerate("status of 503")
	c.stop()
	p.await("$('#alarm')")
	c.start()
	p.await("!$('#alarm')")
	p.try("a0a1")
	p.lists("", 4)
	p.tap("#take-back")
	p.lists("", 2)
	p.reads("#detail", "Red to move", "轮到红方")
}
