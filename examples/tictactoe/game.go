package main

import (
	"fmt"
	"strings"
)

// A mark is what a cell holds.
type mark byte

const (
	empty mark = '.'
	black mark = 'b'
	white mark = 'w'
)

func (m mark) other() mark { return black + white - m }

func (m mark) String() string {
	return map[mark]string{empty: "empty", black: "black", white: "white"}[m]
}

// A state holds the cells row by row from the top left. People number them from 1.
type state [9]mark

func parseState(text string) (s state, err error) {
	if len(text) != len(s) || strings.Trim(text, ".bw") != "" {
		return s, fmt.Errorf("%q is not nine of '.', 'b' and 'w'", text)
	}
	return state([]mark(text)), nil
}

func (s state) String() string { return string(s[:]) }

func (s state) count(m mark) int { return strings.Count(s.String(), string(m)) }

var lines = [8][3]int{{0, 1, 2}, {3, 4, 5}, {6, 7, 8}, {0, 3, 6}, {1, 4, 7}, {2, 5, 8}, {0, 4, 8}, {2, 4, 6}}

// winner returns the side with three in a line, or empty.
func (s state) winner() mark {
	for _, l := range lines {
		if m := s[l[0]]; m != empty && m == s[l[1]] && m == s[l[2]] {
			return m
		}
	}
	return empty
}

// turn returns the side to move, or empty if the numbers of pieces fit no game.
func (s state) turn(first mark) mark {
	switch s.count(first) - s.count(first.other()) {
	case 0:
		return first
	case 1:
		return first.other()
	}
	return empty
}

// bestMove returns the cell where side wins soonest, or else draws, or else loses latest.
// It is -1 if the game is over.
func (s state) bestMove(side mark) int {
	cell, _ := s.search(side, -10, 10)
	return cell
}

// search is negamax with alpha-beta pruning.
func (s state) search(side mark, alpha, beta int) (best, value int) {
	if s.winner() != empty {
		return -1, -1 - s.count(empty)
	}
	if s.count(empty) == 0 {
		return -1, 0
	}
	best = -1
	for _, cell := range [...]int{4, 0, 2, 6, 8, 1, 3, 5, 7} { // among equals, the centre and corners set more traps
		if s[cell] != empty || alpha >= beta {
			continue
		}
		next := s
		next[cell] = side
		if _, v := next.search(side.other(), -beta, -alpha); -v > alpha {
			best, alpha = cell, -v
		}
	}
	return best, alpha
}

// displaced reports whether a piece of the earlier state now lies in another cell,
// where it lies and where it belongs. The other side may have played meanwhile.
func (s state) displaced(earlier state) (lies, belongs int, ok bool) {
	var left, came []int
	for cell := range s {
		if earlier[cell] != empty && s[cell] != earlier[cell] {
			left = append(left, cell)
		}
	}
	if len(left) != 1 {
		return 0, 0, false
	}
	for cell := range s {
		if earlier[cell] == empty && s[cell] == earlier[left[0]] {
			came = append(came, cell)
		}
	}
	if len(came) != 1 {
		return 0, 0, false
	}
	return came[0], left[0], true
}
