package frame

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
)

func TestCameraWithItsOwnCertificate(t *testing.T) {
	var requests atomic.Int32
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1); r.RequestURI != "/video?size=1" {
			t.Errorf("asked for %s", r.RequestURI)
		}
		_, _ = io.WriteString(w, flatY4MHeader+flatY4M(3))
	}))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	address := strings.Replace(server.URL, "//", "//me:se#cret@", 1) + "/video?size=1"

	err := play(t, address, OpenOptions{}).err
	if err == nil || !strings.HasSuffix(err.Error(), "ending the address with "+pinMark+fingerprint(server.Certificate())) {
		t.Fatal(err)
	}
	pin := fingerprint(server.Certificate())
	for wrong, want := range map[string]string{
		address + pinMark + strings.Repeat("0", 64): "is not the one",
		address + pinMark: "is not the one",
		strings.Replace(address, "https", "http", 1) + pinMark + pin: "https address only",
	} {
		if err := play(t, wrong, OpenOptions{}).err; err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "cret") {
			t.Errorf("%s: %v", wrong, err)
		}
	}
	if requests.Load() > 0 {
		t.Error("the password went to a server that was not trusted")
	}
	play(t, address+pinMark+pin, OpenOptions{}).want(t, 0, 3)
	play(t, address+pinMark+strings.ToUpper(pin[:2]+":"+pin[2:]), OpenOptions{}).want(t, 0, 3)
}
