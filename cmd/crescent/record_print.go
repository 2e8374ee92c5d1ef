package main

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi/table"
)

// An eventPrinter prints a recording as it goes, above a progress bar. Once open, it is safe for concurrent use.
//
// It never makes its caller wait for a reader: a pipe may be full, and on Windows a click in the console
// stops all output. What cannot be printed yet waits in memory, in order, and none of it is dropped.
type eventPrinter struct {
	asJSON         bool
	stdout, stderr io.Writer
	terminal       bool
	language       msg.Printer
	stop           func() // ends the recording

	mu      sync.Mutex
	waiting []printout
	share   float64       // of the source that has been read, if the bar has yet to show that
	idle    chan struct{} // closed when the goroutine that prints ends; nil if there is none
	err     error         // the first failure to print

	bar *progressbar.ProgressBar // used by that goroutine alone
}

type printout struct {
	to   io.Writer
	text []byte
}

func (p *eventPrinter) open(cmd *cobra.Command) {
	p.stdout, p.stderr, p.stop, p.language = cmd.OutOrStdout(), cmd.Root().ErrOrStderr(), func() {}, language(cmd)
	file, ok := p.stderr.(*os.File)
	p.terminal = ok && term.IsTerminal(int(file.Fd()))
}

// print prints an event. It stops the recording after a quit.
func (p *eventPrinter) print(e table.Event) {
	text := p.language.Sprint(e)
	if e.Kind == table.EventWarning {
		p.warn(msg.Errorf("%v", e))
	}
	if seconds := int(e.Time.Seconds()); p.asJSON {
		var line bytes.Buffer
		e.Reason = p.language.Sprint(e.Why())
		_ = printJSON(&line, e) // an event is valid JSON
		p.queue(func() { p.waiting = append(p.waiting, printout{p.stdout, line.Bytes()}) })
	} else if text != "" && e.Kind != table.EventWarning {
		p.line(p.stdout, fmt.Sprintf("%3d:%02d  %s", seconds/60, seconds%60, text))
	}
	if e.Kind == table.EventDone && e.Command == table.VerbQuit {
		p.stop()
	}
}

func (p *eventPrinter) warn(err error) {
	p.line(p.stderr, "crescent: "+p.language.Sprintf("warning: %v", err))
}

func (p *eventPrinter) line(to io.Writer, text string) {
	p.queue(func() { p.waiting = append(p.waiting, printout{to, []byte(printable(text) + "\n")}) })
}

// progress shows the share of a source that has been read, if that is known. At 1 the bar goes.
func (p *eventPrinter) progress(share float64) {
	if p.terminal && share > 0 {
		p.queue(func() { p.share = share })
	}
}

// queue calls add under the lock, and sees to it that what that adds is printed.
func (p *eventPrinter) queue(add func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if add(); p.idle == nil {
		p.idle = make(chan struct{})
		go func() {
			for p.printWaiting() {
			}
		}()
	}
}

// printWaiting reports whether there was anything to print. It stops the recording if nobody can hear of it any more.
func (p *eventPrinter) printWaiting() bool {
	p.mu.Lock()
	waiting, share := p.waiting, p.share
	if p.waiting, p.share = nil, 0; waiting == nil && share == 0 {
		close(p.idle)
		p.idle = nil
		p.mu.Unlock()
		return false
	}
	p.mu.Unlock()
	for _, out := range waiting {
		if p.bar != nil {
			_ = p.bar.Clear()
		}
		if _, err := out.to.Write(out.text); err != nil && out.to == p.stdout {
			p.mu.Lock()
			p.err = cmp.Or(p.err, err)
			p.mu.Unlock()
			p.stop()
		}
	}
	p.drawBar(share)
	return true
}

func (p *eventPrinter) drawBar(share float64) {
	const steps = 1000
	if share == 0 || share == 1 && p.bar == nil {
		return
	}
	if p.bar == nil {
		p.bar = progressbar.NewOptions(steps, progressbar.OptionSetWriter(p.stderr),
			progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
	}
	_ = p.bar.Set(int(share * steps)) // a bar that cannot be drawn is no loss
}

// finish waits until all is printed, and returns the first failure to print.
func (p *eventPrinter) finish() error {
	p.mu.Lock()
	idle := p.idle
	p.mu.Unlock()
	if idle != nil {
		<-idle
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.err
}
