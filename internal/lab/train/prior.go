package main

import (
	"context"
	"encoding/json"
	"math"
	"slices"

	"github.com/crescent/crescent/internal/atomicfile"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/engine"
)

// phaseEnds are the last plies of the phases of a game, each of which gets a prior of its own.
var phaseEnds = [...]int{8, 24, 60, 140}

// prior has the built-in engine play itself, and writes for each phase, kind and point how many such
// pieces stand there in 10,000 positions. The points are as Red sees them, and left counts like right.
func (s *stage) prior() error {
	const kinds, levels, per = 7, 4, 10_000
	var counts [len(phaseEnds)][kinds][xiangqi.NumRanks][xiangqi.NumFiles/2 + 1]float64
	var positions [len(phaseEnds)]float64
	for i := range s.games {
		player := engine.New(&engine.Options{Level: 2 + i%levels, Hash: 1, Seed: s.seed<<32 + uint64(i)})
		for game := xiangqi.NewGame(xiangqi.Start(), nil); game.Len() < phaseEnds[len(phaseEnds)-1] && len(game.Position().LegalMoves()) > 0; {
			best, err := player.Search(context.Background(), game, &engine.SearchOptions{Depth: levels})
			if err != nil {
				return err
			}
			game.Force(best.Move)
			phase, _ := slices.BinarySearch(phaseEnds[:], game.Len())
			positions[phase]++
			for sq, piece := range game.Position().Placement() {
				if piece == xiangqi.NoPiece {
					continue
				}
				file, rank := xiangqi.Square(sq).File(), xiangqi.Square(sq).Rank()
				if piece.Side() == xiangqi.Black {
					rank = xiangqi.NumRanks - 1 - rank
				}
				// Both sides count, and both wings, which on the middle file are the same point.
				mirrored := xiangqi.NumFiles - 1 - file
				counts[phase][piece.Kind()-xiangqi.General][rank][min(file, mirrored)] += (1 + oneIf(file == mirrored)) / 4
			}
		}
	}
	for phase := range counts {
		for kind := range kinds {
			for rank := range xiangqi.NumRanks {
				row := &counts[phase][kind][rank]
				for file := range row {
					row[file] = math.Round(per * row[file] / max(positions[phase], 1))
				}
			}
		}
	}
	data, err := json.Marshal(counts)
	if err != nil {
		return err
	}
	return atomicfile.WriteFile(s.out, append(data, '\n'))
}
