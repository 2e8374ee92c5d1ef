// Package glyph holds the outlines of the few characters that diagrams, debug
// pictures and rendered scenes need, so that no font has to be installed.
//
// The outlines come from two fonts under the Open Font License; OFL.txt has the
// notice. Faces and outlines are shared: they are safe for concurrent use and
// must not be modified.
package glyph

import (
	_ "embed"
	"fmt"
	"strings"
	"sync"
	"unicode/utf8"
)

// To regenerate, set FONTS to a folder that internal/lab/train/fonts.sh has filled.
//go:generate go run ./generate -o kai.txt $FONTS/LXGWWenKai-Bold.ttf
//go:generate go run ./generate -o song.txt -chinese $FONTS/noto-serif-tc-chinese-traditional-700-normal.woff

// The characters that a face may hold.
const (
	Pieces   = "帥帅將将仕士相象傌馬马俥車车炮砲包兵卒"
	River    = "楚河漢汉界"
	Numerals = "一二三四五六七八九"
	Latin    = "0123456789abcdefghiKABNRCPXO"
)

// A Face maps characters to their outlines.
type Face map[rune]Outline

// Kai returns the brush-style face, which has every character.
func Kai() Face { return kai() }

// Song returns the print-style face. It has no [Latin] characters and lacks some variants of the [Pieces].
func Song() Face { return song() }

var (
	//go:embed kai.txt
	kaiText string
	//go:embed song.txt
	songText string

	kai  = sync.OnceValue(func() Face { return mustParse(kaiText) })
	song = sync.OnceValue(func() Face { return mustParse(songText) })
)

// mustParse reads lines of a character followed by its [Outline.Path].
func mustParse(text string) Face {
	face := Face{}
	for line := range strings.Lines(text) {
		if line[0] == '#' {
			continue
		}
		r, n := utf8.DecodeRuneInString(line)
		outline, err := parsePath(line[n:])
		if err != nil {
			panic(fmt.Sprintf("glyph: embedded outline of %c: %v", r, err))
		}
		face[r] = outline
	}
	return face
}
