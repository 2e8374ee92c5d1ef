//go:build !unix

package ucci

import (
	"os"
	"os/exec"
)

// isolate does nothing where there are no process groups.
func isolate(*exec.Cmd) {}

func killAll(p *os.Process) { _ = p.Kill() }
