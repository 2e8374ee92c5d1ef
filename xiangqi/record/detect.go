package record

import (
	"bytes"
	"slices"
	"sync"
	"unicode/utf8"
)

// A game with little text does not show its encoding, so one that is not
// written in UTF-8 has a tag with a version and a known word. Unlike the name
// of an encoding, that stays true when an editor saves the file in another.
const encodingTag = "CrescentEncoding"

var encodingSamples = map[Encoding]string{GBK: "1 象棋", Big5: "1 象棋", Windows1252: "1 échecs"}

// A detector decodes text whose encoding may change from game to game, as it
// does where files were joined.
type detector struct {
	forced   Encoding
	last     Encoding // of the latest text that was not UTF-8
	shown    Encoding // by the latest text that was not ASCII
	declared Encoding // by the game in hand
	pastTags bool     // of the game in hand
}

// appendText decodes raw, which ends between two characters.
func (d *detector) appendText(dst, raw []byte) []byte {
	if d.forced != Auto {
		return append(dst, d.forced.decode(raw)...)
	}
	if d.last == Auto && utf8.Valid(raw) {
		d.show(UTF8, raw)
		return append(dst, raw...)
	}
	for len(raw) > 0 {
		n := d.restOfGame(raw)
		e := d.declared
		if e == Auto {
			e = d.detect(raw[:n])
		}
		d.show(e, raw[:n])
		dst = append(dst, e.decode(raw[:n])...)
		if raw = raw[n:]; len(raw) > 0 {
			d.declared, d.pastTags = Auto, false
		}
	}
	return dst
}

func (d *detector) show(e Encoding, raw []byte) {
	if d.shown != e && slices.ContainsFunc(raw, notASCII) {
		d.shown = e
	}
}

func notASCII(c byte) bool { return c >= utf8.RuneSelf }

// restOfGame returns the offset at which the tags of another game begin.
func (d *detector) restOfGame(raw []byte) (n int) {
	for line := range bytes.Lines(raw) {
		tag := bytes.HasPrefix(bytes.TrimPrefix(line, []byte("\ufeff")), []byte("["))
		if tag && d.pastTags {
			break
		}
		d.pastTags = d.pastTags || !tag && len(bytes.TrimSpace(line)) > 0
		if e := declaredBy(line); e != Auto {
			d.declared, d.last = e, e
		}
		n += len(line)
	}
	return n
}

// declaredBy returns the encoding that a line shows if it is the encodingTag, or else Auto.
func declaredBy(line []byte) Encoding {
	if value, ok := bytes.CutPrefix(line, []byte("["+encodingTag+` "`)); ok {
		for e, sample := range encodingSamples {
			if bytes.HasPrefix(e.decode(value), []byte(sample)) {
				return e
			}
		}
	}
	return Auto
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
