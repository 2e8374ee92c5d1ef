package frame

import (
	"errors"
	"io/fs"
	"net/url"
	"os"
	"regexp"
	"strings"
	"sync"

	"github.com/crescent/crescent/internal/msg"
)

// hidden stands for a secret, as in [url.URL.Redacted].
const hidden = "xxxxx"

// pattern compiles an expression when it is first used, and not at every start of a program.
func pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

var (
	urlScheme = pattern(`^[A-Za-z][A-Za-z0-9+.-]+://`)
	urlInText = pattern(`[A-Za-z][A-Za-z0-9+.-]+://\S*[^\s'":,;]`)
	// Some cameras take their login in the path: /user=admin_password=1234_channel=1.sdp.
	secretInPath = pattern(`(?is)((?:pass|pwd|pas|token|key|secret|auth)[a-z]*=).*`)
	// An address whose scheme is missing or mistyped still holds a login or a query.
	mistypedURL = pattern(`(?s)^[^/\\]{2,}:.*@|\?.*=`)
)

func isURL(source string) bool { return urlScheme().MatchString(source) }

// SourceName returns a source of [Open] as a message or a log should show it: a
// URL without its password and its query, "-" as "standard input", and a path as
// it is. The errors and warnings of this package already name sources so.
func SourceName(source string) string {
	if source == "-" {
		return "standard input"
	}
	if isURL(source) {
		return hideSecrets(source)
	}
	if strings.ContainsAny(source, "@?") && mistypedURL().MatchString(source) {
		if _, err := os.Lstat(source); err != nil {
			return hideSecrets(source)
		}
	}
	return source
}

// hideSecrets does not parse the address, since a password may hold any sign
// unescaped. It hides all that could be a secret under any reading.
func hideSecrets(address string) string {
	scheme := urlScheme().FindString(address)
	rest, login := address[len(scheme):], ""
	if user, _, after, ok := cutLogin(rest); ok {
		login = user + ":" + hidden + "@"
		if before := rest[:len(rest)-len(after)]; mayHoldParameters(before) {
			return scheme + user + ":" + hidden // the @ may be in a parameter, which then goes on
		}
		rest = after
	}
	if i := strings.IndexAny(rest, "?#"); i >= 0 {
		rest = rest[:i+1] + hidden
	}
	return scheme + login + secretInPath().ReplaceAllString(rest, "${1}"+hidden)
}

// cutLogin splits an address without its scheme around the longest possible password.
func cutLogin(address string) (user, password, rest string, ok bool) {
	colon, at := strings.IndexByte(address, ':'), strings.LastIndexByte(address, '@')
	if colon < 0 || at < colon || strings.ContainsAny(address[:colon], "/?#") {
		return "", "", address, false
	}
	return address[:colon], address[colon+1 : at], address[at+1:], true
}

func mayHoldParameters(s string) bool {
	i := strings.IndexAny(s, "/?")
	return i >= 0 && strings.Contains(s[i:], "=")
}

// escapeLogin percent-encodes a password that was typed as it is, with signs such
// as / or #. An address that makes sense unchanged is left alone.
func escapeLogin(address string) string {
	if u, err := url.Parse(address); err == nil && !strings.Contains(u.Fragment, "@") {
		return address
	}
	scheme := urlScheme().FindString(address)
	user, rest, ok := strings.Cut(address[len(scheme):], ":")
	if !ok || strings.ContainsAny(user, "/?#") {
		return address
	}
	for at := range len(rest) {
		if rest[at] != '@' {
			continue
		}
		if u, err := url.Parse(scheme + rest[at+1:]); err == nil && u.User == nil && u.Host != "" && !strings.Contains(u.Fragment, "@") {
			return scheme + url.UserPassword(user, rest[:at]).String() + rest[at:]
		}
	}
	return address
}

// A redactedError is an error whose text had secrets in it.
type redactedError struct {
	text  string
	cause error
}

func (e *redactedError) Error() string { return e.text }
func (e *redactedError) Unwrap() error { return e.cause }

// redact takes the secrets of a URL out of an error that came of opening it. Both
// ffmpeg and package http quote addresses, their own and those they are sent to.
func redact(source string, err error) error {
	if !isURL(source) {
		return err
	}
	address := escapeLogin(source)
	text := strings.NewReplacer(source, hideSecrets(source), address, hideSecrets(source)).Replace(err.Error())
	text = urlInText().ReplaceAllStringFunc(text, hideSecrets)

	// In admin:123/4@camera, the start of a password is taken for a host and a port.
	_, password, _, _ := cutLogin(address[len(urlScheme().FindString(address)):])
	if i := strings.IndexAny(password, "/?#"); i >= 0 {
		for part := range strings.FieldsFuncSeq(password[:i], func(r rune) bool { return r == '@' || r == ':' }) {
			text = strings.ReplaceAll(text, part, hidden)
		}
		text += " (if the password holds / or ?, write them as %2F and %3F)"
	}
	return &redactedError{text, err}
}

// named puts the source's name before an error that lacks it.
func named(source string, err error) error {
	if path := new(fs.PathError); errors.As(err, &path) && path.Path == source {
		path.Path = SourceName(source)
		return path
	}
	if source == "-" {
		return msg.Errorf("standard input: %w", err)
	}
	return msg.Errorf("%s: %w", SourceName(source), redact(source, err))
}
