package live

import (
	"cmp"
	"errors"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/crescent/crescent/xiangqi/archive"
	"github.com/crescent/crescent/xiangqi/record"
)

// A gameSummary is what a list shows of a game.
type gameSummary struct {
	ID      archive.ID    `json:"id"`
	Number  int           `json:"number"`
	Board   int           `json:"board,omitempty"`
	Date    string        `json:"date"` // as 2030-05-06, or ""
	Red     string        `json:"red"`
	Black   string        `json:"black"`
	Event   string        `json:"event"`
	Result  record.Result `json:"result"`
	Length  int           `json:"length"` // in plies
	Doubts  int           `json:"doubts,omitempty"`
	Foreign bool          `json:"foreign,omitempty"`
}

func newGameSummary(id archive.ID, number int, s record.Summary) gameSummary {
	tag := func(name string) string {
		if value := s.Tags.Get(name); value != "?" { // PGN's sign for an unknown
			return value
		}
		return ""
	}
	board, _ := strconv.Atoi(tag("Board"))
	return gameSummary{id, number, board, dateOf(tag("Date")), tag("Red"), tag("Black"), tag("Event"), s.Result, s.Plies, s.Doubts, isOpened(id)}
}

func summarize(e archive.Entry) gameSummary {
	return newGameSummary(e.ID, e.Number, record.Summary{Tags: e.Tags, Result: e.Result, Plies: e.Plies, Doubts: e.Doubts})
}

// dateOf reads a year, a month and a day with anything between them, as programs write them, or returns "".
func dateOf(tag string) string {
	numbers := strings.FieldsFunc(tag, func(r rune) bool { return r < '0' || r > '9' })
	day, err := time.Parse("2006 1 2", strings.Join(numbers[:min(3, len(numbers))], " "))
	if err != nil {
		return ""
	}
	return day.Format(time.DateOnly)
}

// A listedGame is a game of the archive, with its place there.
type listedGame struct {
	gameSummary
	series   string // its file, or the table that has it
	modified time.Time
}

// list returns the archive's games, each after the one that was played before it.
func (s *Server) list() []listedGame {
	entries, _ := s.archive.List() // a folder may hold any file
	atTables := map[archive.ID][2]int{}
	for _, b := range s.allBoards() {
		for i, id := range b.table.State().IDs() {
			atTables[id] = [2]int{b.number, i + 1}
		}
	}
	games := make([]listedGame, len(entries))
	for i, e := range entries {
		games[i] = listedGame{summarize(e), e.File, e.Modified}
		if at, ok := atTables[e.ID]; ok { // where each game may be a file of its own
			games[i].series, games[i].Number = "\x00"+strconv.Itoa(at[0]), at[1]
		}
	}
	slices.SortStableFunc(games, func(a, b listedGame) int { return cmp.Or(cmp.Compare(a.series, b.series), a.Number-b.Number) })
	return games
}

// placeOf returns a game's number, and the game before it or nil.
func (s *Server) placeOf(id archive.ID) (number int, previous *gameSummary) {
	games := s.list()
	i := slices.IndexFunc(games, func(g listedGame) bool { return g.ID == id })
	if i < 0 {
		return openedNumber(id), nil
	}
	if i > 0 && games[i-1].series == games[i].series {
		previous = &games[i-1].gameSummary
	}
	return games[i].Number, previous
}

// dayBreak is the hour until which the games of the day before are still the evening's.
const dayBreak = 6 * time.Hour

// mayRead reports whether a client may see a game. Unless the organiser shares
// all, a spectator sees those that are on a board and those of today.
func (s *Server) mayRead(r *http.Request, game gameSummary) bool {
	if s.roleOf(r) == organiser {
		return true
	}
	return !game.Foreign && (game.isOfToday() || s.shareAll.Load() || s.boardWith(game.ID) != nil)
}

func (g gameSummary) isOfToday() bool {
	return g.Date == today() || g.Date == time.Now().Add(-dayBreak).Format(time.DateOnly)
}

// boardWith returns the board whose game in progress has that ID, or nil.
func (s *Server) boardWith(id archive.ID) *board {
	boards := s.allBoards()
	if i := slices.IndexFunc(boards, func(b *board) bool { return b.table.State().GameID == id }); i >= 0 {
		return boards[i]
	}
	return nil
}

// gameOf returns the game that a request names by the parameter "id". One that the client may not see is not there.
func (s *Server) gameOf(r *http.Request) (id archive.ID, game *record.Game, err error) {
	id = archive.ID(r.URL.Query().Get("id"))
	if isOpened(id) {
		game, err = s.opened.game(id)
	} else {
		game, err = s.archive.Game(id)
	}
	if s.roleOf(r) != organiser && (err != nil || !s.mayRead(r, newGameSummary(id, 0, game.Summary()))) {
		game, err = nil, archive.ErrNotFound
	}
	if errors.Is(err, archive.ErrNotFound) {
		err = refusal{http.StatusNotFound, "no_game", err}
	}
	return id, game, err
}

// search returns the games that the client may see and that hold each word of the parameter "search", the latest first.
func (s *Server) search(r *http.Request) []listedGame {
	words := strings.Fields(fold(r.URL.Query().Get("search")))
	games := slices.DeleteFunc(s.list(), func(g listedGame) bool {
		return g.Length == 0 && s.boardWith(g.ID) != nil || !s.mayRead(r, g.gameSummary) || len(words) > 0 && !matches(g.gameSummary, words)
	})
	slices.SortStableFunc(games, func(a, b listedGame) int {
		return cmp.Or(cmp.Compare(b.Date, a.Date), a.Board-b.Board, b.modified.Compare(a.modified), b.Number-a.Number)
	})
	return games
}

func matches(g gameSummary, words []string) bool {
	text := fold(strings.Join([]string{g.Red, g.Black, g.Event, g.Date}, "\n"))
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
}

// fold takes away case and accents, so that "nguyen" finds Nguyễn.
func fold(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		} else if r = unicode.ToLower(r); r == 'đ' { // which Unicode does not take apart
			return 'd'
		}
		return r
	}, norm.NFKD.String(text))
}

// A listingView is a page of games.
type listingView struct {
	Games   []gameSummary `json:"games"`
	Total   int           `json:"total"`
	Deleted []gameSummary `json:"deleted,omitempty"`
	Folder  string        `json:"folder,omitempty"`
	Skipped string        `json:"skipped,omitempty"` // why some games of a file are missing
}

// serveListing gives as many games of a search as the parameter "limit" says.
func (s *Server) serveListing(w http.ResponseWriter, r *http.Request) error {
	const usualLimit = 50
	limit, _ := strconv.Atoi(r.URL.Query().Get("limit"))
	games := s.search(r)
	v := listingView{Games: []gameSummary{}, Total: len(games)}
	for _, g := range games[:min(len(games), cmp.Or(max(limit, 0), usualLimit))] {
		v.Games = append(v.Games, g.gameSummary)
	}
	if s.roleOf(r) == organiser {
		v.Folder = s.folder
		for _, e := range slices.Backward(s.archive.Deleted()) {
			v.Deleted = append(v.Deleted, summarize(e))
		}
	}
	return sendJSON(w, http.StatusOK, v)
}

func (s *Server) serveArchivedGame(w http.ResponseWriter, r *http.Request) error {
	id, game, err := s.gameOf(r)
	if err != nil {
		return err
	}
	return s.sendGame(w, r, id, game)
}

func (s *Server) sendGame(w http.ResponseWriter, r *http.Request, id archive.ID, game *record.Game) error {
	v := newGameView(id, 0, game, languageOf(r))
	v.CanUndo, v.CanRedo = s.archive.Edits(id)
	if v.Number, v.Previous = s.placeOf(id); v.Previous != nil && !s.mayRead(r, *v.Previous) {
		v.Previous = nil
	}
	return sendJSON(w, http.StatusOK, v)
}
