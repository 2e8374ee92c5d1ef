// Package chinese prints the project's messages in simplified Chinese.
//
// The folder catalog has a JSON file for each package, which maps the keys of package msg to
// Chinese. There every operand is a string, already formatted by the key's verb: write %s, or
// %[2]s to choose one. A key that is in no file stays in English.
package chinese

import (
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"sync"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"golang.org/x/text/message/catalog"

	"github.com/crescent/crescent/internal/msg"
)

//go:embed catalog/*.json
var files embed.FS

// Printer returns a printer that speaks Chinese.
func Printer() msg.Printer { return msg.Printer{Translate: translateKey} }

func translateKey(key string, operands []any) (string, bool) {
	text := printer().Sprintf(message.Key(key, ""), operands...)
	return text, text != ""
}

var printer = sync.OnceValue(func() *message.Printer {
	b := catalog.NewBuilder()
	for name, entries := range mustLoad() {
		for key, text := range entries {
			must(name, b.SetString(language.SimplifiedChinese, key, text))
		}
	}
	return message.NewPrinter(language.SimplifiedChinese, message.Catalog(b))
})

// mustLoad returns the entries of each file by its name.
func mustLoad() map[string]map[string]string {
	names, err := fs.Glob(files, "catalog/*")
	must("catalog", err)
	all := map[string]map[string]string{}
	for _, name := range names {
		var entries map[string]string
		data, err := files.ReadFile(name)
		must(name, err)
		must(name, json.Unmarshal(data, &entries))
		all[name] = entries
	}
	return all
}

func must(name string, err error) {
	if err != nil {
		panic(fmt.Sprintf("chinese: %s: %v", name, err))
	}
}
