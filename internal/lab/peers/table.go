package main

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
)

// The names under which this module is timed. Any other is a peer's.
const (
	ours    = "crescent"
	pureGo  = "purego"
	oneCore = "one-core"
)

// A table is some rows, and how they are timed.
type table struct {
	name    string
	rows    func() []row
	cores   int
	variant string // a second way in which this module is timed, if any
}

var tables = []table{{"tuned", tunedRows, 1, pureGo}, {"wide", wideRows, 1, ""}, {"cores", coresRows, 2, oneCore}}

// coresRows are the large jobs, and the wide rows on pictures of 2 megapixels or more.
func coresRows() []row {
	small := regexp.MustCompile(`/(64|320|matches|13views)|^Align`)
	return append(largeRows(), slices.DeleteFunc(wideRows(), func(r row) bool { return small.MatchString(r.name()) || r.apart() })...)
}

// wanted returns the rows of t whose names match.
func (t table) wanted(names *regexp.Regexp) []row {
	return slices.DeleteFunc(t.rows(), func(r row) bool { return !names.MatchString(r.name()) })
}

// apart reports whether r counts in no summary.
func (r row) apart() bool { return r.name() == moveRow || slices.Contains(leftToLibraries, r.picture) }

// tolerance is how far a result may be from the peer's, as a share. Libraries differ in
// rounding and at the borders.
const tolerance = 0.02

var errNoRows = errors.New("no row matches")

// A timing is one line of a timer. A peer's result is 0 where methods differ too much to compare.
type timing struct {
	library    string
	ns, result float64
}

// fastestTimings returns by row the best timing of ours, of its variant and of any peer, in that order.
func fastestTimings(lines string) (map[string][3]timing, error) {
	best := map[string][3]timing{}
	for line := range strings.Lines(lines) {
		var name string
		var t timing
		if _, err := fmt.Sscan(line, &name, &t.library, &t.ns, &t.result); err != nil {
			return nil, fmt.Errorf("%q: %w", line, err)
		}
		three, i := best[name], 2
		switch t.library {
		case ours:
			i = 0
		case pureGo, oneCore:
			i = 1
		}
		if three[i].library == "" || t.ns < three[i].ns {
			three[i] = t
		}
		best[name] = three
	}
	return best, nil
}

// tabulate turns the timers' lines into Markdown. It fails if a result is not the peer's.
func (t table) tabulate(lines string) (string, error) {
	best, err := fastestTimings(lines)
	if err != nil {
		return "", err
	}
	head := "| Operation | Picture | crescent, ms | Fastest peer | Its time, ms | Speed-up |"
	rule := "| --- | --- | ---: | --- | ---: | ---: |"
	gains := make([][]float64, 1) // by column
	if t.variant != "" {
		head += map[string]string{pureGo: " Speed-up of `purego` |", oneCore: " Over one core |"}[t.variant]
		rule, gains = rule+" ---: |", append(gains, nil)
	}
	var body, last string
	var counted []row
	for _, r := range t.rows() {
		three, timed := best[r.name()]
		if !timed {
			continue
		}
		factors, err := t.speedUps(three)
		if err != nil {
			return "", fmt.Errorf("%s: %w", r.name(), err)
		}
		line := fmt.Sprintf("| %s | %s | %s | %s | %s |", r.operation, r.picture, milliseconds(three[0]), three[2].library, milliseconds(three[2]))
		for i, gain := range factors {
			if line += " " + factor(gain) + " |"; !r.apart() {
				gains[i] = append(gains[i], gain)
			}
		}
		if r.apart() {
			last += line + "\n"
		} else {
			body, counted = body+line+"\n", append(counted, r)
		}
	}
	if body+last == "" {
		return "", errNoRows
	}
	return head + "\n" + rule + "\n" + body + summary(counted, gains) + last, nil
}

// speedUps returns the last columns of a row.
func (t table) speedUps(three [3]timing) ([]float64, error) {
	own, variant, peer := three[0], three[1], three[2]
	if t.variant == "" {
		variant = own
	}
	if own.library == "" || variant.library == "" || peer.library == "" {
		return nil, errors.New("a timer left it out")
	}
	if peer.result != 0 && max(math.Abs(own.result-peer.result), math.Abs(variant.result-peer.result)) > tolerance*peer.result {
		return nil, fmt.Errorf("the results are %.0f and %.0f, but the peer's is %.0f", own.result, variant.result, peer.result)
	}
	switch t.variant {
	case pureGo:
		return []float64{peer.ns / own.ns, peer.ns / variant.ns}, nil
	case oneCore:
		return []float64{peer.ns / own.ns, variant.ns / own.ns}, nil
	}
	return []float64{peer.ns / own.ns}, nil
}

// summary returns the lines of the medians and the worst rows.
func summary(rows []row, gains [][]float64) string {
	if len(rows) == 0 {
		return ""
	}
	worst := rows[slices.Index(gains[0], slices.Min(gains[0]))]
	middle, least := fmt.Sprintf("| **Median of %d rows** | | | | |", len(rows)), fmt.Sprintf("| **Worst row**: %s | %s | | | |", worst.operation, worst.picture)
	for _, column := range gains {
		middle, least = middle+" **"+factor(median(column))+"** |", least+" **"+factor(slices.Min(column))+"** |"
	}
	return middle + "\n" + least + "\n"
}

func milliseconds(t timing) string {
	if t.ns < 1e5 {
		return fmt.Sprintf("%.4f", t.ns/1e6)
	}
	return fmt.Sprintf("%.3f", t.ns/1e6)
}

// replaceIn returns page with text in place of what stands between the two comments that name t.
func (t table) replaceIn(page, text string) (string, error) {
	start, end := "<!-- "+t.name+" -->\n", "<!-- end of "+t.name+" -->"
	before, rest, _ := strings.Cut(page, start)
	_, after, found := strings.Cut(rest, end)
	if !found {
		return "", fmt.Errorf("the page has no place for the table %s", t.name)
	}
	return before + start + text + "\n" + end + after, nil
}

// factor spells a speed-up, with a second decimal where it is a loss.
func factor(gain float64) string {
	if gain < 1 {
		return fmt.Sprintf("%.2f×", gain)
	}
	return fmt.Sprintf("%.1f×", gain)
}

// median takes the mean of two middle values, where field.Median would take the higher.
func median(v []float64) float64 {
	v = slices.Sorted(slices.Values(v))
	return (v[(len(v)-1)/2] + v[len(v)/2]) / 2
}
