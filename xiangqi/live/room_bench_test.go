package live

import (
	"encoding/json"
	"fmt"
	"image"
	"io"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/crescent/crescent/internal/lab/scene"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/table"
	"github.com/crescent/crescent/xiangqi/vision"
)

// filmGame returns the frames of a game: for each ply a hand over the board, and then the position at rest.
func filmGame(plies, framesPerPly int) (frames []string) {
	const withHand = 3
	board, pos, rng := scene.Sample(image.Pt(1280, 720)), xiangqi.Start(), rand.New(rand.NewPCG(1, 2))
	for range plies + 1 {
		rest := [2]string{string(board.JPEG()), string(board.JPEG())} // which differ by noise
		for i := range framesPerPly - withHand {
			frames = append(frames, rest[i%2])
		}
		m := quietMove(pos, rng)
		board.Reach(scene.Hand, m.From)
		frames = append(frames, slices.Repeat([]string{string(board.JPEG())}, withHand)...)
		board.Occluders, pos = nil, pos.Force(m)
		board.Move(m)
	}
	return frames
}

// BenchmarkRoom has eight phones send 720p at five frames a second, with a move every three seconds on each board, while
// 100 spectators and the room's screen watch. The clients share the machine. Run it with -benchtime 1x; it takes a minute.
// It reports the frames a second of the slowest board, and the time from a move's commitment until the screen has read it.
func BenchmarkRoom(b *testing.B) {
	const boards, spectators, plies, framesPerPly, interval = 8, 100, 12, 15, 200 * time.Millisecond
	type move struct {
		board int
		after xiangqi.Placement
	}
	var mu sync.Mutex
	committed, shown := map[move]time.Time{}, map[move]time.Time{}
	note := func(times map[move]time.Time, m move) {
		mu.Lock()
		defer mu.Unlock()
		if times[m].IsZero() {
			times[m] = time.Now()
		}
	}
	s := openFolder(b, Options{Table: table.Options{OnEvent: func(e table.Event) {
		if e.Kind == table.EventMove && e.Status == vision.Committed {
			note(committed, move{max(e.Board, 1), e.Position.Placement()})
		}
	}}}, nil)
	frames := filmGame(plies, framesPerPly)
	for board := 1; board <= boards; board++ {
		s.expect(200, fmt.Sprint("POST /api/frames?time=0&board=", board), frames[0]) // in which the board is found
	}
	for i := range spectators {
		page := s.listen(fmt.Sprintf("/api/view?board=%d&lang=%s", 1+i%boards, []string{"en", "zh"}[i/boards%2]))
		go io.Copy(io.Discard, page.body) //nolint:errcheck // it ends with the server
	}
	screen := s.listen("/api/view")
	go func() {
		for screen.lines.Scan() {
			var news struct{ Tiles []tileView }
			_ = json.Unmarshal([]byte(strings.TrimPrefix(screen.lines.Text(), "data: ")), &news) // other lines hold no tiles
			for _, tile := range news.Tiles {
				if tile.Last != nil && !tile.Last.Pending {
					note(shown, move{tile.Board, tile.FEN.Placement()})
				}
			}
		}
	}()

	b.ResetTimer()
	var phones sync.WaitGroup
	rates := make([]float64, boards)
	for board := range boards {
		phones.Go(func() {
			client := &http.Client{Transport: new(http.Transport)}
			time.Sleep(time.Duration(board) * framesPerPly * interval / boards) // players do not move in step
			began := time.Now()
			for i, picture := range frames {
				next := time.After(interval) // as on the page, time that is lost is not made up
				resp, err := client.Post(fmt.Sprintf("%s/api/frames?board=%d&time=%g", s.http.URL, board+1, float64(i+1)*interval.Seconds()), "image/jpeg", strings.NewReader(picture))
				if err != nil || resp.StatusCode != http.StatusOK {
					b.Errorf("board %d, frame %d: %v, %v", board+1, i, resp, err)
					return
				}
				_, _ = io.Copy(io.Discard, resp.Body)
				_ = resp.Body.Close()
				<-next
			}
			rates[board] = float64(len(frames)) / time.Since(began).Seconds()
		})
	}
	phones.Wait()

	mu.Lock()
	defer mu.Unlock()
	var delays []time.Duration
	for m, at := range committed {
		if !shown[m].IsZero() {
			delays = append(delays, max(0, shown[m].Sub(at))) // a stream may read the state before the event is told
		}
	}
	if slices.Sort(delays); len(delays) != boards*plies {
		b.Fatalf("%d moves were committed and %d shown, of %d", len(committed), len(delays), boards*plies)
	}
	b.ReportMetric(slices.Min(rates), "frames/s")
	b.ReportMetric(delays[len(delays)/2].Seconds()*1000, "median-ms")
	b.ReportMetric(delays[len(delays)-1].Seconds()*1000, "worst-ms")
}
