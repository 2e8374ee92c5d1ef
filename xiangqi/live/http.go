package live

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/crescent/crescent/internal/msg"
)

// A refusal is an error with the status and the code that a client is told.
type refusal struct {
	status int
	code   string
	error
}

func (r refusal) Unwrap() error { return r.error }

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
	return known.status, refusalJSON{"refused", known.code, languageOf(r).say(err)}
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
		return nil, refusal{http.StatusRequestEntityTooLarge, "too_large", msg.Errorf("the upload is over the limit of %d KiB", limit>>10)}
	} else if err != nil {
		return nil, refusal{http.StatusRequestTimeout, "incomplete", msg.Errorf("the upload broke off: %w", err)}
	}
	_ = c.SetReadDeadline(time.Time{})
	return body, nil
}

// readJSON returns a body that begins as a JSON object.
func readJSON(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	body, err := readBody(w, r, maxJSONBytes, uploadTimeout)
	if err == nil && !bytes.HasPrefix(bytes.TrimSpace(body), []byte("{")) {
		err = badRequest(msg.New("the request is not a JSON object"))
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
		return refusal{http.StatusTooManyRequests, "busy", msg.New("the server is busy with another such request: try again shortly")}
	}
}

func (s slot) release() { <-s }

func sendNothing(w http.ResponseWriter) error {
	w.WriteHeader(http.StatusNoContent)
	return nil
}
