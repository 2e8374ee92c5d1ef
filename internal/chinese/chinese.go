// Package chinese translates the project's English messages into simplified Chinese.
//
// The libraries format their errors, reasons and comments in English, and callers
// wrap them in more. So a message is translated once it is finished, by finding the
// format string that made it in messages.txt. What is not found stays in English.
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
	fixed   int  // the length of english without its verbs
	operand bool // it applies only to an operand of another entry
}

var (
	verb = regexp.MustCompile(`%[-+#\d.]*[a-zA-Z%]`)
	// A translation has {1} for the first operand as it is, and <1> for its translation.
	placeholder = regexp.MustCompile(`\{\d\}|<\d>`)
	// Wrapped errors, and the sentences of a comment, are joined by these.
	joint = regexp.MustCompile(`: |; |\. `)
	// PGN comments hold commands for programs, such as [%egt 0:01:05].
	command = regexp.MustCompile(`\s*\[%[^\]]*\]\s*`)

	catalog = sync.OnceValue(func() []entry { return mustParse(messagesText) })
)

// mustParse returns the entries with the most specific first.
func mustParse(text string) (entries []entry) {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		line, operand := strings.CutPrefix(line, "~ ")
		english, chinese, ok := strings.Cut(line, " => ")
		if !ok {
			panic(fmt.Sprintf("chinese: no translation in %q", line))
		}
		entries = append(entries, entry{english, compile(english), chinese, len(verb.ReplaceAllString(english, "")), operand})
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

// Translate returns text in Chinese, line by line. File names, quoted input and
// other text of the user's stay as they are.
func Translate(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if len(line) > maxLine {
			continue
		}
		commands := append(command.FindAllString(line, -1), "")
		var b strings.Builder
		for j, part := range command.Split(line, -1) {
			message := strings.TrimLeftFunc(part, unicode.IsSpace)
			b.WriteString(part[:len(part)-len(message)] + translate(message, false) + commands[j])
		}
		lines[i] = b.String()
	}
	return strings.Join(lines, "\n")
}

// translate takes a message as a whole if it can, and otherwise as its first clause and the rest.
func translate(message string, operand bool) string {
	if message == "" {
		return ""
	}
	if chinese, ok := lookUp(message, operand); ok {
		return chinese
	}
	if sentence, ok := strings.CutSuffix(message, "."); ok {
		if chinese, ok := lookUp(sentence, operand); ok {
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
		if chinese, ok := lookUp(head, false); ok {
			return chinese + map[string]string{": ": "：", "; ": "；", ". ": "。"}[mark] + translate(tail, false)
		}
	}
	rest := joints[0][1]
	return message[:rest] + translate(message[rest:], false)
}

func lookUp(message string, operand bool) (string, bool) {
	for _, e := range catalog() {
		if e.operand && !operand {
			continue
		}
		if operands := e.pattern.FindStringSubmatch(message); operands != nil {
			return placeholder.ReplaceAllStringFunc(e.chinese, func(p string) string {
				if p[0] == '<' {
					return translate(operands[p[1]-'0'], true)
				}
				return operands[p[1]-'0']
			}), true
		}
	}
	return "", false
}
