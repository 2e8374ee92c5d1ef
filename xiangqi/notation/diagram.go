package notation

import (
	"slices"
	"strings"

	"github.com/crescent/crescent/xiangqi"
)

// DiagramOptions adjust a [Diagram].
type DiagramOptions struct {
	// Style chooses the pieces' names: characters for Chinese and Traditional,
	// and the letters of FEN for the others.
	Style Style
	// Bottom is the side from which the board is seen.
	Bottom xiangqi.Side
	// Marked points are followed by a question mark.
	Marked []xiangqi.Square
	// Wide sets letters three columns apart, as characters are, instead of two.
	Wide bool
}

// diagramNames tell the sides apart without colour, as printed books do.
var diagramNames = map[Style][2][]rune{
	Chinese:     {[]rune("帅仕相傌俥炮兵"), []rune("将士象马车砲卒")},
	Traditional: {[]rune("帥仕相傌俥炮兵"), []rune("將士象馬車砲卒")},
}

// Diagram draws pos as lines of text for a terminal, with the ranks and files
// of ICCS along two edges. Nil options give letters, with Red at the bottom.
func Diagram(pos xiangqi.Position, opts *DiagramOptions) string {
	if opts == nil {
		opts = &DiagramOptions{Style: ICCS}
	}
	names, characters := diagramNames[opts.Style]
	pad := "" // makes a letter as wide as a character
	if characters || opts.Wide {
		pad = " "
	}
	margin := strings.TrimPrefix(" ", pad)
	at := func(col, row int) xiangqi.Square {
		if opts.Bottom == xiangqi.Black {
			return xiangqi.SquareAt(xiangqi.NumFiles-1-col, row)
		}
		return xiangqi.SquareAt(col, xiangqi.NumRanks-1-row)
	}

	var b strings.Builder
	for row := range xiangqi.NumRanks {
		line := at(0, row).String()[1:] + margin + " "
		for col := range xiangqi.NumFiles {
			sq := at(col, row)
			if piece := pos.At(sq); characters && piece != xiangqi.NoPiece {
				line += string(names[piece.Side()][piece.Kind()-xiangqi.General])
			} else {
				line += pad + piece.String()
			}
			if slices.Contains(opts.Marked, sq) {
				line += "?"
			} else {
				line += " "
			}
		}
		b.WriteString(strings.TrimSuffix(line, " ") + "\n")
		if row == xiangqi.NumRanks/2-1 {
			b.WriteString("   " + strings.Repeat("~", (xiangqi.NumFiles-1)*(2+len(pad))+1) + "\n")
		}
	}
	b.WriteString(" " + margin)
	for col := range xiangqi.NumFiles {
		b.WriteString(" " + pad + at(col, 0).String()[:1])
	}
	return b.String() + "\n"
}
