package blob_test

import (
	"fmt"
	"math"

	"github.com/crescent/crescent/blob"
	"github.com/crescent/crescent/morph"
)

// picture has a round blob, a slanting one and a speck.
const picture = `
	.###..##.....
	#####..##...#
	#####...##...
	#####....##..
	.###......##.`

func ExampleFind() {
	for _, b := range blob.Find(morph.MustParse(picture), nil) {
		fmt.Println(b.Area, b.Bounds, b.Centroid)
	}
	// Output:
	// 21 (0,0)-(5,5) {2 2}
	// 10 (6,0)-(12,5) {8.5 2}
	// 1 (12,1)-(13,2) {12 1}
}

// In a loop over frames, a Finder allocates nothing.
func ExampleFinder() {
	var finder blob.Finder
	for _, frame := range []string{"##.#.##", "#######"} {
		fmt.Println(len(finder.Find(morph.MustParse(frame), &blob.Options{MinArea: 2})))
	}
	// Output:
	// 2
	// 1
}

func ExampleSelect() {
	m := morph.MustParse(picture)
	round := blob.Select(blob.Find(m, nil), func(b blob.Blob) bool {
		return b.Area > 5 && b.Circularity() > 0.8
	})
	fmt.Println(blob.Mask(nil, m.Bounds(), round...))
	// Output:
	// .###.........
	// #####........
	// #####........
	// #####........
	// .###.........
}

func ExampleLargest() {
	if b, ok := blob.Largest(blob.Find(morph.MustParse(picture), nil)); ok {
		fmt.Println(b.Area)
	}
	// Output:
	// 21
}

func ExampleLabels() {
	m := morph.MustParse(picture)
	labels := blob.Labels(nil, m.Bounds(), blob.Find(m, nil)...)
	for y := range 3 {
		fmt.Println(labels.Pix[y*labels.Stride:][:13])
	}
	// Output:
	// [0 1 1 1 0 0 2 2 0 0 0 0 0]
	// [1 1 1 1 1 0 0 2 2 0 0 0 3]
	// [1 1 1 1 1 0 0 0 2 2 0 0 0]
}

func ExampleBlob_Runs() {
	fmt.Printf("%+v\n", blob.Find(morph.MustParse("#.# ###"), nil)[0].Runs())
	// Output:
	// [{Y:0 X0:0 X1:1} {Y:0 X0:2 X1:3} {Y:1 X0:0 X1:3}]
}

func ExampleBlob_Contour() {
	fmt.Println(blob.Find(morph.MustParse(".#. ### ###"), nil)[0].Contour())
	// Output:
	// [(1,0) (2,1) (2,2) (1,2) (0,2) (0,1)]
}

func ExampleBlob_Hull() {
	fmt.Println(blob.Find(morph.MustParse("#.. #.. ###"), nil)[0].Hull())
	// Output:
	// [(0,0) (2,2) (0,2)]
}

func ExampleBlob_Moments() {
	moments := blob.Find(morph.MustParse(picture), nil)[1].Moments()
	major, minor := moments.Radii()
	fmt.Printf("%.1f by %.1f at %.0f°\n", major, minor, moments.Angle()*180/math.Pi)
	// Output:
	// 4.1 by 0.7 at 43°
}

func ExampleBlob_MinRect() {
	r := blob.Find(morph.MustParse("##### ##### #####"), nil)[0].MinRect()
	fmt.Printf("%+v\n%v\n", r, r.Corners())
	// Output:
	// {Center:{X:2 Y:1} Length:5 Width:3 Angle:0}
	// [{-0.5 -0.5} {4.5 -0.5} {4.5 2.5} {-0.5 2.5}]
}
