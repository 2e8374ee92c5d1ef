package record

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// A series is a run of files whose names differ in a number. One that is put between two has letters after it, as in a.2b.xqf.
type series struct {
	prefix, extension string // around the number; the prefix includes the folder
	digits            int    // at least
	last              int    // the highest number known to be taken
}

func (s *series) path(n int, letters string) string {
	return fmt.Sprintf("%s%0*d%s%s", s.prefix, s.digits, n, letters, s.extension)
}

// list returns the existing files after the last, in order, and counts them as taken.
func (s *series) list() ([]string, error) {
	dir, _ := filepath.Split(s.prefix)
	files, err := os.ReadDir(dir + ".")
	if err != nil {
		return nil, err
	}
	var paths []string
	last := s.last
	for _, file := range files {
		if n, letters := s.place(dir + file.Name()); n > last || n > 0 && letters != "" {
			paths, s.last = append(paths, dir+file.Name()), max(s.last, n)
		}
	}
	slices.SortFunc(paths, s.compare)
	return paths, nil
}

// hasFiles reports whether there are any after the last.
func (s *series) hasFiles() bool {
	paths, _ := new(*s).list() // a folder that cannot be read is reported when a file is written
	return paths != nil
}

// seriesAfter returns the series a.2.xqf, a.3.xqf and so on that follows a.xqf.
func seriesAfter(path string) *series {
	extension := filepath.Ext(path)
	return &series{prefix: strings.TrimSuffix(path, extension) + ".", extension: extension, last: 1}
}

// place returns the number and the letters of a file in the series, or 0.
func (s *series) place(path string) (n int, letters string) {
	if s.digits == 0 && path == strings.TrimSuffix(s.prefix, ".")+s.extension {
		return 1, "" // a.xqf
	}
	name := strings.TrimSuffix(strings.TrimPrefix(path, s.prefix), s.extension)
	digits := strings.TrimRight(name, "ab")
	n, _ = strconv.Atoi(digits)
	if letters = name[len(digits):]; s.path(n, letters) != path {
		return 0, ""
	}
	return n, letters
}

func (s *series) compare(a, b string) int {
	m, lettersOfA := s.place(a)
	n, lettersOfB := s.place(b)
	return cmp.Or(cmp.Compare(m, n), cmp.Compare(lettersOfA, lettersOfB))
}

// after returns a free name that comes right after path: it adds b, or to go before that ab, aab and so on.
func (s *series) after(path string) string {
	n, letters := s.place(path)
	for taken(s.path(n, letters+"b")) {
		letters += "a"
	}
	return s.path(n, letters+"b")
}

// next returns the first free name after the last.
func (s *series) next() string {
	for {
		if s.last++; !taken(s.path(s.last, "")) {
			return s.path(s.last, "")
		}
	}
}

func taken(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
