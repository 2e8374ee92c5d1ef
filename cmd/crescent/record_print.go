package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/crescent/crescent/xiangqi/table"
)

// An eventPrinter prints a recording as it goes, above a progress bar. Once open, it is safe for concurrent use.
type eventPrinter struct {
	asJSON         bool
	stdout, stderr io.Writer
	terminal       bool
	translate      func(string) string
	stop           func() // ends the recording

	mu  sync.Mutex
	bar *progressbar.ProgressBar
	err error // the first failure to print
}

func (p *eventPrinter) open(cmd *cobra.Command) {
	p.stdout, p.stderr, p.stop = cmd.OutOrStdout(), cmd.Root().ErrOrStderr(), func() {}
	p.translate = translator(cmd)
	file, ok := p.stderr.(*os.File)
	p.terminal = ok && term.IsTerminal(int(file.Fd()))
}

// progress shows the share of a source that has been read, if that is known. At 1 the bar goes.
func (p *eventPrinter) progress(share float64) {
	const steps = 1000
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.terminal || share == 0 || share == 1 && p.bar == nil {
		return
	}
	if p.bar == nil {
		p.bar = progressbar.NewOptions(steps, progressbar.OptionSetWriter(p.stderr),
			progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
	}
	_ = p.bar.Set(int(share * steps)) // a bar that cannot be drawn is no loss
}

// makeRoom clears the bar for a line of text, and returns the function that ends the line.
func (p *eventPrinter) makeRoom() (done func()) {
	p.mu.Lock()
	if p.bar != nil {
		_ = p.bar.Clear()
	}
	return p.mu.Unlock
}

func (p *eventPrinter) warn(err error) {
	defer p.makeRoom()()
	fmt.Fprintln(p.stderr, printable(p.translate("crescent: warning: "+err.Error())))
}

// print prints an event. It stops the recording after a quit, or if nobody can hear of it any more.
func (p *eventPrinter) print(e table.Event) {
	defer p.makeRoom()()
	e.Reason = p.translate(e.Reason)
	text := printable(p.translate(e.String()))
	if e.Kind == table.EventWarning {
		fmt.Fprintln(p.stderr, p.translate("crescent: warning: "+text))
	}
	var err error
	if seconds := int(e.Time.Seconds()); p.asJSON {
		err = printJSON(p.stdout, e)
	} else if text != "" && e.Kind != table.EventWarning {
		_, err = fmt.Fprintf(p.stdout, "%3d:%02d  %s\n", seconds/60, seconds%60, text)
	}
	if p.err = cmp.Or(p.err, err); err != nil || e.Kind == table.EventDone && e.Command == table.VerbQuit {
		p.stop()
	}
}

// failure returns the first failure to print.
func (p *eventPrinter) failure() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.err
}
