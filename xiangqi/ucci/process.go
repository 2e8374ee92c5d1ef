package ucci

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/crescent/crescent/internal/msg"
)

// A process is a running engine and the pipes to it.
type process struct {
	cmd     *exec.Cmd
	stdin   io.WriteCloser
	stdout  *os.File
	output  *lineReader
	timeout time.Duration
	log     io.Writer

	// These lines of its output may say why it died.
	complaints []string
	last       string

	stderr tail          // read only after exited
	exited chan struct{} // closed once it has been reaped
	killed chan struct{}
	once   sync.Once
}

func startProcess(path string, o Options) (*process, error) {
	p := &process{
		cmd: exec.Command(path, o.Args...), timeout: o.Timeout, log: o.Log,
		exited: make(chan struct{}), killed: make(chan struct{}),
	}
	// Wait would close a StdoutPipe before the engine's last words were read.
	stdout, childEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer childEnd.Close() //nolint:errcheck // the child has its own copy
	p.cmd.Dir, p.cmd.Stdout, p.cmd.Stderr, p.cmd.WaitDelay = o.Dir, childEnd, &p.stderr, 200*time.Millisecond
	isolate(p.cmd)
	if p.stdin, err = p.cmd.StdinPipe(); err == nil {
		err = p.cmd.Start()
	}
	if err != nil {
		_ = stdout.Close()
		return nil, err
	}
	p.stdout, p.output = stdout, readLines(stdout, p.killed)
	go func() {
		_ = p.cmd.Wait()       // the status is in ProcessState
		killAll(p.cmd.Process) // whatever it leaves behind would hold its output open
		close(p.exited)
	}()
	return p, nil
}

// kill ends the process, if it is still running, and waits until it is gone.
func (p *process) kill() {
	p.once.Do(func() {
		close(p.killed)
		select {
		case <-p.exited:
		default:
			killAll(p.cmd.Process)
			<-p.exited
		}
		_ = p.stdout.Close()
	})
}

// quit gives the process a moment to leave by itself.
func (p *process) quit() {
	timer := time.AfterFunc(min(p.timeout, time.Second), p.kill)
	defer timer.Stop()
	_, _ = io.WriteString(p.stdin, "quit\n")
	_ = p.stdin.Close()
	<-p.exited
	p.kill()
}

// send writes lines to the engine.
func (p *process) send(lines ...string) error {
	for _, line := range lines {
		if p.log != nil {
			fmt.Fprintln(p.log, ">", line)
		}
	}
	timer := time.AfterFunc(p.timeout, p.kill)
	_, err := io.WriteString(p.stdin, strings.Join(lines, "\n")+"\n")
	if !timer.Stop() {
		return msg.Errorf("%w: it read nothing for %v", ErrTimeout, p.timeout)
	}
	if err != nil {
		// Its last words may still be in the pipe, and the end of them is the error.
		return p.await(context.Background(), "a closed input", func(string) bool { return false })
	}
	return nil
}

// received takes what came from p.output.lines, and returns an error at their end.
func (p *process) received(line string, ok bool) error {
	if !ok {
		return p.death()
	}
	if p.log != nil {
		fmt.Fprintln(p.log, "<", line)
	}
	if strings.TrimSpace(line) != "" {
		p.last = line
	}
	if isComplaint(line) {
		p.complaints = append(lastLines(p.complaints), line[:min(len(line), maxQuoted)])
	}
	return nil
}

// await passes lines to done until it reports true.
func (p *process) await(ctx context.Context, request string, done func(line string) bool) error {
	timer := time.NewTimer(p.timeout)
	defer timer.Stop()
	for {
		select {
		case line, ok := <-p.output.lines:
			if err := p.received(line, ok); err != nil || done(line) {
				return err
			}
		case <-timer.C:
			return p.silence(request)
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

func (p *process) silence(request string) error {
	return msg.Errorf("%w: no answer to %s in %v", ErrTimeout, request, p.timeout)
}

// death says why the output ended.
func (p *process) death() error {
	if errors.Is(p.output.err, ErrLineTooLong) {
		return p.output.err
	}
	select {
	case <-p.exited:
	case <-time.After(min(p.timeout, time.Second)):
		p.kill()
	}
	err := msg.Errorf("%w (%v)", ErrExited, p.cmd.ProcessState)
	var quoted []string
	for _, line := range slices.Concat(lastLines(p.complaints), p.stderr.lines()) {
		quoted = append(quoted, fmt.Sprintf("%.*q", maxQuoted, strings.TrimSpace(line)))
	}
	switch {
	case quoted != nil:
		return msg.Errorf("%w after %s", err, strings.Join(quoted, ", "))
	case p.last != "":
		return msg.Errorf("%w after %s", err, fmt.Sprintf("%.*q", maxQuoted, p.last))
	}
	return err
}

// An error quotes so many lines of each of the engine's streams, and so much of each line.
const maxLines, maxQuoted = 8, 300

func lastLines(lines []string) []string { return lines[max(len(lines)-maxLines, 0):] }

func isComplaint(line string) bool {
	verb, _, _ := strings.Cut(line, " ")
	lower := strings.ToLower(line)
	return verb != "option" && slices.ContainsFunc([]string{"error", "fail", "missing", "not found", "cannot", "unable"}, func(word string) bool {
		return strings.Contains(lower, word)
	})
}

// explainStart says how to name a program in the current folder, where Go does not look for one.
func explainStart(err error, path string) error {
	_, statErr := os.Stat(path)
	if errors.Is(err, exec.ErrDot) || errors.Is(err, exec.ErrNotFound) && statErr == nil && path == filepath.Base(path) {
		return msg.Errorf("%w; for the program in the current folder, write .%c%s", err, filepath.Separator, path)
	}
	return err
}

// A tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(b []byte) (int, error) {
	const keep = maxLines * maxQuoted
	all := append(*t, b[max(len(b)-keep, 0):]...)
	*t = all[max(len(all)-keep, 0):]
	return len(b), nil
}

func (t *tail) lines() []string {
	return lastLines(strings.FieldsFunc(string(*t), func(r rune) bool { return r == '\n' || r == '\r' }))
}
