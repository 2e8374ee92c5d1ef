package main

import (
	"errors"
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"

	"github.com/crescent/crescent/frame"
	"github.com/crescent/crescent/xiangqi/vision"
)

// mark is a file descriptor that nothing has. Closing it makes count.c print its count.
const mark = 0x7e57c0de

// countedRows are those of the table, with Locate and Read in place of the whole command.
func countedRows() []row {
	photo := func(name string) image.Image { return must(frame.Load(name + ".jpg")) }
	return append(slices.DeleteFunc(tunedRows(), func(r row) bool { return r.name() == moveRow }),
		row{"Locate", "webcam", func(name string) (func(), func() float64) {
			img := photo(name)
			return func() { must(vision.Locate(img, nil)) }, nil
		}},
		row{"Read", "webcam", func(name string) (func(), func() float64) {
			img := photo(name)
			board := must(vision.Locate(img, nil))
			return func() { must(vision.Read(board, img, nil)) }, nil
		}})
}

// markRows prints the name of each wanted row, and puts its second call between two marks.
func markRows(wanted *regexp.Regexp) {
	for _, r := range countedRows() {
		if wanted.MatchString(r.name()) {
			fmt.Println(r.name())
			call, _ := r.prepare(r.picture)
			call()
			_ = syscall.Close(mark)
			call()
			_ = syscall.Close(mark)
		}
	}
}

// count returns a table of the instructions that each row takes on arm64, for each on amd64 with AVX2.
func count(dir string, wanted *regexp.Regexp) (string, error) {
	plugin := filepath.Join(dir, "count.so")
	if _, err := output(exec.Command("gcc", "-shared", "-fPIC", "-O2", fmt.Sprint("-DMARK=", mark), "-o", plugin, "internal/lab/peers/count.c")); err != nil {
		return "", err
	}
	var marks [2]string
	for i, machine := range [][2]string{{"arm64", "qemu-aarch64"}, {"amd64", "qemu-x86_64"}} {
		program := filepath.Join(dir, machine[0])
		build := exec.Command("go", "build", "-o", program, "./internal/lab/peers")
		build.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS=linux", "GOARCH="+machine[0])
		if _, err := output(build); err != nil {
			return "", err
		}
		run := exec.Command(machine[1], "-cpu", "max", "-plugin", plugin, program, "-mark", wanted.String())
		run.Dir, run.Env = dir, append(os.Environ(), "GOMAXPROCS=1", "GOGC=off", "GODEBUG=asyncpreemptoff=1")
		var err error
		if marks[i], err = output(run); err != nil {
			return "", err
		}
	}
	return tabulateCounts(marks[0], marks[1])
}

// tabulateCounts takes what markRows and count.c print on the two machines.
func tabulateCounts(arm64, amd64 string) (string, error) {
	if arm64 == "" {
		return "", errNoRows
	}
	table := "| Row | arm64, millions | amd64, millions | Ratio |\n| --- | ---: | ---: | ---: |\n"
	var ratios []float64
	for a, b := strings.NewReader(arm64), strings.NewReader(amd64); a.Len() > len("\n"); {
		var name string
		var arm, amd [2]float64
		_, errA := fmt.Fscan(a, &name, &arm[0], &arm[1])
		_, errB := fmt.Fscan(b, &name, &amd[0], &amd[1])
		if err := errors.Join(errA, errB); err != nil {
			return "", fmt.Errorf("the counts of %s: %w", name, err)
		}
		onARM, onAMD := (arm[1]-arm[0])/1e6, (amd[1]-amd[0])/1e6
		table += fmt.Sprintf("| %s | %.2f | %.2f | %.2f |\n", name, onARM, onAMD, onARM/onAMD)
		ratios = append(ratios, onARM/onAMD)
	}
	return table + fmt.Sprintf("| **Median of %d rows** | | | **%.2f** |\n| **Worst row** | | | **%.2f** |\n", len(ratios), median(ratios), slices.Max(ratios)), nil
}
