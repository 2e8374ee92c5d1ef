package live

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func gameOn(date, red, moves string) string {
	return fmt.Sprintf("[Date %q]\n[Red %q]\n\n%s *\n\n", date, red, moves)
}

func openClub(t *testing.T) *site {
	return openFolder(t, Options{Token: "lead", WatchToken: "watch"}, map[string]string{
		"old.pgn":   gameOn("2019.5.6", "Nguyễn Đức", "1. h2e2 h9g7") + gameOn("2019年05月07日", "林", "1. c3c4"),
		"games.pgn": gameOn("2020.01.01", "Chen", "1. g3g4") + gameOn(time.Now().Format("2006.01.02"), "Wang", "1. b0c2") + gameOn("?", "Now", "1. a0a1"),
		"notes.pgn": "nothing of the kind",
	})
}

// names returns the red players of a listing, and their games' parameters.
func (s *site) names(query string) (string, map[string]string) {
	s.t.Helper()
	var names []string
	ids := map[string]string{}
	for _, g := range parse[listingView](s.t, s.expect(200, "GET /api/archive?"+query, "")).Games {
		names, ids[g.Red] = append(names, g.Red), "&id="+string(g.ID)
	}
	return strings.Join(names, ","), ids
}

func TestGamesOfAnyDayAreFound(t *testing.T) {
	s := openClub(t)
	for search, want := range map[string]string{
		"20": "Wang,Chen,林,Nguyễn Đức", "nguyen duc": "Nguyễn Đức", "2019-05": "林,Nguyễn Đức", "林 2019-05-06": "",
	} {
		if got, _ := s.names("token=lead&search=" + url.QueryEscape(search)); got != want {
			t.Errorf("%q finds %q, want %q", search, got, want)
		}
	}
	if pgn := s.expect(200, "GET /api/archive/download?token=lead&search=2019", ""); strings.Count(pgn, "[Red ") != 2 {
		t.Errorf("the download of a search: %s", pgn)
	}
	_, ids := s.names("token=lead")
	warning := s.start("GET /api/archive/download?token=lead&format=xqf"+ids["Nguyễn Đức"], "").Header.Get("Crescent-Warning")
	if text, _ := url.PathUnescape(warning); !strings.Contains(text, `"Nguyễn Đức"`) || !strings.Contains(text, `"Nguyen`) {
		t.Errorf("the warning is %q", text)
	}
	s.expect(204, "POST /api/archive/join?token=lead"+ids["林"], "")
	s.refuses(409, "no_game", "no game before", "POST /api/archive/join?token=lead"+ids["Nguyễn Đức"], "")
	if got, _ := s.names("token=lead&search=2019"); got != "Nguyễn Đức" {
		t.Errorf("after a join: %q", got)
	}
}

func TestSpectatorsSeeTodaysGamesUnlessAllAreShared(t *testing.T) {
	s := openClub(t)
	_, ids := s.names("token=lead")
	if got, _ := s.names("token=watch"); got != "Wang,Now" {
		t.Errorf("a spectator sees %q", got)
	}
	for _, route := range []string{"archive/game?" + ids["Chen"], "archive/download?" + ids["林"], "games/1.pgn?"} {
		s.refuses(404, "no_game", "game", "GET /api/"+route+"&token=watch", "")
	}
	for _, route := range []string{"archive?", "archive/download?", "games.pgn?", "games.zip?", "archive/game?" + ids["Wang"]} {
		if answer := s.expect(200, "GET /api/"+route+"&token=watch", ""); strings.Contains(answer, "Chen") || strings.Contains(answer, s.folder) {
			t.Errorf("%s tells a spectator too much: %s", route, answer)
		}
	}
	s.expect(204, "POST /api/audience?token=lead", `{"all":true}`)
	s.expect(200, "GET /api/archive/game?token=watch"+ids["林"], "")
}

func TestNoIDLeavesTheFolder(t *testing.T) {
	s := openFolder(t, Options{}, nil)
	if err := os.WriteFile(filepath.Join(s.folder, "..", "outside.pgn"), []byte("1. h2e2 *"), 0o666); err != nil {
		t.Fatal(err)
	}
	for _, id := range []string{"", "../outside.pgn", "../outside.pgn-1", filepath.Join(s.folder, "..", "outside.pgn"), "opened.x.1"} {
		for _, route := range []string{"GET /api/archive/game", "GET /api/archive/download", "GET /api/archive/picture", "POST /api/archive/game", "POST /api/archive/mend"} {
			s.refuses(404, "no_game", "no such game", route+"?id="+url.QueryEscape(id), "{}")
		}
	}
}

func TestAFileFromElsewhereIsOnlyRead(t *testing.T) {
	s := openClub(t)
	s.refuses(422, "bad_record", "", "POST /api/archive/open?token=lead", "a letter")
	opened := parse[listingView](t, s.expect(200, "POST /api/archive/open?token=lead", gameOn("?", "Broken", "1. h2e2 h2e2")+gameOn(today(), "Guest", "1. h2e2")))
	if len(opened.Games) != 1 || opened.Games[0].Number != 2 || !strings.Contains(opened.Skipped, "left out") {
		t.Fatalf("the file has %+v", opened)
	}
	id := "&id=" + string(opened.Games[0].ID)
	s.refuses(404, "no_game", "no such game", "GET /api/archive/game?token=watch"+id, "")
	s.refuses(404, "no_game", "no such game", "POST /api/archive/mend?token=lead"+id, "{}")
	if got, _ := s.names("token=lead&search=guest"); got != "" {
		t.Errorf("the archive has %q", got)
	}
	if kept := parse[gameView](t, s.expect(200, "POST /api/archive/game?token=lead"+id, "")); kept.Foreign || kept.Length != 1 {
		t.Errorf("the copy: %+v", kept)
	}
	if got, _ := s.names("token=lead&search=guest"); got != "Guest" {
		t.Errorf("the archive has %q", got)
	}
}
