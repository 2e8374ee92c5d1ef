package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"
)

func TestMain(m *testing.M) {
	log.SetOutput(io.Discard)
	m.Run()
}

const capture = `{"event":"reply","game":1,"ply":2,"pieces":[[10,20],[55,20],[100,20]],"steps":[
{"action":"pick","arm":[100,20],"z":-1,"height_mm":10},{"action":"discard","tray":1,"arm":[-50,0],"z":-3,"height_mm":10},
{"action":"pick","arm":[10,20],"z":0,"height_mm":10},{"action":"place","arm":[100,20],"z":-1,"height_mm":10}]}
`

func newGantry(tool tool, m machine) *gantry {
	g := &gantry{machine: m, tool: tool, feed: 6000, diameter: 18, park: r2.Vec{X: -60, Y: 400}}
	if err := g.check(); err != nil {
		panic(err)
	}
	return g
}

func Example() {
	var program strings.Builder
	if err := drive(context.Background(), newGantry(magnet, printer{&program}), strings.NewReader(capture), io.Discard); err != nil {
		fmt.Println(err)
	}
	// A line for each place.
	fmt.Print(strings.NewReplacer("\nG1 X", "\nG1 X", "\n", "; ").Replace(strings.TrimSpace(program.String())))
	// Output:
	// G1 Z25.00
	// G1 X100.00 Y20.00; G1 Z9.00; M8; G4 P0.3; G1 Z25.00
	// G1 X-50.00 Y0.00; G1 Z7.00; M9; G4 P0.3; G1 Z25.00; G1 Z25.00
	// G1 X10.00 Y20.00; G1 Z10.00; M8; G4 P0.3; G1 Z25.00
	// G1 X100.00 Y20.00; G1 Z9.00; M9; G4 P0.3; G1 Z25.00
	// G1 X-60.00 Y400.00; G4 P0.3
}

// A bench is a driver between a mock controller and a stand-in for play, on a synctest clock.
type bench struct {
	*mock
	events   *io.PipeWriter
	commands strings.Builder
	tool     []string
	done     chan error
}

func newBench(t *testing.T, tool tool) *bench {
	t.Helper()
	b := &bench{mock: newMock(), done: make(chan error, 1)}
	c, err := connect(t.Context(), b.mock)
	if err != nil {
		t.Fatal(err)
	}
	events, w := io.Pipe()
	b.events = w
	go func() {
		g := newGantry(tool, c)
		if err = g.home(t.Context()); err == nil {
			err = drive(t.Context(), g, events, &b.commands)
		}
		b.done <- err
	}()
	t.Cleanup(func() { _ = w.Close(); close(b.output) })
	for range 200 {
		synctest.Wait()
		b.pass(time.Second)
	}
	b.onTool = func(on bool, at r3.Vec) { b.tool = append(b.tool, fmt.Sprint(on, at)) }
	return b
}

// run lets seconds go by, each with an event unless that is empty, and returns where the tool is.
func (b *bench) run(seconds int, event string) (at r3.Vec) {
	for range seconds {
		if event != "" {
			fmt.Fprintln(b.events, event)
		}
		for range 10 {
			synctest.Wait()
			at, _ = b.pass(time.Second / 10)
			time.Sleep(time.Second / 10)
		}
	}
	return at
}

const beat = `{"event":"heartbeat","code":"pending"}`

func TestGantryStopsUntilAllIsClear(t *testing.T) {
	for name, c := range map[string]struct{ stop, meanwhile, goOn string }{
		"a hand":     {`{"event":"halt","code":"intruder"}`, beat, `{"event":"clear"}`},
		"no frames":  {`{"event":"heartbeat","code":"stalled"}`, "", beat},
		"no events":  {"", "", beat},
		"two causes": {`{"event":"halt","code":"drift"} {"event":"heartbeat","code":"stalled"} {"event":"clear"}`, "", beat},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				b := newBench(t, gripper)
				b.run(1, capture)
				stopped := b.run(1, c.stop)
				if c.stop == "" {
					stopped = b.run(1, "")
				}
				if at := b.run(20, c.meanwhile); at != stopped || b.tool != nil {
					t.Fatalf("it went on from %v to %v, and the tool did %v", stopped, at, b.tool)
				}
				b.run(1, c.goOn)
				b.run(30, beat)
				want := "[true {100 20 4} false {-50 0 2} true {10 20 5} false {100 20 4}]"
				if strings.Contains(c.stop, "halt") { // the rest is planned afresh
					want = "[true {100 20 4} false {-50 0 2}]"
				}
				if got := fmt.Sprint(b.tool); got != want || b.commands.String() != "retry\n" {
					t.Errorf("the tool did %s, want %s; play was told %q", got, want, &b.commands)
				}
			})
		})
	}
}

func TestResumeWaitsUntilTheMachineHasBraked(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newBench(t, magnet)
		b.run(1, capture)
		b.run(1, `{"event":"halt"} {"event":"clear"}`)
		if b.run(20, beat); len(b.tool) != 2 {
			t.Errorf("the tool did %v", b.tool)
		}
	})
}

func TestCancelledOrderPutsItsPieceDown(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newBench(t, magnet)
		b.run(1, capture)
		b.run(1, `{"event":"cancelled"}`)
		if at := b.run(30, beat); len(b.tool) != 2 || at.Y != 400 || b.commands.Len() > 0 {
			t.Errorf("the tool did %v, and is at %v; play was told %q", b.tool, at, &b.commands)
		}
	})
}

func TestFailuresEndTheDriver(t *testing.T) {
	for want, provoke := range map[string]func(*bench){
		"ALARM:2 (the target": func(b *bench) { b.run(1, strings.Replace(capture, "[-50,0]", "[-5000,0]", 1)); b.run(9, beat) },
		"ALARM:1":             func(b *bench) { b.run(1, capture); b.say("ALARM:1") },
		"error:9":             func(b *bench) { b.locked = true; b.run(1, capture) },
		"was reset":           func(b *bench) { b.run(1, capture); b.say("Grbl 1.1h ['$' for help]") },
		"play has ended":      func(b *bench) { b.run(1, capture); _ = b.events.Close() },
		"no heights":          func(b *bench) { b.run(1, strings.Replace(capture, `"z":0,`, "", 1)) },
	} {
		synctest.Test(t, func(t *testing.T) {
			b := newBench(t, magnet)
			provoke(b)
			stopped := b.run(1, "")
			if err := <-b.done; err == nil || !strings.Contains(err.Error(), want) || b.run(9, "") != stopped {
				t.Errorf("got %v, want %q and a gantry that stands still", err, want)
			}
		})
	}
}

func TestMagnetUnderTheBoardGoesRoundThePieces(t *testing.T) {
	var program strings.Builder
	if err := drive(t.Context(), newGantry(under, printer{&program}), strings.NewReader(capture), io.Discard); err != nil {
		t.Fatal(err)
	}
	if got := program.String(); strings.Contains(got, "Z") || strings.Count(got, "G1") < 8 {
		t.Errorf("got\n%s", got)
	}
}

func TestRouteTouchesNoPiece(t *testing.T) {
	const pitch, diameter = 40, 17
	rng := rand.New(rand.NewPCG(1, 1))
	for round := range 30 {
		var points []r2.Vec
		for _, i := range rng.Perm(49)[:33] {
			points = append(points, r2.Vec{X: float64(i%7*pitch) + rng.Float64(), Y: float64(i/7*pitch) + rng.Float64()})
		}
		at, pieces := points[0], points[2:]
		for _, next := range route(at, points[1], pieces, diameter) {
			for share := 0.0; share <= 1; share += 0.01 {
				for _, p := range pieces {
					if d := r2.Norm(r2.Sub(p, r2.Add(at, r2.Scale(share, r2.Sub(next, at))))); d < diameter {
						t.Fatalf("round %d: the piece comes within %.1f of another", round, d)
					}
				}
			}
			at = next
		}
		if at != points[1] {
			t.Fatalf("round %d: no way was found", round)
		}
	}
	if path := route(r2.Vec{}, r2.Vec{X: 80}, []r2.Vec{{X: 40}, {X: -40}, {Y: 40}, {Y: -40}}, 34); path != nil {
		t.Errorf("a piece that is walled in goes by %v", path)
	}
}
