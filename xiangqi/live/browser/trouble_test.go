package browser

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crescent/crescent/xiangqi/live"
)

func (d *device) tellsOfAStalledSourceAndAFailedSave(t *testing.T) {
	c := openClub(t, evening, live.Options{Source: "club camera"})
	p := d.open(t, c.address)
	p.reads("#detail", "No pictures are coming", "收不到画面") // which a phone shows without scrolling
	p.look("stalled")

	t.Setenv("XDG_CONFIG_HOME", t.TempDir()) // where the games are kept meanwhile
	folder := filepath.Dir(filepath.Dir(c.opts.Table.Output))
	if err := os.Rename(folder, folder+"-unplugged"); err != nil {
		t.Fatal(err)
	}
	p.play("b0c2")
	p.reads("#alarm", "not saved", "保存")
	p.look("unsaved")
	if err := os.Rename(folder+"-unplugged", folder); err != nil {
		t.Fatal(err)
	}
	p.play("a9a8")
	p.await("!$('#alarm')")
	c.saved(firstGame, secondGame+" b0c2 a9a8")
}

func (d *device) keepsAnIllegalMove(t *testing.T) {
	c, p, s := d.startGame(t)
	s.Play("b0b1")
	film(t, d.camera, s)
	p.await("$('#confirm')")
	p.look("illegal")
	p.tap("#confirm")
	p.lists("b0b1", 1)
	c.saved("b0b1")
}

func (d *device) followsPlayersGoingOverAGame(t *testing.T) {
	c, p, s := d.startGame(t)
	played := []string{"h2e2", "h9g7", "h0g2", "b9c7"}
	for i, move := range played {
		p.moves(s, move, i+1)
	}
	for _, step := range []struct{ move, fen string }{
		{"c7b9", "rnbakab1r/"}, {"g2h0", "/RNBAKABNR"}, {"g7h9", "rnbakabnr/"}, // three plies back
		{"c6c5", "/2p6/"},
	} {
		s.Play(step.move)
		film(t, d.camera, s)
		p.shows(step.fen)
	}
	p.reads("#detail", "going over", "复盘")
	p.look("going-over")
	c.saved(strings.Join(played, " "))
}
