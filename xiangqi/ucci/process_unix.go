//go:build unix

package ucci

import (
	"os"
	"os/exec"
	"syscall"
)

// isolate gives the engine a process group of its own. An interrupt at the
// terminal then reaches only us, and killAll reaches an engine behind a script.
func isolate(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

func killAll(p *os.Process) {
	_ = syscall.Kill(-p.Pid, syscall.SIGKILL)
	_ = p.Kill() // in case it has left the group
}
