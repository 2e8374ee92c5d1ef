package frame

import (
	"encoding/binary"
	"io"
	"maps"
	"slices"

	"github.com/crescent/crescent/internal/msg"
)

// A tiffTag names a field of a TIFF directory, by its number in TIFF 6.0.
type tiffTag uint16

const (
	tagSubfileType     tiffTag = 254
	tagWidth           tiffTag = 256
	tagHeight          tiffTag = 257
	tagBitsPerSample   tiffTag = 258
	tagCompression     tiffTag = 259
	tagPhotometric     tiffTag = 262
	tagFillOrder       tiffTag = 266
	tagStripOffsets    tiffTag = 273
	tagOrientation     tiffTag = 274
	tagSamplesPerPixel tiffTag = 277
	tagRowsPerStrip    tiffTag = 278
	tagStripByteCounts tiffTag = 279
	tagXResolution     tiffTag = 282
	tagYResolution     tiffTag = 283
	tagPlanar          tiffTag = 284
	tagT4Options       tiffTag = 292
	tagResolutionUnit  tiffTag = 296
	tagPredictor       tiffTag = 317
	tagColorMap        tiffTag = 320
	tagTileWidth       tiffTag = 322
	tagTileHeight      tiffTag = 323
	tagTileOffsets     tiffTag = 324
	tagTileByteCounts  tiffTag = 325
	tagSubIFDs         tiffTag = 330
	tagExtraSamples    tiffTag = 338
	tagSampleFormat    tiffTag = 339
	tagDNGVersion      tiffTag = 50706
)

// The types of a field that hold whole numbers, and the one of fractions.
const (
	typeByte     = 1
	typeShort    = 3
	typeLong     = 4
	typeRational = 5
)

// A tiffField is an entry of a directory after its tag: two bytes of type, four
// of count, and four that hold the values or say where they are.
type tiffField [10]byte

const tiffEntrySize = 2 + len(tiffField{})

type byteOrder interface {
	binary.ByteOrder
	binary.AppendByteOrder
}

// A tiffDirectory is a directory of a TIFF file or an EXIF block.
type tiffDirectory struct {
	file   []byte
	base   uint32 // where that starts, in a file that is written in parts
	order  byteOrder
	fields map[tiffTag]tiffField
	next   uint32 // where the next directory starts, or 0
}

// readTIFFDirectory returns the first directory. The fields that are whole come also with an error.
func readTIFFDirectory(file []byte) (tiffDirectory, error) {
	d := tiffDirectory{file: file, order: binary.LittleEndian}
	switch {
	case len(file) < 8:
		return d, io.ErrUnexpectedEOF
	case hasMagic(file, "MM\x00*"):
		d.order = binary.BigEndian
	case !hasMagic(file, "II*\x00"):
		return d, msg.New("no TIFF header")
	}
	d.next = d.order.Uint32(file[4:])
	return d.following()
}

// following returns the directory at d.next, as [readTIFFDirectory] does the first.
func (d tiffDirectory) following() (tiffDirectory, error) {
	file, start := d.file, int64(d.next)
	d.fields, d.next = nil, 0
	if start+2 > int64(len(file)) {
		return d, io.ErrUnexpectedEOF
	}
	entries := file[start+2:]
	d.fields = map[tiffTag]tiffField{}
	for range d.order.Uint16(file[start:]) {
		if len(entries) < tiffEntrySize {
			return d, io.ErrUnexpectedEOF
		}
		if tag := tiffTag(d.order.Uint16(entries)); !d.has(tag) {
			d.fields[tag] = tiffField(entries[2:])
		}
		entries = entries[tiffEntrySize:]
	}
	if len(entries) >= 4 {
		d.next = d.order.Uint32(entries)
	}
	return d, nil
}

func (d *tiffDirectory) has(tag tiffTag) bool {
	_, ok := d.fields[tag]
	return ok
}

// stored returns the bytes of a field's whole numbers and the size of one. There
// are none if the field is missing, of another type or cut off.
func (d *tiffDirectory) stored(tag tiffTag) (values []byte, size int) {
	field := d.fields[tag]
	switch d.order.Uint16(field[:]) {
	case typeByte:
		size = 1
	case typeShort:
		size = 2
	case typeLong:
		size = 4
	}
	length, at := int64(size)*int64(d.order.Uint32(field[2:])), int64(d.order.Uint32(field[6:]))
	switch {
	case length <= 4:
		return field[6:][:length], size
	case at+length <= int64(len(d.file)):
		return d.file[at:][:length], size
	}
	return nil, size
}

func (d *tiffDirectory) number(stored []byte) uint32 {
	switch len(stored) {
	case 1:
		return uint32(stored[0])
	case 2:
		return uint32(d.order.Uint16(stored))
	}
	return d.order.Uint32(stored)
}

// value returns a field's first number, or otherwise if it has none.
func (d *tiffDirectory) value(tag tiffTag, otherwise uint32) uint32 {
	if stored, size := d.stored(tag); len(stored) > 0 {
		return d.number(stored[:size])
	}
	return otherwise
}

func (d *tiffDirectory) values(tag tiffTag) []uint32 {
	stored, size := d.stored(tag)
	if len(stored) == 0 {
		return nil
	}
	values := make([]uint32, 0, len(stored)/size)
	for one := range slices.Chunk(stored, size) {
		values = append(values, d.number(one))
	}
	return values
}

// clone returns a directory whose fields can change apart from d's. The two share
// the spare capacity of the file, so d must rest while the clone is in use.
func (d *tiffDirectory) clone() *tiffDirectory {
	c := *d
	c.fields = maps.Clone(d.fields)
	return &c
}

// set replaces a field, and appends to the file what does not fit in it. No
// values remove the field.
func (d *tiffDirectory) set(tag tiffTag, values ...uint32) {
	if len(values) == 0 {
		delete(d.fields, tag)
		return
	}
	var stored []byte
	kind := uint16(typeShort) // the only type that some fields may have
	if slices.Max(values) > 0xffff {
		kind = typeLong
	}
	for _, v := range values {
		if kind == typeShort {
			stored = d.order.AppendUint16(stored, uint16(v))
		} else {
			stored = d.order.AppendUint32(stored, v)
		}
	}
	d.store(tag, kind, len(values), stored)
}

func (d *tiffDirectory) store(tag tiffTag, kind uint16, count int, stored []byte) {
	var field tiffField
	d.order.PutUint16(field[:], kind)
	d.order.PutUint32(field[2:], uint32(count))
	if copy(field[6:], stored) < len(stored) {
		d.order.PutUint32(field[6:], d.base+uint32(len(d.file)))
		d.file = append(d.file, stored...)
	}
	d.fields[tag] = field
}

// fraction returns a field's first number, which need not be whole, or else 0.
func (d *tiffDirectory) fraction(tag tiffTag) float64 {
	field := d.fields[tag]
	at := int64(d.order.Uint32(field[6:]))
	if d.order.Uint16(field[:]) != typeRational || at+8 > int64(len(d.file)) || d.order.Uint32(d.file[at+4:]) == 0 {
		return float64(d.value(tag, 0))
	}
	return float64(d.order.Uint32(d.file[at:])) / float64(d.order.Uint32(d.file[at+4:]))
}

// rewrite returns the file with the directory as it now is for its only one. It
// changes the file's header in place.
func (d *tiffDirectory) rewrite() []byte {
	file := d.appendFields(d.file)
	d.order.PutUint32(file[4:], uint32(len(d.file)))
	return d.order.AppendUint32(file, 0)
}

// appendFields appends all of the directory but where the next one starts.
func (d *tiffDirectory) appendFields(file []byte) []byte {
	file = d.order.AppendUint16(file, uint16(len(d.fields)))
	for _, tag := range slices.Sorted(maps.Keys(d.fields)) {
		field := d.fields[tag]
		file = append(d.order.AppendUint16(file, uint16(tag)), field[:]...)
	}
	return file
}
