package live

import (
	"archive/zip"
	"cmp"
	"fmt"
	"image/png"
	"io"
	"mime"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/diagram"
	"github.com/crescent/crescent/xiangqi/record"
)

// game returns the game of that number, which may be one that has only been set up.
func (s *Server) game(number int) (*record.Game, error) {
	if state := s.table.State(); number == state.Game {
		return state.Record, nil
	}
	if games := s.table.Games(); number >= 1 && number <= len(games) {
		return games[number-1], nil
	}
	return nil, refuse(http.StatusNotFound, "no_game", "there is no game %d", number)
}

// An exporter writes games in one format.
type exporter struct {
	extension, contentType string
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
		return exporter{extension, "application/x-chess-pgn; charset=" + opts.Encoding.String(), func(w io.Writer, games []*record.Game) error {
			return unwritable(record.Write(w, games, &opts))
		}}, nil
	case "xqf":
		return exporter{extension, "application/octet-stream", func(w io.Writer, games []*record.Game) error {
			return unwritable(record.WriteXQF(w, games[0], nil))
		}}, nil
	case "png":
		return exporter{extension, "image/png", func(w io.Writer, games []*record.Game) error {
			var opts diagram.Options
			if plies := games[0].Plies; len(plies) > 0 {
				opts.Last = plies[len(plies)-1].Move
			}
			return writeDiagram(w, games[0].Final(), &opts)
		}}, nil
	}
	return exporter{}, refuse(http.StatusNotFound, "bad_format", "unknown format %.20q: want pgn, xqf or png", extension)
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

// fileName names a game by its number and its players, in letters and digits alone.
func fileName(number int, g *record.Game, extension string) string {
	const longest = 24 // characters of a player's name
	words := []string{fmt.Sprintf("%s-%02d", today(), number)}
	for _, tag := range []string{"Red", "Black"} {
		name := []rune(g.Tags.Get(tag))
		words = append(words, strings.FieldsFunc(string(name[:min(len(name), longest)]), func(r rune) bool {
			return !unicode.IsLetter(r) && !unicode.IsDigit(r)
		})...)
	}
	return strings.Join(words, "-") + "." + extension
}

func today() string { return "crescent-" + time.Now().Format(time.DateOnly) }

// serveGame gives a game, such as "2", as its view or, such as "2.xqf", as a file.
func (s *Server) serveGame(w http.ResponseWriter, r *http.Request) error {
	text, extension, isFile := strings.Cut(r.PathValue("file"), ".")
	number, _ := strconv.Atoi(text) // 0 is no game either
	game, err := s.game(number)
	if err != nil {
		return err
	}
	if !isFile {
		return sendJSON(w, http.StatusOK, newGameView(number, game, languageOf(r)))
	}
	e, err := s.exporterFor(extension, r)
	if err != nil {
		return err
	}
	return s.download(w, r, fileName(number, game, extension), e.contentType, func(w io.Writer) error {
		return e.write(w, []*record.Game{game})
	})
}

func (s *Server) serveAllGames(w http.ResponseWriter, r *http.Request) error {
	e, err := s.exporterFor("pgn", r)
	if err != nil {
		return err
	}
	games := s.table.Games()
	if !s.table.State().Started { // the last may be only the table's assumption
		games = slices.DeleteFunc(slices.Clone(games), func(g *record.Game) bool { return len(g.Plies) == 0 })
	}
	return s.download(w, r, today()+".pgn", e.contentType, func(w io.Writer) error { return e.write(w, games) })
}

// serveArchive gives each game that has moves as a file of its own.
func (s *Server) serveArchive(w http.ResponseWriter, r *http.Request) error {
	e, err := s.exporterFor(cmp.Or(r.URL.Query().Get("format"), "pgn"), r)
	if err != nil {
		return err
	}
	return s.download(w, r, today()+"-"+e.extension+".zip", "application/zip", func(w io.Writer) error {
		archive := zip.NewWriter(w)
		for i, g := range s.table.Games() {
			if len(g.Plies) == 0 {
				continue
			}
			file, err := archive.CreateHeader(&zip.FileHeader{Name: fileName(i+1, g, e.extension), Method: zip.Deflate, Modified: time.Now()})
			if err == nil {
				err = e.write(file, []*record.Game{g})
			}
			if err != nil {
				return fmt.Errorf("game %d: %w", i+1, err)
			}
		}
		return archive.Close()
	})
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
