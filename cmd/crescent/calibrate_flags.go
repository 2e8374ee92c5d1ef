package main

import (
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision"
)

// A touchesFlag collects the values of --touch.
type touchesFlag []vision.Touch

func (f *touchesFlag) Type() string   { return "POINT=X,Y[,Z]" }
func (f *touchesFlag) String() string { return "" }

func (f *touchesFlag) Set(text string) error {
	name, numbers, ok := strings.Cut(text, "=")
	if !ok {
		return msg.New("want a point and the arm's coordinates, such as e0=120.5,-3")
	}
	sq, err := xiangqi.ParseSquare(strings.TrimSpace(name))
	if err != nil {
		return err
	}
	if slices.ContainsFunc(*f, func(t vision.Touch) bool { return t.Square == sq }) {
		return msg.Errorf("%v is touched twice", sq)
	}
	v, err := parseNumbers(numbers, 2, 3)
	if err != nil {
		return err
	}
	*f = append(*f, vision.Touch{Square: sq, At: r2.Vec{X: v[0], Y: v[1]}, Z: append(v, 0)[2], HasZ: len(v) == 3})
	return nil
}

// A trayFlag collects the values of --tray.
type trayFlag []trayRow

// A trayRow is evenly spaced places. Each end has two coordinates or three.
type trayRow struct {
	ends  [2][]float64
	count int
}

func (f *trayFlag) Type() string   { return "X,Y[,Z]:X,Y[,Z]:N" }
func (f *trayFlag) String() string { return "" }

func (f *trayFlag) Set(text string) (err error) {
	var row trayRow
	parts := strings.Split(text, ":")
	if len(parts) == 3 {
		row.count, _ = strconv.Atoi(strings.TrimSpace(parts[2]))
	}
	if row.count < 1 || row.count > vision.MaxTray {
		return msg.Errorf("want the first place, the last and their number up to %d, such as 120,220:480,220:10", vision.MaxTray)
	}
	for i := range row.ends {
		if row.ends[i], err = parseNumbers(parts[i], 2, 3); err != nil {
			return err
		}
	}
	*f = append(*f, row)
	return nil
}

// places lays the rows out. An end without a height is level with the board.
func (f *trayFlag) places(board vision.Surface) (places []r3.Vec) {
	end := func(v []float64) r3.Vec {
		return r3.Vec{X: v[0], Y: v[1], Z: append(v, board.At(r2.Vec{X: v[0], Y: v[1]}))[2]}
	}
	for _, row := range *f {
		first, last := end(row.ends[0]), end(row.ends[1])
		for i := range row.count {
			places = append(places, r3.Add(first, r3.Scale(float64(i)/float64(max(row.count-1, 1)), r3.Sub(last, first))))
		}
	}
	return places
}
