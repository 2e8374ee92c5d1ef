package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"
)

// A machine takes G-code.
type machine interface {
	// send returns once a line has been accepted, which may be before it has been carried out.
	send(ctx context.Context, line string) error
	// hold stops all motion, or lets it go on. It may be called while send waits.
	hold(on bool)
}

// A printer is a machine that only prints.
type printer struct{ io.Writer }

func (p printer) send(_ context.Context, line string) error {
	_, err := fmt.Fprintln(p, line)
	return err
}

func (p printer) hold(on bool) {
	fmt.Fprintln(p, map[bool]string{true: "(feed hold)", false: "(resume)"}[on])
}

// GRBL acts on these at once, wherever they stand in the stream.
const (
	feedHold, cycleStart, statusQuery, softReset = "!", "~", "?", "\x18"
)

// A controller speaks GRBL 1.1's send-response protocol, as doc/markdown/interface.md in gnea/grbl describes it.
type controller struct {
	port     io.ReadWriter
	accepted chan struct{}
	failed   context.Context // done, with the cause, after an error, an alarm or a reset

	mu       sync.Mutex
	released chan struct{} // closed unless the machine is held
	resuming bool          // a cycle start is owed, once the machine has come to rest
}

// connect waits for GRBL's greeting. Most boards start afresh when the port is opened, and the rest are reset.
func connect(ctx context.Context, port io.ReadWriter) (*controller, error) {
	const boot = 3 * time.Second
	failed, fail := context.WithCancelCause(context.WithoutCancel(ctx))
	c := &controller{port: port, accepted: make(chan struct{}, 1), failed: failed, released: make(chan struct{})}
	close(c.released)
	go func() { fail(c.listen()) }()
	for range 2 {
		wait, cancel := context.WithTimeout(ctx, boot)
		err := c.await(wait, c.accepted)
		if cancel(); !errors.Is(err, context.DeadlineExceeded) {
			return c, err
		}
		c.write(softReset)
	}
	return nil, errors.New("no GRBL answers: check the port and its speed")
}

// listen reads the controller's lines until one is fatal.
func (c *controller) listen() error {
	lines, greeted := bufio.NewScanner(c.port), false
	for lines.Scan() {
		switch line := strings.TrimSpace(lines.Text()); {
		case !greeted && strings.Contains(line, "Grbl"), greeted && line == "ok":
			greeted = true
			c.accepted <- struct{}{}
		case !greeted: // the noise of starting up
		case strings.HasPrefix(line, "Grbl"):
			return errors.New("GRBL was reset, and may have lost its position")
		case strings.HasPrefix(line, "error:"), strings.HasPrefix(line, "ALARM:"):
			return errors.New(strings.TrimSpace("GRBL says " + line + " " + meanings[line]))
		case strings.HasPrefix(line, "<"):
			c.status(line)
		}
	}
	return errors.Join(errors.New("the controller is gone"), lines.Err())
}

// meanings explains the codes that this program can provoke.
var meanings = map[string]string{
	"error:5":  "(homing is off: set $22=1)",
	"error:9":  "(it is locked by an alarm)",
	"error:20": "(it does not know that G-code)",
	"ALARM:1":  "(a limit switch was hit)",
	"ALARM:2":  "(the target is beyond its travel)",
	"ALARM:3":  "(it was reset in motion)",
	"ALARM:8":  "(homing could not leave a switch)",
	"ALARM:9":  "(homing found no switch)",
}

// write leaves a broken port for listen to report.
func (c *controller) write(text string) { _, _ = io.WriteString(c.port, text) }

func (c *controller) await(ctx context.Context, signal <-chan struct{}) error {
	select {
	case <-signal:
		return context.Cause(c.failed)
	case <-c.failed.Done():
		return context.Cause(c.failed)
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (c *controller) send(ctx context.Context, line string) error {
	c.mu.Lock()
	released := c.released
	c.mu.Unlock()
	err := c.await(ctx, released)
	if err == nil {
		c.write(line + "\n")
		err = c.await(ctx, c.accepted)
	}
	if err != nil {
		c.hold(true) // the lines before it are still being carried out
		return fmt.Errorf("%s: %w", line, err)
	}
	return nil
}

func (c *controller) hold(on bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	select {
	case <-c.released:
		if on {
			c.released, c.resuming = make(chan struct{}), false
			c.write(feedHold)
		}
	default:
		if !on {
			close(c.released)
			c.resuming = true
			c.write(statusQuery)
		}
	}
}

// status resumes when a report allows it. GRBL ignores a cycle start while it is still braking, and
// one that is sent blindly again and again would overrule the machine's own hold button.
func (c *controller) status(report string) {
	const poll = 200 * time.Millisecond // as often as GRBL's manual advises
	c.mu.Lock()
	defer c.mu.Unlock()
	if strings.HasPrefix(report, "<Hold:1") {
		time.AfterFunc(poll, func() { c.write(statusQuery) })
		return
	}
	if c.resuming && strings.HasPrefix(report, "<Hold:0") {
		c.write(cycleStart)
	}
	c.resuming = false
}
