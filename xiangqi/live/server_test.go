package live

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"image"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/frame"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/archive"
	"github.com/crescent/crescent/xiangqi/engine"
	"github.com/crescent/crescent/xiangqi/record"
	"github.com/crescent/crescent/xiangqi/table"
	"github.com/crescent/crescent/xiangqi/vision"
)

func TestPostedFramesBecomeMoves(t *testing.T) {
	s := openSite(t, Options{})
	events := s.listen("/api/events")
	s.expect(204, "GET /api/preview.jpg", "")
	for i := range 14 {
		s.expect(200, fmt.Sprintf("POST /api/frames?time=%g", float64(i)/5), photo(t, []string{"before", "after"}[i/7]))
	}
	s.expect(204, "DELETE /api/frames", "")
	if e := events.until(`"status":"committed"`); !strings.Contains(e, `"move":"h2e2"`) {
		t.Errorf("the event: %s", e)
	}
	if state := s.expect(200, "GET /api/state", ""); !strings.Contains(state, `"moves":["h2e2"]`) {
		t.Errorf("the state: %s", state)
	}
	v := s.currentView()
	if ply := v.Game.Plies[0]; ply.Chinese != "炮二平五" || ply.WXF != "C2.5" || ply.Comment != "" || v.Source.State != sourceEnded {
		t.Errorf("the view: %+v", v)
	}
	place := parse[placeView](t, s.expect(200, "GET /api/preview", ""))
	small, err := frame.Decode(strings.NewReader(s.expect(200, "GET /api/preview.jpg", "")), nil)
	if err != nil || small.Bounds().Size() != image.Pt(800, 600) || place.Width != 1280 || len(place.Points) != 90 || place.Points[0][1] < place.Points[89][1] {
		t.Errorf("the preview: %v, %+v", err, place)
	}
}

func TestAVideoKeepsItsTimesOverARestart(t *testing.T) {
	s := openFolder(t, Options{}, nil)
	const rate, moveAt = 5, 92 // seconds
	for i := 90 * rate; i < 94*rate; i++ {
		if i == 91*rate {
			s.command(`{"command":"tag","name":"Red","value":"林"}`)
			s.stop()
			s = openSite(t, s.opts)
		}
		s.expect(200, fmt.Sprintf("POST /api/frames?sender=v&name=round.mp4&time=%g", float64(i)/rate), photo(t, []string{"before", "after"}[i/rate/moveAt]))
	}
	s.expect(204, "DELETE /api/frames?sender=v", "")
	if g := s.Table().State().Record; len(g.Plies) != 1 || g.Plies[0].Source != "round.mp4" || (*g.Plies[0].Time-moveAt*time.Second).Abs() > time.Second {
		t.Errorf("the record: %+v", g)
	}
}

func TestOneSourceAtATime(t *testing.T) {
	s := openSite(t, Options{Source: "camera:0"})
	picture := photo(t, "before")
	s.refuses(409, "source_taken", "of its own", "POST /api/frames?first", picture)
	if err := s.Flush(t.Context(), errors.New("unplugged")); err != nil || s.currentView().Source.Error != "unplugged" {
		t.Errorf("the end of the source: %v, %+v", err, s.currentView().Source)
	}
	s.expect(200, "POST /api/frames?sender=a", picture)
	s.refuses(409, "source_taken", "another device", "POST /api/frames?sender=b", picture)
	s.expect(200, "POST /api/frames?sender=b&first", picture)
	s.expect(204, "DELETE /api/frames?sender=a", "") // too late to end anything
	s.refuses(409, "source_taken", "another device", "POST /api/frames?sender=a", picture)

	views := s.listen("/api/view?board=1")
	s.board(1).source.stall.Reset(0)
	views.until(`"state":"stalled"`)
	s.expect(200, "POST /api/frames?sender=a", picture)
}

func TestAdviceNamesWhatIsWrong(t *testing.T) {
	board := func(left, cell float64) vision.Board {
		right, bottom := left+8*cell, 30+9*cell
		b, _ := vision.NewBoard([4]r2.Vec{{X: left, Y: bottom}, {X: right, Y: bottom}, {X: right, Y: 30}, {X: left, Y: 30}})
		return b
	}
	for want, state := range map[advice]table.State{
		"":             {Board: board(50, 40)},
		adviceNoBoard:  {Board: board(50, 40), Trouble: &table.Event{Kind: table.EventLost}},
		adviceTooSmall: {Board: board(50, 15)},
		adviceCutOff:   {Board: board(-10, 40)},
		adviceCovered:  {Board: board(50, 40), Trouble: &table.Event{Kind: table.EventOccluded}},
	} {
		if state.Picture = image.Pt(640, 480); adviceFor(state) != want {
			t.Errorf("got %q, want %q", adviceFor(state), want)
		}
	}
}

func TestCommandsAreAnswered(t *testing.T) {
	s := openSite(t, Options{})
	s.refuses(409, "no_moves", "no move", "POST /api/commands", `{"command":"undo"}`)
	s.begin("h2e2", "h9g7")
	s.command(`{"command":"correct","move":"炮二平六","ply":1}`)
	s.refuses(409, "illegal_move", "leg is blocked", "POST /api/commands", `{"command":"move","move":"b0d1"}`)
	s.refuses(409, "illegal_move", "蹩马腿", "POST /api/commands?lang=zh", `{"command":"move","move":"b0d1"}`)
	s.refuses(400, "unknown_command", "juggle", "POST /api/commands", `{"command":"juggle"}`)
	s.refuses(400, "bad_request", "JSON", "POST /api/commands", "undo")
	if s.moves() != "h2d2 h9g7" {
		t.Errorf("the moves are %s", s.moves())
	}
}

func TestViewHasVariationsAndEarlierGames(t *testing.T) {
	path := filepath.Join(t.TempDir(), "games.pgn")
	pgn := "[Red \"Lin\"]\n\n1. h2e2 {Bold. [%egt 0:00:05]} h9g7 (1... b9c7 2. h0g2) 1-0\n\n[Red \"Chen\"]\n\n1. c3c4 *\n"
	if err := os.WriteFile(path, []byte(pgn), 0o666); err != nil {
		t.Fatal(err)
	}
	s := openSite(t, Options{Table: table.Options{Output: path, File: record.FileOptions{Resume: true}}})
	if v := s.currentView(); v.Game.Previous.Result != record.RedWins || v.Game.Red != "Chen" || v.Game.Number != 2 {
		t.Errorf("the view: %+v", v)
	}
	g := parse[gameView](t, s.expect(200, "GET /api/archive/game?id="+string(s.Table().State().IDs()[0]), ""))
	if line := g.Plies[1].Variations[0]; g.Plies[0].Comment != "Bold." || line[0].WXF != "H2+3" || line[1].Number != 2 || line[1].FEN.Turn() != xiangqi.Black {
		t.Errorf("the game: %+v", g)
	}
	s.refuses(404, "no_game", "no game 3", "GET /api/games/3.pgn", "")
}

func TestGamesGoHomeInEachFormat(t *testing.T) {
	s := openSite(t, Options{})
	if pgn := s.expect(200, "GET /api/games.pgn", ""); pgn != "" {
		t.Errorf("before any game: %s", pgn)
	}
	s.begin("h2e2", "h9g7")
	s.command(`{"command":"tag","name":"Red","value":"林"}`)
	archive := s.expect(200, "GET /api/games.zip?format=xqf", "")
	files, err := zip.NewReader(strings.NewReader(archive), int64(len(archive)))
	if err != nil || len(files.File) != 1 || !strings.HasSuffix(files.File[0].Name, "-01-林.xqf") {
		t.Fatalf("the archive: %v, %+v", err, files)
	}
	for route, holds := range map[string]string{
		"games.pgn": "炮二平五", "games.pgn?encoding=gbk": "\xc1\xd6", "games/1.pgn?notation=wxf": "C2.5", "games/1.xqf": "XQ",
	} {
		file := s.expect(200, "GET /api/"+route, "")
		for g, err := range record.Read(strings.NewReader(file), nil) {
			if err != nil || len(g.Plies) != 2 || g.Tags.Get("Red") != "林" || !strings.Contains(file, holds) {
				t.Errorf("%s: %v in %q", route, err, file)
			}
		}
	}
	for _, route := range []string{"games/1.png", "diagram.png?arrow=h2e2&fen=" + url.QueryEscape(xiangqi.Start().FEN())} {
		if _, err := frame.Decode(strings.NewReader(s.expect(200, "GET /api/"+route, "")), nil); err != nil {
			t.Errorf("%s: %v", route, err)
		}
	}
	s.refuses(404, "bad_format", "pgn, xqf or png", "GET /api/games/1.doc", "")
	s.refuses(400, "bad_request", "morse", "GET /api/games.pgn?encoding=morse", "")
}

func TestAPhotoIsReadAndAnalysed(t *testing.T) {
	s := openSite(t, Options{})
	s.refuses(409, "no_picture", "no frame", "POST /api/read?camera", "")
	reading := parse[[]readingView](t, s.expect(200, "POST /api/read", photo(t, "after")))[0]
	if !strings.Contains(reading.FEN.FEN(), "/1C2C4/") || len(reading.Points) != 90 {
		t.Errorf("the reading: %+v", reading)
	}
	v := parse[evaluationView](t, s.expect(200, "POST /api/analysis", `{"fen":"3k3r1/9/9/9/9/9/9/9/r8/4K4 b"}`))
	if v.Mate != -1 || v.Expectation > 0.01 || v.Line[0].Side != xiangqi.Black {
		t.Errorf("Black's mate: %+v", v)
	}
	s.refuses(422, "unreachable", "black has no general", "POST /api/analysis", `{"fen":"9/9/9/9/9/9/9/9/9/4K4 w"}`)
	if p := parse[positionView](t, s.expect(200, "GET /api/position?fen="+url.QueryEscape(xiangqi.Start().FEN()), "")); len(p.Moves) != 44 {
		t.Errorf("%d moves from the start", len(p.Moves))
	}
}

func TestMarkedCornersMayComeInAnyOrder(t *testing.T) {
	s := openSite(t, Options{})
	found := parse[[]readingView](t, s.expect(200, "POST /api/read", photo(t, "after")))[0]
	marks := func(points ...int) (text string) {
		for _, i := range points {
			text += fmt.Sprintf(",%f,%f", float64(found.Points[i][0]+4)/float64(found.Width), float64(found.Points[i][1]-3)/float64(found.Height))
		}
		return "POST /api/read?corners=" + text[1:]
	}
	for _, route := range []string{marks(0, 8, 89, 81), marks(8, 0, 89, 81)} {
		if got := parse[[]readingView](t, s.expect(200, route, photo(t, "after")))[0]; got.FEN != found.FEN {
			t.Errorf("%s reads %v", route, got.FEN)
		}
	}
	s.refuses(422, "no_board", "not the corners", marks(0, 0, 0, 0), photo(t, "after"))
	s.refuses(400, "bad_request", "eight numbers", marks(0, 8), photo(t, "after"))
}

func TestAnIllegalMoveNamesItsPoints(t *testing.T) {
	s := openSite(t, Options{})
	for move, want := range map[string]string{"b0d1": "[c0]", "a0a5": "[a3]", "h2h8": "[h7]", "a9a8": "[a9]", "a3b3": "[b3]", "h2e2": "[]"} {
		ply := parse[plyView](t, s.expect(200, "GET /api/move?move="+move+"&fen="+url.QueryEscape(xiangqi.Start().FEN()), ""))
		if fmt.Sprintf("%v", ply.Points) != want || (ply.Illegal == "") != (want == "[]") {
			t.Errorf("%s: %+v, want the points %s", move, ply, want)
		}
	}
	v := parse[positionView](t, s.expect(200, "GET /api/position?lang=zh&fen="+url.QueryEscape("3k5/9/9/9/9/4A4/9/9/9/4K4 w"), ""))
	if fmt.Sprintf("%v", v.Points) != "[e4]" || strings.ContainsAny(v.Invalid, "aeiou") {
		t.Errorf("an advisor outside the palace: %q at %v", v.Invalid, v.Points)
	}
}

func TestAGameIsReviewed(t *testing.T) {
	s := openSite(t, Options{})
	s.begin("h2e2", "h9g7", "h0g2", "i9i8", "i0h0", "i8b8") // where a cannon takes the chariot
	lines := slices.Collect(strings.Lines(s.expect(200, "POST /api/review?"+s.id(), "")))
	review := parse[struct{ Review reviewView }](t, lines[len(lines)-1]).Review
	if len(lines) != 7 || len(review.Expectations) != 7 || len(review.Mistakes) != 1 || review.Mistakes[0].Index != 5 || review.Mistakes[0].Played.WXF != "R9.2" {
		t.Errorf("%d lines, and %+v", len(lines), review)
	}
}

// A firstMover is an engine that plays the first legal move.
type firstMover struct{}

func (firstMover) Search(_ context.Context, g *xiangqi.Game, _ *engine.SearchOptions) (engine.Result, error) {
	return engine.Result{Move: g.Position().LegalMoves()[0], Score: engine.Score{Points: 77}}, nil
}

func TestAnOutsideEngineBothPlaysAndAnalyses(t *testing.T) {
	s := openSite(t, Options{Table: table.Options{Engine: firstMover{}}})
	s.begin()
	s.command(`{"command":"engine","side":"red"}`)
	s.expect(200, "POST /api/frames?still&time=1", photo(t, "before"))
	if v := s.currentView(); v.Reply == nil || v.Reply.Move != xiangqi.Start().LegalMoves()[0] || v.Level != 0 {
		t.Errorf("the reply: %+v", v.Reply)
	}
	if v := parse[evaluationView](t, s.expect(200, "POST /api/analysis", fmt.Sprintf(`{"fen":%q}`, xiangqi.Start().FEN()))); v.Score != 77 {
		t.Errorf("the analysis: %+v", v)
	}
	s.refuses(400, "bad_command", "level", "POST /api/commands", `{"command":"engine","side":"red","level":3}`)
}

func TestTheLevelCanBeChanged(t *testing.T) {
	s := openSite(t, Options{Builtin: engine.Options{Level: 5}})
	views := s.listen("/api/view?board=1")
	views.until(`"level":5`)
	s.command(`{"command":"engine","side":"black","level":2}`)
	views.until(`"level":2`)
}

func TestThePageWorksUnderAPrefix(t *testing.T) {
	s := openSite(t, Options{})
	mounted := http.StripPrefix("/club", s)
	for _, name := range []string{"index.html", "overlay.html", "room.html"} {
		page, _ := pageFiles.ReadFile("page/" + name)
		for _, m := range linkPattern.FindAllSubmatch(page, -1) {
			w := httptest.NewRecorder()
			if mounted.ServeHTTP(w, httptest.NewRequest("GET", "http://localhost/club/"+string(m[1]), nil)); w.Code != 200 {
				t.Errorf("%s links to %s: status %d", name, m[1], w.Code)
			}
		}
	}
}

// A stream may read the state at any moment, such as while a move is being saved.
func TestOrdinaryPlayIsNeverTakenForGoingOverTheGame(t *testing.T) {
	var watched atomic.Pointer[table.Table]
	games, err := archive.Open("", &archive.Options{OnChange: func() {
		if at := watched.Load(); at != nil {
			if _, ok := pendingView(at.State(), english); !ok {
				t.Errorf("the board shows %v, and the record %v", at.State().Shown, at.State().Position)
			}
		}
	}})
	if err != nil {
		t.Fatal(err)
	}
	s := openSite(t, Options{Table: table.Options{Archive: games}})
	watched.Store(s.Table())
	s.begin()
	s.expect(200, "POST /api/frames?still", photo(t, "after"))
	if s.expect(204, "DELETE /api/frames", ""); s.moves() != "h2e2" {
		t.Errorf("the moves are %q", s.moves())
	}
}

func TestPendingMovesFollowOnlyTheMainLine(t *testing.T) {
	m := xiangqi.Start().LegalMoves()[0]
	state := table.State{Started: true, Position: xiangqi.Start(), Pending: []xiangqi.Move{m}, Shown: xiangqi.Start().Force(m)}
	if line, ok := pendingView(state, english); !ok || !line[0].Pending || line[0].Ply != 1 {
		t.Errorf("a provisional move: %+v, %v", line, ok)
	}
	state.Position, state.Pending, state.Shown = state.Shown, nil, state.Position
	if _, ok := pendingView(state, english); ok {
		t.Error("a board that was stepped back is taken for the end of the game")
	}
}
