package live

import (
	"crypto/subtle"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/crescent/crescent/internal/msg"
)

// A role is what a client may do. Each includes those before it.
type role uint8

const (
	stranger  role = iota // may load the scripts and styles, which hold nothing of the table's
	spectator             // may read the games
	organiser             // may also see the camera, give commands and use the engine
)

func (o *Options) checkTokens() error {
	if o.WatchToken != "" && (o.Token == "" || o.Token == o.WatchToken) {
		return msg.New("a token for spectators needs a different one for the organiser")
	}
	return nil
}

// contentPolicy allows the page's own files and the pictures that a person picks. Trusted
// Types make the browser refuse any script that would turn a string into markup.
const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; " +
	"img-src 'self' blob:; media-src blob:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; " +
	"require-trusted-types-for 'script'"

func setSafetyHeaders(h http.Header) {
	h.Set("Content-Security-Policy", contentPolicy)
	h.Set("Cross-Origin-Resource-Policy", "same-origin")
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("Referrer-Policy", "same-origin") // an address may hold a token
	h.Set("Cache-Control", "no-store")
}

// checkHost defeats DNS rebinding, in which another site points its own name at this machine.
func (s *Server) checkHost(r *http.Request) error {
	host := (&url.URL{Host: r.Host}).Hostname()
	ip := net.ParseIP(host)
	local, _ := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	named := func(name string) bool { return strings.EqualFold(name, host) }
	if named("localhost") || ip.IsLoopback() || local != nil && ip.Equal(local.IP) || slices.ContainsFunc(s.opts.Hosts, named) {
		return nil
	}
	return refusal{http.StatusForbidden, "bad_host", msg.Errorf("this server does not answer to the name %.80q", host)}
}

// checkOrigin refuses whatever a page of another origin asks for, except a link to the page itself.
// Unlike [http.CrossOriginProtection] it also covers GET, since the games and the camera are private.
func checkOrigin(r *http.Request) error {
	site := r.Header.Get("Sec-Fetch-Site")
	link := r.Method == http.MethodGet && r.Header.Get("Sec-Fetch-Dest") == "document" && !strings.HasPrefix(r.URL.Path, "/api/")
	ours := site == "" || site == "none" || site == "same-origin" || link
	if origin := r.Header.Get("Origin"); origin != "" {
		u, err := url.Parse(origin)
		ours = ours && err == nil && strings.EqualFold(u.Host, r.Host)
	}
	if !ours {
		return refusal{http.StatusForbidden, "bad_origin", msg.New("a page of another site may not use this server")}
	}
	return nil
}

func (s *Server) roleOfToken(token string) role {
	is := func(want string) bool {
		return want != "" && subtle.ConstantTimeCompare([]byte(token), []byte(want)) == 1
	}
	switch {
	case is(s.opts.Token):
		return organiser
	case is(s.opts.WatchToken):
		return spectator
	}
	return stranger
}

// roleOf goes by the token that a request names, and without one by its cookie.
func (s *Server) roleOf(r *http.Request) role {
	if s.opts.Token == "" {
		return organiser
	}
	if query := r.URL.Query(); query.Has("token") {
		return s.roleOfToken(query.Get("token"))
	}
	if token, ok := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer "); ok {
		return s.roleOfToken(token)
	}
	return s.roleOfCookie(r)
}

func (s *Server) roleOfCookie(r *http.Request) role {
	if c, err := r.Cookie(cookieName(r)); err == nil {
		return s.roleOfToken(c.Value)
	}
	return stranger
}

// cookieName holds the port, because the servers of one machine share their cookies.
func cookieName(r *http.Request) string { return "crescent" + (&url.URL{Host: r.Host}).Port() }

// authorize refuses a request that lacks the role. It leaves a token of the address in a
// cookie, so that the page can take it out of the address bar, where the room would see it.
func (s *Server) authorize(w http.ResponseWriter, r *http.Request, needs role) error {
	const cookieSeconds = 30 * 24 * 60 * 60
	has := s.roleOf(r)
	switch {
	case has < needs && has == stranger:
		w.Header().Set("WWW-Authenticate", "Bearer")
		return refusal{http.StatusUnauthorized, "no_token", msg.New("this address lacks a valid token: scan the QR code again")}
	case has < needs:
		return refusal{http.StatusForbidden, "read_only", msg.New("this address is for watching only")}
	case s.opts.Token != "" && r.URL.Query().Has("token") && has > s.roleOfCookie(r):
		http.SetCookie(w, &http.Cookie{
			Name: cookieName(r), Value: r.URL.Query().Get("token"), Path: "/", MaxAge: cookieSeconds,
			Secure: r.TLS != nil, HttpOnly: true, SameSite: http.SameSiteLaxMode,
		})
	}
	return nil
}
