package xiangqi

import (
	"bufio"
	"encoding/json"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func mustFEN(t testing.TB, fen string) Position {
	t.Helper()
	p, err := ParseFEN(fen)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// sharedCases reads a file of cases that is kept outside the repository.
func sharedCases[T any](t *testing.T, name string) []T {
	t.Helper()
	f, err := os.Open(filepath.Join("..", "..", "shared", "rules", name))
	if err != nil {
		t.Skipf("needs %s: %v", name, err)
	}
	defer f.Close() //nolint:errcheck // read only
	var cases []T
	for dec := json.NewDecoder(bufio.NewReader(f)); dec.More(); {
		var c T
		if err := dec.Decode(&c); err != nil {
			t.Fatal(err)
		}
		cases = append(cases, c)
	}
	return cases
}

func TestPerft(t *testing.T) {
	for _, c := range []struct {
		fen   string
		depth int
		want  uint64
	}{
		{Start().FEN(), 0, 1},
		{Start().FEN(), 4, 3290240},
		{"r1ba1a3/4kn3/2n1b4/pNp1p1p1p/4c4/6P2/P1P2R2P/1CcC5/9/2BAKAB2 w", 4, 1339047},
		{"1cbak4/9/n2a5/2p1p3p/5cp2/2n2N3/6PCP/3AB4/2C6/3A1K1N1 w", 4, 326201},
		{"CRN1k1b2/3ca4/4ba3/9/2nr5/9/9/4B4/4A4/4KA3 w", 4, 395483},
		{"C1nNk4/9/9/9/9/9/n1pp5/B3C4/9/3A1K3 w", 4, 64971},
		{"3k5/9/9/9/9/9/9/9/9/4K4 w", 10, 1100},
	} {
		if got := mustFEN(t, c.fen).Perft(c.depth); got != c.want {
			t.Errorf("%s: %d at depth %d, want %d", c.fen, got, c.depth, c.want)
		}
	}
}

func TestPerftCases(t *testing.T) {
	type perftCase struct {
		Name, FEN  string
		Nodes      []uint64
		LegalMoves []string `json:"legal_moves"`
		Published  map[int]uint64
	}
	limit := uint64(1e6)
	if os.Getenv("CRESCENT_LONG") != "" {
		limit = 1e10
	}
	for _, c := range sharedCases[perftCase](t, "perft.jsonl") {
		p := mustFEN(t, c.FEN)
		var moves []string
		for _, m := range p.LegalMoves() {
			moves = append(moves, m.String())
		}
		if slices.Sort(moves); !slices.Equal(moves, c.LegalMoves) {
			t.Errorf("%s: moves %v, want %v", c.Name, moves, c.LegalMoves)
		}
		for c.Published[len(c.Nodes)+1] != 0 {
			c.Nodes = append(c.Nodes, c.Published[len(c.Nodes)+1])
		}
		for i, want := range c.Nodes {
			if want > limit {
				break
			}
			if got := p.Perft(i + 1); got != want {
				t.Errorf("%s: %d at depth %d, want %d", c.Name, got, i+1, want)
			}
		}
	}
}

// anyPosition scatters pieces with no regard for the rules.
func anyPosition(t *rapid.T) Position {
	random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	var b Placement
	for range random.IntN(60) {
		b[random.IntN(NumSquares)] = NewPiece(Side(random.IntN(2)), Advisor+Kind(random.IntN(6)))
	}
	for side := Red; side <= Black; side++ {
		for range [...]int{0, 1, 1, 1, 1, 2}[random.IntN(6)] {
			b[random.IntN(NumSquares)] = NewPiece(side, General)
		}
	}
	return NewPosition(b, Side(random.IntN(2)))
}

// naiveInCheck tries every enemy move onto every general of s.
func naiveInCheck(b Placement, s Side) bool {
	for to := range Square(NumSquares) {
		if b[to] != NewPiece(s, General) {
			continue
		}
		for from := range Square(NumSquares) {
			m := Move{from, to}
			faces := b[from] == NewPiece(s.Other(), General) && from.File() == to.File() && b.between(m) == 0
			if faces || b.movementRule(m) == 0 {
				return true
			}
		}
	}
	return false
}

func TestGeneratorAgreesWithDefinition(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for range 10 {
			p := anyPosition(t)
			if got, want := p.InCheck(p.Turn()), naiveInCheck(p.board, p.Turn()); got != want {
				t.Fatalf("InCheck is %v in\n%v", got, p)
			}
			moves, captures, count, captureCount := p.LegalMoves(), p.AppendCaptures(nil), 0, 0
			for from := range Square(NumSquares) {
				if p.board[from] == NoPiece {
					continue
				}
				for to := range Square(NumSquares) {
					m := Move{from, to}
					legal := p.board.movementRule(m) == 0 && p.At(from).Side() == p.Turn() &&
						!naiveInCheck(p.Force(m).board, p.Turn())
					if legal != p.IsLegal(m) || legal && !slices.Contains(moves, m) {
						t.Fatalf("%v: legal is %v, Check says %v, moves are %v in\n%v", m, legal, p.Check(m), moves, p)
					}
					if !legal {
						continue
					}
					count++
					if p.At(to) != NoPiece && slices.Contains(captures, m) {
						captureCount++
					} else if p.At(to) != NoPiece {
						t.Fatalf("capture %v is missing in\n%v", m, p)
					}
				}
			}
			if len(moves) != count || len(captures) != captureCount {
				t.Fatalf("want %d moves and %d captures, got %v and %v in\n%v", count, captureCount, moves, captures, p)
			}
		}
	})
}

func TestGeneratorAllocatesNothing(t *testing.T) {
	p, room := Start(), make([]Move, 0, usualMoves)
	if n := testing.AllocsPerRun(10, func() {
		for _, m := range p.AppendLegalMoves(room) {
			if _, err := p.Play(m); err != nil {
				t.Fatal(err)
			}
		}
		p.Perft(2)
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkPerft(b *testing.B) {
	for _, c := range []struct{ name, fen string }{
		{"start", Start().FEN()},
		{"checks", "C1nNk4/9/9/9/9/9/n1pp5/B3C4/9/3A1K3 w"},
	} {
		b.Run(c.name, func(b *testing.B) {
			p, leaves := mustFEN(b, c.fen), uint64(0)
			b.ReportAllocs()
			for b.Loop() {
				leaves += p.Perft(4)
			}
			b.ReportMetric(float64(leaves)/1e6/b.Elapsed().Seconds(), "Mleaves/s")
		})
	}
}

func BenchmarkCheck(b *testing.B) {
	p, m := Start(), Move{SquareAt(7, 2), SquareAt(4, 2)}
	b.ReportAllocs()
	for b.Loop() {
		if err := p.Check(m); err != nil {
			b.Fatal(err)
		}
	}
}
