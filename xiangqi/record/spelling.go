package record

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Other programs show a character reference as it stands. So where an encoding lacks an accented
// letter of a tag, the tag is written without accents, and a second one keeps it whole:
//
//	[Red "Nguyen Bao"]
//	[CrescentExactRed "1 Nguy&#7877;n B&#7843;o"]
const (
	exactPrefix  = "CrescentExact"
	exactVersion = "1"
)

// Respelled returns the tags of g that other programs will see otherwise than they are, each with
// the value that they will see, once it is saved under that name with those options. An encoding
// may lack a letter, and XQF has little room for a name. [Read] gives back the true values.
func Respelled(g *Game, name string, opts *WriteOptions) (seen Tags) {
	e, format := escaper{encoding: cmp.Or(opts, new(WriteOptions)).Encoding}, formatOf(name)
	if format == formatXQF {
		e.encoding = cmp.Or(e.encoding, GBK)
	}
	for _, tag := range g.Tags {
		value := tag.Value
		if i := xqfTextOf(tag.Name); format == formatXQF && i >= 0 {
			value = e.xqfText(tag, xqfTexts[i].size-1)
		} else if format != formatJSON && !e.canEncodeAll(value) {
			var text []byte
			for _, r := range e.legible(value) {
				text = e.appendRune(text, r, false)
			}
			value = string(text)
		}
		if value != tag.Value {
			seen = append(seen, Tag{tag.Name, value})
		}
	}
	return seen
}

func (e *escaper) canEncodeAll(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return !e.canEncode(r) })
}

// legible returns s without its accents if the encoding lacks any of them. What it lacks of other scripts stays.
func (e *escaper) legible(s string) string {
	lacked := func(r rune) bool { return (unicode.Is(unicode.Latin, r) || isAccent(r)) && !e.canEncode(r) }
	if !strings.ContainsFunc(s, lacked) {
		return s
	}
	if composed := norm.NFC.String(s); !strings.ContainsFunc(composed, lacked) {
		return composed
	}
	return withoutAccents(s)
}

func isAccent(r rune) bool { return 0x300 <= r && r <= 0x36f }

// Unicode does not take these letters apart.
var ownLetters = strings.NewReplacer("Đ", "D", "đ", "d", "Ð", "D", "ð", "d", "Ł", "L", "ł", "l", "Ø", "O", "ø", "o",
	"Æ", "Ae", "æ", "ae", "Œ", "Oe", "œ", "oe", "Þ", "Th", "þ", "th", "ß", "ss", "ı", "i")

func withoutAccents(s string) string {
	var out []rune
	for _, r := range norm.NFD.String(s) {
		if !isAccent(r) || len(out) == 0 || !unicode.Is(unicode.Latin, out[len(out)-1]) {
			out = append(out, r)
		}
	}
	return ownLetters.Replace(norm.NFC.String(string(out)))
}

// legibleTag writes one of the game's own tags.
func (p *printer) legibleTag(tag Tag) {
	value := p.legible(tag.Value)
	if p.tag(tag.Name, value); value != tag.Value {
		p.tag(exactPrefix+tag.Name, exactVersion+" "+tag.Value)
	}
}

// exactValue undoes legibleTag, unless another program has changed the tag since.
func (r *resolver) exactValue(name, value string) string {
	tag, _ := r.tag(exactPrefix + name)
	if exact, ok := strings.CutPrefix(r.text(tag.Value), exactVersion+" "); ok && withoutAccents(exact) == withoutAccents(value) {
		return exact
	}
	return value
}

// xqfText returns what stands for a tag in so many bytes of an XQF header. A person's
// middle names become initials before the end is cut off, which could make it another's name.
func (e *escaper) xqfText(tag Tag, room int) string {
	size := func(s string) int { raw, _ := e.encoding.encode([]byte(s)); return len(raw) }
	words := strings.Split(strings.Map(func(r rune) rune {
		if !e.canEncode(r) || !unicode.IsPrint(r) && !unicode.IsSpace(r) {
			return '?'
		} else if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, e.legible(tag.Value)), " ")
	if slices.Contains([]string{"Red", "Black", "Annotator", "Author"}, tag.Name) {
		for i, over := 1, size(strings.Join(words, " "))-room; i < len(words)-1 && over > 0; i++ {
			if word := words[i]; len(word) > 2 && 'A' <= word[0] && word[0] <= 'Z' {
				words[i], over = word[:1]+".", over-(size(word)-2)
			}
		}
	}
	text := strings.Join(words, " ")
	for i, r := range text {
		if room -= size(string(r)); room < 0 {
			return text[:i]
		}
	}
	return text
}
