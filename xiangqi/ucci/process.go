package ucci

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"
)

// A process is a running engine and the pipes to it.
type process struct {
	cmd     *exec.Cmd
	stdin   io.WriteCloser
	stdout  *os.File
	output  *lineReader
	timeout time.Duration
	log     io.Writer
	last    string // the latest line of output, which may say why it died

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
		return fmt.Errorf("%w: it read nothing for %v", ErrTimeout, p.timeout)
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
	return fmt.Errorf("%w: no answer to %s in %v", ErrTimeout, request, p.timeout)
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
	err := fmt.Errorf("%w (%v)", ErrExited, p.cmd.ProcessState)
	for _, words := range []string{p.stderr.lastLine(), p.last} {
		if words != "" {
			return fmt.Errorf("%w after %.200q", err, words)
		}
	}
	return err
}

// A tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(b []byte) (int, error) {
	const keep = 1024
	all := append(*t, b[max(len(b)-keep, 0):]...)
	*t = all[max(len(all)-keep, 0):]
	return len(b), nil
}

func (t *tail) lastLine() string {
	text := strings.TrimSpace(string(*t))
	return text[strings.LastIndexByte(text, '\n')+1:]
}
