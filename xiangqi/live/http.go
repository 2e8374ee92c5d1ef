package live

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/crescent/crescent/internal/chinese"
)

// A language is that of the messages in an answer.
type language uint8

const (
	english language = iota
	simplifiedChinese
	numLanguages
)

// languageOf goes by the parameter "lang", and for a page that is being opened by the browser's language.
func languageOf(r *http.Request) language {
	name := r.URL.Query().Get("lang")
	if name == "" && wantsPage(r) {
		name = r.Header.Get("Accept-Language")
	}
	if strings.HasPrefix(name, "zh") {
		return simplifiedChinese
	}
	return english
}

func wantsPage(r *http.Request) bool { return strings.HasPrefix(r.Header.Get("Accept"), "text/html") }

func (l language) translate(message string) string {
	if l == simplifiedChinese {
		return chinese.Translate(message)
	}
	return message
}

// A refusal is an error with the status and the code that a client is told.
type refusal struct {
	status int
	code   string
	error
}

func refuse(status int, code, format string, args ...any) error {
	return refusal{status, code, fmt.Errorf(format, args...)}
}

func badRequest(err error) error { return refusal{http.StatusBadRequest, "bad_request", err} }

// A refusalJSON has the keys of the table's refused event.
type refusalJSON struct {
	Event  string `json:"event"`
	Code   string `json:"code"`
	Reason string `json:"reason"`
}

func describeError(r *http.Request, err error) (status int, body refusalJSON) {
	known, ok := errors.AsType[refusal](err)
	if !ok {
		known = refusal{http.StatusInternalServerError, "failed", err}
	}
	return known.status, refusalJSON{"refused", known.code, languageOf(r).translate(err.Error())}
}

func sendError(w http.ResponseWriter, r *http.Request, err error) {
	status, body := describeError(r, err)
	if status == http.StatusTooManyRequests || status == http.StatusServiceUnavailable {
		w.Header().Set("Retry-After", "1")
	}
	if wantsPage(r) {
		http.Error(w, body.Reason, status)
	} else {
		_ = sendJSON(w, status, body) // three strings always encode
	}
}

func sendJSON[T any](w http.ResponseWriter, status int, v T) error {
	data, err := json.Marshal(v)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = write(w, append(data, '\n')) // a client that has gone cannot be told
	return nil
}

// sendFile sends what fill writes, unless it fails.
func sendFile(w http.ResponseWriter, contentType string, fill func(io.Writer) error) error {
	var b bytes.Buffer
	if err := fill(&b); err != nil {
		return err
	}
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Content-Length", strconv.Itoa(b.Len()))
	_ = write(w, b.Bytes()) // a client that has gone cannot be told
	return nil
}

// write sends data at once, and gives up on a client that does not take it.
func write(w http.ResponseWriter, data []byte) error {
	c := http.NewResponseController(w)
	_ = c.SetWriteDeadline(time.Now().Add(writeTimeout)) // not every ResponseWriter has deadlines
	defer c.SetWriteDeadline(time.Time{})                //nolint:errcheck // likewise
	if _, err := w.Write(data); err != nil {
		return err
	}
	return c.Flush()
}

// readBody returns a request's body, if it is small enough and comes in time.
func readBody(w http.ResponseWriter, r *http.Request, limit int64, timeout time.Duration) ([]byte, error) {
	c := http.NewResponseController(w)
	_ = c.SetReadDeadline(time.Now().Add(timeout)) // not every ResponseWriter has deadlines
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, limit))
	if errors.As(err, new(*http.MaxBytesError)) {
		return nil, refuse(http.StatusRequestEntityTooLarge, "too_large", "the upload is over the limit of %d KiB", limit>>10)
	} else if err != nil {
		return nil, refuse(http.StatusRequestTimeout, "incomplete", "the upload broke off: %w", err)
	}
	_ = c.SetReadDeadline(time.Time{})
	return body, nil
}

// readJSON returns a body that begins as a JSON object.
func readJSON(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	body, err := readBody(w, r, maxJSONBytes, uploadTimeout)
	if err == nil && !bytes.HasPrefix(bytes.TrimSpace(body), []byte("{")) {
		err = badRequest(errors.New("the request is not a JSON object"))
	}
	return body, err
}

func decodeJSON[T any](w http.ResponseWriter, r *http.Request) (v T, err error) {
	body, err := readJSON(w, r)
	if err != nil {
		return v, err
	}
	if err := json.Unmarshal(body, &v); err != nil {
		return v, badRequest(err)
	}
	return v, nil
}

// A slot admits one request at a time to costly work.
type slot chan struct{}

func newSlot() slot { return make(slot, 1) }

// take waits a little for the slot. Unless it fails, the caller must call release.
func (s slot) take(ctx context.Context) error {
	select {
	case s <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(queueTime):
		return refuse(http.StatusTooManyRequests, "busy", "the server is busy with another such request: try again shortly")
	}
}

func (s slot) release() { <-s }
