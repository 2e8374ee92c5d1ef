package live

import (
	"fmt"
	"math/rand/v2"
	"net/http/httptest"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/crescent/crescent/internal/lab/scene"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/table"
)

// quietMove returns a random legal move that neither captures nor checks, so that a game of them goes on.
func quietMove(pos xiangqi.Position, rng *rand.Rand) xiangqi.Move {
	moves := slices.DeleteFunc(pos.LegalMoves(), func(m xiangqi.Move) bool {
		return pos.At(m.To) != xiangqi.NoPiece || pos.Force(m).InCheck(pos.Turn().Other())
	})
	return moves[rng.IntN(len(moves))]
}

// BenchmarkMoveReachesPages times ply 81 of a game, from the command that commits
// it, through saving it, until the last of 100 pages has read it over loopback.
func BenchmarkMoveReachesPages(b *testing.B) {
	const pages, plies = 100, 80
	s := openSite(b, Options{Table: table.Options{Output: filepath.Join(b.TempDir(), "games.pgn")}})
	s.begin()
	rng := rand.New(rand.NewPCG(1, 2))
	for range plies {
		s.command(`{"command":"move","move":"%v"}`, quietMove(s.Table().State().Position, rng))
	}
	listeners := make([]*listener, pages)
	for i := range listeners {
		listeners[i] = s.listen("/api/view?board=1&lang=" + []string{"en", "zh"}[i%2])
	}
	reach := func(command string, length int) time.Duration {
		var heard sync.WaitGroup
		for _, l := range listeners {
			heard.Go(func() { l.until(fmt.Sprintf(`"length":%d,"start"`, length)) })
		}
		began := time.Now()
		s.command("%s", command)
		heard.Wait()
		return time.Since(began)
	}
	var worst time.Duration
	for b.Loop() {
		worst = max(worst, reach(fmt.Sprintf(`{"command":"move","move":"%v"}`, quietMove(s.Table().State().Position, rng)), plies+1))
		b.StopTimer()
		reach(undo, plies)
		b.StartTimer()
	}
	b.ReportMetric(worst.Seconds()*1000, "worst-ms")
}

// BenchmarkMemory posts b.N frames, five to the second, while a page watches the view
// and the preview. A game of 20 plies is played over and over, with a move every minute.
// It reports the live heap after a tenth of the frames and after all: run it with -benchtime 100000x.
func BenchmarkMemory(b *testing.B) {
	const plies, framesPerMove = 20, 300
	board, pos, rng := scene.Random(2, &scene.Options{Cell: 28}), xiangqi.Start(), rand.New(rand.NewPCG(1, 2))
	var pictures [][2]string // two of each position, which differ by noise
	for range plies + 1 {
		pictures = append(pictures, [2]string{string(board.JPEG()), string(board.JPEG())})
		m := quietMove(pos, rng)
		board.Move(m)
		pos = pos.Force(m)
	}
	s := openSite(b, Options{Table: table.Options{Output: filepath.Join(b.TempDir(), "games.pgn")}})
	page := s.listen("/api/view?board=1")
	go func() {
		for page.lines.Scan() {
			continue
		}
	}()
	call := func(method, path, body string) {
		w := httptest.NewRecorder()
		if s.ServeHTTP(w, httptest.NewRequest(method, "http://localhost"+path, strings.NewReader(body))); w.Code != 200 {
			b.Fatal(w.Body)
		}
	}
	heap := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // the first only ages the pools
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc) / (1 << 20)
	}
	b.ResetTimer()
	for i := range b.N {
		s.board(1).source.sender.last = time.Time{} // lifts the limit on the frame rate
		call("POST", fmt.Sprintf("/api/frames?time=%g", float64(i)/5), pictures[i/framesPerMove%len(pictures)][i%2])
		if i%25 == 0 {
			call("GET", "/api/preview.jpg", "")
		}
		if i == b.N/10 {
			b.ReportMetric(heap(), "early-MiB")
		}
	}
	b.ReportMetric(heap(), "late-MiB")
	runtime.KeepAlive(pictures)
	recorded := 0
	for _, g := range s.Table().Games() {
		recorded += len(g.Plies)
	}
	b.ReportMetric(float64(recorded), "plies")
}
