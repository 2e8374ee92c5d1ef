package record

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/notation"
)

// recorderPath, in the environment, makes the test binary a recorder.
const recorderPath = "CRESCENT_TEST_RECORDER"

// applyStep adds a move to the last game, or to a new one if that is finished. A result finishes it.
func applyStep(games []*Game, step string) []*Game {
	if len(games) == 0 || games[len(games)-1].Result != Unknown {
		games = append(games, NewGame(xiangqi.Start()))
	}
	g := games[len(games)-1]
	if result, ok := parseResult(step); ok {
		g.Result = result
	} else {
		g.Add(move(step), "許 "+strconv.Itoa(len(g.Plies)))
	}
	return games
}

// runRecorder resumes the file, and prints a line once each step of standard input is saved.
func runRecorder(t *testing.T, path string) {
	r := startRecording(t, path, FileOptions{Resume: true})
	var games []*Game
	if g := r.Unfinished(); g != nil {
		games = append(games, g)
	}
	for steps := bufio.NewScanner(os.Stdin); steps.Scan(); {
		games = applyStep(games, steps.Text())
		r.save(games...)
		fmt.Println("saved")
	}
}

// recordUntilKilled returns how many of the steps the recorder said it had saved.
func recordUntilKilled(t *testing.T, random *rand.Rand, path string, steps []string) (saved int) {
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+strings.Split(t.Name(), "/")[0]+"$")
	cmd.Env, cmd.Stdin = append(os.Environ(), recorderPath+"="+path), strings.NewReader(strings.Join(steps, "\n"))
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Skip("no process can be started:", err)
	}
	killAfter, delay := 1+random.IntN(6), time.Duration(random.IntN(2000))*time.Microsecond
	for lines := bufio.NewScanner(out); lines.Scan(); {
		if lines.Text() == "saved" {
			if saved++; saved == killAfter {
				time.Sleep(delay)
				_ = cmd.Process.Kill() // it may have run out of steps
			}
		} else if lines.Text() != "PASS" && !strings.HasPrefix(lines.Text(), "coverage") {
			t.Errorf("the recorder said %s", lines.Text())
		}
	}
	_ = cmd.Wait()
	if saved == 0 {
		t.Fatal("the recorder saved nothing")
	}
	return saved
}

// randomSteps plays on from pos, with some moves out of turn and some results.
func randomSteps(random *rand.Rand, pos xiangqi.Position, n int, results bool) (steps []string) {
	for fresh := true; len(steps) < n; {
		if random.IntN(10) == 0 {
			pos = pos.WithTurn(pos.Turn().Other())
		}
		moves := pos.LegalMoves()
		if results && !fresh && random.IntN(8) == 0 || len(moves) == 0 {
			steps, pos, fresh = append(steps, Result(1+random.IntN(3)).String()), xiangqi.Start(), true
			continue
		}
		m := moves[random.IntN(len(moves))]
		steps, pos, fresh = append(steps, m.String()), pos.Force(m), false
	}
	return steps
}

// randomFile returns a path with earlier games, in one of the ways that users keep them, and the bytes that must stay, by file.
func randomFile(t *testing.T, random *rand.Rand) (path string, kept map[string]string) {
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	game := func(result Result) *Game {
		var games []*Game
		for _, step := range randomSteps(random, xiangqi.Start(), 1+random.IntN(6), false) {
			games = applyStep(games, step)
		}
		games[0].Tags, games[0].Result = Tags{{"Red", "許成功"}}, result
		return games[0]
	}
	dir, last := t.TempDir(), game(Result(random.IntN(2)))
	l := layout{
		notation: notation.Style(random.IntN(4)), lineEnd: pick("\n", "\r\n", "\r"),
		encoding: []Encoding{UTF8, GBK, Big5, utf16LE}[random.IntN(4)],
	}
	stored := func(g *Game) string {
		text, err := l.marshal(g)
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	earlier := func() string {
		text := pick("", "歡迎\n", "% note\n") + pick("[White \"名\"]\n1. Che2 (1. c4\nc5) Hg7 {蓋} 0-1\n", "[Red \"\"]\n1. a0a9 1-0\n", "[Red \"\"] 1. c3c4 *\n")
		return encode(t, l.encoding.charset(), strings.ReplaceAll(text, "\n", l.lineEnd)) + stored(game(Draw))
	}
	var first, second string
	switch path = dir + pick("/a.pgn", "/a.pgn", "/a.xqf", "/"); filepath.Ext(path) {
	case ".pgn":
		kept = map[string]string{path: earlier() + earlier()}
		put(t, path, kept[path]+stored(last))
		return path, kept
	case ".xqf":
		l, first, second = layout{format: formatXQF}, path, dir+"/a.2.xqf"
		kept = map[string]string{first: string(xqfSample(t, 18))}
	default:
		first, second = dir+"/game-001.pgn", dir+"/game-002.pgn"
		kept = map[string]string{first: earlier()}
	}
	put(t, first, kept[first])
	put(t, second, stored(last))
	return path, kept
}

func TestKilledRecorderLosesNothing(t *testing.T) {
	if path := os.Getenv(recorderPath); path != "" {
		runRecorder(t, path)
		return
	}
	files := 12
	if os.Getenv("CRESCENT_LONG") != "" {
		files = 200
	}
	for seed := range uint64(files) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			path, kept := randomFile(t, random)
			onDisk := func() []*Game {
				r := startRecording(t, path, FileOptions{Resume: true})
				return slices.DeleteFunc(append(r.Earlier(), r.Unfinished()), func(g *Game) bool { return g == nil })
			}
			want, pos := onDisk(), xiangqi.Start()
			if last := want[len(want)-1]; last.Result == Unknown {
				pos = last.Final()
			}
			for steps := randomSteps(random, pos, 24, true); len(steps) > 0; {
				saved := recordUntilKilled(t, random, path, steps)
				for _, step := range steps[:saved] {
					want = applyStep(want, step)
				}
				steps = steps[saved:]
				got := mustWrite(t, onDisk(), nil)
				if got != mustWrite(t, want, nil) && len(steps) > 0 { // it was killed between saving and saying so
					want, steps = applyStep(want, steps[0]), steps[1:]
				}
				if got != mustWrite(t, want, nil) {
					t.Fatalf("the file holds\n%s\nwant\n%s", got, mustWrite(t, want, nil))
				}
				for name, bytes := range kept {
					if !strings.HasPrefix(get(t, name), bytes) {
						t.Fatalf("%s began with %q, and now holds %q", name, bytes, get(t, name))
					}
				}
			}
		})
	}
}
