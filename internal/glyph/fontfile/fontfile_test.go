package fontfile

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"image"
	"reflect"
	"testing"

	"golang.org/x/image/font/gofont/goregular"
	"gonum.org/v1/gonum/spatial/r2"
)

// packWOFF wraps a TrueType font, compressing the tables that shrink.
func packWOFF(font []byte) []byte {
	be := binary.BigEndian
	tables := int(be.Uint16(font[4:]))
	file := make([]byte, 44+20*tables)
	copy(file, "wOFF")
	copy(file[4:], font[:4])
	copy(file[12:], font[4:6])
	for i := range tables {
		entry := font[12+16*i:]
		content := font[be.Uint32(entry[8:]):][:be.Uint32(entry[12:])]
		var packed bytes.Buffer
		w := zlib.NewWriter(&packed)
		if _, err := w.Write(content); err == nil && w.Close() == nil && packed.Len() < len(content) {
			content = packed.Bytes()
		}
		for j, field := range []uint32{be.Uint32(entry), uint32(len(file)), uint32(len(content)), be.Uint32(entry[12:]), be.Uint32(entry[4:])} {
			be.PutUint32(file[44+20*i+4*j:], field)
		}
		file = append(file, content...)
	}
	return file
}

func TestParse(t *testing.T) {
	face, err := parse(goregular.TTF, "O車")
	if err != nil || len(face) != 1 {
		t.Fatalf("%d characters, %v", len(face), err)
	}
	letter := face['O'].Place(r2.Vec{X: 50, Y: 50}, 100, 0)
	mask, left := letter.Mask(image.Rect(0, 0, 100, 100)), int(letter.Bounds().Min.X)
	if hole, ring := mask.AlphaAt(50, 50).A, mask.AlphaAt(left+4, 50).A; hole != 0 || ring != 255 {
		t.Errorf("the O has coverage %d in its hole and %d on its ring", hole, ring)
	}

	woff := packWOFF(goregular.TTF)
	if again, err := parse(woff, "O車"); err != nil || !reflect.DeepEqual(again, face) {
		t.Errorf("as WOFF the font differs: %v", err)
	}
	if _, err := parse(woff[:len(woff)/2], "O"); err == nil {
		t.Error("half a font was accepted")
	}
}
