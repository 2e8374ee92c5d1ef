package record

import (
	"bytes"
	"fmt"
	"strings"
	"sync"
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

// A detector decodes text whose encoding may change from game to game, as it
// does where files were joined.
type detector struct {
	forced Encoding
	last   Encoding // of the latest text that was not UTF-8
}

// appendText decodes raw, which ends between two characters.
func (d *detector) appendText(dst, raw []byte) []byte {
	if d.forced != Auto {
		return append(dst, d.forced.decode(raw)...)
	}
	if d.last == Auto && utf8.Valid(raw) {
		return append(dst, raw...)
	}
	for len(raw) > 0 {
		n := firstGameLength(raw)
		dst = append(dst, d.detect(raw[:n]).decode(raw[:n])...)
		raw = raw[n:]
	}
	return dst
}

// firstGameLength returns the offset of the first tag line that follows a line
// of another kind.
func firstGameLength(raw []byte) int {
	offset, afterOther := 0, false
	for line := range bytes.Lines(raw) {
		tag := bytes.HasPrefix(bytes.TrimPrefix(line, []byte("\ufeff")), []byte("["))
		if tag && afterOther {
			break
		}
		afterOther = afterOther || !tag && len(bytes.TrimSpace(line)) > 0
		offset += len(line)
	}
	return offset
}

// detect weighs the evidence for each encoding. Validity cannot choose, since
// nearly all Big5 is valid GB18030.
func (d *detector) detect(raw []byte) Encoding {
	if d.isUTF8(raw) {
		return UTF8
	}
	var score [len(encodingNames)]int
	score[d.last] += 3
	familiar := familiarPairs()
	afterLetter := false
	for i := 0; i < len(raw); i++ {
		lead, trail := raw[i], byte(0)
		if lead < utf8.RuneSelf {
			afterLetter = 'a' <= lead|0x20 && lead|0x20 <= 'z'
			continue
		}
		if i+1 < len(raw) {
			trail = raw[i+1]
		}
		if trail < 0x40 || trail < utf8.RuneSelf && afterLetter {
			score[Windows1252] += 3
			continue
		}
		i++
		afterLetter = false
		// The ranges hold each standard's punctuation and everyday characters.
		if trail >= 0xa1 && (0xa1 <= lead && lead <= 0xa3 || 0xb0 <= lead && lead <= 0xd7) {
			score[GBK] += 2
		}
		if 0xa1 <= lead && lead <= 0xc6 && (trail < 0x7f || trail >= 0xa1) {
			score[Big5] += 2
		}
		if lead < 0xa1 || 0x7f < trail && trail < 0xa1 { // impossible in Big5
			score[GBK] += 2
		}
		known := familiar[uint16(lead)<<8|uint16(trail)]
		score[GBK] += 6 * int(known>>GBK&1)
		score[Big5] += 6 * int(known>>Big5&1)
	}
	d.last = GBK
	for _, e := range []Encoding{Big5, Windows1252} {
		if score[e] > score[d.last] {
			d.last = e
		}
	}
	return d.last
}

// isUTF8 tolerates a few bad bytes among many good characters.
func (d *detector) isUTF8(raw []byte) bool {
	short, long, bad := 0, 0, 0
	for len(raw) > 0 {
		r, n := utf8.DecodeRune(raw)
		switch {
		case r == utf8.RuneError && n == 1:
			bad++
		case n == 2:
			short++
		case n > 2:
			long++
		}
		if raw = raw[n:]; bad > 16+long {
			return false
		}
	}
	// A short name in GBK can pass for two-byte UTF-8.
	if long == 0 && short > 0 && (d.last == GBK || d.last == Big5) {
		return false
	}
	return bad*4 <= long
}

// familiar holds the characters of moves, then words and surnames that are
// common in records.
const familiar = "帅帥将將仕士相象马馬车車炮砲兵卒进進退平前后後中一二三四五六七八九１２３４５６７８９" +
	"红紅黑胜勝负負和棋局赛賽杯盃年月日全国國个個人团團体體锦錦标標第届屆轮輪大师師队隊先手的是不方" +
	"北京上海广廣东東州江河湖南台臺湾灣香港省市王李张張刘劉陈陳杨楊黄黃赵趙吴吳周徐孙孫胡林许許吕呂郑鄭谢謝洪柳华華"

// familiarPairs has, for each pair of bytes, the bit 1<<e set if the pair is a
// familiar character in the encoding e.
var familiarPairs = sync.OnceValue(func() *[1 << 16]uint8 {
	var table [1 << 16]uint8
	for _, e := range []Encoding{GBK, Big5} {
		encoder := e.charset().NewEncoder()
		for _, r := range familiar {
			if pair, err := encoder.String(string(r)); err == nil && len(pair) == 2 {
				table[uint16(pair[0])<<8|uint16(pair[1])] |= 1 << e
			}
		}
	}
	return &table
})
