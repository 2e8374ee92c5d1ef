package frame

import (
	"cmp"
	"image"
	"io"
	"iter"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/crescent/crescent/internal/msg"
)

// A Page is one picture of a file.
type Page struct {
	Image image.Image
	// DPI is the resolution across and down, in dots an inch. It is zero if that is unknown.
	DPI r2.Vec
}

// Pages returns the pages of a TIFF file, without its thumbnails, or the one picture that [Load]
// finds in any other. The resolution is read from TIFF, PNG and JPEG.
//
// The file is read when the loop starts, and each page is decoded when its turn comes, into
// pixels of its own. An error names the file and the page, and is the last value of the sequence.
func Pages(path string, limits *Limits) iter.Seq2[Page, error] {
	lim := limits.orDefaults()
	return func(yield func(Page, error) bool) {
		data, err := fromFile(path, func(r io.Reader) ([]byte, error) { return readPicture(r, lim) })
		if err != nil {
			yield(Page{}, err)
			return
		}
		f, _ := identify(data) // as readPicture has
		pages := f.tiffPages(data, lim)
		if f.name != "TIFF" {
			pages = func(yield func(Page, error) bool) { yield(f.page(data, lim)) }
		}
		number := 1
		for page, err := range pages {
			if err != nil {
				yield(Page{}, msg.Errorf("%s, page %d: %w", path, number, err))
				return
			}
			if number++; !yield(page, nil) {
				return
			}
		}
	}
}

// page is [format.picture] with the resolution.
func (f *format) page(data []byte, lim Limits) (Page, error) {
	img, err := f.picture(data, lim)
	if err != nil || f.resolution == nil {
		return Page{Image: img}, err
	}
	return Page{img, exifOrientation(f.exif(data)).turnDPI(f.resolution(data))}, nil
}

// tiffPages follows the chain of directories, until that ends or comes round again.
func (f *format) tiffPages(data []byte, lim Limits) iter.Seq2[Page, error] {
	const thumbnailOrMask = 1<<0 | 1<<2 // in SubfileType
	return func(yield func(Page, error) bool) {
		var scratch []byte
		room := len(data) / tiffEntrySize // directories that share their entries would cost the square of that
		d, err := readTIFFDirectory(data)
		for seen, link := map[uint32]bool{}, uint32(0); err == nil; d, err = d.following() {
			at := cmp.Or(link, d.order.Uint32(data[4:]))
			if room -= int(d.order.Uint16(data[at:])); room < 0 {
				err = msg.New("the TIFF's pages overlap")
				break
			}
			if len(seen) == 0 || d.value(tagSubfileType, 0)&thumbnailOrMask == 0 {
				if !yield(f.tiffPage(d, &scratch, lim)) {
					return
				}
			}
			if seen[at], link = true, d.next; link == 0 || seen[link] {
				return
			}
		}
		yield(Page{}, explain(f.name, err))
	}
}

// tiffPage puts one page through the checks of [format.picture].
func (f format) tiffPage(d tiffDirectory, scratch *[]byte, lim Limits) (Page, error) {
	p, err := newTIFFPage(d)
	if err != nil {
		return Page{}, explain(f.name, err)
	}
	f.config = func([]byte) (image.Config, error) { return image.Config{Width: p.size.X, Height: p.size.Y}, nil }
	f.decode = func([]byte) (image.Image, error) { return p.picture(scratch) }
	f.exif = nil
	img, err := f.picture(d.file, lim)
	if err != nil {
		return Page{}, err
	}
	return Page{d.orientation().upright(img), d.orientation().turnDPI(d.resolution())}, nil
}
