package browser

import (
	"bytes"
	"io"
	"log"
	"net/http"
	"net/http/httputil"
	"strings"
	"sync"
)

// reporter tells the proxy of what a console would complain of.
const reporter = `{
	const report = (message) => navigator.sendBeacon('/complaint', message);
	addEventListener('error', (event) => report(event.message + ' at ' + event.filename + ':' + event.lineno));
	addEventListener('unhandledrejection', (event) => report(event.reason + '\n' + event.reason?.stack));
	addEventListener('securitypolicyviolation', (event) => report(event.violatedDirective + ' refuses ' + event.blockedURI));
	console.error = console.warn = (...words) => report(words.join(' '));
}`

// A proxy gets all requests of a browser, and passes on only those for the open tab's server.
// It also does what WebDriver cannot: it runs a script before the page's own, and hears of the page's errors.
type proxy struct {
	mu           sync.Mutex
	tab          *tab
	host, script string
}

func (x *proxy) serve(p *tab, host, script string) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.tab, x.host, x.script = p, host, script
}

func (x *proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	x.mu.Lock()
	allowed := x.tab != nil && r.URL.Host == x.host
	if allowed && r.URL.Path != "/prelude.js" && r.URL.Path != "/complaint" {
		x.mu.Unlock()
		forward.ServeHTTP(w, r)
		return
	}
	defer x.mu.Unlock() // so that the tab's test does not end meanwhile
	switch {
	case !allowed:
		w.WriteHeader(http.StatusForbidden)
	case r.URL.Path == "/complaint":
		message, _ := io.ReadAll(r.Body)
		x.tab.complain(string(message))
	default:
		w.Header().Set("Content-Type", "text/javascript; charset=utf-8")
		w.Header().Set("Cache-Control", "no-store")
		_, _ = io.WriteString(w, reporter+x.script)
	}
}

var forward = httputil.ReverseProxy{
	Rewrite:  func(r *httputil.ProxyRequest) { r.Out.Header.Del("Accept-Encoding") },
	ErrorLog: log.New(io.Discard, "", 0), // of each stream that a page leaves
	ModifyResponse: func(r *http.Response) error {
		if !strings.HasPrefix(r.Header.Get("Content-Type"), "text/html") {
			return nil
		}
		page, err := io.ReadAll(r.Body)
		_ = r.Body.Close()
		page = bytes.Replace(page, []byte("<script"), []byte(`<script src="/prelude.js"></script><script`), 1)
		r.Body = io.NopCloser(bytes.NewReader(page))
		r.Header.Del("Content-Length")
		return err
	},
}
