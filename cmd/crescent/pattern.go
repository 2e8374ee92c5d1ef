package main

import (
	"os"
	"path/filepath"
	"strings"
	"unicode"
)

// expandPatterns replaces each name that is no file and holds * or ? with the
// files that match it, if any, since Windows' shells leave that to the program.
// As there, case does not count, and brackets are ordinary characters.
func expandPatterns(names []string) (paths []string) {
	for _, name := range names {
		var matches []string
		if _, err := os.Lstat(name); err != nil && strings.ContainsAny(name, "*?") {
			volume := filepath.VolumeName(name)
			matches, _ = filepath.Glob(volume + caseless(name[len(volume):])) // a bad pattern matches nothing
		}
		if len(matches) == 0 {
			matches = []string{name}
		}
		paths = append(paths, matches...)
	}
	return paths
}

// caseless rewrites a pattern so that, in each name with a wildcard, a letter matches in either case.
func caseless(pattern string) string {
	var out strings.Builder
	for name := range strings.SplitAfterSeq(filepath.ToSlash(pattern), "/") {
		wild := strings.ContainsAny(name, "*?")
		for _, r := range name {
			if lower, upper := unicode.ToLower(r), unicode.ToUpper(r); wild && lower != upper || r == '[' {
				out.WriteString(string([]rune{'[', lower, upper, ']'}))
			} else {
				out.WriteRune(r)
			}
		}
	}
	return filepath.FromSlash(out.String())
}
