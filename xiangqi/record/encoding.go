package record

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"

	"github.com/crescent/crescent/internal/msg"
)

// An Encoding is a way to store text. Those with a constant can be written and
// are detected, as UTF-16 is. [Encoding.UnmarshalText] gives others for reading.
type Encoding uint8

// The encodings.
const (
	Auto Encoding = iota // detected when reading; when writing, UTF-8, or GBK in XQF
	UTF8
	GBK // read as its superset, GB18030
	Big5
	Windows1252

	utf16LE
	utf16BE
)

var encodingNames = [...]string{"auto", "utf-8", "gbk", "big5", "windows-1252"}

// charsets is indexed by Encoding.
var charsets = slices.Concat([]encoding.Encoding{
	GBK: simplifiedchinese.GBK, Big5: traditionalchinese.Big5, Windows1252: charmap.Windows1252,
	utf16LE: unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
	utf16BE: unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
}, []encoding.Encoding{simplifiedchinese.HZGB2312}, charmap.All, japanese.All, korean.All)

// String returns the encoding's name in lower case.
func (e Encoding) String() string {
	if int(e) < len(encodingNames) {
		return encodingNames[e]
	}
	if charset := e.charset(); charset != nil {
		if name, err := htmlindex.Name(charset); err == nil {
			return name
		}
		if name, err := ianaindex.IANA.Name(charset); err == nil {
			return strings.ToLower(name)
		}
	}
	return fmt.Sprintf("Encoding(%d)", e)
}

// MarshalText implements [encoding.TextMarshaler].
func (e Encoding) MarshalText() ([]byte, error) { return []byte(e.String()), nil }

// UnmarshalText accepts "auto" and, in either case, the names that browsers or
// IANA give to the encodings of golang.org/x/text, such as windows-1258.
func (e *Encoding) UnmarshalText(text []byte) error {
	switch strings.ReplaceAll(strings.ToLower(string(text)), "-", "") {
	case "auto":
		*e = Auto
	case "utf8":
		*e = UTF8
	case "gbk", "gb2312", "gb18030", "cp936":
		*e = GBK
	case "big5", "cp950":
		*e = Big5
	case "windows1252", "cp1252", "latin1":
		*e = Windows1252
	default:
		named, ok := encodingNamed(string(text))
		if !ok {
			return msg.Errorf("unknown encoding %q: want auto, or a name such as utf-8, gbk, big5 or windows-1258", text)
		}
		*e = named
	}
	return nil
}

func encodingNamed(name string) (Encoding, bool) {
	for _, lookUp := range []func(string) (encoding.Encoding, error){htmlindex.Get, ianaindex.IANA.Encoding} {
		charset, _ := lookUp(name) // nil if the name is unknown
		if charset == unicode.UTF8 {
			return UTF8, true
		}
		if i := slices.Index(charsets, charset); i >= 0 && charset != nil {
			return Encoding(i), true
		}
	}
	return Auto, false
}

// charset returns nil for UTF-8.
func (e Encoding) charset() encoding.Encoding {
	if int(e) >= len(charsets) {
		return nil
	}
	return charsets[e]
}

func (e Encoding) isUTF16() bool { return e == utf16LE || e == utf16BE }

// checkWritable refuses an encoding that reading would not detect.
func (e Encoding) checkWritable() error {
	if e > Windows1252 {
		return msg.Errorf("%v can be read but not written: choose utf-8, gbk, big5 or windows-1252", e)
	}
	return nil
}

// decoder returns one that gives valid UTF-8.
func (e Encoding) decoder() *encoding.Decoder {
	switch charset := e.charset(); {
	case e == GBK:
		return simplifiedchinese.GB18030.NewDecoder()
	case charset != nil:
		return charset.NewDecoder()
	}
	return unicode.UTF8.NewDecoder()
}

// decode returns valid UTF-8.
func (e Encoding) decode(raw []byte) []byte {
	if e.charset() == nil && utf8.Valid(raw) {
		return raw
	}
	text, err := e.decoder().Bytes(raw)
	switch {
	case err != nil:
		return bytes.ToValidUTF8(raw, []byte("\ufffd"))
	case e.charset() == charmap.Windows1258: // which stores a vowel and its tone apart
		return norm.NFC.Bytes(text)
	}
	return text
}

// encode fails if the encoding lacks a character of text.
func (e Encoding) encode(text []byte) ([]byte, error) {
	if charset := e.charset(); charset != nil {
		return charset.NewEncoder().Bytes(text)
	}
	return text, nil
}
