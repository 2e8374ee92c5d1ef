package ucci

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"
)

// TestMain lets the test binary stand in for an engine: "BINARY mock HABIT".
func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == "mock" {
		if os.Args[2] != "crescent" {
			mock(os.Args[2])
		} else if err := Serve(context.Background(), os.Stdin, os.Stdout, nil); err != nil {
			os.Exit(1)
		}
		os.Exit(0)
	}
	os.Exit(m.Run())
}

// mock behaves as ElephantEye does, but for one habit. It nearly always plays h2e2.
func mock(habit string) {
	greeting, probed, thinking := "ucci", false, false
	position, book := "", true
	if habit == "uci" || habit == "strict uci" {
		greeting = "uci"
	}
	for in, n := bufio.NewScanner(os.Stdin), 0; in.Scan(); n++ {
		switch verb, _ := split(in.Text()); {
		case habit == "mute":
		case verb == greeting:
			fmt.Print("\x1b[1mA banner\x1b[0m\r\n\nid name Mock \aEye\r\n")
			if greeting == "uci" {
				fmt.Println("option name Move Overhead type spin default 10 min 0 max 5000")
			} else if habit != "seconds" {
				fmt.Println("option usemillisec type check default true\noption newgame type button\noption usebook type check default true")
			}
			fmt.Println(greeting + "ok")
		case n == 0 && habit != "uci":
			return
		case verb == "isready":
			fmt.Println("readyok")
			if thinking && habit == "ponderous" {
				fmt.Println("bestmove h2e2")
			}
		case verb == "go" && !probed:
			probed = true
			fmt.Println(map[bool]string{true: "bestmove d8d7", false: "bestmove d9d8"}[habit == "chess"])
		case verb == "position":
			position = in.Text()
		case strings.HasPrefix(in.Text(), "setoption usebook"):
			book = strings.HasSuffix(in.Text(), "true")
		case verb == "go" && habit == "sees a draw" && !strings.HasSuffix(position, " 0 1"):
			fmt.Println("nobestmove")
		case verb == "go" && habit == "bookish" && !book:
			fmt.Println("bestmove i3i4")
		case verb == "go" && habit == "weighs its book" && book:
			fmt.Println("info depth 0 score 1520 pv h2e2\ninfo depth 0 score 310 pv c3c4\nbestmove h2e2")
		case verb == "go":
			thinking = mockSearch(habit, in.Text())
		case verb == "stop" && habit == "deaf":
		case verb == "stop" && thinking && habit != "slow start":
			thinking = false
			fmt.Println("bestmove h2e2\nnobestmove")
		case verb == "stop":
			fmt.Println("nobestmove")
		case verb == "quit" && habit != "immortal":
			fmt.Println("bye")
			return
		}
	}
	if habit == "immortal" {
		time.Sleep(time.Minute)
	}
}

// mockSearch answers "go", and reports whether the search goes on.
func mockSearch(habit, command string) bool {
	switch habit {
	case "crash":
		fmt.Fprintln(os.Stderr, "the network file is missing")
		os.Exit(3)
	case "no network":
		fmt.Println("info string ERROR: The network file pikafish.nnue was not loaded.\ninfo string ERROR: The engine will be terminated now.")
		os.Exit(1)
	case "chatter":
		go func() {
			for range time.Tick(10 * time.Millisecond) {
				fmt.Println("info string still here")
			}
		}()
		return true
	case "freeze":
		time.Sleep(time.Minute)
	case "flood":
		fmt.Print(strings.Repeat("x", 2*maxLine))
	case "illegal":
		fmt.Println("bestmove a0a5")
	case "garbled":
		fmt.Println("bestmove resign")
	case "give up":
		fmt.Println("nobestmove")
	case "deaf", "idle", "ponderous":
		return true
	default:
		fmt.Println("info time 39 nodes 1404\ninfo depth 1 score 4 pv h2e2 h9g7 a0a9\ninfo depth 1")
		if command == "go depth 64" {
			return true
		}
		fmt.Println("bestmove h2e2 ponder h9g7 draw")
	}
	return false
}
