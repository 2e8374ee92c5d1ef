package chinese

import (
	"strings"
	"sync"

	"github.com/crescent/crescent/internal/msg"
)

// commentKeys are the words that the project itself writes into a record's comments.
var commentKeys = []msg.Key{"Also played: ", "Play went on from a position that no moves explain."}

var commentReplacer = sync.OnceValue(func() *strings.Replacer {
	var pairs []string
	for _, key := range commentKeys {
		pairs = append(pairs, string(key), Printer().Sprint(key))
	}
	return strings.NewReplacer(pairs...)
})

// TranslateComment puts the project's own words in a stored comment into Chinese, and leaves a person's alone.
func TranslateComment(text string) string { return commentReplacer().Replace(text) }
