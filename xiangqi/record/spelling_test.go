package record

import (
	"strings"
	"testing"

	"github.com/crescent/crescent/xiangqi/notation"
)

func TestNamesAreLegibleToOtherPrograms(t *testing.T) {
	for _, c := range []struct {
		name     string
		encoding Encoding
		pgn, xqf string
	}{
		{"Nguyễn Thành Bảo", GBK, "Nguyen Thanh Bao", "Nguyen T. Bao"},
		{"Đào Cao Khoa", Big5, "Dao Cao Khoa", "Dao Cao Khoa"},
		{"Jose\u0301", Windows1252, "José", "José"},
		{"José", GBK, "José", "José"},
		{"许银川", GBK, "许银川", "许银川"},
		{"许銀川", Big5, "&#35768;銀川", "?銀川"},
		{"Nguyễn Bảo", UTF8, "Nguyễn Bảo", "Nguyễn Bảo"},
	} {
		g, opts := played("h2e2", Draw), &WriteOptions{Encoding: c.encoding, Notation: notation.ICCS}
		g.Tags.Set("Red", c.name)
		pgn, xqf := mustWrite(t, []*Game{g}, opts), mustWriteXQF(t, g, c.encoding)
		if !strings.Contains(string(c.encoding.decode([]byte(pgn))), `[Red "`+c.pgn+`"]`) {
			t.Errorf("%s in PGN:\n%s", c.name, pgn)
		}
		field := xqf[xqfTexts[xqfTextOf("Red")].offset:]
		if got := string(c.encoding.decode([]byte(field[1:][:field[0]]))); got != c.xqf {
			t.Errorf("%s in XQF: %s", c.name, got)
		}
		for file, seen := range map[string]string{"a.pgn": c.pgn, "a.xqf": c.xqf, "a.json": c.name} {
			if got := Respelled(g, file, opts); (got == nil) != (seen == c.name) || got != nil && got.Get("Red") != seen {
				t.Errorf("%s in %s is said to be %v", c.name, file, got)
			}
		}
		for _, data := range []string{pgn, xqf} {
			if back := mustRead(t, data)[0]; len(back.Tags) != 1 || back.Tags.Get("Red") != c.name {
				t.Errorf("%s reads back as %v", c.name, back.Tags)
			}
		}
	}
}

func TestNameChangedElsewhereStands(t *testing.T) {
	g := played("h2e2", Draw)
	g.Tags.Set("Red", "Nguyễn Bảo")
	pgn := strings.Replace(mustWrite(t, []*Game{g}, &WriteOptions{Encoding: GBK}), "Nguyen Bao", "Lai Ly Huynh", 1)
	if got := mustRead(t, pgn)[0].Tags.Get("Red"); got != "Lai Ly Huynh" {
		t.Error(got)
	}
}
