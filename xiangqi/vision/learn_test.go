package vision_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"strings"
	"testing"

	"github.com/crescent/crescent/frame"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/vision"
)

func ExampleLearn() {
	start, err := frame.Load("../../testdata/before.jpg")
	if err != nil {
		log.Fatal(err)
	}
	board, err := vision.Locate(start, nil)
	if err != nil {
		log.Fatal(err)
	}
	set, err := vision.Learn(board, start, nil)
	if err != nil {
		log.Fatal(err)
	}

	later, err := frame.Load("../../testdata/after.jpg")
	if err != nil {
		log.Fatal(err)
	}
	reading, err := vision.Read(board, later, &vision.ReadOptions{Set: set})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(set.Len(), "pieces learned; on e2 stands a", reading.Position.At(xiangqi.SquareAt(4, 2)).Name())
	// Output: 32 pieces learned; on e2 stands a red cannon
}

// The model has never seen these characters on a piece, so only the saved set can name them.
func TestLearnStrangeCharacters(t *testing.T) {
	s := sceneToRead(t, 3, xiangqi.Start().FEN())
	s.Set.Looks[xiangqi.Red].Characters = [7]rune([]rune("帥仕相四五九兵"))
	s.Set.Looks[xiangqi.Black].Characters = [7]rune([]rune("將士象車馬界卒"))
	learned, err := vision.Learn(boardToRead(t, s), s.Photo(), nil)
	if err != nil {
		t.Fatal(err)
	}
	data, err := json.Marshal(learned)
	if err != nil {
		t.Fatal(err)
	}
	set := new(vision.PieceSet)
	if err := json.Unmarshal(data, set); err != nil {
		t.Fatal(err)
	}
	if again, _ := json.Marshal(set); string(again) != string(data) {
		t.Error("the set changed on its way through JSON")
	}
	s.Habits.Spin = 3
	s.SetUp(sceneToRead(t, 3, readMiddleGame).Placement())
	s.Relight()
	readsRightly(t, s, &vision.ReadOptions{Set: set})
}

func TestLearnChecksThePosition(t *testing.T) {
	const middle = "/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/"
	for _, c := range []struct {
		name, fen string
		learned   int
		complaint string
	}{
		{"a chariot lost", "1nbakabnr" + middle + "RNBAKABNR w", 31, ""},
		{"two set up wrongly", "rbnakabnr" + middle + "RNBAKABNR w", 30, ""},
		{"sides exchanged", "RNBAKABNR/9/1C5C1/P1P1P1P1P/9/9/p1p1p1p1p/1c5c1/9/rnbakabnr w", 0, "Black's end"},
		{"a game under way", readMiddleGame, 0, "no piece on e1"},
		{"a bare board", "9/9/9/9/9/9/9/9/9/9 w", 0, "no pieces"},
	} {
		s := sceneToRead(t, 4, c.fen)
		set, err := vision.Learn(boardToRead(t, s), s.Photo(), nil)
		if c.complaint == "" && (err != nil || set.Len() != c.learned) {
			t.Errorf("%s: want %d pieces, got error %v", c.name, c.learned, err)
		}
		if c.complaint != "" && (!errors.Is(err, vision.ErrWrongPosition) || !strings.Contains(err.Error(), c.complaint)) {
			t.Errorf("%s: error %v, want one about %q", c.name, err, c.complaint)
		}
	}
}

// A set that lacks some kinds must not talk the model out of them.
func TestLearnFromAnotherPosition(t *testing.T) {
	s := sceneToRead(t, 5, "4k4/9/9/4r4/9/9/2P6/9/9/3K5 w")
	position := xiangqi.NewPosition(s.Placement(), xiangqi.Red)
	set, err := vision.Learn(boardToRead(t, s), s.Photo(), &vision.LearnOptions{Position: &position})
	if err != nil {
		t.Fatal(err)
	}
	s.SetUp(sceneToRead(t, 5, readMiddleGame).Placement())
	readsRightly(t, s, &vision.ReadOptions{Set: set})
}

func TestPieceSetRefusesBadJSON(t *testing.T) {
	const onePixel = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg=="
	for text, want := range map[string]string{
		`[]`:                           "piece set",
		`{"version":2}`:                "version 2",
		`{"version":1}`:                "0 pieces",
		`{"version":1,"pieces":["K"]}`: "EOF",
		`{"version":1,"pieces":["K"],"png":"` + onePixel + `"}`: "1×1",
	} {
		if err := json.Unmarshal([]byte(text), new(vision.PieceSet)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: error %v, want one about %q", text, err, want)
		}
	}
}
