package chinese

import (
	"cmp"
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

//go:embed messages.txt
var messagesText string

// An entry is one format string with its translation.
type entry struct {
	english string
	pattern *regexp.Regexp // has a group for each verb
	chinese string
	fixed   int // the length of english without its verbs
	use     use
}

// A use says where an entry applies. It is the prefix of the entry's line.
type use string

const (
	clause  use = ""   // to any clause of a message
	operand use = "~ " // only to an operand of another entry
	comment use = "+ " // only to a sentence in a record's comment
)

var (
	verb = regexp.MustCompile(`%[-+#\d.]*[a-zA-Z%]`)
	// A translation has {1} for the first operand as it is, and <1> for its translation.
	placeholder = regexp.MustCompile(`\{\d\}|<\d>`)
	joint       = regexp.MustCompile(`: |; |\. `) // between wrapped errors, or sentences
	sentence    = regexp.MustCompile(`[A-Z][^.]*\.`)

	patterns = sync.OnceValue(func() []entry { return mustParse(messagesText) })
)

// mustParse returns the entries with the most specific first.
func mustParse(text string) (entries []entry) {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		u := use(line[:2])
		if u != operand && u != comment {
			u = clause
		}
		english, chinese, ok := strings.Cut(line[len(u):], " => ")
		if !ok {
			panic(fmt.Sprintf("chinese: no translation in %q", line))
		}
		entries = append(entries, entry{english, compile(english), chinese, len(verb.ReplaceAllString(english, "")), u})
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(b.fixed, a.fixed) })
	return entries
}

// compile returns the pattern of what a format string prints. It ignores case, for a clause may begin a sentence.
func compile(format string) *regexp.Regexp {
	var b strings.Builder
	verbs := verb.FindAllString(format, -1)
	for i, text := range verb.Split(format, -1) {
		b.WriteString(regexp.QuoteMeta(text))
		if i == len(verbs) {
			break
		}
		switch v := verbs[i]; v[len(v)-1] {
		case '%':
			b.WriteString("%")
		case 'd', 'f', 'g':
			b.WriteString(`([-+]?\d[\d.e+-]*)`)
		case 'q':
			b.WriteString(`("(?:[^"\\]|\\.)*")`)
		case 'v', 'c': // a word or a few, but no clause
			b.WriteString(`([^:;,()]+?) *`)
		case 's': // a name or a path, but no chain of errors
			b.WriteString(`((?:[^:]|:\S)+?)`)
		default:
			b.WriteString(`(.+?)`)
		}
	}
	return regexp.MustCompile("(?i)^" + b.String() + "$")
}

// maxLine is the length beyond which a line is not one of ours, and not worth the search.
const maxLine = 2048

// Translate returns a message in Chinese, line by line. File names, quoted input and
// other text of the user's within it stay as they are.
func Translate(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if message := strings.TrimLeftFunc(line, unicode.IsSpace); len(line) <= maxLine {
			lines[i] = line[:len(line)-len(message)] + translate(message, clause)
		}
	}
	return strings.Join(lines, "\n")
}

// TranslateComment translates the sentences that the tracker wrote into a comment, and leaves a person's alone.
func TranslateComment(text string) string {
	return sentence.ReplaceAllStringFunc(text, func(english string) string {
		chinese, _ := lookUp(english, comment)
		return cmp.Or(chinese, english)
	})
}

// MarksDoubt reports whether a comment holds the tracker's sentence on an unsure move, in English or translated.
func MarksDoubt(text string) bool {
	return strings.Contains(text, "Doubtful:") || strings.Contains(text, "存疑：")
}

// translate takes a message as a whole if it can, and otherwise as its first clause and the rest.
func translate(message string, u use) string {
	if message == "" {
		return ""
	}
	if chinese, ok := lookUp(message, u); ok {
		return chinese
	}
	if words, ok := strings.CutSuffix(message, "."); ok {
		if chinese, ok := lookUp(words, u); ok {
			return chinese + "。"
		}
	}
	const mostJoints = 4 // a clause may itself hold some
	joints := joint.FindAllStringIndex(message, mostJoints)
	if joints == nil {
		return message
	}
	for _, at := range slices.Backward(joints) {
		head, tail, mark := message[:at[0]], message[at[1]:], message[at[0]:at[1]]
		if chinese, ok := lookUp(head, clause); ok {
			return chinese + map[string]string{": ": "：", "; ": "；", ". ": "。"}[mark] + translate(tail, clause)
		}
	}
	rest := joints[0][1]
	return message[:rest] + translate(message[rest:], clause)
}

func lookUp(message string, u use) (string, bool) {
	for _, e := range patterns() {
		if e.use != u && (e.use != clause || u == comment) {
			continue
		}
		if operands := e.pattern.FindStringSubmatch(message); operands != nil {
			return placeholder.ReplaceAllStringFunc(e.chinese, func(p string) string {
				if p[0] == '<' {
					return translate(operands[p[1]-'0'], operand)
				}
				return operands[p[1]-'0']
			}), true
		}
	}
	return "", false
}
