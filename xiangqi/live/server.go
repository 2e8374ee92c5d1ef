package live

import (
	"cmp"
	"context"
	"crypto/rand"
	"net/http"

	"github.com/crescent/crescent/xiangqi/engine"
	"github.com/crescent/crescent/xiangqi/table"
)

// Options are the options of [Open]. Nil means the defaults.
type Options struct {
	// Table describes the table. Its Engine, if set, both plays and analyses, one
	// search at a time. Its Robot.Search also limits the analysis of a position.
	Table table.Options
	// Builtin adjusts the engine that plays if the table has none. The page may
	// change its Level. Analysis is always at full strength, and without the Book.
	Builtin engine.Options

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
}

// A Server is the page of one table.
type Server struct {
	opts    Options
	run     string // tells the IDs of its events from those before a restart
	table   *table.Table
	mux     *http.ServeMux
	hub     *hub
	engines *engines
	source  source

	feeding, analysing, exporting slot

	ctx    context.Context // ends with Close
	cancel context.CancelFunc
}

// Open opens a table, with the errors of [table.Open], and returns its page.
// Call [Server.Close] in the end.
func Open(opts *Options) (*Server, error) {
	s := &Server{
		opts: *cmp.Or(opts, new(Options)), run: rand.Text()[:8],
		feeding: newSlot(), analysing: newSlot(), exporting: newSlot(),
	}
	if err := s.opts.checkTokens(); err != nil {
		return nil, err
	}
	s.hub = newHub(s.view)
	s.engines = newEngines(s.opts.Table.Engine, s.opts.Builtin)
	s.source.open(s.opts.Source, s.hub.touch)

	o := s.opts.Table
	o.Engine, o.KeepPicture = s.engines, true
	o.OnEvent = func(e table.Event) {
		s.hub.publish(e)
		if s.opts.Table.OnEvent != nil {
			s.opts.Table.OnEvent(e)
		}
	}
	var err error
	if s.table, err = table.Open(&o); err != nil {
		return nil, err
	}
	s.ctx, s.cancel = context.WithCancel(context.Background())
	s.route()
	return s, nil
}

func (s *Server) route() {
	s.mux = http.NewServeMux()
	for _, r := range []struct {
		pattern string
		needs   role
		serve   func(http.ResponseWriter, *http.Request) error
	}{
		{"GET /{$}", spectator, servePage("index.html")},
		{"GET /overlay", spectator, servePage("overlay.html")},
		{"GET /assets/glyphs.json", stranger, serveGlyphs},
		{"GET /assets/{file}", stranger, serveAsset},

		{"GET /api/session", spectator, s.serveSession},
		{"GET /api/state", spectator, s.serveState},
		{"GET /api/events", spectator, s.serveEvents},
		{"GET /api/view", spectator, s.serveView},
		{"GET /api/games.pgn", spectator, s.serveAllGames},
		{"GET /api/games.zip", spectator, s.serveArchive},
		{"GET /api/games/{file}", spectator, s.serveGame},
		{"GET /api/position", spectator, servePosition},
		{"GET /api/diagram.png", spectator, s.serveDiagram},

		{"POST /api/commands", organiser, s.serveCommand},
		{"POST /api/level", organiser, s.serveLevel},
		{"POST /api/frames", organiser, s.serveFrame},
		{"DELETE /api/frames", organiser, s.serveLastFrame},
		{"GET /api/preview", organiser, s.servePreview},
		{"GET /api/preview.jpg", organiser, s.servePreviewPicture},
		{"POST /api/read", organiser, s.serveReading},
		{"POST /api/analysis", organiser, s.serveAnalysis},
		{"POST /api/review", organiser, s.serveReview},
		{"GET /api/qr.png", organiser, s.serveQR},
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

// Table returns the table, for its commands and its state. Feed and close it through the Server.
func (s *Server) Table() *table.Table { return s.table }

// Close stops any search, closes the table, and ends the streams once they have
// sent its last events. Its error is that of [table.Table.Close].
func (s *Server) Close() error {
	s.cancel()
	defer s.hub.close()
	return s.table.Close()
}

func (s *Server) serveState(w http.ResponseWriter, _ *http.Request) error {
	return sendJSON(w, http.StatusOK, s.table.State())
}

// serveCommand answers with the command's done or refused event.
func (s *Server) serveCommand(w http.ResponseWriter, r *http.Request) error {
	body, err := readJSON(w, r)
	if err != nil {
		return err
	}
	e, err := s.table.DoLine(s.ctx, string(body))
	status := http.StatusOK
	if e.Code == table.CodeUnknownCommand || e.Code == table.CodeBadCommand {
		status = http.StatusBadRequest
	} else if err != nil {
		status = http.StatusConflict
	}
	e.Reason = languageOf(r).translate(e.Reason)
	return sendJSON(w, status, e)
}
