package engine

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi"
)

// BookOptions set up a [Book]. Nil means the defaults.
type BookOptions struct {
	// Plies is how much of each game is kept. Zero means 24.
	Plies int
}

// A Book knows which moves were played from the early positions of some games,
// and from their left-right mirror images. The zero Book is empty and has the
// default options.
type Book struct {
	plies int
	moves map[uint64][]BookMove // by the position's hash
}

// A BookMove is a move and how well the book's games recommend it.
type BookMove struct {
	Move xiangqi.Move

	// Weight counts 3 for each game that the mover went on to win, 1 for each
	// loss and 2 for any other. An engine chooses in proportion to it.
	Weight int
}

// NewBook returns an empty book.
func NewBook(options *BookOptions) *Book {
	if options == nil {
		return &Book{}
	}
	return &Book{plies: max(options.Plies, 0)}
}

// Add takes in the opening of one game; pass [xiangqi.Ongoing] if its result is
// not known. If a move of the opening is illegal, Add returns the error and
// leaves the book as it was.
func (b *Book) Add(start xiangqi.Position, moves []xiangqi.Move, result xiangqi.Result) error {
	moves = moves[:min(len(moves), cmp.Or(b.plies, 24))]
	game := xiangqi.NewGame(start, nil)
	for i, m := range moves {
		if err := game.Play(m); err != nil {
			return msg.Errorf("ply %d: %w", i+1, err)
		}
	}
	if b.moves == nil {
		b.moves = map[uint64][]BookMove{}
	}
	winner, won := result.Winner()
	for i, m := range moves {
		p, weight := game.PositionAt(i), 2
		if won && winner == p.Turn() {
			weight = 3
		} else if won {
			weight = 1
		}
		b.note(p, BookMove{m, weight})
		// In a symmetric position the side that players prefer is kept.
		if image := mirrorPosition(p); image.Hash() != p.Hash() {
			b.note(image, BookMove{xiangqi.Move{From: mirror(m.From), To: mirror(m.To)}, weight})
		}
	}
	return nil
}

func (b *Book) note(p xiangqi.Position, played BookMove) {
	known := b.moves[p.Hash()]
	if i := slices.IndexFunc(known, func(k BookMove) bool { return k.Move == played.Move }); i >= 0 {
		known[i].Weight += played.Weight
		return
	}
	b.moves[p.Hash()] = append(known, played)
}

// Moves returns the book's moves in p, the heaviest first.
func (b *Book) Moves(p xiangqi.Position) []BookMove {
	moves := slices.Clone(b.moves[p.Hash()])
	slices.SortStableFunc(moves, func(x, y BookMove) int { return cmp.Compare(y.Weight, x.Weight) })
	return moves
}

// choose draws one of the allowed moves by weight.
func (b *Book) choose(p xiangqi.Position, allowed []xiangqi.Move, random *rand.Rand) (m xiangqi.Move, ok bool) {
	total := 0
	for _, known := range b.moves[p.Hash()] {
		if !slices.Contains(allowed, known.Move) {
			continue
		}
		if total += known.Weight; random.IntN(total) < known.Weight {
			m = known.Move
		}
	}
	return m, total > 0
}

func mirror(sq xiangqi.Square) xiangqi.Square {
	return xiangqi.SquareAt(xiangqi.NumFiles-1-sq.File(), sq.Rank())
}

func mirrorPosition(p xiangqi.Position) xiangqi.Position {
	var image xiangqi.Placement
	for sq, piece := range p.Placement() {
		image[mirror(xiangqi.Square(sq))] = piece
	}
	return xiangqi.NewPosition(image, p.Turn())
}
