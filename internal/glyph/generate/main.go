// Generate writes the outlines that package glyph embeds, from a font file.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/crescent/crescent/internal/glyph"
	"github.com/crescent/crescent/internal/glyph/fontfile"
)

func main() {
	log.SetFlags(0)
	out := flag.String("o", "", "the `file` to write")
	chinese := flag.Bool("chinese", false, "only the piece and river characters")
	flag.Parse()
	if *out == "" || flag.NArg() != 1 {
		log.Fatal("usage: generate -o FILE [-chinese] FONT")
	}
	characters := glyph.Pieces + glyph.River
	if !*chinese {
		characters += glyph.Numerals + glyph.Latin
	}
	face, err := fontfile.Load(flag.Arg(0), characters)
	if err != nil {
		log.Fatal(err)
	}
	text := fmt.Appendf(nil, "# Generated from %s; see OFL.txt. DO NOT EDIT.\n", filepath.Base(flag.Arg(0)))
	for _, r := range characters {
		if outline, ok := face[r]; ok {
			text = fmt.Appendf(text, "%c %s\n", r, outline.Path())
		}
	}
	if err := os.WriteFile(*out, text, 0o644); err != nil {
		log.Fatal(err)
	}
}
