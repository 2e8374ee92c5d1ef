package main

import (
	"strings"

	"github.com/skip2/go-qrcode"
)

// drawQR returns a QR code for a terminal. Half blocks make a small one, but a console that
// draws them at double width, and spaces not, gets one of coloured spaces instead.
func drawQR(text string, wideBlocks bool) string {
	code, err := qrcode.New(text, qrcode.Low)
	if err != nil { // only for thousands of characters
		return ""
	}
	if !wideBlocks {
		return code.ToSmallString(false)
	}
	const (
		black, white, reset = "\x1b[40m  ", "\x1b[107m  ", "\x1b[0m\n"
		trim                = 2 // of the margin's four modules, so that the code fits in 80 columns
	)
	var b strings.Builder
	rows := code.Bitmap()
	for _, row := range rows[trim : len(rows)-trim] {
		for _, dark := range row[trim : len(row)-trim] {
			if dark {
				b.WriteString(black)
			} else {
				b.WriteString(white)
			}
		}
		b.WriteString(reset)
	}
	return b.String()
}
