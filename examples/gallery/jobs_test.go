package gallery

import (
	"fmt"
	"image"
	"io"

	"github.com/crescent/crescent/blob"
	"github.com/crescent/crescent/morph"
)

func countCoins(out io.Writer, photo image.Image) image.Image {
	m := morph.Threshold(nil, photo, 0, morph.Otsu(photo)-1) // the dark class
	morph.Open(m, m, morph.Disk(1), nil)                     // without specks
	coins := blob.Split(m, nil)
	fmt.Fprintln(out, len(coins), "coins")
	for _, c := range coins[:3] {
		fmt.Fprintf(out, "area %d, mean grey %.1f\n", c.Area, c.Levels(photo).Mean)
	}
	return blob.Labels(nil, m.Bounds(), coins...).RGBA(nil)
}
