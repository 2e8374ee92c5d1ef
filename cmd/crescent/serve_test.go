package main

import (
	"bufio"
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/crescent/crescent/xiangqi/live"
)

// A servedPage is a call of serve that is running.
type servedPage struct {
	t       *testing.T
	address string
	stdin   io.Writer
	stdout  *bufio.Scanner
	// stop interrupts it, and returns what it printed on standard error.
	stop func() (stderr string, status int)
}

type runner func(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int

func startPage(t *testing.T, run runner, args ...string) *servedPage {
	t.Helper()
	ctx, interrupt := context.WithCancel(t.Context())
	stdin, toStdin := io.Pipe()
	fromStdout, stdout, err := os.Pipe() // it has a buffer, so that unread events hold nothing up
	if err != nil {
		t.Fatal(err)
	}
	var stderr strings.Builder
	status, done := 0, make(chan struct{})
	go func() {
		defer close(done)
		status = run(ctx, args, stdin, stdout, &stderr)
		_ = stdout.Close()
	}()
	p := &servedPage{t: t, stdin: toStdin, stdout: bufio.NewScanner(fromStdout), stop: func() (string, int) {
		interrupt()
		_ = toStdin.Close()
		<-done
		return stderr.String(), status
	}}
	t.Cleanup(func() { p.stop() })
	if p.stdout.Scan(); !strings.HasPrefix(p.stdout.Text(), "http") {
		message, status := p.stop()
		t.Fatalf("the first line is %q; status %d, %s", p.stdout.Text(), status, message)
	}
	p.address = p.stdout.Text()
	return p
}

func (p *servedPage) prints(text string) {
	p.t.Helper()
	defer time.AfterFunc(time.Minute, func() { p.stop() }).Stop()
	for p.stdout.Scan() {
		if strings.Contains(p.stdout.Text(), text) {
			return
		}
	}
	p.t.Fatalf("%q was not printed", text)
}

func fetch(t *testing.T, client *http.Client, address string) (body string, status int) {
	t.Helper()
	resp, err := client.Get(address)
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close() //nolint:errcheck // read only
	data, err := io.ReadAll(resp.Body)
	if err != nil {
		t.Fatal(err)
	}
	return string(data), resp.StatusCode
}

// inEmptyFolder moves the test into a folder of its own, and returns one with the two sample photos.
func inEmptyFolder(t *testing.T) (photos string) {
	photos = t.TempDir()
	for i, name := range []string{"before.jpg", "after.jpg"} {
		data, err := os.ReadFile(filepath.Join(repository, "testdata", name))
		if err == nil {
			err = os.WriteFile(filepath.Join(photos, fmt.Sprint(i, ".jpg")), data, 0o666)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	for _, name := range []string{"XDG_CONFIG_HOME", "HOME", "AppData"} {
		t.Setenv(name, t.TempDir())
	}
	t.Chdir(t.TempDir())
	return photos
}

func TestServeOutlastsItsSourceAndARestart(t *testing.T) {
	p := startPage(t, run, "serve", inEmptyFolder(t), "--listen", ":0")
	p.prints("炮二平五")
	fmt.Fprintln(p.stdin, "move h9g7")
	p.prints("done: move")
	if pgn, _ := fetch(t, http.DefaultClient, p.address+"api/games.pgn"); !strings.HasPrefix(p.address, "http://127.0.0.1:") || !strings.Contains(pgn, "马８进７") {
		t.Errorf("%s serves %s", p.address, pgn)
	}
	if stderr, status := p.stop(); status != 0 || !regexp.MustCompile(`saved in .*crescent-\d{4}-\d\d-\d\d\.pgn`).MatchString(stderr) {
		t.Errorf("status %d, %s", status, stderr)
	}

	p = startPage(t, run, "serve", "--listen", "localhost:0")
	if state, _ := fetch(t, http.DefaultClient, p.address+"api/state"); !strings.Contains(state, `["h2e2","h9g7"]`) {
		t.Errorf("after a restart: %s", state)
	}
	fmt.Fprintln(p.stdin, "quit")
	p.prints("end at ply 2")
}

func TestServersKeepTheirAddressesAndRecordsInAnyOrder(t *testing.T) {
	first := inEmptyFolder(t)
	second := t.TempDir()
	if err := os.CopyFS(second, os.DirFS(first)); err != nil {
		t.Fatal(err)
	}
	addresses := map[string]string{}
	for round, sources := range [][]string{{first, second}, {second, first}} {
		var pages []*servedPage
		for _, source := range sources {
			p := startPage(t, run, "serve", source)
			if pages = append(pages, p); round == 0 {
				addresses[source] = p.address
				fmt.Fprintln(p.stdin, "tag Site", filepath.Base(source))
				p.prints("done: tag")
			}
			if pgn, _ := fetch(t, http.DefaultClient, p.address+"api/games/1.pgn"); p.address != addresses[source] || !strings.Contains(pgn, fmt.Sprintf("[Site %q]", filepath.Base(source))) {
				t.Errorf("%s was at %s, and is at %s with\n%s", source, addresses[source], p.address, pgn)
			}
		}
		for _, p := range pages {
			p.stop()
		}
	}
}

func TestServeAllNumbersItsBoards(t *testing.T) {
	p := startPage(t, run, "serve", inEmptyFolder(t), "--all", "-o", "round/", "--listen", ":0")
	p.prints("炮二平五")
	fmt.Fprintln(p.stdin, "2: tag Red Lin")
	p.prints("board 2: ")
	if state, _ := fetch(t, http.DefaultClient, p.address+"api/state"); !strings.Contains(state, `"h2e2"`) {
		t.Errorf("the first board: %s", state)
	}
	if stderr, status := p.stop(); status != 0 {
		t.Errorf("status %d, %s", status, stderr)
	}
	if files, _ := filepath.Glob("round/board-1/*.pgn"); len(files) != 1 {
		t.Errorf("the first board's files: %q", files)
	}
}

func TestDatedFileOutlastsMidnight(t *testing.T) {
	t.Chdir(t.TempDir())
	lastMove := time.Date(2030, 5, 6, 23, 50, 0, 0, time.Local)
	if err := os.WriteFile("crescent-2030-05-06.pgn", nil, 0o666); err != nil || os.Chtimes("crescent-2030-05-06.pgn", lastMove, lastMove) != nil {
		t.Fatal(err)
	}
	for pause, want := range map[time.Duration]string{time.Hour: "crescent-2030-05-06.pgn", 19 * time.Hour: "crescent-2030-05-07.pgn"} {
		if got := datedFile(lastMove.Add(pause), ""); got != want {
			t.Errorf("%v later: %s", pause, got)
		}
	}
}

func TestServeOnTheLAN(t *testing.T) {
	inEmptyFolder(t)
	args := []string{"serve", "--lan", "--listen", "127.0.0.1:0"}
	p := startPage(t, run, args...)
	dir, _ := os.UserConfigDir()
	kept, err := live.LoadCredentials(filepath.Join(dir, "crescent", "lan.json"), nil)
	if err != nil {
		t.Fatal(err)
	}
	trusted := x509.NewCertPool()
	trusted.AddCert(kept.Certificate.Leaf)
	client := &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: trusted}}}
	base, _, _ := strings.Cut(p.address, "?")
	for address, want := range map[string]int{p.address: 200, base: 401, base + "?token=" + kept.WatchToken: 200, base + "api/preview?token=" + kept.WatchToken: 403} {
		if _, status := fetch(t, client, address); status != want || !strings.HasPrefix(address, "https://") {
			t.Errorf("%s: status %d", address, status)
		}
	}
	if stderr, _ := p.stop(); !strings.Contains(stderr, "█▀") || !strings.Contains(stderr, "For spectators: "+base+"?token="+kept.WatchToken) {
		t.Errorf("no QR code, or no address for spectators:\n%s", stderr)
	}
	if again := startPage(t, run, args...); !strings.HasSuffix(again.address, "?token="+kept.Token) {
		t.Errorf("after a restart the address is %s", again.address)
	}
}

func TestLikeliestAddressComesFirst(t *testing.T) {
	var ips []net.IP
	for _, text := range []string{"172.17.0.1", "192.168.56.1", "10.8.0.6", "192.168.1.20"} {
		ips = append(ips, net.ParseIP(text).To4())
	}
	if got := fmt.Sprint(likeliestFirst(ips)); got != "[192.168.1.20 10.8.0.6 192.168.56.1 172.17.0.1]" {
		t.Error(got)
	}
}

func TestServeNamesWhatIsWrong(t *testing.T) {
	inEmptyFolder(t)
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer taken.Close() //nolint:errcheck // nothing was written
	for _, c := range []struct {
		args   []string
		status int
		want   string
	}{
		{[]string{"--listen", "0.0.0.0:0"}, 2, "add --lan"},
		{[]string{"--listen", "8090"}, 2, "--listen"},
		{[]string{"--listen", taken.Addr().String()}, 1, taken.Addr().String()},
		{[]string{"--listen", ":0", "missing.mp4"}, 1, "missing.mp4"},
		{[]string{"--listen", ":0", "-o", "no/folder.pgn"}, 1, "folder.pgn"},
	} {
		if _, stderr, status := call(t, "", append([]string{"serve"}, c.args...)...); status != c.status || !strings.Contains(stderr, c.want) {
			t.Errorf("%q: status %d, %q", c.args, status, stderr)
		}
	}
}

func TestADoubleClickOpensThePage(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only on Linux can a script stand in for the browser")
	}
	inEmptyFolder(t)
	bin := t.TempDir()
	if err := os.WriteFile(filepath.Join(bin, "xdg-open"), []byte("#!/bin/sh\necho \"$1\" >opened\n"), 0o777); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", bin)
	p := startPage(t, runFromDesktop)
	for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if opened, _ := os.ReadFile("opened"); string(opened) == p.address+"\n" && strings.HasPrefix(p.address, "http://127.0.0.1:") {
			return
		}
	}
	t.Errorf("the browser was not sent to %s", p.address)
}
