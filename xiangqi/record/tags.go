package record

import (
	"strings"
	"unicode"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi"
)

// A Tag is one fact about a game, such as Event, Site, Date, Red or Black.
type Tag struct{ Name, Value string }

// Check returns an error if [Write] would refuse the tag. A name consists of
// letters, digits, '_' and '-'. Game, FEN, SetUp, Format and the names that
// begin with Crescent belong to the writer, and a Result must be one.
func (t Tag) Check() error {
	switch {
	case t.Name == "" || strings.TrimLeftFunc(t.Name, isNameRune) != "":
		return msg.Errorf("the tag name %q is not made of letters, digits, '_' and '-'", t.Name)
	case strings.EqualFold(t.Name, "Result"):
		return new(Result).UnmarshalText([]byte(t.Value))
	case isReserved(t.Name):
		return msg.Errorf("the tag %s cannot be set: it is written from the game itself", t.Name)
	}
	return nil
}

func isNameRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '-'
}

// isReserved reports whether the tag describes the file more than the game.
func isReserved(name string) bool {
	switch name = strings.ToLower(name); name {
	case "game", "fen", "setup", "format", "result":
		return true
	}
	return strings.HasPrefix(name, "crescent")
}

// Tags are a game's tags, in order. The set-up position and the result are not
// among them: they are fields of the [Game].
type Tags []Tag

// Get returns the value of the named tag, or "".
func (t Tags) Get(name string) string {
	for _, tag := range t {
		if tag.Name == name {
			return tag.Value
		}
	}
	return ""
}

// Set changes the named tag, or appends it.
func (t *Tags) Set(name, value string) {
	for i, tag := range *t {
		if tag.Name == name {
			(*t)[i].Value = value
			return
		}
	}
	*t = append(*t, Tag{name, value})
}

// A Result says who won.
type Result uint8

// The results.
const (
	Unknown Result = iota // or not yet decided
	RedWins
	BlackWins
	Draw
)

// ResultOf returns the result for one of the rules.
func ResultOf(r xiangqi.Result) Result {
	return map[xiangqi.Result]Result{xiangqi.RedWins: RedWins, xiangqi.BlackWins: BlackWins, xiangqi.Draw: Draw}[r]
}

// String returns the result as PGN writes it: *, 1-0, 0-1 or 1/2-1/2.
func (r Result) String() string {
	switch r {
	case RedWins:
		return "1-0"
	case BlackWins:
		return "0-1"
	case Draw:
		return "1/2-1/2"
	}
	return "*"
}

// MarshalText implements [encoding.TextMarshaler].
func (r Result) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText accepts PGN's results and the usual words for them, such as 红胜.
func (r *Result) UnmarshalText(text []byte) error {
	result, ok := parseResult(string(text))
	if !ok {
		return msg.Errorf("unknown result %.40q: want 1-0, 0-1, 1/2-1/2 or *", text)
	}
	*r = result
	return nil
}

func parseResult(s string) (Result, bool) {
	s = strings.Map(func(r rune) rune {
		switch r = plain(r); r {
		case ' ', '方':
			return -1
		case ':':
			return '-'
		case '紅':
			return '红'
		case '勝':
			return '胜'
		case '負':
			return '负'
		}
		return unicode.ToLower(r)
	}, s)
	switch s {
	case "1-0", "2-0", "红胜", "红先胜", "先胜", "黑负", "黑先负", "w", "redwins", "redwin", "redwon", "blackresigns", "blackresigned":
		return RedWins, true
	case "0-1", "0-2", "黑胜", "黑先胜", "先负", "红负", "红先负", "l", "blackwins", "blackwin", "blackwon", "redresigns", "redresigned":
		return BlackWins, true
	case "1/2-1/2", "1/2", "½-½", "0.5-0.5", "1-1", "和", "和棋", "和局", "平局", "议和", "先和", "红先和", "黑先和", "d", "draw", "drawn":
		return Draw, true
	case "*", "", "?", "未知", "unknown":
		return Unknown, true
	}
	return Unknown, false
}
