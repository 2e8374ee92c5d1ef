package frame

import (
	"bytes"
	"cmp"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"io"
	"iter"
	"path/filepath"
	"strings"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/atomicfile"
	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/internal/pixels"
)

// ErrCannotSave reports a name, a picture or an option that no file can be written for.
var ErrCannotSave = msg.New("cannot be saved")

// SaveOptions adjust [Save] and [SavePages]. Nil and zero mean the defaults.
type SaveOptions struct {
	// DPI is the resolution, from 1 to 65535 dots an inch, of a page that has none of its own.
	// By default none is recorded.
	DPI float64
	// Quality is that of a JPEG, from 1 to 100. The default is 90.
	Quality int
}

// Save writes a picture in the format that the extension of path names: .png, .tif, .tiff, .jpg
// or .jpeg. It replaces a file whole, and after any error an old one is untouched.
//
// PNG and TIFF keep 16 bits and alpha, and take a mask at a bit to a pixel, with its foreground
// white. As TIFF a mask, or a grey picture that has only black and white, is compressed by
// Group 4, and any other by Deflate. JPEG lays what is transparent on white. It refuses
// 16-bit grey, such as depths or labels, whose values it would lose.
func Save(path string, img image.Image, opts *SaveOptions) error {
	return SavePages(path, func(yield func(Page, error) bool) { yield(Page{Image: img}, nil) }, opts)
}

// SavePages is like [Save] for one page or more, which only a TIFF can hold. It writes each before
// it asks for the next. If the sequence gives an error, it returns that and saves nothing.
// The pages may come from the file that they replace.
func SavePages(path string, pages iter.Seq2[Page, error], opts *SaveOptions) error {
	o := *cmp.Or(opts, new(SaveOptions))
	refuse := func(cause error) error { return msg.Errorf("%s %w: %w", path, ErrCannotSave, cause) }
	var encode func(Page) ([]byte, error) // the next part of the file
	var tiff tiffWriter
	switch strings.ToLower(filepath.Ext(path)) {
	case ".png":
		encode = encodePNG
	case ".jpg", ".jpeg":
		encode = o.encodeJPEG
	case ".tif", ".tiff":
		encode = tiff.add
	default:
		return refuse(msg.New("its name must end in .png, .tif or .jpg"))
	}
	return atomicfile.Write(path, func(w io.Writer) error {
		saved := 0
		for page, err := range pages {
			if err != nil {
				return err
			}
			if saved++; saved > 1 && !tiff.started() {
				return refuse(msg.New("only a TIFF holds several pages"))
			}
			if page.DPI == (r2.Vec{}) {
				page.DPI = r2.Vec{X: o.DPI, Y: o.DPI}
			}
			if err := page.check(); err != nil {
				return refuse(err)
			}
			part, err := encode(page)
			if err != nil {
				return refuse(err)
			}
			if _, err := w.Write(part); err != nil {
				return err
			}
		}
		if saved == 0 {
			return refuse(msg.New("there are no pages"))
		}
		_, err := w.Write(tiff.end())
		return err
	})
}

func (p Page) check() error {
	if p.Image == nil || p.Image.Bounds().Empty() {
		return msg.New("the picture is empty")
	}
	if p.DPI != (r2.Vec{}) && !(min(p.DPI.X, p.DPI.Y) >= 1 && max(p.DPI.X, p.DPI.Y) <= maxDPI) {
		return msg.Errorf("its resolution of %g×%g is not from 1 to %d dots an inch", p.DPI.X, p.DPI.Y, maxDPI)
	}
	return nil
}

func encodePNG(p Page) ([]byte, error) {
	var file bytes.Buffer
	img := p.Image
	if _, paletted := img.(image.PalettedImage); !paletted {
		img = standard(img) // or the encoder would take 16 bits for any type that it does not know
	}
	if err := png.Encode(&file, img); err != nil || p.DPI == (r2.Vec{}) {
		return file.Bytes(), err
	}
	return withPNGResolution(file.Bytes(), p.DPI), nil
}

func (o SaveOptions) encodeJPEG(p Page) ([]byte, error) {
	if o.Quality < 0 || o.Quality > 100 {
		return nil, msg.Errorf("a quality of %d is not from 1 to 100", o.Quality)
	}
	img := p.Image
	if _, direct := img.(*image.YCbCr); !direct {
		img = pixels.OnWhite(standard(img))
	}
	if img.ColorModel() == color.Gray16Model {
		return nil, msg.New("JPEG would lose its 16-bit levels; save it as PNG or TIFF")
	}
	var file bytes.Buffer
	if err := jpeg.Encode(&file, img, &jpeg.Options{Quality: cmp.Or(o.Quality, 90)}); err != nil || p.DPI == (r2.Vec{}) {
		return file.Bytes(), err
	}
	return withJPEGResolution(file.Bytes(), p.DPI), nil
}

// standard returns img as a Gray, an RGBA or an NRGBA, or as the like of 16 bits.
func standard(img image.Image) image.Image {
	switch img.(type) {
	case *image.Gray, *image.Gray16, *image.RGBA, *image.RGBA64, *image.NRGBA, *image.NRGBA64:
		return img
	}
	var deep draw.Image
	switch r, model := img.Bounds(), img.ColorModel(); {
	case isGrey(model):
		return pixels.Gray(nil, img, pixels.Luma)
	case !pixels.Deep(img):
		return pixels.RGBA(nil, img)
	case model == color.Gray16Model:
		deep = image.NewGray16(r)
	default:
		deep = image.NewRGBA64(r)
	}
	draw.Draw(deep, deep.Bounds(), img, deep.Bounds().Min, draw.Src)
	return deep
}

// isGrey reports whether a model has only opaque greys of 8 bits, as a mask's has.
func isGrey(model color.Model) bool {
	palette, ok := model.(color.Palette)
	for _, c := range palette {
		if r, g, b, a := c.RGBA(); r != g || g != b || a != 0xffff {
			return false
		}
	}
	return ok || model == color.GrayModel
}
