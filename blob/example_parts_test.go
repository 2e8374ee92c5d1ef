package blob_test

import (
	"fmt"
	"image"

	"github.com/crescent/crescent/blob"
	"github.com/crescent/crescent/morph"
)

// showLabels prints the number of the blob that each pixel of r is in.
func showLabels(r image.Rectangle, blobs []blob.Blob) {
	labels := blob.Labels(nil, r, blobs...)
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			fmt.Printf("%c", ".123456789"[labels.At(x, y)])
		}
		fmt.Println()
	}
}

// Two coins that touch are one component, and two parts.
func ExampleSplit() {
	coins := morph.MustParse(`
		..#####.........
		.#######...###..
		#########.#####.
		################
		################
		################
		#########.#####.
		.#######...###..
		..#####.........`)
	showLabels(coins.Bounds(), blob.Split(coins, nil))
	// Output:
	// ..11111.........
	// .1111111...222..
	// 111111111.22222.
	// 1111111112222222
	// 1111111112222222
	// 1111111112222222
	// 111111111.22222.
	// .1111111...222..
	// ..11111.........
}

// The markers meet at the light ridge, though it is nearer to the second.
func ExampleWatershed() {
	markers := blob.Find(morph.MustParse("#........#"), nil)
	relief := &image.Gray{Pix: []uint8{0, 10, 20, 30, 40, 50, 60, 200, 90, 0}, Stride: 10, Rect: image.Rect(0, 0, 10, 1)}
	showLabels(relief.Rect, blob.Watershed(nil, markers, relief, nil))
	// Output:
	// 1111111122
}

// A segmentation from elsewhere becomes blobs that can be measured.
func ExampleFromLabels() {
	labels := &blob.LabelMap{Stride: 4, Rect: image.Rect(0, 0, 4, 2), Pix: []int32{
		7, 7, 2, 0,
		7, 7, 2, 2,
	}}
	for _, b := range blob.FromLabels(labels) {
		first := b.Runs()[0]
		fmt.Println("label", labels.At(first.X0, first.Y), "has", b.Area, "pixels in", b.Bounds)
	}
	// Output:
	// label 2 has 3 pixels in (2,0)-(4,2)
	// label 7 has 4 pixels in (0,0)-(2,2)
}

func ExampleLabelMap_RGBA() {
	m := morph.MustParse("#.#")
	picture := blob.Labels(nil, m.Bounds(), blob.Find(m, nil)...).RGBA(nil)
	fmt.Println(picture.At(0, 0), picture.At(1, 0), picture.At(2, 0))
	// Output:
	// {75 128 255 255} {0 0 0 255} {200 255 120 255}
}

func ExampleBlob_Levels() {
	gray := &image.Gray{Pix: []uint8{0, 100, 100, 200, 200, 0}, Stride: 6, Rect: image.Rect(0, 0, 6, 1)}
	spot := blob.Find(morph.Threshold(nil, gray, 50, 255), nil)[0]
	l := spot.Levels(gray)
	fmt.Printf("%.0f ± %.0f, from %d to %d\n", l.Mean, l.Deviation, l.Min, l.Max)
	fmt.Printf("centred at %.2f, and by weight at %.2f\n", spot.Centroid.X, l.Centroid.X)
	// Output:
	// 150 ± 50, from 100 to 200
	// centred at 2.50, and by weight at 2.83
}

func ExampleBlob_Holes() {
	plate := blob.Find(morph.MustParse(`
		#######
		#..##.#
		#..####
		#######`), nil)[0]
	for _, hole := range plate.Holes() {
		fmt.Println(hole.Area, hole.Contour())
	}
	// Output:
	// 4 [(1,1) (2,1) (2,2) (1,2)]
	// 1 [(5,1)]
}

func ExampleBlob_Polygon() {
	wedge := blob.Find(morph.MustParse(`
		##........
		####......
		######....
		########..
		##########`), nil)[0]
	fmt.Println(len(wedge.Contour()), "points become", wedge.Polygon(1))
	// Output:
	// 22 points become [(0,0) (9,4) (0,4)]
}

// The dent in the top edge does not matter.
func ExampleBlob_Quad() {
	sheet := blob.Find(morph.MustParse(`
		..##..##..
		.########.
		##########`), nil)[0]
	fmt.Println(sheet.Quad())
	// Output:
	// [{1.5 -0.5} {7.5 -0.5} {9.5 2.5} {-0.5 2.5}]
}
