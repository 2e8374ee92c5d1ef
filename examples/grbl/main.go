// Grbl plays on a real board with a gantry that runs GRBL 1.1.
//
//	grbl -port /dev/ttyUSB0 -park -20,-20 -- camera:0 --rig arm.rig -o games.pgn --resume
//
// What follows "--" goes to "crescent play", which has to be on the PATH, and so does each line that
// is typed, such as "arrange". Without -port it prints the G-code. The rig's touches are in
// millimetres of the work coordinates G54, with Z upwards.
//
// It has been tried on a mock controller only. It is no safety device: fit an emergency stop.
package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"go.bug.st/serial"
)

func main() {
	log.SetFlags(0)
	var g gantry
	port, baud := flag.String("port", "", "the controller's serial `port`; without it the G-code is printed"), flag.Int("baud", 115200, "its speed")
	flag.StringVar((*string)(&g.tool), "tool", string(magnet), "magnet, gripper, or under for a magnet under the board")
	flag.StringVar(&g.grip, "grip", "", "the `G-code` that takes hold (default M8, or M3 S1000 for a gripper)")
	flag.StringVar(&g.release, "release", "", "the `G-code` that lets go (default M9, or M5 for a gripper)")
	flag.Float64Var(&g.feed, "feed", 6000, "`millimetres` a minute")
	flag.Float64Var(&g.diameter, "diameter", 18, "of a piece in `millimetres`, for a magnet under the board")
	flag.Func("park", "`X,Y` where the gantry waits, away from the board and from you (default 0,0)", func(text string) error {
		_, err := fmt.Sscanf(text, "%g,%g", &g.park.X, &g.park.Y)
		return err
	})
	flag.Parse()
	if flag.NArg() == 0 {
		log.Fatal("usage: grbl [flags] -- SOURCE --rig RIG [flags of crescent play]")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, &g, *port, *baud, flag.Args())
	if stop(); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, g *gantry, port string, baud int, args []string) error {
	if err := g.check(); err != nil {
		return err
	}
	g.machine = printer{os.Stdout}
	if port != "" {
		line, err := serial.Open(port, &serial.Mode{BaudRate: baud})
		if err != nil {
			return fmt.Errorf("%s: %w", port, err)
		}
		defer line.Close() //nolint:errcheck // nothing is left to lose
		if g.machine, err = connect(ctx, line); err != nil {
			return fmt.Errorf("%s: %w", port, err)
		}
	}
	log.Print("homing: stand clear, since the camera is not watching yet")
	if err := g.home(ctx); err != nil {
		return err
	}

	play := exec.CommandContext(ctx, "crescent", playArgs(args)...)
	play.Stderr = os.Stderr
	commands, events, err := start(play)
	if err != nil {
		return err
	}
	go func() {
		for typed := bufio.NewScanner(os.Stdin); typed.Scan(); {
			fmt.Fprintln(commands, typed.Text())
		}
	}()
	if err = drive(ctx, g, events, commands); err != nil {
		_ = play.Process.Kill() // the record is saved already
	}
	return cmp.Or(err, play.Wait())
}

func playArgs(args []string) []string {
	return append([]string{"play", "--json", "--heartbeat", heartbeat.String()}, args...)
}

func start(cmd *exec.Cmd) (stdin io.Writer, stdout io.Reader, err error) {
	stdin, errIn := cmd.StdinPipe()
	stdout, errOut := cmd.StdoutPipe()
	return stdin, stdout, errors.Join(errIn, errOut, cmd.Start())
}
