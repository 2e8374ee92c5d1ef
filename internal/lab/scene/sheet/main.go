// Sheet draws random scenes side by side as one PNG on standard output, to show what the renderer makes.
package main

import (
	"flag"
	"image"
	"image/draw"
	"image/png"
	"log"
	"os"

	"github.com/crescent/crescent/internal/glyph/fontfile"
	"github.com/crescent/crescent/internal/lab/scene"
	"github.com/crescent/crescent/xiangqi"
)

func main() {
	log.SetFlags(0)
	opts := scene.Options{Size: image.Pt(480, 400)}
	seed := flag.Uint64("seed", 1, "of the first scene")
	fonts := flag.String("fonts", "", "a `folder` of fonts to use in place of the embedded faces")
	flag.BoolVar(&opts.Wild, "wild", false, "draw on the whole variety")
	flag.Float64Var(&opts.MaxTilt, "tilt", 0, "the greatest tilt, in `degrees`")
	flag.Parse()
	if *fonts != "" {
		var err error
		if opts.Faces, err = fontfile.LoadAll(*fonts); err != nil {
			log.Fatal(err)
		}
	}

	const cols, rows = 4, 3
	sheet := image.NewRGBA(image.Rect(0, 0, cols*opts.Size.X, rows*opts.Size.Y))
	for i := range cols * rows {
		s := scene.Random(*seed+uint64(i), &opts)
		s.Play("h2h9")
		if middle := xiangqi.SquareAt(4, 4); i%cols == cols-1 {
			s.Superimpose(scene.OverlayKind(*seed+uint64(i/cols))%(scene.Markers+1), s.Board.Middle())
		} else if i%cols > 0 {
			s.Reach(scene.JointedHand, middle)
		}
		at := image.Pt(i%cols*opts.Size.X, i/cols*opts.Size.Y)
		draw.Draw(sheet, image.Rectangle{Max: opts.Size}.Add(at), s.Photo(), image.Point{}, draw.Src)
	}
	if err := png.Encode(os.Stdout, sheet); err != nil {
		log.Fatal(err)
	}
}
