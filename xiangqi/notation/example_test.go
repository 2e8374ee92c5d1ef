package notation_test

import (
	"errors"
	"fmt"

	"github.com/crescent/crescent/xiangqi"
	"github.com/crescent/crescent/xiangqi/notation"
)

func ExampleParse_vietnamese() {
	pos := xiangqi.Start()
	fmt.Println(notation.Parse(pos, "M2.3", nil))
	fmt.Println(notation.Parse(pos, "P2-5", &notation.ParseOptions{Vietnamese: true}))
	// Output:
	// h0g2 <nil>
	// h2e2 <nil>
}

func ExampleFormat() {
	move, _ := xiangqi.ParseMove("h0g2")
	for _, style := range []notation.Style{notation.Chinese, notation.Traditional, notation.WXF, notation.ICCS} {
		fmt.Println(notation.Format(xiangqi.Start(), move, style))
	}
	// Output:
	// 马二进三
	// 馬二進三
	// H2+3
	// h0g2
}

func ExampleParse() {
	for _, text := range []string{"炮二平五", "c2=5", "Che2", "Ce2", "马二进四", "castle"} {
		move, err := notation.Parse(xiangqi.Start(), text, nil)
		if err != nil {
			fmt.Println(err, errors.Is(err, notation.ErrIllegal))
			continue
		}
		fmt.Println(move)
	}
	// Output:
	// h2e2
	// h2e2
	// h2e2
	// ambiguous move "Ce2": it fits b2e2 and h2e2 false
	// illegal move "马二进四": the horse's leg is blocked true
	// malformed move "castle" false
}

func ExampleScan() {
	pos := xiangqi.Start()
	for text := "炮二平五马８进７"; text != ""; {
		pattern, n := notation.Scan(text)
		matches := pattern.AppendMatches(nil, pos, nil)
		fmt.Println(text[:n], matches)
		pos, text = pos.Force(matches[0]), text[n:]
	}
	// Output:
	// 炮二平五 [h2e2]
	// 马８进７ [h9g7]
}
