package main

import (
	"os"
	"strings"
	"testing"
)

const threeRows = `Move/phone OpenCV 100000000 1
Move/phone crescent 400000000 1
Move/phone purego 500000000 1
Otsu/photo OpenCV 2000000 1000
Otsu/photo crescent 1500000 1010
Otsu/photo crescent 1000000 1010
Otsu/photo purego 4000000 1010
Thin/page OpenCV 90000000 0
Thin/page Leptonica 8000000 0
Thin/page crescent 1000000 77
Thin/page purego 2000000 77
Decode/phone libjpeg-turbo 30000000 5
Decode/phone crescent 10000000 5
Decode/phone purego 30000000 5
`

func TestTableTakesTheFastestOfEachAndSetsTheCommandApart(t *testing.T) {
	const want = `| Thin | page | 1.000 | Leptonica | 8.000 | 8.0× | 4.0× |
| Otsu | photo | 1.000 | OpenCV | 2.000 | 2.0× | 0.50× |
| Decode | phone | 10.000 | libjpeg-turbo | 30.000 | 3.0× | 1.0× |
| **Median of 3 rows** | | | | | **3.0×** | **1.0×** |
| **Worst row**: Otsu | photo | | | | **2.0×** | **0.50×** |
| Move | phone | 400.000 | OpenCV | 100.000 | 0.25× | 0.20× |
`
	if got, err := tables[0].tabulate(threeRows); err != nil || !strings.HasSuffix(got, "---: |\n"+want) {
		t.Errorf("got\n%s%v", got, err)
	}
}

func TestTableOfTwoCoresComparesWithOne(t *testing.T) {
	const want = "| Rotate | 20M | 2.000 | OpenCV | 6.000 | 3.0× | 1.5× |\n"
	got, err := tables[2].tabulate("Rotate/20M OpenCV 6e6 9\nRotate/20M crescent 2e6 9\nRotate/20M one-core 3e6 9\n")
	if err != nil || !strings.Contains(got, want) {
		t.Errorf("got\n%s%v", got, err)
	}
}

func TestThePageHasAPlaceForEachTable(t *testing.T) {
	page, err := os.ReadFile("../../../" + pagePath)
	if err != nil {
		t.Fatal(err)
	}
	for _, table := range tables {
		if got, err := table.replaceIn(strings.ReplaceAll(string(page), "\r\n", "\n"), "| new |\n"); err != nil || strings.Count(got, "| new |") != 1 {
			t.Errorf("%s: %v", table.name, err)
		}
	}
}

func TestTableRefusesWhatWouldFlatter(t *testing.T) {
	for says, lines := range map[string]string{
		"the peer's is 1000": strings.ReplaceAll(threeRows, "1010", "1030"),
		"left it out":        threeRows + "Hough/photo OpenCV 5 0\n",
		"no row":             "",
	} {
		if _, err := tables[0].tabulate(lines); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want %q", err, says)
		}
	}
}

func TestCountsAreTakenBetweenMarks(t *testing.T) {
	const want = `| Otsu/photo | 3.00 | 2.00 | 1.50 |
| Thin/page | 1.00 | 2.00 | 0.50 |
| **Median of 2 rows** | | | **1.00** |
| **Worst row** | | | **1.50** |
`
	got, err := tabulateCounts("Otsu/photo\n5000000\n8000000\nThin/page\n9000000\n10000000\n", "Otsu/photo\n0\n2000000\nThin/page\n7000000\n9000000\n")
	if err != nil || !strings.HasSuffix(got, want) {
		t.Errorf("got\n%s%v", got, err)
	}
}
