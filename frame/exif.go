package frame

import "bytes"

const exifHeader = "Exif\x00\x00"

// exifOrientation reads the orientation tag of an EXIF block, which is laid out
// as a TIFF file. A missing or damaged tag means that the picture is upright.
func exifOrientation(block []byte) orientation {
	d, _ := readTIFFDirectory(bytes.TrimPrefix(block, []byte(exifHeader))) // the tag may come before the damage
	return d.orientation()
}

func (d *tiffDirectory) orientation() orientation {
	if value := d.value(tagOrientation, 1); value < uint32(len(orientations)) {
		return orientations[value]
	}
	return orientation{}
}

func tiffEXIF(data []byte) []byte { return data }
