// Command peers times the public API beside OpenCV, Leptonica and libjpeg-turbo, and prints
// the tables of docs/performance.md. The script compare runs it in the module's root.
//
// It generates the pictures, and then runs each table's timers in turn: peers.py, itself, and
// perhaps a variant of itself. Each prints lines of the form ROW LIBRARY NANOSECONDS RESULT.
//
// With -arm it needs no peers, and counts instructions under qemu instead.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

var (
	python  = flag.String("python", "python3", "a Python whose environment has the peers")
	rounds  = flag.Int("rounds", 2, "how often to go through the rows")
	seconds = flag.Float64("seconds", 0.2, "how long to time a row in each round")
	only    = flag.String("table", "", "a `regexp` of the tables: tuned, wide and cores")
	write   = flag.Bool("write", false, "also put the tables into "+pagePath)
	keep    = flag.String("keep", "", "leave the pictures in this `folder`")
	arm     = flag.Bool("arm", false, "count instructions on arm64 and amd64, with qemu-user and gcc")
	marks   = flag.Bool("mark", false, "only run the rows between marks, on the pictures in the current folder")
	timer   = flag.String("timer", "", "only time the rows, on the pictures in the current folder, and print them under this `name`")
)

const pagePath = "docs/performance.md"

func main() {
	log.SetFlags(0)
	log.SetPrefix("peers: ")
	flag.Parse()
	wanted, err := regexp.Compile(flag.Arg(0))
	switch {
	case err != nil:
	case *timer != "":
		t := tables[slices.IndexFunc(tables, func(t table) bool { return t.name == *only })]
		timeRows(*timer, t.wanted(wanted), time.Duration(*seconds*float64(time.Second)))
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

// compare returns the tables of our times and the peers'. One that fails does not stop the others.
func compare(dir string, wanted *regexp.Regexp) (string, error) {
	names, err := regexp.Compile(*only)
	if err != nil {
		return "", err
	}
	if _, err := run(dir, 1, append(peersScript(), "prepare")); err != nil {
		return "", err
	}
	var all string
	var errs []error
	for _, t := range tables {
		if !names.MatchString(t.name) || len(t.wanted(wanted)) == 0 {
			continue
		}
		text, err := t.measure(dir, wanted)
		if err == nil && *write {
			err = t.save(text)
		}
		all, errs = all+text+"\n", append(errs, err)
	}
	if all == "" {
		return "", errNoRows
	}
	return all, errors.Join(errs...)
}

func peersScript() []string {
	return []string{*python, "-B", must(filepath.Abs("internal/lab/peers/peers.py"))}
}

func (t table) measure(dir string, wanted *regexp.Regexp) (string, error) {
	type timer struct {
		cores int
		words []string
	}
	limit := fmt.Sprint(*seconds)
	timers := []timer{{t.cores, append(peersScript(), t.name, fmt.Sprint(t.cores), limit)}}
	for _, r := range t.wanted(wanted) {
		timers[0].words = append(timers[0].words, r.name())
	}
	for _, name := range strings.Fields(ours + " " + t.variant) {
		tags, cores := "", t.cores
		switch name {
		case pureGo:
			tags = "purego"
		case oneCore:
			cores = 1
		}
		programs := filepath.Join(dir, "bin"+tags) + string(filepath.Separator)
		if _, err := output(exec.Command("go", "build", "-tags", tags, "-o", programs, "./internal/lab/peers", "./cmd/crescent")); err != nil {
			return "", err
		}
		timers = append(timers, timer{cores, []string{programs + "peers", "-timer", name, "-table", t.name, "-seconds", limit, wanted.String()}})
	}
	var lines strings.Builder
	for range *rounds {
		for _, timer := range timers {
			out, err := run(dir, timer.cores, timer.words)
			if err != nil {
				return "", err
			}
			lines.WriteString(out)
		}
	}
	return t.tabulate(lines.String())
}

// save puts text into the page, as the table t.
func (t table) save(text string) error {
	old, err := os.ReadFile(pagePath)
	if err != nil {
		return err
	}
	page, err := t.replaceIn(string(old), text)
	if err != nil {
		return err
	}
	return os.WriteFile(pagePath, []byte(page), 0o666)
}

// run returns what a timer prints, in the folder of the pictures.
func run(dir string, cores int, words []string) (string, error) {
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), fmt.Sprint("GOMAXPROCS=", cores))
	return output(cmd)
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
