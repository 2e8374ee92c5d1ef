//go:build unix

package main

import (
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/lab/scene"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/record"
)

// A person plays Red in a room, and now and then gets in the gantry's way.
type person struct {
	*room
	rng   *rand.Rand
	looks scene.Occluder
}

// A mishap is what happens while the gantry is at work.
type mishap uint8

const (
	none mishap = iota
	reachIn
	slide
	drop
)

// wait films until one of the events comes, and returns it. Every halt meanwhile is for nothing.
func (p *person) wait(kinds ...string) heard {
	p.t.Helper()
	for halted, deadline := 0, p.frame+500; p.frame < deadline; p.tick() {
		for len(p.news) > 0 {
			e := p.news[0]
			if p.news = p.news[1:]; slices.Contains(kinds, e.Event) {
				return e
			} else if e.Event == "halt" {
				p.tally.needless, halted = p.tally.needless+1, p.frame
				p.t.Logf("frame %d: that halt is for nothing", p.frame)
			} else if e.Event == "clear" {
				halted = 0
			}
		}
		if halted > 0 && p.frame == halted+40 {
			fmt.Fprintln(p.commands, "resume")
		}
	}
	p.t.Fatalf("frame %d: no %v has come", p.frame, kinds)
	return heard{}
}

// excuse films until the halts are over that the person has caused.
func (p *person) excuse() {
	for range 6 {
		p.tick()
	}
	p.news = slices.DeleteFunc(p.news, func(e heard) bool { return e.Event == "halt" })
}

// reach moves the hand to a place at 2 cells a frame, from outside the picture if it is not there yet.
func (p *person) reach(to r2.Vec) {
	if p.hand == nil {
		p.hand = new(p.looks)
		p.hand.From = math.Pi/2 + p.rng.Float64() - 0.5
		p.hand.Tip = p.away(to)
	}
	for steps := math.Ceil(r2.Norm(r2.Sub(to, p.hand.Tip)) / 2); steps > 0; steps-- {
		p.hand.Tip = r2.Add(p.hand.Tip, r2.Scale(1/steps, r2.Sub(to, p.hand.Tip)))
		p.tick()
	}
	p.tick()
}

func (p *person) away(from r2.Vec) r2.Vec {
	return r2.Add(from, r2.Rotate(r2.Vec{X: 14 - from.Y}, p.hand.From, r2.Vec{}))
}

func (p *person) withdraw() {
	p.reach(p.away(p.hand.Tip))
	p.hand = nil
}

// move makes a move, and pockets what it captures. The person likes to leave pieces to be taken.
func (p *person) move(game *xiangqi.Game) {
	pos := game.Position()
	moves := pos.LegalMoves()
	p.rng.Shuffle(len(moves), func(i, j int) { moves[i], moves[j] = moves[j], moves[i] })
	m := moves[max(0, slices.IndexFunc(moves[:len(moves)/3], func(m xiangqi.Move) bool { return m.To.Rank() > 4 }))]
	p.reach(p.Board.At(scene.Point(m.From)))
	piece := *p.At(m.From)
	p.Remove(piece.Point)
	p.reach(p.Board.At(scene.Point(m.To)))
	p.Remove(scene.Point(m.To))
	piece.Point = scene.Point(m.To)
	p.Pieces = append(p.Pieces, piece)
	p.withdraw()
	game.Force(m)
}

// cause brings a mishap about, in the work that has just been ordered.
func (p *person) cause(what mishap) {
	p.tally.orders++
	if what == none {
		return
	}
	for range 2 + p.rng.IntN(8) {
		p.tick()
	}
	switch what {
	case reachIn:
		p.tally.hands++
		p.reach(r2.Vec{X: 1 + 6*p.rng.Float64(), Y: 4 + 3*p.rng.Float64()})
		for range p.rng.IntN(35) {
			p.tick()
		}
		p.withdraw()
		p.excuse()
	case slide:
		p.tally.slides++
		p.slideTo(r2.Rotate(r2.Vec{X: 0.3 + 0.4*p.rng.Float64()}, 7*p.rng.Float64(), r2.Vec{}))
		p.wait("halt")
		for range 15 {
			p.tick()
		}
		p.slideTo(r2.Vec{X: 0.02 * p.rng.NormFloat64(), Y: 0.02 * p.rng.NormFloat64()})
		p.excuse()
	default:
		p.dropPiece()
	}
}

func (p *person) slideTo(offset r2.Vec) {
	p.Camera.Target, p.slid = r2.Sub(p.Camera.Target, r2.Sub(offset, p.slid)), offset
}

// dropPiece has the magnet lose its piece beside the first free point that it passes, if it passes one.
func (p *person) dropPiece() {
	for idle := 0; idle < 3; p.tick() {
		if idle++; p.busy {
			idle = 0
		}
		at, _ := p.mock.pass(0)
		point := p.nearest(p.toPlane(at))
		if p.carried != nil && point != p.carried.Point && point.In(image.Rect(0, 0, 9, 10)) &&
			!slices.ContainsFunc(p.Pieces, func(q scene.Piece) bool { return q.Point == point }) {
			p.tally.drops++
			p.putDown(r2.Add(p.Board.At(point), r2.Vec{X: 0.12, Y: -0.14}))
			return
		}
	}
}

// setUp has the gantry set the pieces up, and brings it those that it asks for.
func (p *person) setUp(what mishap) {
	fmt.Fprintln(p.commands, "arrange")
	for e := p.wait("arrange", "arranged"); e.Event == "arrange"; e = p.wait("arrange", "arranged") {
		if len(e.Steps) > 0 {
			p.cause(what)
			what = none
			continue
		}
		for _, f := range e.Faults {
			free := xiangqi.SquareAt(p.rng.IntN(9), 4)
			for p.At(free) != nil {
				free++
			}
			p.reach(p.Board.At(scene.Point(free)))
			// It is in the person's pocket, unless it went over the edge as the board slid.
			p.Pieces = slices.DeleteFunc(p.Pieces, func(q scene.Piece) bool { return q.Piece == f.Piece && (q.Point.X == -1 || q.Point.X == 9) })
			p.Put(scene.Point(free), f.Piece)
		}
		p.withdraw()
	}
	if p.Placement() != xiangqi.Start().Placement() || len(p.Pieces) != 32 {
		p.t.Fatalf("frame %d: the board is not set up: %d pieces, %v", p.frame, len(p.Pieces), p.Placement())
	}
}

// playEvening plays games of a few moves, each of which the person resigns.
func playEvening(t *testing.T, crescent string, seed uint64, games, moves int, sum *tally) {
	output := filepath.Join(t.TempDir(), "games.pgn")
	r, end := newRoom(t, crescent, output, seed, sum)
	p := &person{room: r, rng: rand.New(rand.NewPCG(seed, 2)), looks: *r.Reach(scene.JointedHand, 4)}
	mishaps := append([]mishap{reachIn, slide, drop, reachIn}, make([]mishap, games*(moves+1))...)[:games*(moves+1)]
	p.rng.Shuffle(len(mishaps), func(i, j int) { mishaps[i], mishaps[j] = mishaps[j], mishaps[i] })

	var want [][]xiangqi.Move
	for own := range slices.Chunk(mishaps, moves+1) {
		p.wait("start")
		game := xiangqi.NewGame(xiangqi.Start(), nil)
		for _, what := range own[:moves] {
			for range 5 {
				p.tick()
			}
			p.move(game)
			reply := p.wait("reply")
			p.cause(what)
			p.wait("verified")
			if game.Force(reply.Move); p.Placement() != game.Position().Placement() {
				t.Fatalf("frame %d: %v is verified, but is not on the board", p.frame, reply.Move)
			}
		}
		want = append(want, game.Moves())
		fmt.Fprintln(p.commands, "result 0-1")
		p.setUp(own[moves])
	}
	for range 30 {
		p.tick()
	}
	end()

	saved, err := record.Load(output, nil)
	if err != nil || len(saved) != games {
		t.Fatalf("%d games were saved, %v", len(saved), err)
	}
	for i, g := range saved {
		if !slices.Equal(g.Moves(), want[i]) || len(g.Plies) != len(want[i]) || g.Start != xiangqi.Start() || g.Result != record.BlackWins {
			t.Errorf("game %d is saved as %v %v, want %v", i+1, g.Moves(), g.Result, want[i])
		}
	}
	sum.games += games
}

func TestEvenings(t *testing.T) {
	crescent := filepath.Join(t.TempDir(), "crescent")
	if out, err := exec.CommandContext(t.Context(), "go", "build", "-C", "../..", "-o", crescent, "./cmd/crescent").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	evenings, games, moves := uint64(1), 1, 2
	if os.Getenv("CRESCENT_LONG") != "" {
		evenings, games, moves = 20, 3, 3
	}
	var sum tally
	for seed := range evenings {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { playEvening(t, crescent, seed, games, moves, &sum) })
	}
	if t.Logf("%+v", sum); 50*sum.needless >= sum.orders {
		t.Errorf("%d of %d orders were halted for nothing", sum.needless, sum.orders)
	}
}
