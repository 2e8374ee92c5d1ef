package python

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/crescent/crescent/internal/lab/scene"
)

// python runs Python in this folder, and returns its standard output.
func python(t *testing.T, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), "python3", append([]string{"-B"}, args...)...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v: %s", err, &stderr)
	}
	return strings.Join(strings.Fields(string(out)), " ")
}

func needPython(t *testing.T) {
	if exec.CommandContext(t.Context(), "python3", "--version").Run() != nil {
		t.Skip("python3 is not installed")
	}
}

func TestDriverCarriesOutTheReply(t *testing.T) {
	needPython(t)
	bin, photos := t.TempDir(), t.TempDir()
	if out, err := exec.CommandContext(t.Context(), "go", "build", "-o", bin, "../../cmd/crescent").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	t.Setenv("PATH", bin+string(filepath.ListSeparator)+os.Getenv("PATH"))
	s := scene.Random(1, &scene.Options{Cell: 32})
	for i, moves := range [][]string{nil, {"h2e2"}} {
		s.Play(moves...)
		if err := os.WriteFile(filepath.Join(photos, fmt.Sprintf("%d.jpg", i)), s.JPEG(), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	got := python(t, "driver.py", photos, "--pitch", "40,40,40", "--depth", "3", "--seed", "1")
	if !regexp.MustCompile(`^pick \d+ \d+ place \d+0 [23]\d0 park$`).MatchString(got) {
		t.Errorf("the arm did %q", got)
	}
}

func TestDriverRepairsRetriesAndObeysACancellation(t *testing.T) {
	needPython(t)
	const (
		steps   = `[{"action":"pick","mm":[1,2],"arm":[3,4]},{"action":"discard"},{"action":"pick","mm":[5,6]},{"action":"place","mm":[7,8]}]`
		done    = "pick 3 4 discard pick 5 6 place 7 8 park"
		program = `
import driver, queue, sys
class Jammed(driver.Arm):
    def pick(self, x, y): raise OSError("jammed")
arm = Jammed() if sys.argv[1] else driver.Arm()
events, brake = queue.Queue(), driver.Brake(arm)
driver.listen(sys.argv[2:], events, brake)
driver.drive(arm, brake, events, print)`
		photos = `{"event":"end","file":"2.jpg"}`
	)
	reply := `{"event":"reply","game":1,"ply":2,"steps":` + steps + `}`
	for _, c := range []struct {
		jammed string
		events []string
		want   string
	}{
		{"", []string{reply, `{"event":"heartbeat"}`, photos}, done},
		{"", []string{`{"event":"misplaced","repair":` + steps + `}`, photos}, done},
		{"", []string{`{"event":"arrange","steps":` + steps + `}`, photos}, done + " retry"},
		{"", []string{reply, `{"event":"halt"}`, `{"event":"heartbeat","code":"stalled"}`, `{"event":"clear"}`, `{"event":"heartbeat"}`, photos}, "hold go on park retry"},
		{"", []string{reply, `{"event":"halt"}`}, "hold"},
		{"", []string{reply}, "hold"},
		{"", []string{reply, `{"event":"cancelled"}`, photos}, "park"},
		{"yes", []string{reply, photos}, "retry"},
	} {
		if got := python(t, append([]string{"-c", program, c.jammed}, c.events...)...); got != c.want {
			t.Errorf("%v: the arm did %q, want %q", c.events, got, c.want)
		}
	}
}
