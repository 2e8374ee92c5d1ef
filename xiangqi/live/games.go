package live

import (
	"archive/zip"
	"cmp"
	"fmt"
	"image/png"
	"io"
	"mime"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/diagram"
	"github.com/crescent/crescent/xiangqi/record"
)

// A numberedGame is one with its number in its file.
type numberedGame struct {
	number int
	*record.Game
}

// tableGames returns the games of a board that the client may see. The last may have only been set up.
func (s *Server) tableGames(r *http.Request, b *board) (games []numberedGame) {
	state := b.table.State()
	for i, g := range b.table.Games() {
		if i+1 == state.Game || s.mayRead(r, newGameSummary("?", i+1, g.Summary())) {
			games = append(games, numberedGame{i + 1, g})
		}
	}
	return games
}

func withMoves(games []numberedGame) []numberedGame {
	return slices.DeleteFunc(games, func(g numberedGame) bool { return len(g.Plies) == 0 })
}

// An exporter writes games in one format.
type exporter struct {
	extension, contentType string
	encoding               record.Encoding                       // of its text
	write                  func(io.Writer, []*record.Game) error // only PGN takes more than one
}

// exporterFor returns that of a file extension, adjusted by the request's "encoding" and "notation".
func (s *Server) exporterFor(extension string, r *http.Request) (exporter, error) {
	opts := record.WriteOptions{Encoding: record.UTF8}
	if style := s.opts.Table.File.Notation; style != nil {
		opts.Notation = *style
	}
	query := r.URL.Query()
	if err := cmp.Or(parseText(query.Get("encoding"), &opts.Encoding), parseText(query.Get("notation"), &opts.Notation)); err != nil {
		return exporter{}, err
	}
	switch extension {
	case "pgn":
		return exporter{extension, "application/x-chess-pgn; charset=" + opts.Encoding.String(), opts.Encoding, func(w io.Writer, games []*record.Game) error {
			return unwritable(record.Write(w, games, &opts))
		}}, nil
	case "xqf":
		return exporter{extension, "application/octet-stream", record.GBK, func(w io.Writer, games []*record.Game) error {
			return unwritable(record.WriteXQF(w, games[0], nil))
		}}, nil
	case "png":
		return exporter{extension, "image/png", record.UTF8, func(w io.Writer, games []*record.Game) error {
			var opts diagram.Options
			if plies := games[0].Plies; len(plies) > 0 {
				opts.Last = plies[len(plies)-1].Move
			}
			return writeDiagram(w, games[0].Final(), &opts)
		}}, nil
	}
	return exporter{}, refusal{http.StatusNotFound, "bad_format", msg.Errorf("unknown format %.20q: want pgn, xqf or png", extension)}
}

// unwritable marks the error of a game that a format or an encoding cannot hold.
func unwritable(err error) error {
	if err != nil {
		return refusal{http.StatusUnprocessableEntity, "unwritable", err}
	}
	return nil
}

// parseText sets v, unless text is empty.
func parseText(text string, v interface{ UnmarshalText([]byte) error }) error {
	if text == "" {
		return nil
	}
	if err := v.UnmarshalText([]byte(text)); err != nil {
		return badRequest(err)
	}
	return nil
}

func writeDiagram(w io.Writer, pos xiangqi.Position, opts *diagram.Options) error {
	picture, err := diagram.Draw(pos, opts)
	if err != nil {
		return err
	}
	return png.Encode(w, picture)
}

// download sends what fill writes as a file to be saved under the given name.
func (s *Server) download(w http.ResponseWriter, r *http.Request, name, contentType string, fill func(io.Writer) error) error {
	return sendFile(w, contentType, func(file io.Writer) error {
		// The slot is free again before a slow client starts to read.
		if err := s.exporting.take(r.Context()); err != nil {
			return err
		}
		defer s.exporting.release()
		if err := fill(file); err != nil {
			return err
		}
		w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
		return nil
	})
}

// fileName names a game by its date, its number and its players, in letters and digits alone.
func fileName(g numberedGame, extension string) string {
	const longest = 24 // characters of a player's name
	words := []string{fmt.Sprintf("crescent-%s-%02d", cmp.Or(dateOf(g.Tags.Get("Date")), today()), g.number)}
	for _, tag := range []string{"Red", "Black"} {
		name := []rune(g.Tags.Get(tag))
		words = append(words, strings.FieldsFunc(string(name[:min(len(name), longest)]), func(r rune) bool {
			return !unicode.IsLetter(r) && !unicode.IsDigit(r)
		})...)
	}
	return strings.Join(words, "-") + "." + extension
}

func today() string { return time.Now().Format(time.DateOnly) }

// warnOfSpelling tells the page, in a header, of a name that other programs will show otherwise.
func warnOfSpelling(w http.ResponseWriter, r *http.Request, e exporter, games []numberedGame) {
	for _, g := range games {
		if seen := record.Respelled(g.Game, "game."+e.extension, &record.WriteOptions{Encoding: e.encoding}); seen != nil {
			warning := msg.Textf("This format cannot hold %q, so other programs will show %q.", g.Tags.Get(seen[0].Name), seen[0].Value)
			w.Header().Set("Crescent-Warning", url.PathEscape(languageOf(r).say(warning)))
			return
		}
	}
}

// sendGames sends games as one file.
func (s *Server) sendGames(w http.ResponseWriter, r *http.Request, name string, e exporter, games ...numberedGame) error {
	var plain []*record.Game
	for _, g := range games {
		plain = append(plain, g.Game)
	}
	warnOfSpelling(w, r, e, games)
	return s.download(w, r, name, e.contentType, func(w io.Writer) error { return e.write(w, plain) })
}

// sendZIP sends each game as a file of its own.
func (s *Server) sendZIP(w http.ResponseWriter, r *http.Request, e exporter, games []numberedGame) error {
	if e.extension == "png" && len(games) > maxPictures {
		return refusal{http.StatusUnprocessableEntity, "too_many", msg.Errorf("%d pictures are the limit: search for fewer games", maxPictures)}
	}
	warnOfSpelling(w, r, e, games)
	return s.download(w, r, "crescent-"+today()+"-"+e.extension+".zip", "application/zip", func(w io.Writer) error {
		files, uses := zip.NewWriter(w), map[string]int{}
		for _, g := range games {
			name := fileName(g, e.extension)
			if uses[name]++; uses[name] > 1 { // as on two boards whose players have no names
				name = fileName(g, fmt.Sprint(uses[name], ".", e.extension))
			}
			file, err := files.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Now()})
			if err == nil {
				err = e.write(file, []*record.Game{g.Game})
			}
			if err != nil {
				return msg.Errorf("game %d: %w", g.number, err)
			}
		}
		return files.Close()
	})
}

// serveGame gives a game of a board as a file, such as "2.xqf".
func (s *Server) serveGame(w http.ResponseWriter, r *http.Request, b *board) error {
	text, extension, _ := strings.Cut(r.PathValue("file"), ".")
	number, _ := strconv.Atoi(text) // 0 is no game either
	state := b.table.State()
	games := append(s.tableGames(r, b), numberedGame{state.Game, state.Record})
	i := slices.IndexFunc(games, func(g numberedGame) bool { return g.number == number })
	if i < 0 {
		return refusal{http.StatusNotFound, "no_game", msg.Errorf("there is no game %d", number)}
	}
	e, err := s.exporterFor(extension, r)
	if err != nil {
		return err
	}
	return s.sendGames(w, r, fileName(games[i], extension), e, games[i])
}

func (s *Server) serveAllGames(w http.ResponseWriter, r *http.Request, b *board) error {
	e, err := s.exporterFor("pgn", r)
	if err != nil {
		return err
	}
	games := s.tableGames(r, b)
	if !b.table.State().Started { // the last may be only the table's assumption
		games = withMoves(games)
	}
	return s.sendGames(w, r, "crescent-"+today()+".pgn", e, games...)
}

func (s *Server) serveZIP(w http.ResponseWriter, r *http.Request, b *board) error {
	e, err := s.exporterFor(cmp.Or(r.URL.Query().Get("format"), "pgn"), r)
	if err != nil {
		return err
	}
	return s.sendZIP(w, r, e, withMoves(s.tableGames(r, b)))
}

// serveDownload gives the archive's game with the parameter "id", or else the games of a search, the earliest first.
func (s *Server) serveDownload(w http.ResponseWriter, r *http.Request) error {
	e, err := s.exporterFor(cmp.Or(r.URL.Query().Get("format"), "pgn"), r)
	if err != nil {
		return err
	}
	if r.URL.Query().Has("id") {
		id, game, err := s.gameOf(r)
		if err != nil {
			return err
		}
		g := numberedGame{Game: game}
		g.number, _ = s.placeOf(id)
		return s.sendGames(w, r, fileName(g, e.extension), e, g)
	}
	var games []numberedGame
	for _, found := range slices.Backward(s.search(r)) {
		g, err := s.archive.Game(found.ID)
		if err != nil {
			return unwritable(err)
		}
		games = append(games, numberedGame{found.Number, g})
	}
	if e.extension != "pgn" {
		return s.sendZIP(w, r, e, games)
	}
	return s.sendGames(w, r, "crescent-"+today()+".pgn", e, games...)
}

// serveDiagram draws any position, with an optional arrow.
func (s *Server) serveDiagram(w http.ResponseWriter, r *http.Request) error {
	var opts diagram.Options
	query := r.URL.Query()
	pos, err := xiangqi.ParseFEN(query.Get("fen"))
	if err != nil {
		return badRequest(err)
	}
	if err := cmp.Or(parseText(query.Get("arrow"), &opts.Arrow), parseText(query.Get("bottom"), &opts.Bottom)); err != nil {
		return err
	}
	return s.download(w, r, "position.png", "image/png", func(w io.Writer) error { return writeDiagram(w, pos, &opts) })
}
