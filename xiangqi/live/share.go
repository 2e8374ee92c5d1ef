package live

import (
	"io"
	"net/http"
	"net/url"
	"strconv"

	"github.com/skip2/go-qrcode"

	"github.com/crescent/crescent/internal/msg"
)

// A sessionView tells a page what it may do, and the organiser's page how others can join.
type sessionView struct {
	Organiser  bool   `json:"organiser"`
	WatchToken string `json:"watchToken,omitempty"`
	PublicURL  string `json:"publicURL,omitempty"`
	LocalURL   string `json:"localURL,omitempty"`
	ShareAll   bool   `json:"shareAll,omitempty"`
}

func (s *Server) serveSession(w http.ResponseWriter, r *http.Request) error {
	var v sessionView
	if s.roleOf(r) == organiser {
		v = sessionView{true, s.opts.WatchToken, s.opts.PublicURL, s.opts.LocalURL, s.shareAll.Load()}
	}
	return sendJSON(w, http.StatusOK, v)
}

// serveAudience sets whether spectators see the games of every day.
func (s *Server) serveAudience(w http.ResponseWriter, r *http.Request) error {
	request, err := decodeJSON[struct{ All bool }](w, r)
	if err != nil {
		return err
	}
	s.shareAll.Store(request.All)
	return sendNothing(w)
}

// serveQR draws the spectators' address or, with the parameter "organiser", that of a board's camera.
func (s *Server) serveQR(w http.ResponseWriter, r *http.Request, b *board) error {
	const modulePixels = 8
	query := url.Values{"token": {s.opts.WatchToken}}
	if r.URL.Query().Has("organiser") {
		query = url.Values{"token": {s.opts.Token}, "board": {strconv.Itoa(b.number)}}
	}
	if s.opts.PublicURL == "" || query.Get("token") == "" {
		return refusal{http.StatusNotFound, "not_found", msg.New("this server has no address for other devices")}
	}
	code, err := qrcode.New(s.opts.PublicURL+"?"+query.Encode(), qrcode.Medium)
	if err != nil {
		return err
	}
	return sendFile(w, "image/png", func(w io.Writer) error { return code.Write(-modulePixels, w) })
}
