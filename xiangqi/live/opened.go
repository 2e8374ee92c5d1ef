package live

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi/archive"
	"github.com/crescent/crescent/xiangqi/record"
)

const (
	// openedPrefix begins the ID of a game of the opened file, as no ID of the archive can begin. Its number ends it.
	openedPrefix = "opened."
	// keptFile is the archive's file for the games that are added from elsewhere.
	keptFile = "crescent-imported.pgn"
)

// An openedFile is the latest file from elsewhere. Its games are in memory alone, and cannot be changed.
type openedFile struct {
	mu    sync.Mutex
	games map[archive.ID]*record.Game
}

func isOpened(id archive.ID) bool { return strings.HasPrefix(string(id), openedPrefix) }

// openedNumber returns a game's place in the opened file, or 0 for another game.
func openedNumber(id archive.ID) int {
	number, _ := strconv.Atoi(string(id[strings.LastIndexByte(string(id), '.')+1:]))
	return number
}

func (f *openedFile) game(id archive.ID) (*record.Game, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if g := f.games[id]; g != nil {
		return g, nil
	}
	return nil, msg.Errorf("%w: open its file again", archive.ErrNotFound)
}

// serveOpen reads the file of games in the body, and lists them.
func (s *Server) serveOpen(w http.ResponseWriter, r *http.Request) error {
	if err := s.reading.take(r.Context()); err != nil {
		return err
	}
	defer s.reading.release()
	body, err := readBody(w, r, maxRecordBytes, uploadTimeout)
	if err != nil {
		return err
	}
	var v listingView
	var fault error
	games, file := map[archive.ID]*record.Game{}, rand.Text()[:8]
	for g, err := range record.Read(bytes.NewReader(body), nil) {
		if v.Total++; err != nil {
			fault = cmp.Or(fault, err)
		} else if len(games) < maxOpenedGames {
			id := archive.ID(fmt.Sprint(openedPrefix, file, ".", v.Total))
			games[id], v.Games = g, append(v.Games, newGameSummary(id, v.Total, g.Summary()))
		} else {
			fault = msg.Errorf("only the first %d games are shown", maxOpenedGames)
			break
		}
	}
	if len(games) == 0 {
		return refusal{http.StatusUnprocessableEntity, "bad_record", cmp.Or(fault, record.ErrFormat)}
	}
	if fault != nil {
		v.Skipped = languageOf(r).say(msg.Errorf("some games are left out: %w", fault))
	}
	s.opened.mu.Lock()
	s.opened.games = games
	s.opened.mu.Unlock()
	return sendJSON(w, http.StatusOK, v)
}

// serveKeep adds a copy of a game to the archive, and gives that.
func (s *Server) serveKeep(w http.ResponseWriter, r *http.Request) error {
	_, game, err := s.gameOf(r)
	if err != nil {
		return err
	}
	own := *game
	own.ID = ""
	id, err := s.archive.Add(keptFile, &own)
	if err != nil {
		return refusal{http.StatusConflict, "not_added", err}
	}
	s.hub.touch()
	return s.sendGame(w, r, id, &own)
}
