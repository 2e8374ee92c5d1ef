package browser

import (
	"bytes"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/live"
	"github.com/crescent/crescent/xiangqi/record"
)

const (
	records = `nav [href="#games"]`
	oldest  = "#game-list .day:last-child article:last-child "
)

func (p *tab) listsGames(count int) {
	p.t.Helper()
	p.await("$('#game-list') && document.querySelectorAll('#game-list article').length === %d", count)
}

func (d *device) findsJoinsSplitsAndDeletes(t *testing.T) {
	c := openClub(t, evening, live.Options{})
	yesterday := c.opts.Table.Output
	c.stop()
	c.opts.Table.Output = filepath.Join(filepath.Dir(yesterday), "next-day.pgn")
	c.start()
	c.do("position "+xiangqi.Start().FEN(), "move c3c4", "tag Red Wang")
	c.opts.Table.Output = yesterday

	p := d.open(t, c.address+"#games")
	p.listsGames(3)
	p.reads("#game-list", "8 May 2026", "2026年5月8日")
	p.look("records")
	p.write("#search", "nguyen 2026-05")
	p.listsGames(1)
	p.tap(oldest+"[value=open]", "#moves [value$=b9c7]", "#more", "#split-game")
	head, tail := secondGame[:29], secondGame[30:]
	c.saved(firstGame, head, tail)
	p.lists("b9c7", 6)

	p.tap(records)
	p.listsGames(2)
	p.tap("#game-list [value=open]")
	p.lists("i7i8", 6)
	p.tap("#more", "#join-game")
	p.look("join")
	p.tap("#question-yes")
	p.lists("i7i8", 12)
	c.saved(firstGame, secondGame)

	p.tap("#more", "#delete-game", "#question-yes")
	c.saved(firstGame)
	p.tap("#deleted summary")
	p.look("deleted")
	p.tap("#deleted [value=restore]")
	c.saved(firstGame, secondGame)
	p.listsGames(1)
}

func (d *device) opensAFileFromElsewhere(t *testing.T) {
	var xqf bytes.Buffer
	for g, err := range record.Read(strings.NewReader(evening), nil) {
		if xqf.Reset(); err != nil || record.WriteXQF(&xqf, g, nil) != nil {
			t.Fatal("no XQF:", err)
		}
	}
	c := openClub(t, "", live.Options{})
	p := d.open(t, c.address+"#games")
	p.reads("#game-count", "No game", "还没有")
	p.pick("#record-file", writeFile(t, filepath.Join(t.TempDir(), "two.pgn"), []byte(evening)))
	p.await("document.querySelectorAll('#opened article').length === 2")
	p.look("opened")
	p.pick("#photo-files", writeFile(t, filepath.Join(t.TempDir(), "ONE.XQF"), xqf.Bytes())) // where a photo is asked for
	p.lists("i7i8", 12)
	p.await("!$('[data-square]') && $('#more').disabled")
	p.look("foreign")
	p.tap("#keep")
	p.await("$('[data-square]')")
	p.tap(records)
	p.listsGames(1)
}

func (d *device) takesGamesHome(t *testing.T) {
	p := d.open(t, openClub(t, evening, live.Options{}).address+"#games")
	p.tap("#download-all")
	p.look("download")
	p.tap("#download-dialog .row button")
	const one = oldest + "[value=download]"
	for _, file := range []struct{ button, form, pattern, holds string }{
		{one, "pgn", "crescent-2026-05-08-01-林-Lin-陈-Chen.pgn", "炮二平五"},
		{one, "xqf", "*.xqf", "XQ"},
		{one, "png", "*.png", "PNG"},
		{"#download-all", "xqf", "*-xqf.zip", "-02-陈-Chen-Nguyễn-Thành-Bảo.xqf"},
		{"#download-all", "gbk", "*.pgn", "\xc1\xd6"},
	} {
		p.tap(file.button)
		if content := p.download("#download-dialog [value="+file.form+"]", file.pattern); !strings.Contains(content, file.holds) {
			t.Errorf("%s saves %.200q", file.form, content)
		}
	}
	p.reads("#toast", "Nguyễn Thành Bảo", "Nguyễn Thành Bảo")
}
