//go:build unix

package main

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"image"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/crescent/crescent/internal/lab/scene"
	"github.com/crescent/crescent/xiangqi"
)

// A room is a closed loop: a rendered table, "crescent play" that watches it, the driver, and a mock
// gantry that moves the pieces. Time passes a frame at a time, so a busy machine changes nothing.
type room struct {
	*scene.Scene
	t        *testing.T
	mock     *mock
	camera   io.WriteCloser
	commands io.Writer
	events   chan heard
	frame    int
	news     []heard

	arm     scene.Occluder
	beam    bool            // it is a gantry's, and no jointed arm
	hand    *scene.Occluder // nil while the person keeps it away
	slid    r2.Vec          // the board has, under the camera and the gantry
	carried *scene.Piece
	busy    bool // the gantry is

	handFrames int // in a row in which the hand was over the board
	tally      *tally
}

// heard is what the person takes from an event.
type heard struct {
	Event, Code, Command, Reason string
	Frame                        int
	Move                         xiangqi.Move
	Steps                        []json.RawMessage
	Faults                       []struct{ Piece xiangqi.Piece }
}

type tally struct{ games, orders, hands, slides, drops, needless, moved int }

const (
	frameTime = 200 * time.Millisecond
	boardZ    = -40
)

var armOrigin = r2.Vec{X: 100, Y: 50}

func (r *room) toArm(plane r2.Vec) r2.Vec { return r2.Add(r.Millimetres(plane), armOrigin) }

func (r *room) toPlane(arm r3.Vec) r2.Vec {
	mm := r2.Scale(1/r.Board.Millimetres, r2.Sub(r2.Vec{X: arm.X, Y: arm.Y}, armOrigin))
	return r2.Sub(r2.Vec{X: mm.X, Y: r.Board.At(image.Pt(0, 9)).Y - mm.Y}, r.slid)
}

func (r *room) calibrate(crescent, dir string) (rig string) {
	photo, rig, mm := filepath.Join(dir, "start.jpg"), filepath.Join(dir, "arm.rig"), r.Board.Millimetres
	if err := os.WriteFile(photo, r.JPEG(), 0o600); err != nil {
		r.t.Fatal(err)
	}
	at := func(plane r2.Vec) string { p := r.toArm(plane); return fmt.Sprintf("%f,%f", p.X, p.Y) }
	args := []string{
		"calibrate", photo, "-o", rig, "--pitch", fmt.Sprint(mm, ",", mm*r.Board.RankPitch), "--piece-height", fmt.Sprint(mm * r.Set.Height),
		"--tray", at(r2.Vec{X: -1.6}) + ":" + at(r2.Vec{X: -1.6, Y: 7}) + ":8",
	}
	for _, sq := range []xiangqi.Square{0, 8, 81, 89} {
		args = append(args, "--touch", fmt.Sprintf("%v=%s,%d", sq, at(r.Board.At(scene.Point(sq))), boardZ))
	}
	if out, err := exec.CommandContext(r.t.Context(), crescent, args...).CombinedOutput(); err != nil {
		r.t.Fatalf("%v: %s", err, out)
	}
	return rig
}

// newRoom starts play and the driver. Odd seeds have a wide lens. The function that it returns ends them.
func newRoom(t *testing.T, crescent, output string, seed uint64, sum *tally) (r *room, end func()) {
	t.Helper()
	r = &room{Scene: scene.Random(seed, &scene.Options{Size: image.Pt(480, 440), MaxTilt: 15}), t: t, mock: newMock(), events: make(chan heard, 1000), tally: sum}
	r.Camera.Lens, r.beam = 0.35*float64(seed%2), seed%4 < 2
	r.Camera.Fit(r.Board.Box(2 - 0.7*float64(seed%2)))
	r.arm, r.Occluders = *r.Reach(scene.Robot, 0), nil
	r.mock.onTool = r.tool

	play := exec.CommandContext(t.Context(), crescent, playArgs([]string{"/dev/fd/3", "--rig", r.calibrate(crescent, t.TempDir()), "--depth", "2", "--seed", fmt.Sprint(seed + 1), "-o", output})...)
	frames, camera, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	play.ExtraFiles, play.Env, r.camera = []*os.File{frames}, append(os.Environ(), "GOMAXPROCS=1"), camera
	commands, lines, err := start(play)
	c, err2 := connect(t.Context(), r.mock)
	if err = cmp.Or(err, err2, frames.Close()); err != nil {
		t.Fatal(err)
	}
	r.commands = commands
	g := newGantry(magnet, c)
	g.feed, g.park = 12000, r.toArm(r2.Vec{X: 4, Y: -5})
	homed := make(chan error, 1)
	go func() { homed <- g.home(t.Context()) }()
	for len(homed) == 0 {
		r.mock.pass(time.Second)
		time.Sleep(time.Millisecond)
	}

	events, toDriver := io.Pipe()
	go r.relay(lines, toDriver)
	driven := make(chan error, 1)
	go func() { driven <- drive(t.Context(), g, events, commands); _ = events.Close() }()
	return r, func() {
		_ = camera.Close()
		if err := cmp.Or(<-homed, <-driven, play.Wait()); err != nil {
			t.Error(err)
		}
		close(r.mock.output)
	}
}

// relay hands each event to the driver, and to the person only once the driver has heard the one before.
func (r *room) relay(lines io.Reader, driver io.WriteCloser) {
	for s := bufio.NewScanner(lines); s.Scan(); {
		var e heard
		_ = json.Unmarshal(s.Bytes(), &e)
		_, _ = driver.Write(s.Bytes())
		r.events <- e
	}
	_ = driver.Close()
	close(r.events)
}

// tool works the magnet, which holds a piece only if it touches the middle of its top.
func (r *room) tool(on bool, at r3.Vec) {
	plane := r.toPlane(at)
	if !on {
		r.putDown(plane)
		return
	}
	i := slices.IndexFunc(r.Pieces, func(p scene.Piece) bool { return r2.Norm(r2.Sub(r.Label(&p).Centre, plane)) < 0.2 })
	if i >= 0 && math.Abs(at.Z-boardZ-r.Set.Height*r.Board.Millimetres) < 0.5 {
		r.carried = new(r.Pieces[i])
		r.carried.Offset = r2.Sub(r.Label(r.carried).Centre, plane)
		r.Pieces = slices.Delete(r.Pieces, i, i+1)
	}
}

// putDown stands the carried piece, if there is one, at a place.
func (r *room) putDown(plane r2.Vec) {
	p := r.carried
	if r.carried = nil; p == nil {
		return
	}
	plane = r2.Add(plane, p.Offset)
	for _, other := range r.Pieces {
		if r2.Norm(r2.Sub(r.Label(&other).Centre, plane)) < 0.5 {
			r.t.Errorf("frame %d: the %s is put on the %s", r.frame, p.Piece.Name(), other.Piece.Name())
		}
	}
	p.Point = r.nearest(plane)
	p.Offset = r2.Sub(plane, r.Board.At(p.Point))
	r.Pieces = append(r.Pieces, *p)
}

func (r *room) nearest(plane r2.Vec) image.Point {
	p := image.Pt(int(math.Round(plane.X)), 0)
	for p.Y < 9 && plane.Y > (r.Board.At(p).Y+r.Board.At(p.Add(image.Pt(0, 1))).Y)/2 {
		p.Y++
	}
	return p
}

func (r *room) armAt(tip r2.Vec) []scene.Occluder {
	o := r.arm
	if o.Tip, o.From = tip, math.Atan2(-12-tip.Y, 4-tip.X); !r.beam {
		return []scene.Occluder{o}
	}
	half := func(x float64) scene.Occluder {
		return scene.Occluder{Shape: scene.Sleeve, Tip: r2.Vec{X: x, Y: tip.Y - 0.6}, Size: 0.5, Height: o.Height, Colour: o.Cloth, Cloth: o.Cloth}
	}
	return []scene.Occluder{half(-6), half(3), {Shape: scene.Thing, Tip: tip, Size: 0.4, Height: o.Height, Colour: o.Colour, Cloth: o.Colour}}
}

// tick lets the time of one frame pass, films it, and waits until play and the driver have dealt with it.
func (r *room) tick() {
	r.t.Helper()
	before, _ := r.mock.pass(0)
	at, busy := r.mock.pass(frameTime)
	// The hand has then been in three frames, the last of them 0.4 s after the first.
	if at != before && r.handFrames >= 3 && r.toPlane(at).Y > -1 {
		r.tally.moved++
		r.t.Errorf("frame %d: the gantry moves beside a hand", r.frame)
	}
	r.busy, r.Occluders = busy, r.armAt(r.toPlane(at))
	if r.handFrames++; r.hand == nil || !r.Board.Box(0).Contains(r.hand.Tip) {
		r.handFrames = 0
	}
	if r.hand != nil {
		r.Occluders = append(r.Occluders, *r.hand)
	}
	img := r.Render()
	ppm := fmt.Appendf(nil, "P6 %d %d 255\n", img.Rect.Dx(), img.Rect.Dy())
	for pixel := range slices.Chunk(img.Pix, 4) {
		ppm = append(ppm, pixel[:3]...)
	}
	if _, err := r.camera.Write(ppm); err != nil {
		r.t.Fatal("play has stopped watching:", err)
	}
	// A command is answered between two frames, also one that does not exist.
	for pause := time.Millisecond; ; pause = min(2*pause, 20*time.Millisecond) {
		time.Sleep(pause)
		if fmt.Fprintln(r.commands, "ping"); r.listen() >= r.frame {
			r.frame++
			return
		}
	}
}

// listen collects the news up to the answer to a ping, and returns the number of its frame.
func (r *room) listen() int {
	r.t.Helper()
	for e := range r.events {
		switch {
		case e.Command == "ping":
			return e.Frame
		case e.Event != "heartbeat":
			r.t.Logf("frame %d: %s %s %v %s", e.Frame, e.Event, e.Code, e.Move, e.Reason)
			r.news = append(r.news, e)
		}
	}
	r.t.Fatal("play has ended")
	return 0
}
