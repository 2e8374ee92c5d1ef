package live

import (
	"io"
	"net/http"
	"net/url"

	"github.com/skip2/go-qrcode"
)

// A sessionView tells a page what it may do, and the organiser's page how others can join.
type sessionView struct {
	Organiser    bool   `json:"organiser"`
	WatchToken   string `json:"watchToken,omitempty"`
	SpectatorURL string `json:"spectatorURL,omitempty"`
	OrganiserURL string `json:"organiserURL,omitempty"`
}

// publicURL returns the page's address with a token, or "" if either is missing.
func (s *Server) publicURL(token string) string {
	if s.opts.PublicURL == "" || token == "" {
		return ""
	}
	return s.opts.PublicURL + "?token=" + url.QueryEscape(token)
}

func (s *Server) serveSession(w http.ResponseWriter, r *http.Request) error {
	var v sessionView
	if s.roleOf(r) == organiser {
		v = sessionView{true, s.opts.WatchToken, s.publicURL(s.opts.WatchToken), s.publicURL(s.opts.Token)}
	}
	return sendJSON(w, http.StatusOK, v)
}

// serveQR draws the spectators' address or, with the parameter "organiser", the organiser's.
func (s *Server) serveQR(w http.ResponseWriter, r *http.Request) error {
	const modulePixels = 8
	address := s.publicURL(s.opts.WatchToken)
	if r.URL.Query().Has("organiser") {
		address = s.publicURL(s.opts.Token)
	}
	if address == "" {
		return refuse(http.StatusNotFound, "not_found", "this server has no address for other devices")
	}
	code, err := qrcode.New(address, qrcode.Medium)
	if err != nil {
		return err
	}
	return sendFile(w, "image/png", func(w io.Writer) error { return code.Write(-modulePixels, w) })
}
