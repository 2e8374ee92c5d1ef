package main

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"gonum.org/v1/gonum/spatial/r3"
)

// A mock is a GRBL 1.1 controller at the other end of a port. It moves only when time is made to pass.
type mock struct {
	output chan string
	unread string

	mu      sync.Mutex
	input   string
	lines   []string // all that were accepted
	locked  bool     // by an alarm
	held    bool
	braking bool // until time passes
	feed    float64
	at      r3.Vec
	planned []r3.Vec
	waiting string        // a line that is answered once the motion has ended
	dwell   time.Duration // and this much later
	onTool  func(on bool, at r3.Vec)
}

const mockTravel = 1000 // millimetres each way from the origin

var mockHome = r3.Vec{X: -900, Y: 900, Z: 80}

func newMock() *mock {
	m := &mock{output: make(chan string, 1024), locked: true, onTool: func(bool, r3.Vec) {}}
	m.say("\x00\r\nGrbl 1.1h ['$' for help]\r\n[MSG:'$H'|'$X' to unlock]")
	return m
}

func (m *mock) say(line string) { m.output <- line + "\r\n" }

func (m *mock) Read(p []byte) (int, error) {
	if m.unread == "" {
		var open bool
		if m.unread, open = <-m.output; !open {
			return 0, io.EOF
		}
	}
	n := copy(p, m.unread)
	m.unread = m.unread[n:]
	return n, nil
}

func (m *mock) Write(p []byte) (int, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, b := range p {
		switch b {
		case '!':
			m.held, m.braking = !m.locked, !m.held && len(m.planned) > 0
		case '~':
			m.held = m.held && m.braking
		case '?':
			state := "Idle"
			if m.held {
				state = map[bool]string{true: "Hold:1", false: "Hold:0"}[m.braking]
			}
			m.say(fmt.Sprintf("<%s|MPos:%.3f,%.3f,%.3f|FS:0,0>", state, m.at.X, m.at.Y, m.at.Z))
		default:
			m.input += string(b)
		}
	}
	m.parse()
	return len(p), nil
}

// parse takes the next line. A held controller takes none.
func (m *mock) parse() {
	line, rest, whole := strings.Cut(m.input, "\n")
	if !whole || m.held || m.waiting != "" {
		return
	}
	m.input = rest
	if answer := m.execute(line); answer != "" {
		m.say(answer)
	}
}

func (m *mock) execute(line string) (answer string) {
	if line == "$H" {
		m.locked, m.at = false, mockHome
		return "ok"
	} else if m.locked {
		return "error:9"
	}
	target := m.at
	if n := len(m.planned); n > 0 {
		target = m.planned[n-1]
	}
	words := strings.Fields(line)
	for _, word := range words {
		value, err := strconv.ParseFloat(word[1:], 64)
		switch field := map[byte]*float64{'X': &target.X, 'Y': &target.Y, 'Z': &target.Z, 'F': &m.feed, 'S': new(float64)}[word[0]]; {
		case err != nil:
			return "error:2"
		case field != nil:
			*field = value
		case word[0] == 'P':
			m.dwell = time.Duration(value * float64(time.Second))
		case !slices.Contains([]string{"G1", "G4", "G21", "G54", "G90", "G94", "M3", "M5", "M8", "M9"}, word):
			return "error:20"
		}
	}
	switch m.lines = append(m.lines, line); {
	case words[0] == "G4" || words[0][0] == 'M':
		m.waiting = words[0]
		return ""
	case words[0] != "G1":
	case m.feed == 0:
		return "error:22"
	case max(math.Abs(target.X), math.Abs(target.Y)) > mockTravel:
		m.locked, m.planned = true, nil
		return "ALARM:2\r\n[MSG:Reset to continue]"
	default:
		m.planned = append(m.planned, target)
	}
	return "ok"
}

// pass lets time go by, and returns where the tool then is, and whether the machine has work.
func (m *mock) pass(d time.Duration) (at r3.Vec, busy bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.braking = false; m.held {
		return m.at, len(m.planned) > 0 || m.waiting != "" || m.input != ""
	}
	m.parse()
	busy = len(m.planned) > 0 || m.waiting != ""
	for reach := m.feed * d.Minutes(); len(m.planned) > 0; m.planned = m.planned[1:] {
		way := r3.Sub(m.planned[0], m.at)
		if r3.Norm(way) > reach {
			m.at = r3.Add(m.at, r3.Scale(reach, r3.Unit(way)))
			return m.at, true
		}
		m.at, reach = m.planned[0], reach-r3.Norm(way)
	}
	if m.dwell -= d; m.waiting != "" && m.dwell <= 0 {
		if m.waiting != "G4" {
			m.onTool(m.waiting == "M8" || m.waiting == "M3", m.at)
		}
		m.waiting = ""
		m.say("ok")
	}
	return m.at, busy
}
