package frame

import (
	"bytes"
	"encoding/binary"
)

const exifHeader = "Exif\x00\x00"

// exifOrientation reads the orientation tag of an EXIF block, which is laid out
// as a TIFF file. A missing or damaged tag means that the picture is upright.
func exifOrientation(block []byte) orientation {
	const (
		entrySize      = 12
		orientationTag = 0x0112
		typeLong       = 4
	)
	block = bytes.TrimPrefix(block, []byte(exifHeader))
	var order binary.ByteOrder
	switch {
	case hasMagic(block, "II*\x00????"):
		order = binary.LittleEndian
	case hasMagic(block, "MM\x00*????"):
		order = binary.BigEndian
	default:
		return orientation{}
	}
	start := int64(order.Uint32(block[4:]))
	if start+2 > int64(len(block)) {
		return orientation{}
	}
	entries := block[start+2:]
	for n := order.Uint16(block[start:]); n > 0 && len(entries) >= entrySize; n, entries = n-1, entries[entrySize:] {
		if order.Uint16(entries) != orientationTag {
			continue
		}
		value := uint32(order.Uint16(entries[8:]))
		if order.Uint16(entries[2:]) == typeLong {
			value = order.Uint32(entries[8:])
		}
		if value < uint32(len(orientations)) {
			return orientations[value]
		}
	}
	return orientation{}
}

func noEXIF([]byte) []byte { return nil }

func tiffEXIF(data []byte) []byte { return data }

func pngEXIF(data []byte) []byte {
	for data = data[8:]; len(data) >= 12; { // length, name, body, checksum
		n := int64(binary.BigEndian.Uint32(data))
		if 12+n > int64(len(data)) {
			break
		}
		if string(data[4:8]) == "eXIf" {
			return data[8 : 8+n]
		}
		data = data[12+n:]
	}
	return nil
}

func webpEXIF(data []byte) []byte {
	for data = data[12:]; len(data) >= 8; { // name, length, body padded to an even size
		n := int64(binary.LittleEndian.Uint32(data[4:]))
		if 8+n > int64(len(data)) {
			break
		}
		if string(data[:4]) == "EXIF" {
			return data[8 : 8+n]
		}
		data = data[min(8+n+n&1, int64(len(data))):]
	}
	return nil
}
