package vision

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/crescent/crescent/internal/sight"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/record"
	"github.com/crescent/crescent/xiangqi/vision/internal/evidence"
	"github.com/crescent/crescent/xiangqi/vision/internal/points"
)

// A madeUpLog feeds a tracker a log that no pixels gave, and follows its events as a listener would.
type madeUpLog struct {
	*Tracker
	t           *testing.T
	board, seen xiangqi.Placement
	hidden      points.Set
	entries     []evidence.Entry
	heard       xiangqi.Position
}

func lookOf(sq int, piece xiangqi.Piece) evidence.Look {
	look := evidence.Look{Square: xiangqi.Square(sq), Occupied: -6, Named: piece, Confidence: 1}
	if piece != xiangqi.NoPiece {
		d := &sight.Description{Red: 6 - 12*float64(piece.Side()), Kinds: [7]float64{-9, -9, -9, -9, -9, -9, -9}}
		d.Kinds[piece.Kind()-xiangqi.General], d.Embedding[piece.Kind()] = 0, 1
		look.Occupied, look.Face = 6, &evidence.Descriptor{Radius: sight.UsualRadius, Contrast: 0.5, Description: d}
	}
	return look
}

func (l *madeUpLog) wait(frames int) {
	for range frames {
		e := evidence.Entry{Time: time.Duration(len(l.entries)) * 200 * time.Millisecond, Hidden: l.hidden, Covered: l.hidden, Busy: !l.hidden.Empty(), Read: l.entries == nil}
		for sq, piece := range l.board {
			if !l.hidden[sq] && (e.Read || piece != l.seen[sq]) {
				e.Looks, l.seen[sq] = append(e.Looks, lookOf(sq, piece)), piece
			}
		}
		l.entries = append(l.entries, e)
		l.follow(e)
		l.hear(l.takeEvents())
	}
}

// hear checks that each event follows from the last, and that the records can be written and agree with them.
func (l *madeUpLog) hear(events []Event) {
	l.t.Helper()
	for _, e := range events {
		if e.Status == Provisional && e.Before.Placement() != l.heard.Placement() {
			l.t.Fatalf("%v comes from %s, and the listener has %s", e.Move, e.Before.FEN(), l.heard.FEN())
		}
		if e.Status != Committed {
			l.heard = e.Position
		}
	}
	if len(events) == 0 {
		return
	}
	games := l.Records()
	if err := record.Write(new(bytes.Buffer), games, nil); err != nil {
		l.t.Fatal(err)
	}
	if g := games[l.Current()]; !l.committed.GoingOver && g.Result == record.Unknown && g.Final().Placement() != l.Position().Placement() {
		l.t.Fatalf("the record ends in %s, and the game is at %s", g.Final().FEN(), l.Position().FEN())
	}
}

// meddle does one thing to the board or to the tracker, sensible or not.
func (l *madeUpLog) meddle(rng *rand.Rand, history *[]xiangqi.Position) {
	pos := (*history)[len(*history)-1]
	anywhere := func() xiangqi.Square { return xiangqi.Square(rng.IntN(xiangqi.NumSquares)) }
	obey := func(events []Event, _ error) { l.hear(events) }
	switch legal := pos.LegalMoves(); rng.IntN(24) {
	case 0, 1:
		*history = (*history)[:max(1, len(*history)-1-rng.IntN(4))]
	case 2:
		*history = append(*history, pos.Force(xiangqi.Move{From: anywhere(), To: anywhere()}))
	case 3:
		*history = append((*history)[:0], xiangqi.Start())
	case 4, 5:
		l.hidden = points.Of(anywhere(), anywhere(), anywhere()).Dilated().Dilated()
	case 6:
		obey(l.Undo())
	case 7:
		obey(l.Correct(xiangqi.Move{From: l.told.Step.Move.From, To: anywhere()}))
	case 8:
		calls := []func() []Event{l.Confirm, l.Flush, func() []Event { return l.SetPosition(pos) }, func() []Event { return l.SetResult(record.Draw) }}
		l.hear(calls[rng.IntN(len(calls))]())
	case 9:
		game := rng.IntN(len(l.sheets))
		g := l.Records()[game]
		g.Plies, g.Comment = g.Plies[:max(0, len(g.Plies)-rng.IntN(3))], "mended"
		l.hear(l.Amend(game, g))
	default:
		if len(legal) > 0 {
			*history = append(*history, pos.Force(legal[rng.IntN(len(legal))]))
		}
	}
	l.board = (*history)[len(*history)-1].Placement()
	if l.wait(rng.IntN(7)); rng.IntN(2) == 0 {
		l.hidden = points.Set{}
	}
}

func TestEventsAndRecordsAgreeWhateverHappens(t *testing.T) {
	seeds := uint64(12)
	if os.Getenv("CRESCENT_LONG") != "" {
		seeds = 300
	}
	for seed := range seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			l := &madeUpLog{Tracker: NewTracker(&TrackerOptions{Casual: seed%4 == 0}), t: t, board: xiangqi.Start().Placement()}
			l.wait(1)
			rng, history := rand.New(rand.NewPCG(seed, 3)), []xiangqi.Position{xiangqi.Start()}
			for range 40 {
				l.meddle(rng, &history)
			}
			l.hear(l.Flush())
		})
	}
}

func TestConfirmingAMoveLeavesEarlierDoubtAlone(t *testing.T) {
	l := &madeUpLog{Tracker: NewTracker(nil), t: t, board: xiangqi.Start().Placement()}
	pos := xiangqi.Start()
	for _, moves := range []string{"", "a3a4 h9g7 i3i4", "b9c7", "h2e2"} {
		for text := range strings.FieldsSeq(moves) {
			m, err := xiangqi.ParseMove(text)
			if err != nil {
				t.Fatal(err)
			}
			pos = pos.Force(m)
		}
		l.board = pos.Placement()
		if l.wait(30); moves == "b9c7" {
			l.hear(l.Confirm())
		}
	}
	if got := l.Records()[0].Doubtful(); !slices.Equal(got, []int{1, 3}) {
		t.Errorf("the doubtful plies are %v", got)
	}
}

func TestASavedLogGivesTheSameGame(t *testing.T) {
	l := &madeUpLog{Tracker: NewTracker(nil), t: t, board: xiangqi.Start().Placement()}
	for pos, rng := xiangqi.Start(), rand.New(rand.NewPCG(1, 1)); pos.MoveNumber() < 10; l.board = pos.Placement() {
		l.wait(6)
		pos = pos.Force(pos.LegalMoves()[rng.IntN(len(pos.LegalMoves()))])
	}
	var file bytes.Buffer
	var entries []evidence.Entry
	if err := gob.NewEncoder(&file).Encode(l.entries); err != nil {
		t.Fatal(err)
	}
	if err := gob.NewDecoder(&file).Decode(&entries); err != nil {
		t.Fatal(err)
	}
	again := NewTracker(nil)
	for _, e := range entries {
		again.follow(e)
	}
	if got, want := again.Game().Moves(), l.Game().Moves(); len(want) != 17 || !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
