package browser

import (
	"fmt"
	"image/png"
	"net/http"
	"strings"
	"testing"

	"github.com/crescent/crescent/internal/lab/scene"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/live"
)

func (d *device) analysesAPhoto(t *testing.T) {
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

	p.tap(point("e9"))
	p.look("piece")
	p.tap("#piece-dialog [value=empty]")
	p.reads("#position-hint", "black has no general", "黑方没有将帅")
	p.tap(point("e9"), "#piece-dialog [value=k]", "#black-to-move")
	p.shows(" b")
	p.reload()
	p.shows("4k4/R8/9/9/9/9/9/9/9/3K3R1 b")
	p.await("$('#photo-image')?.naturalWidth && $('#photo .lattice')")

	p.tap("#find-best")
	p.reads("#score", "Red mates in 1", "红方 1 步杀")
	p.await("$('.board .arrow') && $('#line .black') && $('#line .red') && (scrollTo(0, 0), true)")
	p.drag(p.at(point("e9"), 0.5, 0.5), p.at(point("f9"), 0.5, 0.5))
	p.shows("5k3/R8/")
	p.await("$('#line :first-child.red')")
	if _, err := png.Decode(strings.NewReader(p.download("#save-diagram", "position.png"))); err != nil {
		t.Error(err)
	}
}

func (d *device) analysesWithVariations(t *testing.T) {
	c := openClub(t, evening, live.Options{})
	p := d.open(t, c.address)
	p.tap("#moves [value$=h9g7]", "#analyse")
	p.await("$('#analysis-board')?.dataset.fen.includes('/1C2C4/')")
	p.drag(p.at(point("b0"), 0.5, 0.5), p.at(point("c2"), 0.5, 0.5))
	p.shows("/1CN1C4/")
	p.play("b9c7")
	p.await("document.querySelectorAll('#analysis-moves .variation .move').length === 2 && $('#line :first-child.red')")
	p.look("analysis")

	p.reload()
	p.shows("/1cn3nc1/")
	p.tap("#line .move")
	p.await("document.querySelectorAll('#analysis-moves .variation .move').length === 3")
	p.tap("#main-line")
	p.shows("/1c4nc1/p1p1p1p1p/9/9/P1P1P1P1P/1C2C4/")
	p.tap("#analysis-moves .variation .move", "#prune")
	p.await("!$('.variation')")
	c.saved(firstGame, secondGame)
}

func (d *device) reviewsAGame(t *testing.T) {
	c := openClub(t, evening, live.Options{})
	p := d.open(t, c.address+"#games")
	p.tap(oldest+"[value=open]", ".variation .move", "#next")
	p.shows("rnbakabr1/9/1c4nc1/p1p1p1p1p/9/9/P1P1P1P1P/1C2C1N2/9/RNBAKABR1")
	p.tap("#start-review", "#graph")
	p.reads("#headline", "3. R1.2", "3. 车一平二")
	p.tap("#mistakes button")
	p.reads("#headline", "3… R9.2", "3… 车９平２")
	p.await("$('.board .arrow') && $('#graph .mistake') && $('.board').getBoundingClientRect().top >= 0")
	p.look("review")
	p.tap("#nav-analysis")
	p.await("$('#analysis-board')?.dataset.fen.startsWith('rnbakab2/8r/')")
	p.tap(`nav [href="#game"]`, "#back-to-live")
	p.lists("i7i8", 12)

	c.before(func(w http.ResponseWriter, r *http.Request) bool { // a game that is lost slowly takes long to review
		if r.URL.Path == "/api/review" {
			fmt.Fprintln(w, `{"progress":1,"review":{"expectations":[0.5,0.5,0.55,0.6,0.65,0.7,0.75,0.8,0.85],"mistakes":[],"declines":[{"side":"black","first":1,"last":7,"loss":0.35}]}}`)
		}
		return r.URL.Path == "/api/review"
	})
	p.tap("#start-review")
	p.reads("#mistakes", "Black, moves 1 to 4", "黑方，第 1 至 4 回合")
	p.look("decline")
}
