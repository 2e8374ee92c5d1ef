package vision_test

import (
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"

	"github.com/crescent/crescent/diff"
	"github.com/crescent/crescent/internal/lab/scene"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision"
)

func ExampleExtractClassic() {
	s := scene.Stark() // stands in for a camera over a white board
	before := s.Render()
	s.Play("h2e2")
	after := s.Render()

	board, err := vision.NewBoard(s.Corners())
	if err != nil {
		fmt.Println(err)
		return
	}
	result, err := vision.ExtractClassic(board, xiangqi.Start(), before, after, nil)
	fmt.Println(result.Outcome, result.Moves, err)
	// Output: moved [h2e2] <nil>
}

func TestExtractClassic(t *testing.T) {
	start := scene.Stark()
	before := start.Render()
	board, err := vision.NewBoard(start.Corners())
	if err != nil {
		t.Fatal(err)
	}
	var casual, either, parallel, strict vision.ClassicOptions
	casual.Casual, either.EitherSide, parallel.Steps.Parallel, strict.RedAbove = true, true, true, 250
	for _, c := range []struct {
		name, moves string
		turn        xiangqi.Side
		opts        *vision.ClassicOptions
		want        string
	}{
		{"nothing", "", xiangqi.Red, nil, "unchanged []"},
		{"soldier", "e3e4", xiangqi.Red, nil, "moved [e3e4]"},
		{"black soldier", "c6c5", xiangqi.Black, &parallel, "moved [c6c5]"},
		{"long", "b2b6", xiangqi.Red, nil, "moved [b2b6]"},
		{"red captures", "h2h9", xiangqi.Red, nil, "moved [h2h9]"},
		{"black captures", "b7b0", xiangqi.Black, nil, "moved [b7b0]"},
		{"no flip", "h2h9", xiangqi.Red, &strict, "unclear [] the only blob is on h2"},
		{"illegal", "b0b4", xiangqi.Red, &casual, "illegal [b0b4] red horse"},
		{"illegal capture", "a0e6", xiangqi.Red, nil, "illegal [a0e6] red chariot"},
		{"out of turn", "h7e7", xiangqi.Red, nil, "illegal [h7e7] black cannon"},
		{"casual", "h7e7", xiangqi.Red, &casual, "moved [h7e7] black cannon"},
		{"either side", "h7e7", xiangqi.Red, &either, "moved [h7e7]"},
		{"two plies", "h2e2 h9g7", xiangqi.Red, nil, "unclear [] 4 blobs"},
	} {
		s := start.Clone()
		s.Play(strings.Fields(c.moves)...)
		r, err := vision.ExtractClassic(board, xiangqi.Start().WithTurn(c.turn), before, s.Render(), c.opts)
		got := strings.TrimSpace(fmt.Sprint(r.Outcome, r.Moves, " ", r.Reason))
		if err != nil || !strings.HasPrefix(got, c.want) || strings.HasSuffix(c.want, "]") && got != c.want {
			t.Errorf("%s: got %q, %v; want %q", c.name, got, err, c.want)
		}
		if len(r.Moves) > 0 && r.Position.Placement() != s.Placement() {
			t.Errorf("%s: position\n%v", c.name, r.Position)
		}
	}

	var stages []string
	var debug vision.ClassicOptions
	debug.Debug = func(stage string, _ image.Image) { stages = append(stages, stage) }
	if _, err := vision.ExtractClassic(board, xiangqi.Start(), before, before, &debug); err != nil || len(stages) != 10 || !slices.Contains(stages, "step3-fill") {
		t.Errorf("stages %v, %v", stages, err)
	}
	if _, err := vision.ExtractClassic(board, xiangqi.Start(), before, image.NewGray(image.Rect(0, 0, 9, 9)), nil); !errors.Is(err, diff.ErrSize) {
		t.Errorf("different sizes: %v", err)
	}
}
