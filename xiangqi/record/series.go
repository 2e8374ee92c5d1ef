package record

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// A series is a run of files whose names differ in a number.
type series struct {
	prefix, extension string // around the number; the prefix includes the folder
	digits            int    // at least
	last              int    // the highest number known to be taken
}

func (s *series) path(n int) string {
	return fmt.Sprintf("%s%0*d%s", s.prefix, s.digits, n, s.extension)
}

// list returns the existing files after the last, in order, and counts them as taken.
func (s *series) list() ([]string, error) {
	dir, _ := filepath.Split(s.prefix)
	files, err := os.ReadDir(dir + ".")
	if err != nil {
		return nil, err
	}
	var numbers []int
	for _, file := range files {
		if n := s.number(dir + file.Name()); n > s.last {
			numbers = append(numbers, n)
		}
	}
	slices.Sort(numbers)
	paths := make([]string, len(numbers))
	for i, n := range numbers {
		paths[i], s.last = s.path(n), n
	}
	return paths, nil
}

// seriesAfter returns the series a.2.xqf, a.3.xqf and so on that follows a.xqf.
func seriesAfter(path string) *series {
	extension := filepath.Ext(path)
	return &series{prefix: strings.TrimSuffix(path, extension) + ".", extension: extension, last: 1}
}

// number returns that of a file in the series, or 0.
func (s *series) number(path string) int {
	if s.digits == 0 && path == strings.TrimSuffix(s.prefix, ".")+s.extension {
		return 1 // a.xqf
	}
	n, _ := strconv.Atoi(strings.TrimSuffix(strings.TrimPrefix(path, s.prefix), s.extension))
	if s.path(n) != path {
		return 0
	}
	return n
}

// next returns the first free name after the last.
func (s *series) next() string {
	for {
		if s.last++; !taken(s.path(s.last)) {
			return s.path(s.last)
		}
	}
}

func taken(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
