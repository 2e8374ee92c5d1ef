package main

import (
	"io"
	"io/fs"
	"mime"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// A checkedWriter remembers its first error, so that no command can lose output and succeed.
type checkedWriter struct {
	w io.Writer

	mu  sync.Mutex
	err error
}

func (c *checkedWriter) Write(p []byte) (int, error) {
	n, err := c.w.Write(p)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.err == nil {
		c.err = err
	}
	return n, err
}

func (c *checkedWriter) failure() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.err
}

// refuseOverwrite returns an error if the call's --output, or the file that
// stdout is redirected to, is one that the call reads.
func refuseOverwrite(cmd *cobra.Command, args []string, stdout io.Writer) error {
	inputs := slices.Concat(args, flagValues(cmd, "book"), flagValues(cmd, "engine"))
	rig, outputs := flagValues(cmd, "rig"), flagValues(cmd, "output")
	inFile, _ := cmd.InOrStdin().(*os.File)
	outFile, _ := stdout.(*os.File)
	stdin, _ := inFile.Stat() // nil, if the stream is no file
	redirected, _ := outFile.Stat()
	if cmd.Name() != "calibrate" { // which adds to a rig in place
		inputs = append(inputs, rig...)
	}
	for _, output := range outputs {
		if info, err := os.Stat(output); err == nil && output != "-" && isInput(info, stdin, inputs) {
			return usagef("%s is also an input: write to another file", output)
		}
	}
	if cmd.Flags().Changed("resume") {
		inputs = append(inputs, outputs...)
	}
	if isInput(redirected, stdin, append(inputs, rig...)) {
		return usagef("standard output goes to a file that is also an input: write to another file")
	}
	return nil
}

// flagValues returns what the call gave for a flag, which the command need not have.
func flagValues(cmd *cobra.Command, name string) []string {
	flag := cmd.Flags().Lookup(name)
	if flag == nil || !flag.Changed {
		return nil
	}
	if list, ok := flag.Value.(pflag.SliceValue); ok {
		return list.GetSlice()
	}
	return []string{flag.Value.String()}
}

// isInput reports whether out is stdin, one of the inputs, or a picture in a
// folder among them. A terminal or a pipe may be both read and written.
func isInput(out, stdin fs.FileInfo, inputs []string) bool {
	if out == nil || !out.Mode().IsRegular() {
		return false
	}
	same := func(path string) bool {
		in, err := os.Stat(path)
		return err == nil && os.SameFile(in, out)
	}
	return os.SameFile(stdin, out) || slices.ContainsFunc(expandPatterns(inputs), func(input string) bool {
		return input != "-" && same(input) || slices.ContainsFunc(picturesIn(input), same)
	})
}

func picturesIn(dir string) (paths []string) {
	files, _ := os.ReadDir(dir) // none, if it is no folder
	for _, file := range files {
		if strings.HasPrefix(mime.TypeByExtension(filepath.Ext(file.Name())), "image/") {
			paths = append(paths, filepath.Join(dir, file.Name()))
		}
	}
	return paths
}
