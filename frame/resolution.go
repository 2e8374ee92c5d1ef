package frame

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"
)

const (
	centimetresAnInch = 2.54
	// maxDPI is the most that all formats can hold.
	maxDPI = math.MaxUint16
)

// perInch returns a resolution that was stored in whole dots for each of so many units to an inch.
// If a whole number of dots an inch is stored just so, it is that.
func perInch(x, y, unitsAnInch float64) r2.Vec {
	if !(x > 0 && y > 0) {
		return r2.Vec{}
	}
	convert := func(v float64) float64 {
		if whole := math.Round(v * unitsAnInch); math.Round(whole/unitsAnInch) == v {
			return whole
		}
		return v * unitsAnInch
	}
	return r2.Vec{X: convert(x), Y: convert(y)}
}

func (o orientation) turnDPI(stored r2.Vec) r2.Vec {
	if o.transpose {
		return r2.Vec{X: stored.Y, Y: stored.X}
	}
	return stored
}

// The values of the field ResolutionUnit.
const (
	tiffInch       = 2
	tiffCentimetre = 3
)

func (d *tiffDirectory) resolution() r2.Vec {
	units := map[uint32]float64{tiffInch: 1, tiffCentimetre: centimetresAnInch}[d.value(tagResolutionUnit, tiffInch)]
	if units == 0 {
		return r2.Vec{}
	}
	return perInch(d.fraction(tagXResolution), d.fraction(tagYResolution), units)
}

func (d *tiffDirectory) setResolution(dpi r2.Vec) {
	for i, v := range []float64{dpi.X, dpi.Y} {
		denominator := 1.0
		if v != math.Trunc(v) {
			denominator = 10000
		}
		stored := d.order.AppendUint32(d.order.AppendUint32(nil, uint32(math.Round(v*denominator))), uint32(denominator))
		d.store(tagXResolution+tiffTag(i), typeRational, 1, stored)
	}
	d.set(tagResolutionUnit, tiffInch)
}

const pngMetre = 1 // the one unit of a pHYs chunk

func pngResolution(data []byte) r2.Vec {
	body := pngBody(data, "pHYs")
	if len(body) != 9 || body[8] != pngMetre {
		return r2.Vec{}
	}
	return perInch(float64(binary.BigEndian.Uint32(body)), float64(binary.BigEndian.Uint32(body[4:])), centimetresAnInch/100)
}

// withPNGResolution adds a chunk after the header of a file that has none.
func withPNGResolution(file []byte, dpi r2.Vec) []byte {
	const headerEnd = len(pngMagic) + 12 + 13
	var body []byte
	for _, v := range []float64{dpi.X, dpi.Y} {
		body = binary.BigEndian.AppendUint32(body, uint32(math.Round(v*100/centimetresAnInch)))
	}
	return slices.Insert(file, headerEnd, appendPNGChunk(nil, "pHYs", append(body, pngMetre))...)
}

// The units of a JFIF segment.
const (
	jfifInch       = 1
	jfifCentimetre = 2
)

// jpegResolution reads the JFIF segment, which comes first, or else the EXIF block.
func jpegResolution(data []byte) r2.Vec {
	if hasMagic(data, "\xff\xd8\xff\xe0??JFIF\x00???????") {
		if units := map[byte]float64{jfifInch: 1, jfifCentimetre: centimetresAnInch}[data[13]]; units != 0 {
			return perInch(float64(binary.BigEndian.Uint16(data[14:])), float64(binary.BigEndian.Uint16(data[16:])), units)
		}
	}
	d, _ := readTIFFDirectory(bytes.TrimPrefix(jpegEXIF(data), []byte(exifHeader))) // a damaged block has no such fields
	return d.resolution()
}

// withJPEGResolution adds a JFIF segment to a file that has none.
func withJPEGResolution(file []byte, dpi r2.Vec) []byte {
	segment := append([]byte("\xff\xe0\x00\x10JFIF\x00\x01\x02"), jfifInch)
	for _, v := range []float64{dpi.X, dpi.Y} {
		segment = binary.BigEndian.AppendUint16(segment, uint16(math.Round(v)))
	}
	return slices.Insert(file, 2, append(segment, 0, 0)...) // and no thumbnail
}
