package main

import (
	"encoding/json"
	"io"
	"strconv"
	"strings"
	"unicode"
)

// printJSON writes v as one line of JSON.
func printJSON[T any](w io.Writer, v T) error {
	enc := json.NewEncoder(w)
	enc.SetEscapeHTML(false)
	return enc.Encode(v)
}

// printable spells out the control characters, but for line ends and tabs, with
// which the name of a file, a player or an engine could steer the terminal.
func printable(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}
