package main

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/notation"
	"github.com/crescent/crescent/xiangqi/vision"
)

// A boardReading is what read found on one board.
type boardReading struct {
	vision.Reading
	board    vision.Board
	measured []vision.Measured // nil without a size
}

// readingJSON is what read prints with --json.
type readingJSON struct {
	FEN        string                     `json:"fen"`
	Corners    [4][2]float64              `json:"corners"`
	Pieces     []seenJSON                 `json:"pieces"`
	Covered    []xiangqi.Square           `json:"covered,omitempty"`
	Doubtful   []xiangqi.Square           `json:"doubtful"`
	Confidence map[xiangqi.Square]float64 `json:"confidence"`
	Mirrored   bool                       `json:"mirrored,omitempty"`
	Colorless  bool                       `json:"colorless,omitempty"`
	Invalid    string                     `json:"invalid,omitempty"` // why no game can reach the position
}

type seenJSON struct {
	Square     xiangqi.Square `json:"square"`
	Piece      xiangqi.Piece  `json:"piece"`
	Confidence float64        `json:"confidence"`
	Pixel      [2]float64     `json:"pixel"`
	Radius     float64        `json:"radius"`
	measuredJSON
}

func (r *boardReading) json() readingJSON {
	out := readingJSON{
		FEN: r.Position.FEN(), Corners: cornersJSON(r.board), Pieces: []seenJSON{},
		Covered: r.Covered, Doubtful: append([]xiangqi.Square{}, r.Doubtful...), Confidence: map[xiangqi.Square]float64{},
		Mirrored: r.board.Lattice().Mirrored(), Colorless: r.Colorless,
	}
	for sq, confidence := range r.Confidence {
		out.Confidence[xiangqi.Square(sq)] = math.Floor(confidence*1000) / 1000
	}
	for _, s := range r.Pieces {
		out.Pieces = append(out.Pieces, seenJSON{
			Square: s.Square, Piece: s.Piece, Confidence: out.Confidence[s.Square],
			Pixel: pointJSON(s.Pixel), Radius: math.Round(s.Radius*10) / 10,
		})
	}
	for i, m := range r.measured {
		out.Pieces[i].measuredJSON = newMeasuredJSON(m)
	}
	if err := r.Position.Validate(); err != nil {
		out.Invalid = err.Error()
	}
	return out
}

func (r *boardReading) print(w io.Writer, p msg.Printer, heading string, style notation.Style) error {
	var b strings.Builder
	diagram := notation.Diagram(r.Position, &notation.DiagramOptions{Style: style, Marked: r.Doubtful})
	fmt.Fprintf(&b, "%s%s\n%s\n", heading, diagram, r.Position.FEN())
	for _, sq := range r.Doubtful {
		percent := math.Floor(100 * r.Confidence[sq])
		if piece := r.Position.At(sq); piece != xiangqi.NoPiece {
			fmt.Fprintln(&b, p.Sprintf("unsure of the %s on %v (%.0f%%)", msg.Key(piece.Name()), sq, percent))
		} else if !slices.Contains(r.Covered, sq) {
			fmt.Fprintln(&b, p.Sprintf("unsure that %v is empty (%.0f%%)", sq, percent))
		}
	}
	if len(r.Covered) > 0 {
		fmt.Fprintln(&b, p.Sprintf("cannot see %v", msg.Join(r.Covered, " ")))
	}
	if r.Colorless {
		fmt.Fprintln(&b, p.Sprintf("the photo has no colour, so the sides are told by characters, shades and places"))
	}
	if err := r.Position.Validate(); err != nil {
		fmt.Fprintln(&b, p.Sprint(err))
	}
	if _, err := io.WriteString(w, b.String()); err != nil {
		return err
	}
	return printMeasured(w, r.measured)
}
