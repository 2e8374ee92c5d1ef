package live

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"image/draw"
	"image/jpeg"
	"strings"
	"testing"

	"github.com/crescent/crescent/internal/lab/scene"
)

func TestEachBoardHasItsOwnSourceAndRecord(t *testing.T) {
	s := openFolder(t, Options{Token: "lead", WatchToken: "watch"}, nil)
	room := s.listen("/api/view?token=watch")
	s.refuses(404, "no_board", "board 3", "GET /api/state?token=watch&board=3", "")
	s.refuses(400, "bad_request", "from 1 to 99", "GET /api/state?token=lead&board=../3", "")
	s.begin("c3c4")
	for _, name := range []string{"before", "after"} {
		s.expect(200, "POST /api/frames?still&token=lead&board=3&sender=b", photo(t, name))
	}
	s.expect(204, "DELETE /api/frames?token=lead&board=3&sender=b", "")
	s.expect(200, "POST /api/commands?token=lead", `{"command":"tag","board":3,"name":"Red","value":"林"}`)
	if tiles := parse[struct{ Tiles []tileView }](t, room.until("林")).Tiles; tiles[len(tiles)-1].Board != 3 || tiles[len(tiles)-1].Last.WXF != "C2.5" {
		t.Errorf("the room is told %+v", tiles)
	}

	s.stop()
	s = openSite(t, s.opts)
	for board, want := range map[string]string{"": `["c3c4"]`, "&board=3": `["h2e2"]`} {
		if state := s.expect(200, "GET /api/state?token=watch"+board, ""); !strings.Contains(state, want) {
			t.Errorf("after a restart %q has %s", board, state)
		}
	}
}

func TestATileKeepsAResultUntilTheNextGameBegins(t *testing.T) {
	s := openFolder(t, Options{Token: "lead", WatchToken: "watch"}, map[string]string{"games.pgn": "[Date \"2019.05.06\"]\n[Red \"Chen\"]\n\n1. c3c4 0-1\n"})
	if news := s.listen("/api/view?token=watch&board=1").until("{"); strings.Contains(news, "Chen") {
		t.Errorf("a spectator is told of an earlier day: %s", news)
	}
	for _, c := range []struct{ command, want string }{
		{"move h2e2", "* C2.5"}, {"new", "* "}, {"result 1-0", "1-0 C2.5"}, {"move a3a4", "* P9+1"},
	} {
		if _, err := s.DoLine(t.Context(), c.command); err != nil {
			t.Fatal(err)
		}
		tile := s.board(1).tile(s.Table().State(), sourceView{})
		if got := fmt.Sprint(tile.Result, " ", cmp.Or(tile.Last, new(plyView)).WXF); got != c.want {
			t.Errorf("after %q the tile has %q, want %q", c.command, got, c.want)
		}
	}
}

func TestOneSourceFeedsAllItsBoards(t *testing.T) {
	size := image.Pt(480, 400)
	scenes := []*scene.Scene{scene.Sample(size), scene.Sample(size)}
	send := func(s *site) frameAnswer {
		both := image.NewRGBA(image.Rect(0, 0, 2*size.X, size.Y))
		for i, each := range scenes {
			draw.Draw(both, both.Rect.Add(image.Pt(i*size.X, 0)), each.Render(), image.Point{}, draw.Src)
		}
		var b bytes.Buffer
		if err := jpeg.Encode(&b, both, &jpeg.Options{Quality: 90}); err != nil {
			t.Fatal(err)
		}
		return parse[frameAnswer](t, s.expect(200, "POST /api/frames?still", b.String()))
	}
	s := openFolder(t, Options{}, nil)
	if answer := send(s); answer.Boards != 2 {
		t.Fatalf("the answer is %+v", answer)
	}
	s.expect(204, "POST /api/aim", `{"all":true}`)
	send(s)
	s.refuses(409, "source_taken", "first board's camera", "POST /api/frames?board=2&first", photo(t, "before"))

	var first string
	for _, moves := range [][2]string{{"h2e2", "c3c4"}, {"h9g7", "g6g5"}} {
		scenes[0].Play(moves[0])
		scenes[1].Play(moves[1])
		send(s)
		s.expect(204, "DELETE /api/frames", "")
		if first == "" {
			first = s.moves()
			s.stop()
			s = openSite(t, s.opts) // which goes on with both
			send(s)
		}
	}
	got := []string{s.moves(), strings.Trim(fmt.Sprint(s.board(2).table.State().Moves), "[]")}
	if all := strings.Join(got, ","); !strings.HasPrefix(all, first) || all != "h2e2 h9g7,c3c4 g6g5" && all != "c3c4 g6g5,h2e2 h9g7" {
		t.Errorf("the boards have %q, and the first had %q", got, first)
	}
}
