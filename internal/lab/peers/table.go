package main

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
)

// The names under which this module is timed. Any other is a peer's.
const (
	ours   = "crescent"
	pureGo = "purego"
)

// tolerance is how far a result may be from the peer's, as a share. Libraries differ in
// rounding and at the borders.
const tolerance = 0.02

var errNoRows = errors.New("no row matches")

// A timing is one line of a timer. A peer's result is 0 where methods differ too much to compare.
type timing struct {
	library    string
	ns, result float64
}

// fastestTimings returns by row the best timing of ours, of pureGo and of any peer, in that order.
func fastestTimings(lines string) (map[string][3]timing, error) {
	best := map[string][3]timing{}
	for line := range strings.Lines(lines) {
		var name string
		var t timing
		if _, err := fmt.Sscan(line, &name, &t.library, &t.ns, &t.result); err != nil {
			return nil, fmt.Errorf("%q: %w", line, err)
		}
		three, i := best[name], slices.Index([]string{ours, pureGo}, t.library)
		if i < 0 {
			i = 2
		}
		if three[i].library == "" || t.ns < three[i].ns {
			three[i] = t
		}
		best[name] = three
	}
	return best, nil
}

// tabulate turns the timers' lines into Markdown. It fails if a result is not the peer's.
func tabulate(lines string) (string, error) {
	best, err := fastestTimings(lines)
	if err != nil {
		return "", err
	}
	var body, last string
	var gains, pureGains []float64
	for _, r := range rows() {
		three, timed := best[r.name()]
		if !timed {
			continue
		}
		own, pure, peer := three[0], three[1], three[2]
		if own.library == "" || pure.library == "" || peer.library == "" {
			return "", fmt.Errorf("%s: a timer left it out", r.name())
		}
		if peer.result != 0 && max(math.Abs(own.result-peer.result), math.Abs(pure.result-peer.result)) > tolerance*peer.result {
			return "", fmt.Errorf("%s: the results are %.0f and %.0f, but the peer's is %.0f", r.name(), own.result, pure.result, peer.result)
		}
		gain, pureGain := peer.ns/own.ns, peer.ns/pure.ns
		line := fmt.Sprintf("| %s | %s | %.3f | %s | %.3f | %s | %s |\n", r.operation, r.picture, own.ns/1e6, peer.library, peer.ns/1e6, factor(gain), factor(pureGain))
		if r.name() == moveRow {
			last = line
			continue
		}
		body, gains, pureGains = body+line, append(gains, gain), append(pureGains, pureGain)
	}
	if body+last == "" {
		return "", errNoRows
	}
	if body != "" {
		body += fmt.Sprintf("| **Median of %d rows** | | | | | **%s** | **%s** |\n", len(gains), factor(median(gains)), factor(median(pureGains)))
		body += fmt.Sprintf("| **Worst row** | | | | | **%s** | **%s** |\n", factor(slices.Min(gains)), factor(slices.Min(pureGains)))
	}
	return "| Operation | Picture | crescent, ms | Fastest peer | Its time, ms | Speed-up | Speed-up of `purego` |\n" +
		"| --- | --- | ---: | --- | ---: | ---: | ---: |\n" + body + last, nil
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
