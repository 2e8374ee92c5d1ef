package ucci

import (
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"
	"unicode"

	"github.com/crescent/crescent/internal/msg"
)

// The ways in which an engine fails. After any of them, or [ErrLineTooLong], its
// process is gone and every call returns the same error.
var (
	ErrExited    = msg.New("it exited")
	ErrTimeout   = msg.New("it hangs")
	ErrBadAnswer = msg.New("it gave a bad answer") // such as an illegal move
)

// ErrClosed is returned by calls on a closed [Client].
var ErrClosed = msg.New("the client is closed")

// Options say how to run an engine. Nil means the defaults.
type Options struct {
	Args []string // its arguments
	Dir  string   // its working directory, if not ours

	// Protocol, if empty, is found by trying UCCI and then UCI.
	Protocol Protocol

	// Settings are passed to [Client.Set] before the engine first searches.
	Settings map[string]string

	// Timeout is how long the engine may take over an answer that needs no
	// thought, before it counts as hung. Zero means ten seconds.
	Timeout time.Duration

	// Log, if not nil, receives each line sent (after ">") and read (after "<").
	Log io.Writer

	// Warn, if not nil, is told when the built-in engine has to choose a move.
	Warn func(error)
}

// A Setting is an option that an engine offers.
type Setting struct {
	Name     string
	Type     string // check, spin, combo, string or button
	Default  string
	Min, Max int      // of a spin
	Choices  []string // of a combo
}

// A Client is an outside engine. Make one with [Start].
type Client struct {
	process  *process
	program  string // for errors
	name     string
	settings []Setting
	dialect  dialect
	openBook string // the setting that turns its book off, while that is on
	warn     func(error)
	failure  error
	closed   atomic.Bool
}

// Start runs the engine at path and learns its dialect: the protocol, how it
// numbers ranks, its letters for pieces and its unit of time. The context covers
// only the start; the engine runs until [Client.Close].
func Start(ctx context.Context, path string, options *Options) (*Client, error) {
	var o Options
	if options != nil {
		o = *options
	}
	if o.Timeout <= 0 {
		o.Timeout = 10 * time.Second
	}
	if o.Protocol != "" && o.Protocol != UCCI && o.Protocol != UCI {
		return nil, msg.Errorf("protocol %q is neither ucci nor uci", o.Protocol)
	}
	// UCCI goes first because some of its engines exit at any other greeting.
	c, err := greet(ctx, path, cmp.Or(o.Protocol, UCCI), o)
	if o.Protocol == "" && (errors.Is(err, ErrBadAnswer) || errors.Is(err, ErrExited) || errors.Is(err, ErrTimeout)) {
		c, err = greet(ctx, path, UCI, o)
	}
	if err != nil {
		return nil, err
	}
	if err := c.configure(ctx, o.Settings); err != nil {
		c.process.kill()
		return nil, err
	}
	return c, nil
}

// greet starts a process and reads its name and settings.
func greet(ctx context.Context, path string, protocol Protocol, o Options) (*Client, error) {
	process, err := startProcess(path, o)
	if err != nil {
		return nil, msg.Errorf("starting the engine: %w", explainStart(err, path))
	}
	c := &Client{process: process, program: filepath.Base(path), dialect: dialect{protocol: protocol}, warn: o.Warn}
	if c.warn == nil {
		c.warn = func(error) {}
	}
	// An engine that ignores the greeting shows it at once, by answering isready first.
	if err := process.send(string(protocol), "isready"); err != nil {
		return nil, c.fail(err)
	}
	greeted := false
	err = process.await(ctx, string(protocol), func(line string) bool {
		switch verb, args := split(line); {
		case verb == "id" && len(args) > 1 && args[0] == "name":
			c.name = strings.Join(strings.FieldsFunc(strings.Join(args[1:], " "), unicode.IsControl), "")
		case verb == "option" && len(c.settings) < 1000:
			if s, ok := parseSetting(args); ok {
				c.settings = append(c.settings, s)
				c.noteBook(s.Name, s.Default)
			}
		case verb == string(protocol)+"ok":
			greeted = true
		case verb == "readyok":
			return true
		}
		return false
	})
	if err == nil && !greeted {
		err = msg.Errorf("%w: it does not speak %s", ErrBadAnswer, protocol)
	}
	if err != nil {
		return nil, c.fail(err)
	}
	return c, nil
}

func (c *Client) configure(ctx context.Context, settings map[string]string) error {
	for _, needed := range [...][2]string{{"UCI_Variant", "xiangqi"}, {"usemillisec", "true"}} {
		if c.offers(needed[0]) {
			if err := c.Set(ctx, needed[0], needed[1]); err != nil {
				return err
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		if err := c.Set(ctx, name, settings[name]); err != nil {
			return err
		}
	}
	if err := c.learnDialect(ctx); err != nil {
		return c.fail(err)
	}
	return nil
}

// Name returns the name that the engine gave, or else that of its file.
func (c *Client) Name() string { return cmp.Or(c.name, c.program) }

// Protocol returns the protocol in use.
func (c *Client) Protocol() Protocol { return c.dialect.protocol }

// Settings returns the options that the engine offers.
func (c *Client) Settings() []Setting { return slices.Clone(c.settings) }

func (c *Client) setting(name string) int {
	return slices.IndexFunc(c.settings, func(s Setting) bool { return optionKey(s.Name) == optionKey(name) })
}

func (c *Client) offers(name string) bool { return c.setting(name) >= 0 }

// Set changes one of the engine's [Client.Settings]. The name may be in any case,
// with spaces or underscores. A button takes an empty value. If ctx ends before
// the engine has answered, the engine is ended too.
func (c *Client) Set(ctx context.Context, name, value string) error {
	i := c.setting(name)
	if i < 0 {
		return msg.Errorf("engine %s has no option %q", c.program, name)
	}
	if strings.ContainsAny(value, "\r\n") {
		return msg.Errorf("the value of option %q holds a line break", name)
	}
	command := c.dialect.setOption(c.settings[i].Name, value)
	if err := c.tell(ctx, command); err != nil {
		return err
	}
	if optionKey(name) == "usemillisec" {
		c.dialect.seconds = isOff(value)
	}
	c.noteBook(c.settings[i].Name, value)
	return nil
}

func isOff(value string) bool {
	return strings.EqualFold(value, "false") || strings.EqualFold(value, "off")
}

// noteBook follows the value of the setting for the engine's own book.
func (c *Client) noteBook(name, value string) {
	if key := optionKey(name); key == "usebook" || key == "ownbook" {
		if c.openBook = name; isOff(value) {
			c.openBook = ""
		}
	}
}

// NewGame tells the engine to forget what it has learned from earlier searches.
// It treats ctx as [Client.Set] does.
func (c *Client) NewGame(ctx context.Context) error {
	if c.dialect.protocol == UCI {
		return c.tell(ctx, "ucinewgame")
	}
	for _, button := range [...]string{"newgame", "clearhash", "clear_hash"} {
		if c.offers(button) {
			return c.Set(ctx, button, "")
		}
	}
	return c.usable()
}

// Close ends the engine's process, by force if it does not quit within a second,
// and returns once it is gone. The error is always nil.
func (c *Client) Close() error {
	c.closed.Store(true)
	c.process.quit()
	return nil
}

// tell sends a command and waits until the engine has taken it in.
func (c *Client) tell(ctx context.Context, command string) error {
	if err := c.usable(); err != nil {
		return err
	}
	if _, err := c.sync(ctx, command); err != nil {
		return c.fail(err)
	}
	return nil
}

// sync sends commands and reads up to readyok, which also clears away stray
// lines. It reports whether one of those was a complaint.
func (c *Client) sync(ctx context.Context, commands ...string) (complained bool, err error) {
	if err := c.process.send(append(commands, "isready")...); err != nil {
		return false, err
	}
	err = c.process.await(ctx, "isready", func(line string) bool {
		verb, _ := split(line)
		complained = complained || strings.HasPrefix(strings.ToLower(verb), "error")
		return verb == "readyok"
	})
	return complained, err
}

func (c *Client) usable() error {
	if c.closed.Load() {
		return ErrClosed
	}
	return c.failure
}

// fail ends an engine that can no longer be trusted.
func (c *Client) fail(err error) error {
	c.process.kill()
	c.failure = msg.Errorf("engine %s: %w", c.program, err)
	return c.usable()
}
