package live

import (
	"net/http"
	"strings"

	"github.com/crescent/crescent/internal/chinese"
	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi"
)

// A language is that of the messages in an answer.
type language uint8

const (
	english language = iota
	simplifiedChinese
	numLanguages
)

// languageOf goes by the parameter "lang", and for a page that is being opened by the browser's language.
func languageOf(r *http.Request) language {
	name := r.URL.Query().Get("lang")
	if name == "" && wantsPage(r) {
		name = r.Header.Get("Accept-Language")
	}
	if strings.HasPrefix(name, "zh") {
		return simplifiedChinese
	}
	return english
}

func wantsPage(r *http.Request) bool { return strings.HasPrefix(r.Header.Get("Accept"), "text/html") }

func (l language) printer() msg.Printer {
	if l == simplifiedChinese {
		return chinese.Printer()
	}
	return msg.Printer{}
}

// say prints whatever [msg.Printer.Sprint] does.
func (l language) say(message any) string { return l.printer().Sprint(message) }

// point is like say for a message that stands beside a board, which does not show the names
// of its points. It speaks of them as ringed, and returns them for the page to ring.
func (l language) point(err error) (text string, points []xiangqi.Square) {
	p := l.printer()
	p.Operand = func(arg any) any {
		if sq, ok := arg.(xiangqi.Square); ok {
			points = append(points, sq)
			return msg.Key("the ringed point")
		}
		return arg
	}
	text = p.Sprint(err)
	return text, points
}
