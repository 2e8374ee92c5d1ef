package record

import (
	"encoding/json"
	"io"
	"regexp"
	"strings"
)

// jsonStart matches an object with a key of ours, or an array of them.
var jsonStart = regexp.MustCompile(`(?s)^(\[\s*)?\{\s*("\w+"\s*:.*?)?"(start|final)_fen"\s*:`)

// hasStart reports whether an object has a start position of its own, and not just somewhere inside.
func hasStart(object string) bool {
	var keys struct {
		Start *string `json:"start_fen"`
	}
	return json.Unmarshal([]byte(object), &keys) == nil && keys.Start != nil
}

// skipBetweenObjects passes over space and the signs of an array, and reports whether more follows.
func (p *jsonParser) skipBetweenObjects() bool {
	for p.src.skipSpace() {
		if !strings.ContainsRune("[,]", rune(p.src.text[0])) {
			return true
		}
		p.src.take(1)
		p.inArray = true
	}
	return false
}

// takeObject consumes one value, on any number of lines. If that is damaged, it consumes
// all up to the next line that starts an object, so that the later games are still read.
func (p *jsonParser) takeObject() string {
	decoder := json.NewDecoder(&peeker{src: p.src})
	if decoder.Decode(new(json.RawMessage)) != nil {
		return p.src.take(p.src.index(0, "\n{"))
	}
	return p.src.take(int(decoder.InputOffset()))
}

// A peeker reads a source without consuming it.
type peeker struct {
	src    *source
	offset int
}

func (r *peeker) Read(p []byte) (int, error) {
	if r.offset == len(r.src.text) && !r.src.fill() {
		return 0, io.EOF
	}
	n := copy(p, r.src.text[r.offset:])
	r.offset += n
	return n, nil
}
