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
	dir, prefix := filepath.Split(s.prefix)
	files, err := os.ReadDir(dir + ".")
	if err != nil {
		return nil, err
	}
	var numbers []int
	for _, file := range files {
		n, err := strconv.Atoi(strings.TrimSuffix(strings.TrimPrefix(file.Name(), prefix), s.extension))
		if err == nil && n > s.last && s.path(n) == dir+file.Name() {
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
