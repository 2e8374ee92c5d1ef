// Command peers times the public API beside OpenCV, Leptonica and libjpeg-turbo, on one thread,
// and prints the table of docs/performance.md. The script compare runs it in the module's root.
//
// It generates the pictures, and then runs three timers in turn: peers.py, itself, and itself
// built with the tag purego. Each prints lines of the form ROW LIBRARY NANOSECONDS RESULT.
//
// With -arm it needs no peers, and counts instructions under qemu instead.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

var (
	python  = flag.String("python", "python3", "a Python whose environment has the peers")
	rounds  = flag.Int("rounds", 2, "how often to go through the rows")
	seconds = flag.Float64("seconds", 0.2, "how long to time a row in each round")
	keep    = flag.String("keep", "", "leave the pictures in this `folder`")
	arm     = flag.Bool("arm", false, "count instructions on arm64 and amd64, with qemu-user and gcc")
	marks   = flag.Bool("mark", false, "only run the rows between marks, on the pictures in the current folder")
	timer   = flag.String("timer", "", "only time the rows, on the pictures in the current folder, and print them under this `name`")
)

func main() {
	log.SetFlags(0)
	log.SetPrefix("peers: ")
	flag.Parse()
	wanted, err := regexp.Compile(flag.Arg(0))
	switch {
	case err != nil:
	case *timer != "":
		timeRows(*timer, wanted, time.Duration(*seconds*float64(time.Second)))
	case *marks:
		markRows(wanted)
	case *arm:
		err = printTable(count, wanted)
	default:
		err = printTable(compare, wanted)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// printTable generates the pictures, and prints what measure makes of them.
func printTable(measure func(dir string, wanted *regexp.Regexp) (string, error), wanted *regexp.Regexp) error {
	dir := *keep
	if dir == "" {
		dir = must(os.MkdirTemp("", "peers"))
		defer os.RemoveAll(dir) //nolint:errcheck // only a temporary folder
	}
	dir = must(filepath.Abs(dir))
	if err := writePictures(dir); err != nil {
		return err
	}
	table, err := measure(dir, wanted)
	fmt.Print(table)
	return err
}

// compare returns a table of our times and the peers'.
func compare(dir string, wanted *regexp.Regexp) (string, error) {
	limit := fmt.Sprint(*seconds)
	timers := [][]string{{*python, "-B", must(filepath.Abs("internal/lab/peers/peers.py")), limit}}
	for name, tags := range map[string]string{ours: "", pureGo: "purego"} {
		programs := filepath.Join(dir, name) + string(filepath.Separator)
		if _, err := output(exec.Command("go", "build", "-tags", tags, "-o", programs, "./internal/lab/peers", "./cmd/crescent")); err != nil {
			return "", err
		}
		timers = append(timers, []string{programs + "peers", "-timer", name, "-seconds", limit})
	}
	var lines strings.Builder
	for range *rounds {
		for _, words := range timers {
			cmd := exec.Command(words[0], append(words[1:], wanted.String())...)
			cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOMAXPROCS=1")
			out, err := output(cmd)
			if err != nil {
				return "", err
			}
			lines.WriteString(out)
		}
	}
	return tabulate(lines.String())
}

// output returns what a program prints, and passes its complaints on.
func output(cmd *exec.Cmd) (string, error) {
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%v: %w", cmd, err)
	}
	return string(out), nil
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
