package main

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

const repository = "../.."

func readText(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

// manual returns the text of every page by its path.
func manual(t *testing.T) map[string]string {
	t.Helper()
	pages := map[string]string{}
	for _, pattern := range []string{"*.md", "docs/*.md", "docs/zh/*.md"} {
		paths, _ := filepath.Glob(filepath.Join(repository, pattern))
		for _, path := range paths {
			pages[path] = readText(t, path)
		}
	}
	if len(pages) == 0 {
		t.Fatal("no docs found")
	}
	return pages
}

// blocks returns the fenced code of a page that is in the given language.
func blocks(page, language string) (code []string) {
	for _, m := range regexp.MustCompile("(?ms)^ *```"+language+"\n(.*?)^ *```").FindAllStringSubmatch(page, -1) {
		code = append(code, m[1])
	}
	return code
}

func squeeze(code string) string { return strings.Join(strings.Fields(code), " ") }

func TestDocsQuoteRealGo(t *testing.T) {
	var source strings.Builder
	err := filepath.WalkDir(repository, func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, ".go") {
			source.WriteString(squeeze(readText(t, path)))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	for path, page := range manual(t) {
		for _, block := range blocks(page, "go") {
			for part := range strings.SplitSeq(block, "// ...") {
				if !strings.Contains(source.String(), squeeze(part)) {
					t.Errorf("%s quotes Go that stands in no file:\n%s", path, part)
				}
			}
		}
	}
}

func TestDocsLinksLeadSomewhere(t *testing.T) {
	for path, page := range manual(t) {
		for _, m := range regexp.MustCompile(`\]\(([\w./-]+)(#[^)]*)?\)`).FindAllStringSubmatch(page, -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(path), m[1])); err != nil {
				t.Errorf("%s: %v", path, err)
			}
		}
	}
}

// callsIn returns the arguments of each call of the command in a shell script.
func callsIn(script string) (calls [][]string) {
	invocation := regexp.MustCompile(`(?m)(?:^ *|\| *)(?:crescent|go run \./cmd/crescent) ([^|>#\n]*)`)
	word := regexp.MustCompile(`(?:"[^"]*"|'[^']*'|\S)+`)
	for _, m := range invocation.FindAllStringSubmatch(strings.ReplaceAll(script, "\\\n", ""), -1) {
		args := word.FindAllString(m[1], -1)
		for i := range args {
			args[i] = strings.NewReplacer(`"`, "", "'", "").Replace(args[i])
		}
		calls = append(calls, args)
	}
	return calls
}

// Every call in the docs and the help must parse. Those that need only the samples are run.
func TestDocsCommandsWork(t *testing.T) {
	var calls [][]string
	for _, c := range commands() {
		calls = append(calls, callsIn(c.Example)...)
	}
	pages := manual(t)
	for _, path := range slices.Sorted(maps.Keys(pages)) {
		calls = append(calls, callsIn(strings.Join(blocks(pages[path], "sh"), ""))...)
	}
	dir := t.TempDir()
	if err := os.CopyFS(filepath.Join(dir, "testdata"), os.DirFS(filepath.Join(repository, "testdata"))); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
	done := map[string]bool{}
	for _, args := range calls {
		line := strings.Join(args, " ")
		if done[line] || args[0] == "help" || args[0] == "--version" {
			continue
		}
		done[line] = true
		operands, err := parseCall(args)
		if err != nil {
			t.Errorf("crescent %s: %v", line, err)
		} else if len(operands) > 0 && !slices.ContainsFunc(operands, func(o string) bool { return !strings.HasPrefix(o, "testdata/") }) {
			if _, stderr, status := call(t, "", args...); status != 0 {
				t.Errorf("crescent %s: status %d, %s", line, status, stderr)
			}
		}
	}
}

// parseCall checks a call without running it, and returns its operands.
func parseCall(args []string) ([]string, error) {
	root := &cobra.Command{Use: "crescent"}
	root.AddCommand(commands()...)
	registerLang(root, nil)
	c, rest, err := root.Find(args)
	if err != nil {
		return nil, err
	}
	if err := c.ParseFlags(rest); err != nil {
		return nil, err
	}
	return c.Flags().Args(), c.ValidateArgs(c.Flags().Args())
}

// TestFlags checks that every flag of the last release is still there.
func TestFlags(t *testing.T) {
	var have []string
	for _, c := range commands() {
		c.Flags().VisitAll(func(f *pflag.Flag) {
			have = append(have, c.Name()+" --"+f.Name)
			if f.Shorthand != "" {
				have = append(have, c.Name()+" -"+f.Shorthand)
			}
		})
	}
	released := readText(t, filepath.Join(repository, "testdata/ded782d/flags.txt"))
	for line := range strings.Lines(released) {
		if line = strings.TrimSpace(line); !slices.Contains(have, line) {
			t.Errorf("released, but gone: %s", line)
		}
	}
}
