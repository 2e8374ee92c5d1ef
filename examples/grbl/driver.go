package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"sync"
	"time"

	"gonum.org/v1/gonum/spatial/r2"
)

const (
	heartbeat = time.Second
	silence   = 5 * heartbeat / 2 // after which play is taken to hang
	// verdictBeats is how many heartbeats a reply may stay unverified after the gantry has parked, before it is asked for again.
	verdictBeats = 8
	attempts     = 3 // at one reply and its repairs, before a person has to help
)

// An event is a line from "crescent play --json".
type event struct {
	Event, Code, Reason, Written string
	Game, Ply                    int
	Steps, Repair                []step
	Pieces                       [][2]float64
}

// A driver has the gantry carry out play's latest order. Events are heard beside the work, so that a halt takes effect at once.
type driver struct {
	gantry   *gantry
	commands io.Writer
	wake     chan struct{}

	mu      sync.Mutex
	order   *event // nil once it is withdrawn or done
	stale   bool   // a halt has come since, so the pieces may no longer be where it says
	halted  bool   // by play
	blind   bool   // its frames or its events have stopped
	waited  int    // heartbeats since a reply was carried out, or 0 if none awaits its verdict
	reply   [2]int // its game and ply
	attempt int
}

// drive returns when the events end or the machine fails.
func drive(ctx context.Context, g *gantry, events io.Reader, commands io.Writer) error {
	d := &driver{gantry: g, commands: commands, wake: make(chan struct{}, 1)}
	ctx, end := context.WithCancelCause(ctx)
	defer end(nil)
	_, dry := g.machine.(printer)
	go func() {
		// With nobody watching, a real gantry must not finish its work.
		if err := d.listen(events); err != nil || !dry {
			end(errors.Join(err, errEnded))
		}
		close(d.wake)
	}()
	for range d.wake {
		if err := d.work(ctx); err != nil {
			return cmp.Or(context.Cause(ctx), err)
		}
	}
	return nil
}

var errEnded = errors.New("crescent play has ended")

func (d *driver) listen(events io.Reader) error {
	watchdog := time.AfterFunc(silence, func() { d.hear(&event{Event: "heartbeat", Code: "stalled", Reason: "crescent play is silent"}) })
	defer watchdog.Stop()
	for lines := json.NewDecoder(events); ; watchdog.Reset(silence) {
		e := new(event)
		if err := lines.Decode(e); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if d.hear(e) {
			select {
			case d.wake <- struct{}{}:
			default:
			}
		}
	}
}

// hear reports whether an event is a new order.
func (d *driver) hear(e *event) (ordered bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	held := d.halted || d.blind
	switch e.Event {
	case "halt", "clear":
		d.halted, d.stale = e.Event == "halt", true
	case "heartbeat":
		if d.blind = e.Code == "stalled"; d.waited > 0 && !held {
			d.waited++
		}
		if d.waited > verdictBeats { // as when the tool has missed the piece
			d.waited = 0
			fmt.Fprintln(d.commands, "retry")
		}
	case "reply", "misplaced", "arrange":
		d.blind, ordered = false, d.accept(e)
	case "cancelled", "verified", "arranged":
		d.order, d.waited, d.attempt = nil, 0, 0
	}
	if held != (d.halted || d.blind) {
		d.gantry.hold(!held)
	}
	if e.Event != "warning" && (e.Event != "heartbeat" || d.blind && !held) { // play prints its warnings itself
		log.Println(e.Event, e.Written, e.Reason)
	}
	return ordered
}

// accept puts an order in the place of the last one. Play itself limits the attempts at arranging.
func (d *driver) accept(e *event) bool {
	if reply := [2]int{e.Game, e.Ply}; reply != d.reply || e.Event == "arrange" {
		d.reply, d.attempt = reply, 0
	}
	if e.Event == "misplaced" {
		e.Steps = e.Repair
	}
	if d.order, d.waited = nil, 0; len(e.Steps) == 0 {
		return false
	}
	if d.attempt++; d.attempt > attempts {
		log.Printf("the gantry has tried %d times: make %s by hand", attempts, e.Written)
		return false
	}
	d.order, d.stale = e, false
	return true
}

func (d *driver) current() (order *event, stale bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.order, d.stale
}

// work carries out the order. One that is withdrawn or stale ends when the piece in hand has been put down.
func (d *driver) work(ctx context.Context) error {
	order, _ := d.current()
	if order == nil {
		return nil
	}
	pieces := make([]r2.Vec, len(order.Pieces))
	for i, p := range order.Pieces {
		pieces[i] = r2.Vec{X: p[0], Y: p[1]}
	}
	carries, err := d.gantry.plan(order.Steps, pieces)
	if errors.Is(err, errNeedsPerson) {
		log.Print(err)
		return nil
	}
	for err == nil && len(carries) > 0 {
		err, carries = d.gantry.run(ctx, carries[0]...), carries[1:]
		if now, stale := d.current(); now != order || stale {
			break
		}
	}
	if err == nil {
		err = d.gantry.leave(ctx)
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if err != nil || d.order != order {
		return err
	}
	if d.order = nil; order.Event == "arrange" || len(carries) > 0 {
		d.attempt -= min(len(carries), 1) // the gantry has not failed
		fmt.Fprintln(d.commands, "retry") // play plans what is left, if anything is
	} else {
		d.waited = 1
	}
	return nil
}
