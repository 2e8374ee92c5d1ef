package frame

import (
	"image"

	"github.com/crescent/crescent/internal/jpeg"
)

func jpegConfig(data []byte) (image.Config, error) {
	size, err := jpeg.Size(data)
	return image.Config{Width: size.X, Height: size.Y}, err
}

func decodeJPEG(data []byte) (image.Image, error) { return new(jpeg.Decoder).Decode(data, 0) }

// jpegWith returns the format JPEG, decoded into the storage of d and halved so many times.
func jpegWith(d *jpeg.Decoder, halvings int) *format {
	f, _ := identify([]byte(jpegMagic))
	with := *f
	with.decode = func(data []byte) (image.Image, error) { return d.Decode(data, halvings) }
	return &with
}

func jpegEXIF(data []byte) []byte { return jpeg.EXIF(data) }
