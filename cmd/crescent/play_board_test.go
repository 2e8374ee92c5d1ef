package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"image/color"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/lab/scene"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/engine"
	"github.com/crescent/crescent/xiangqi/record"
)

// A playEvent is a line of play's JSON.
type playEvent struct {
	Event, Status, Reason, Result string
	Move, Seen                    xiangqi.Move
	Moves                         []xiangqi.Move
	Steps                         []struct {
		Action string
		Arm    [2]float64
	}
}

// A robotTable films a scene for a running play command, and has an arm that knows only its own coordinates.
type robotTable struct {
	*scene.Scene
	t      *testing.T
	camera *io.PipeWriter
	events chan playEvent
	worst  float64 // miss of a pick, in millimetres
}

// Write takes one line of play's output.
func (b *robotTable) Write(line []byte) (int, error) {
	var e playEvent
	err := json.Unmarshal(line, &e)
	b.events <- e
	return len(line), err
}

// toArm returns the arm's coordinates, which are turned and in metres, for a place on the plane.
func (b *robotTable) toArm(plane r2.Vec) r2.Vec {
	return r2.Add(r2.Vec{X: 0.3, Y: -0.1}, r2.Rotate(r2.Scale(0.001, b.Millimetres(plane)), 1, r2.Vec{}))
}

// under returns the point nearest to the arm.
func (b *robotTable) under(arm r2.Vec) (nearest xiangqi.Square) {
	distance := func(sq xiangqi.Square) float64 { return r2.Norm(r2.Sub(arm, b.toArm(b.Board.At(scene.Point(sq))))) }
	for sq := range xiangqi.Square(xiangqi.NumSquares) {
		if distance(sq) < distance(nearest) {
			nearest = sq
		}
	}
	return nearest
}

// film sends the scene as one frame of Y4M, so many times.
func (b *robotTable) film(times int) {
	img := b.Render()
	n := len(img.Pix) / 4
	planes := make([]byte, 3*n)
	for i := range n {
		planes[i], planes[n+i], planes[2*n+i] = color.RGBToYCbCr(img.Pix[4*i], img.Pix[4*i+1], img.Pix[4*i+2])
	}
	for range times {
		if _, err := b.camera.Write(append([]byte("FRAME\n"), planes...)); err != nil {
			b.t.Fatal("play has stopped watching:", err)
		}
	}
}

// await films until play reports the event, and fails on any other news of a reply.
func (b *robotTable) await(event string) playEvent {
	b.t.Helper()
	for range 30 {
		for b.film(3); len(b.events) > 0; {
			if e := <-b.events; e.Event == event {
				return e
			} else if slices.Contains([]string{"reply", "verified", "misplaced"}, e.Event) {
				b.t.Fatalf("waiting for %s, got %+v", event, e)
			}
		}
	}
	b.t.Fatalf("no %s event", event)
	return playEvent{}
}

// carry moves a piece under a hand or a gripper.
func (b *robotTable) carry(shape scene.Shape, m xiangqi.Move) {
	b.Reach(shape, m.From)
	b.film(1)
	b.Move(m)
	b.Occluders[0].Tip = b.Board.At(scene.Point(m.To))
	b.film(1)
	b.Occluders = nil
}

// follow returns the move that a reply's steps make, and takes any captured piece off.
func (b *robotTable) follow(reply playEvent) (m xiangqi.Move) {
	for _, step := range reply.Steps {
		switch at := (r2.Vec{X: step.Arm[0], Y: step.Arm[1]}); step.Action {
		case "pick":
			m.From = b.under(at)
			b.worst = max(b.worst, 1000*r2.Norm(r2.Sub(at, b.toArm(b.Label(b.At(m.From)).Centre))))
		case "discard":
			b.Take(m.From)
		case "place":
			if m.To = b.under(at); b.At(m.To) != nil {
				b.t.Fatalf("%+v puts one piece on another", reply)
			}
		}
	}
	return m
}

func (b *robotTable) calibrate(dir string) (rig string) {
	photo, rig, mm := filepath.Join(dir, "start.jpg"), filepath.Join(dir, "arm.rig"), b.Board.Millimetres
	if err := os.WriteFile(photo, b.JPEG(), 0o600); err != nil {
		b.t.Fatal(err)
	}
	args := []string{"calibrate", photo, "-o", rig, "--pitch", fmt.Sprint(mm, ",", mm*b.Board.RankPitch), "--piece-height", fmt.Sprint(mm * b.Set.Height)}
	for _, sq := range []xiangqi.Square{0, 8, 81, 89} {
		at := b.toArm(b.Board.At(scene.Point(sq)))
		args = append(args, "--touch", fmt.Sprintf("%v=%f,%f", sq, at.X, at.Y))
	}
	if _, stderr, status := call(b.t, "", args...); status != 0 || stderr != "" {
		b.t.Fatalf("calibrate: status %d: %s", status, stderr)
	}
	return rig
}

func TestPlayWholeGameOnBoard(t *testing.T) {
	games := uint64(1)
	if os.Getenv("CRESCENT_LONG") == "1" {
		games = 10
	}
	for seed := range games {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { playWholeGame(t, seed) })
	}
}

// playWholeGame has a stronger engine stand in for the person. The arm misplaces its third reply.
func playWholeGame(t *testing.T, seed uint64) {
	video, camera := io.Pipe()
	b := &robotTable{Scene: scene.Random(seed, &scene.Options{Cell: 32}), t: t, camera: camera, events: make(chan playEvent, 1000)}
	dir := t.TempDir()
	pgn := filepath.Join(dir, "game.pgn")
	args := []string{"play", "-", "--rig", b.calibrate(dir), "--level", "1", "--seed", fmt.Sprint(seed), "--json", "-o", pgn}
	var stderr strings.Builder
	status := make(chan int, 1)
	go func() {
		status <- run(t.Context(), args, video, b, &stderr)
		close(status)
		_ = video.Close()
	}()
	defer func() {
		_ = camera.Close()
		<-status // play must have ended before its folder goes
	}()
	fmt.Fprintf(camera, "YUV4MPEG2 W%d H%d F5:1 C444 XCOLORRANGE=FULL\n", b.Camera.Size.X, b.Camera.Size.Y)
	b.await("start")

	game, person := xiangqi.NewGame(xiangqi.Start(), nil), engine.New(nil)
	for len(game.Position().LegalMoves()) > 0 {
		choice, err := person.Search(t.Context(), game, &engine.SearchOptions{Depth: 5})
		if err != nil || game.Len() > 200 {
			t.Fatalf("at ply %d: %v", game.Len(), err)
		}
		b.carry(scene.Hand, choice.Move)
		if game.Force(choice.Move); len(game.Position().LegalMoves()) == 0 {
			break
		}

		reply := b.await("reply")
		m := b.follow(reply)
		if err := game.Play(m); err != nil || m != reply.Move {
			t.Fatalf("the steps of %v make %v: %v", reply.Move, m, err)
		}
		if game.Len() == 6 {
			wrong := xiangqi.Move{From: m.From, To: b.emptyBeside(m)}
			b.carry(scene.Robot, wrong)
			if e := b.await("misplaced"); e.Move != m || e.Seen != wrong {
				t.Fatalf("%v was played for %v, and play says %+v", wrong, m, e)
			}
			m.From = wrong.To
		}
		b.carry(scene.Robot, m)
		b.await("verified")
	}
	b.await("game_over")
	_ = camera.Close()
	if status := <-status; status != 0 || stderr.Len() > 0 {
		t.Fatalf("status %d: %s", status, &stderr)
	}

	saved, err := record.Load(pgn, nil)
	var end playEvent
	for len(b.events) > 0 {
		end = <-b.events
	}
	if err != nil || !slices.Equal(end.Moves, game.Moves()) || !slices.Equal(saved[0].Moves(), game.Moves()) || end.Result != game.Outcome().Result.String() {
		t.Errorf("played %v; the end is %+v, %v", game.Moves(), end, err)
	}
	if t.Logf("%d plies; the worst pick missed the centre by %.2f mm", game.Len(), b.worst); b.worst > 2 {
		t.Error("a pick missed by more than 2 mm")
	}
}

// emptyBeside returns the empty point that is nearest to where a move should end.
func (b *robotTable) emptyBeside(m xiangqi.Move) xiangqi.Square {
	var empty []xiangqi.Square
	for sq := range xiangqi.Square(xiangqi.NumSquares) {
		if sq != m.To && b.At(sq) == nil {
			empty = append(empty, sq)
		}
	}
	distance := func(sq xiangqi.Square) int {
		d := scene.Point(sq).Sub(scene.Point(m.To))
		return d.X*d.X + d.Y*d.Y
	}
	return slices.MinFunc(empty, func(p, q xiangqi.Square) int { return distance(p) - distance(q) })
}

// In the clip the arm knocks a6 off with its second reply, and the person plays i0h0 at 0:24.
func TestPlayDoesNotGoSilentAfterAPieceIsKnockedOff(t *testing.T) {
	if _, err := exec.LookPath("ffmpeg"); err != nil {
		t.Skip("ffmpeg is not installed")
	}
	stdout, stderr, status := call(t, "", "play", "testdata/knocked-off.mp4", "--pitch", "40", "--depth", "3", "--seed", "1", "--json")
	first, last := map[string]float64{}, map[string]float64{}
	for line := range strings.Lines(stdout) {
		var e struct {
			Event, Code string
			Ply         int
			Time        float64
		}
		if err := json.Unmarshal([]byte(line), &e); err != nil {
			t.Fatal(err)
		}
		first[fmt.Sprint(e.Event, " ", e.Ply)], last[e.Code] = cmp.Or(first[fmt.Sprint(e.Event, " ", e.Ply)], e.Time), e.Time
	}
	if answer := first["reply 6"]; status != 0 || first["verified 4"] != 0 || first["misplaced 4"] == 0 || answer == 0 || answer > 28 || last["missing_piece"] < 40 {
		t.Errorf("status %d\n%s%s", status, stdout, stderr)
	}
}
