package main

import (
	"strings"
	"testing"

	"github.com/skip2/go-qrcode"
)

func TestQRCodeOfSpaces(t *testing.T) {
	const address = "https://192.168.100.200:8443/?token=ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	code, err := qrcode.New(address, qrcode.Low)
	if err != nil {
		t.Fatal(err)
	}
	want := code.Bitmap()
	seen := strings.NewReplacer("\x1b[40m  ", "#", "\x1b[107m  ", ".", "\x1b[0m", "").Replace(drawQR(address, true))
	rows := strings.Fields(seen)
	if len(rows) != len(want)-4 || strings.Trim(seen, "#.\n") != "" {
		t.Fatalf("got\n%s", seen)
	}
	for y, row := range rows {
		for x := range row {
			if len(row) != len(rows) || 2*len(row) >= 80 || (row[x] == '#') != want[y+2][x+2] {
				t.Fatalf("wrong at %d,%d:\n%s", x, y, seen)
			}
		}
	}
}
