package gallery

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"io"
	"math"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/blob"
	"github.com/crescent/crescent/circle"
	"github.com/crescent/crescent/filter"
	"github.com/crescent/crescent/grid"
	"github.com/crescent/crescent/morph"
)

func countCoins(out io.Writer, photo image.Image) (image.Image, error) {
	m := morph.Not(nil, morph.ThresholdOtsu(nil, photo)) // the dark class
	morph.Open(m, m, morph.Disk(1), nil)                 // without specks
	coins := blob.Split(m, nil)
	fmt.Fprintln(out, len(coins), "coins")
	for _, c := range coins[:min(3, len(coins))] {
		fmt.Fprintf(out, "area %d, mean grey %.1f\n", c.Area, c.Levels(photo).Mean)
	}
	return blob.Labels(nil, m.Bounds(), coins...).RGBA(nil), nil
}

func countInUnevenLight(out io.Writer, photo image.Image) (image.Image, error) {
	flat := morph.TopHatGray16(nil, photo, morph.Disk(45), nil) // wider than any coin
	m := morph.ThresholdOtsu(nil, flat)
	morph.Close(m, m, morph.Disk(2), nil) // mend the rims
	morph.FillHoles(m, m, nil)
	coins := blob.Find(m, &blob.Options{MinArea: 200})
	fmt.Fprintln(out, len(coins), "coins")
	return blob.Labels(nil, m.Bounds(), coins...).RGBA(nil), nil
}

func cleanPage(out io.Writer, photo image.Image) (image.Image, error) {
	ink := morph.ThresholdSauvola(nil, photo, 12, 0.2)
	size := ink.Bounds().Size()
	fmt.Fprintf(out, "%d%% ink\n", 100*ink.Count()/(size.X*size.Y))
	return morph.Not(ink, ink), nil // black on white
}

func straightenPage(out io.Writer, scan image.Image) (image.Image, error) {
	angle, confidence := morph.Skew(morph.ThresholdSauvola(nil, scan, 12, 0.2))
	fmt.Fprintf(out, "turn by %.1f°, confidence %.1f\n", -angle*180/math.Pi, confidence)
	if confidence < 0.5 {
		return scan, nil
	}
	r := scan.Bounds()
	centre := r2.Vec{X: float64(r.Min.X+r.Max.X-1) / 2, Y: float64(r.Min.Y+r.Max.Y-1) / 2}
	return grid.WarpGray(nil, filter.FullScale(scan), grid.Rotation(-angle, centre), r, &grid.WarpOptions{Fill: color.White}), nil
}

func measureBranches(out io.Writer, photo image.Image) (image.Image, error) {
	depth := morph.BlackHatGray16(nil, photo, morph.Disk(12), nil) // wider than any branch
	level := morph.Otsu16(depth)
	m := morph.ThresholdHysteresis(nil, depth, level/2, level, nil) // what is faint counts if it leads to what is sure
	morph.Close(m, m, morph.Disk(2), nil)
	skeleton := morph.Thin(nil, m, &morph.ThinOptions{Prune: 8})
	ends, junctions := morph.Ends(nil, skeleton), morph.Junctions(nil, skeleton)
	fmt.Fprintln(out, ends.Count(), "ends and", len(blob.Find(junctions, nil)), "junctions")
	nodes := morph.Dilate(nil, morph.Or(nil, ends, junctions), morph.Disk(2), nil)
	return morph.Or(nil, skeleton, nodes), nil
}

func fitMatches(out io.Writer, from, to []r2.Vec) ([]bool, error) {
	h, inliers, err := grid.FitHomographyRobust(from, to, nil)
	if err != nil {
		return nil, err
	}
	fmt.Fprintf(out, "(160, 120) goes to %.0f\n", h.Apply(r2.Vec{X: 160, Y: 120}))
	return inliers, nil
}

func measureCheckerboard(out io.Writer, photo image.Image) (image.Image, error) {
	match, err := grid.Find(photo, grid.Layout{Cols: 10, Rows: 7, Cells: true}, nil)
	if err != nil {
		return nil, err
	}
	marks, n := morph.NewMask(photo.Bounds()), 0
	for _, c := range grid.Crossings(photo, match.Lattice) {
		if c.Seen && c.Col > 0 && c.Col < 10 && c.Row > 0 && c.Row < 7 {
			circle.Circle{Center: c.Measured, Radius: 2.5}.Draw(marks)
			n++
		}
	}
	fmt.Fprintln(out, n, "inner corners")
	return marks, nil
}

func readSudoku(out io.Writer, photo image.Image) (image.Image, error) {
	match, err := grid.Find(photo, grid.Layout{Cols: 9, Rows: 9, Cells: true}, nil)
	if err != nil {
		return nil, err
	}
	ink := morph.ThresholdSauvola(nil, photo, 12, 0.2)
	filled, cell := morph.NewMask(image.Rect(0, 0, 9, 9)), match.Lattice.CellSize()
	digits := blob.Select(blob.Find(ink, nil), func(b blob.Blob) bool {
		return float64(b.Area) > cell*cell/40 && float64(max(b.Bounds.Dx(), b.Bounds.Dy())) < cell
	})
	for _, digit := range digits {
		if col, row, ok := match.Lattice.Nearest(digit.Centroid); ok {
			filled.SetBit(col, row, true)
		}
	}
	fmt.Fprintln(out, filled)
	return blob.Mask(nil, photo.Bounds(), digits...), nil
}

func readGoBoard(out io.Writer, photo image.Image) (image.Image, error) {
	match, err := grid.Find(photo, grid.Layout{Cols: 19, Rows: 19}, nil)
	if err != nil {
		return nil, err
	}
	board, black, white := match.Lattice, 0, 0
	for i := range 19 * 19 {
		stone := circle.Circle{Center: board.Pixel(board.At(i%19, i/19)), Radius: board.CellSize() / 3}
		switch c := stone.Mean(photo); {
		case c.R < 90:
			black++
		case c.B > 160: // wood has little blue
			white++
		}
	}
	fmt.Fprintln(out, black, "black and", white, "white stones")
	overhead := func(p r2.Vec) r2.Vec { return board.Pixel(r2.Vec{X: p.X/12 - 1, Y: p.Y/12 - 1}) }
	return grid.NewMap(image.Pt(241, 241), overhead, nil).RGBA(nil, photo), nil
}

func placeWells(out io.Writer, photo image.Image) (image.Image, error) {
	var centres []r2.Vec
	for _, b := range blob.Find(morph.ThresholdOtsu(nil, photo), nil) {
		centres = append(centres, b.Centroid)
	}
	plate, inliers, err := grid.FitLattice(centres, grid.Layout{Cols: 12, Rows: 8}, nil)
	if err != nil {
		return nil, err
	}
	lit, marks := morph.NewMask(image.Rect(0, 0, 12, 8)), morph.NewMask(photo.Bounds())
	for i, centre := range centres {
		if col, row, _ := plate.Nearest(centre); inliers[i] {
			lit.SetBit(col, row, true)
			circle.Circle{Center: centre, Radius: 6}.Draw(marks)
		}
	}
	fmt.Fprintln(out, lit)
	return marks, nil
}

func findNothing(out io.Writer, photo image.Image) (image.Image, error) {
	_, err := grid.Find(photo, grid.Layout{Cols: 8, Rows: 8, Cells: true}, nil)
	if errors.Is(err, grid.ErrNotFound) {
		fmt.Fprintln(out, "no chessboard here")
		return nil, nil
	}
	return nil, err
}
