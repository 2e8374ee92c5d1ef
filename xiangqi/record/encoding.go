package record

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"
)

// An Encoding is a way to store text. UTF-16 has no name here, because it is
// always recognised and never written.
type Encoding uint8

// The encodings.
const (
	Auto Encoding = iota // detected when reading, UTF-8 when writing
	UTF8
	GBK // read as its superset, GB18030
	Big5
	Windows1252
)

var encodingNames = [...]string{"auto", "utf-8", "gbk", "big5", "windows-1252"}

// String returns the encoding's name in lower case.
func (e Encoding) String() string {
	if int(e) >= len(encodingNames) {
		return fmt.Sprintf("Encoding(%d)", e)
	}
	return encodingNames[e]
}

// MarshalText implements [encoding.TextMarshaler].
func (e Encoding) MarshalText() ([]byte, error) { return []byte(e.String()), nil }

// UnmarshalText accepts an encoding's usual names in either case.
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
		return fmt.Errorf("unknown encoding %q: want auto, utf-8, gbk, big5 or windows-1252", text)
	}
	return nil
}

// charset returns nil for UTF-8.
func (e Encoding) charset() encoding.Encoding {
	switch e {
	case GBK:
		return simplifiedchinese.GBK
	case Big5:
		return traditionalchinese.Big5
	case Windows1252:
		return charmap.Windows1252
	}
	return nil
}

// decode returns valid UTF-8.
func (e Encoding) decode(raw []byte) []byte {
	charset := e.charset()
	if e == GBK {
		charset = simplifiedchinese.GB18030
	}
	if charset != nil {
		if text, err := charset.NewDecoder().Bytes(raw); err == nil {
			return text
		}
	}
	if utf8.Valid(raw) {
		return raw
	}
	return bytes.ToValidUTF8(raw, []byte("\ufffd"))
}
