package chinese

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/crescent/crescent/internal/msg"
	"github.com/crescent/crescent/xiangqi"
)

func TestPrinter(t *testing.T) {
	_, badFEN := xiangqi.ParseFEN("9/9 w")
	blocked := &xiangqi.IllegalMoveError{Move: xiangqi.Move{From: 1, To: 12}, Rule: xiangqi.RuleHorseLeg}
	missing := &fs.PathError{Op: "open", Path: `C:\棋\red horse.pgn`, Err: syscall.EISDIR}
	for want, v := range map[string]any{
		"FEN 格式有误：应有 10 行，实有 2 行":              badFEN,
		"red: 违规着法 b0d1：蹩马腿":                   msg.Errorf("%s: %w", "red", blocked),
		"not ours: 违规着法 b0d1：蹩马腿":              fmt.Errorf("not ours: %w", blocked),
		`无法打开 C:\棋\red horse.pgn：这是文件夹`:        missing,
		"黑方胜（将死）":                              xiangqi.Outcome{Result: xiangqi.BlackWins, Reason: xiangqi.Checkmate},
		"第 12345 着：100% new":                   msg.Errorf("ply %d: %w", 12345, errors.New("100% new")),
		"a key with no Chinese, 5% of it 红方's": msg.Textf("a key with no Chinese, %d%% of it %v's", 5, xiangqi.Red),
	} {
		if got := Printer().Sprint(v); got != want {
			t.Errorf("%v gives %q, want %q", v, got, want)
		}
	}
}

var verbs = regexp.MustCompile(`%[-+#\d.\[\]]*[a-zA-Z%]`)

func TestTranslationsFitTheirKeys(t *testing.T) {
	seen := map[string]string{}
	for name, entries := range mustLoad() {
		for key, text := range entries {
			if other, ok := seen[key]; ok && other != text {
				t.Errorf("%s: %q is %q here and %q in another file", name, key, text, other)
			}
			seen[key] = text
			operands := slices.Repeat([]any{"x"}, len(verbs.FindAllString(strings.ReplaceAll(key, "%%", ""), -1)))
			if got, ok := translateKey(key, operands); !ok || strings.Contains(got, "%!") {
				t.Errorf("%s: %q gives %q", name, key, got)
			}
		}
	}
}

// A message that is new or reworded would be printed in English unnoticed.
func TestSourceAndCatalogAgree(t *testing.T) {
	keys, constants := scanSource(t)
	translated := map[string]bool{}
	for name, entries := range mustLoad() {
		for key := range entries {
			// The keys in outside.json are the system's, or are put together by package msg.
			if translated[key] = true; !constants[key] && name != "catalog/outside.json" {
				t.Errorf("%s: nothing says %q", name, key)
			}
		}
	}
	var missing []string
	for key, place := range keys {
		if !translated[key] && strings.ContainsAny(verbs.ReplaceAllString(key, ""), "aeiouy") {
			missing = append(missing, fmt.Sprintf("%s: no Chinese for %q", place, key))
		}
	}
	for _, line := range slices.Sorted(slices.Values(missing)) {
		t.Error(line)
	}
}

// scanSource returns the module's keys, each with a file that uses it, and all its string constants.
func scanSource(t *testing.T) (keys map[string]string, constants map[string]bool) {
	packages := map[string]map[string]*ast.File{}
	err := filepath.WalkDir("../..", func(path string, _ fs.DirEntry, err error) error {
		if dir := filepath.Dir(path); err == nil && strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go") {
			if packages[dir] == nil {
				packages[dir] = map[string]*ast.File{}
			}
			packages[dir][path], err = parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	keys, constants = map[string]string{}, map[string]bool{}
	for _, sources := range packages {
		makers := findMakers(slices.Collect(maps.Values(sources)))
		for path, file := range sources {
			for n := range ast.Preorder(file) {
				if text, ok := constant(n); ok {
					constants[text] = true
				}
				if key, ok := constant(makers.keyOf(n)); ok {
					keys[key] = strings.TrimPrefix(filepath.ToSlash(path), "../../")
				}
			}
		}
	}
	return keys, constants
}

// makers has the functions that make messages, by name, with the place of the key among their arguments.
type makers map[string]int

// findMakers adds to those of package msg each function of a package that hands a parameter on as a key.
func findMakers(sources []*ast.File) makers {
	m := makers{"msg.New": 0, "msg.Errorf": 0, "msg.Textf": 0, "msg.Key": 0, "Sprintf": 0}
	for known := 0; known < len(m); {
		known = len(m)
		for _, file := range sources {
			for n := range ast.Preorder(file) {
				switch n := n.(type) {
				case *ast.FuncDecl:
					m.consider(n)
				case *ast.AssignStmt: // of a function to a name
					name, named := n.Lhs[0].(*ast.Ident)
					if f, ok := n.Rhs[0].(*ast.FuncLit); ok && named {
						m.consider(&ast.FuncDecl{Name: name, Type: f.Type, Body: f.Body})
					}
				}
			}
		}
	}
	return m
}

func (m makers) consider(f *ast.FuncDecl) {
	var params []string
	for _, field := range f.Type.Params.List {
		for _, name := range field.Names {
			params = append(params, name.Name)
		}
	}
	for n := range ast.Preorder(f) {
		if key, ok := m.keyOf(n).(*ast.Ident); ok && slices.Contains(params, key.Name) {
			m[f.Name.Name] = slices.Index(params, key.Name)
		}
	}
}

// keyOf returns the key in a call that makes a message, and otherwise nil.
func (m makers) keyOf(n ast.Node) ast.Node {
	call, ok := n.(*ast.CallExpr)
	if !ok {
		return nil
	}
	name := ""
	switch f := call.Fun.(type) {
	case *ast.Ident:
		name = f.Name
	case *ast.SelectorExpr:
		name = f.Sel.Name
		if x, ok := f.X.(*ast.Ident); ok && (x.Name == "msg" || x.Name == "fmt") {
			name = x.Name + "." + name
		}
	}
	if i, ok := m[name]; ok && i < len(call.Args) {
		return call.Args[i]
	}
	return nil
}

// constant returns the value of a string literal, or of a sum of them.
func constant(n ast.Node) (string, bool) {
	switch n := n.(type) {
	case *ast.BasicLit:
		text, err := strconv.Unquote(n.Value)
		return text, err == nil
	case *ast.BinaryExpr:
		x, okX := constant(n.X)
		y, okY := constant(n.Y)
		return x + y, okX && okY
	}
	return "", false
}
