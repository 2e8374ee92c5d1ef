package live

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"net/http"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/crescent/crescent/xiangqi/archive"
	"github.com/crescent/crescent/xiangqi/engine"
	"github.com/crescent/crescent/xiangqi/record"
	"github.com/crescent/crescent/xiangqi/table"
)

// Options are the options of [Open]. Nil means the defaults.
type Options struct {
	// Table describes the first board, and the others as for [table.OpenRoom]. Its Archive defaults
	// to the folder of its Output. Its Engine, if set, both plays and analyses, one
	// search at a time. Its Robot.Search also limits the analysis of a position.
	Table table.Options
	// Builtin adjusts the engine that plays if the table has none. The page may change
	// its Level, which is 3 by default. Analysis is always at full strength, and without the Book.
	Builtin engine.Options

	// All follows every board in the first board's frames, as a [table.Room] does, and
	// numbers the first board's record like the others. The page can also turn it on.
	All bool
	// Source names the source that the program is about to give to [Server.Feed], if any.
	Source string

	// Token, if set, is needed for every request. WatchToken is one that only reads.
	// A client gives either as the parameter "token" or as a bearer token.
	Token, WatchToken string
	// Hosts are the names by which the server may be called, besides localhost
	// and the address that a request arrives at.
	Hosts []string
	// PublicURL is the page's address for other devices, without a token. The
	// page shows it to the holder of the Token, with each token, as QR codes.
	PublicURL string
	// LocalURL is the page's address over plain HTTP on this machine, if it has another
	// too. The page gives it for the overlays, since OBS refuses a self-signed certificate.
	LocalURL string
}

// A Server is the page of an archive and of any number of boards.
type Server struct {
	opts    Options
	run     string // tells the IDs of its events from those before a restart
	mux     *http.ServeMux
	hub     *hub
	engines engines

	archive *archive.Archive
	folder  string // the archive's, or ""
	opened  openedFile
	room    *table.Room

	all      atomic.Bool // the first board's frames go to every board in them
	shareAll atomic.Bool // spectators see the games of every day

	reading, analysing, reviewing, exporting slot

	mu     sync.Mutex
	boards map[int]*board
	logs   map[int]*eventLog

	ctx    context.Context // ends with Close
	cancel context.CancelFunc
}

// Open opens the first board and those that it resumes, with the errors
// of [table.Open], and returns their page. Call [Server.Close] in the end.
func Open(opts *Options) (*Server, error) {
	s := &Server{
		opts: *cmp.Or(opts, new(Options)), run: rand.Text()[:8], hub: newHub(), boards: map[int]*board{}, logs: map[int]*eventLog{},
		reading: newSlot(), analysing: newSlot(), reviewing: newSlot(), exporting: newSlot(),
	}
	if err := cmp.Or(s.opts.checkTokens(), s.openArchive()); err != nil {
		return nil, err
	}
	s.engines = newEngines(s.opts.Table.Engine, s.opts.Builtin)
	if err := s.openRoom(); err != nil {
		return nil, errors.Join(err, s.closeArchive())
	}
	s.adopt()
	s.all.Store(s.opts.All || s.room.Resumed())
	if s.opts.Source != "" {
		first := &s.board(1).source
		first.update(func(v *sourceView) { *v = sourceView{State: sourceRunning, Own: true, Name: s.opts.Source} })
	}
	s.ctx, s.cancel = context.WithCancel(context.Background())
	s.route()
	return s, nil
}

func (s *Server) openArchive() (err error) {
	if output := s.opts.Table.Output; output != "" {
		if s.folder, err = filepath.Abs(output); err != nil {
			return err
		} else if !record.IsFolder(output) {
			s.folder = filepath.Dir(s.folder)
		}
	}
	if s.archive = s.opts.Table.Archive; s.archive == nil {
		s.archive, err = archive.Open(s.folder, &archive.Options{OnChange: s.hub.touch})
	}
	return err
}

// closeArchive leaves open one that the program has given.
func (s *Server) closeArchive() error {
	if s.opts.Table.Archive != nil {
		return nil
	}
	return s.archive.Close()
}

func (s *Server) openRoom() (err error) {
	o := s.opts.Table
	o.Archive, o.KeepPicture = s.archive, true
	o.OnEvent = func(e table.Event) {
		s.logOf(max(e.Board, 1)).add(e)
		s.hub.touch()
		if s.opts.Table.OnEvent != nil {
			s.opts.Table.OnEvent(e)
		}
	}
	s.room, err = table.OpenBoards(&o, &table.BoardsOptions{NumberFirst: s.opts.All, Configure: func(number int, o *table.Options) {
		o.Screen = s.hasScreen(number)
		s.engines.seat(o)
	}})
	return err
}

// hasScreen reports whether a board may be played on the screen, as one that the program's own source is about to show may not.
func (s *Server) hasScreen(number int) bool { return s.opts.Source == "" || number > 1 && !s.opts.All }

// A route answers a request, or returns why it does not.
type route = func(http.ResponseWriter, *http.Request) error

func (s *Server) route() {
	s.mux = http.NewServeMux()
	for _, r := range []struct {
		pattern string
		needs   role
		serve   route
	}{
		{"GET /{$}", spectator, servePage("index.html")},
		{"GET /overlay", spectator, servePage("overlay.html")},
		{"GET /room", spectator, servePage("room.html")},
		{"GET /assets/glyphs.js", stranger, serveGlyphs},
		{"GET /assets/{file}", stranger, serveAsset},

		{"GET /api/session", spectator, s.serveSession},
		{"GET /api/view", spectator, s.serveView},
		{"GET /api/state", spectator, s.atBoard(s.serveState)},
		{"GET /api/events", spectator, s.atBoard(s.serveEvents)},
		{"GET /api/games.pgn", spectator, s.atBoard(s.serveAllGames)},
		{"GET /api/games.zip", spectator, s.atBoard(s.serveZIP)},
		{"GET /api/games/{file}", spectator, s.atBoard(s.serveGame)},
		{"GET /api/archive", spectator, s.serveListing},
		{"GET /api/archive/game", spectator, s.serveArchivedGame},
		{"GET /api/archive/download", spectator, s.serveDownload},
		{"GET /api/position", spectator, servePosition},
		{"GET /api/move", spectator, serveMove},
		{"GET /api/diagram.png", spectator, s.serveDiagram},

		{"POST /api/boards", organiser, s.atBoard(s.serveState)},
		{"POST /api/commands", organiser, s.atBoard(s.serveCommand)},
		{"POST /api/frames", organiser, s.atBoard(s.serveFrame)},
		{"DELETE /api/frames", organiser, s.atBoard(s.serveLastFrame)},
		{"POST /api/aim", organiser, s.atBoard(s.serveAim)},
		{"GET /api/preview", organiser, s.atBoard(servePreview)},
		{"GET /api/preview.jpg", organiser, s.atBoard(servePreviewPicture)},
		{"POST /api/read", organiser, s.atBoard(s.serveReading)},
		{"GET /api/qr.png", organiser, s.atBoard(s.serveQR)},
		{"POST /api/audience", organiser, s.serveAudience},
		{"POST /api/archive/open", organiser, s.serveOpen},
		{"POST /api/archive/game", organiser, s.serveKeep},
		{"POST /api/archive/proposals", organiser, s.serveProposals},
		{"POST /api/archive/mend", organiser, s.serveMend},
		{"POST /api/archive/join", organiser, s.serveJoin},
		{"GET /api/archive/picture", organiser, s.serveEvidence},
		{"POST /api/analysis", organiser, s.serveAnalysis},
		{"POST /api/review", organiser, s.serveReview},
	} {
		s.mux.HandleFunc(r.pattern, func(w http.ResponseWriter, req *http.Request) {
			err := s.authorize(w, req, r.needs)
			if err == nil {
				err = r.serve(w, req)
			}
			if err != nil {
				sendError(w, req, err)
			}
		})
	}
}

// ServeHTTP serves the page and its interface.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	setSafetyHeaders(w.Header())
	if err := cmp.Or(s.checkHost(r), checkOrigin(r)); err != nil {
		sendError(w, r, err)
		return
	}
	s.mux.ServeHTTP(w, r)
}

// Table returns the first board's table, for its commands and its state. Feed and close it through the Server.
func (s *Server) Table() *table.Table { return s.board(1).table }

// DoLine is like [table.Room.DoLine], but a command that names no board means the first.
func (s *Server) DoLine(ctx context.Context, line string) (table.Event, error) {
	defer s.adopt()
	return s.room.DoLine(ctx, line)
}

// Close stops any search, closes the tables, and ends the streams once they have
// sent the last events. Its error is that of [table.Room.Close].
func (s *Server) Close() error {
	s.cancel()
	defer s.hub.close()
	return cmp.Or(s.room.Close(), s.closeArchive())
}

func (s *Server) serveState(w http.ResponseWriter, _ *http.Request, b *board) error {
	return sendJSON(w, http.StatusOK, b.table.State())
}

// serveCommand answers with the command's done or refused event.
func (s *Server) serveCommand(w http.ResponseWriter, r *http.Request, b *board) error {
	body, err := readJSON(w, r)
	if err != nil {
		return err
	}
	do := b.table.DoLine
	if named := new(struct{ Board int }); json.Unmarshal(body, named) == nil && named.Board != 0 {
		do = s.DoLine
	}
	e, err := do(s.ctx, string(body))
	status := http.StatusOK
	if e.Code == table.CodeUnknownCommand || e.Code == table.CodeBadCommand {
		status = http.StatusBadRequest
	} else if err != nil {
		status = http.StatusConflict
	}
	e.Reason = languageOf(r).say(e.Why())
	return sendJSON(w, status, e)
}
