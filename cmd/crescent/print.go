package main

import (
	"encoding/json"
	"io"
)

// printJSON writes v as one line of JSON.
func printJSON[T any](w io.Writer, v T) error {
	enc := json.NewEncoder(w)
	enc.SetEscapeHTML(false)
	return enc.Encode(v)
}
