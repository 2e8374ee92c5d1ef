package crescent_test

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// changedOnPurpose is what the changelog gives an upgrade step for.
var changedOnPurpose = []string{"morph: const Background Border = 0"}

// TestAPI checks that all that the last release exported is still there, unchanged.
func TestAPI(t *testing.T) {
	var have []string
	for dir, p := range packages(t) {
		if p.Name != "main" && !slices.Contains(strings.Split(dir, "/"), "internal") {
			have = append(have, exported(t, dir, p.GoFiles)...)
		}
	}
	for _, line := range lines(t, "testdata/ded782d/api.txt") {
		if !slices.Contains(have, line) && !slices.Contains(changedOnPurpose, line) {
			t.Errorf("released, but gone or changed: %s", line)
		}
	}
}

func lines(t *testing.T, path string) []string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
}

// exported lists what a package exports, one line for each thing that a program could rely on.
func exported(t *testing.T, dir string, names []string) []string {
	t.Helper()
	fset := token.NewFileSet()
	var files []*ast.File
	for _, name := range names {
		f, err := parser.ParseFile(fset, filepath.Join(dir, name), nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, f)
	}
	// Without the imports much fails to check, but the constants get their values.
	pkg, _ := (&types.Config{IgnoreFuncBodies: true, Error: func(error) {}}).Check(dir, fset, files, nil)
	l := listing{dir: dir, pkg: pkg}
	for _, f := range files {
		ast.Inspect(f, l.visit)
	}
	return l.lines
}

type listing struct {
	dir   string
	pkg   *types.Package
	lines []string
}

func (l *listing) add(format string, args ...any) {
	l.lines = append(l.lines, strings.TrimSpace(l.dir+": "+fmt.Sprintf(format, args...)))
}

func (l *listing) visit(node ast.Node) bool {
	switch n := node.(type) {
	case *ast.FuncDecl:
		switch receiver := fieldTypes(n.Recv); {
		case !n.Name.IsExported():
		case n.Recv == nil:
			l.add("function %s %s", n.Name, spell(n.Type))
		case token.IsExported(strings.TrimPrefix(receiver, "*")):
			l.add("method (%s).%s %s", receiver, n.Name, spell(n.Type))
		}
	case *ast.ValueSpec:
		for _, name := range n.Names {
			if !name.IsExported() {
				continue
			}
			if c, ok := l.pkg.Scope().Lookup(name.Name).(*types.Const); ok {
				l.add("const %s %s = %s", name, types.TypeString(c.Type(), types.RelativeTo(l.pkg)), c.Val().ExactString())
			} else {
				l.add("var %s", name)
			}
		}
	case *ast.TypeSpec:
		if n.Name.IsExported() {
			l.addType(n)
		}
	default:
		return true
	}
	return false
}

// addType gives each field a line, since a struct may grow. An interface may not, and has one.
func (l *listing) addType(spec *ast.TypeSpec) {
	switch def := spec.Type.(type) {
	case *ast.StructType:
		l.add("type %s struct", spec.Name)
		for _, field := range def.Fields.List {
			tag := ""
			if field.Tag != nil {
				tag = field.Tag.Value
			}
			if field.Names == nil {
				l.add("field %s embeds %s %s", spec.Name, spell(field.Type), tag)
			}
			for _, name := range field.Names {
				if name.IsExported() {
					l.add("field %s.%s %s %s", spec.Name, name, spell(field.Type), tag)
				}
			}
		}
	case *ast.InterfaceType:
		var methods []string
		for _, m := range def.Methods.List {
			methods = append(methods, strings.Trim(fmt.Sprint(m.Names), "[]")+" "+spell(m.Type))
		}
		l.add("type %s interface { %s }", spec.Name, strings.Join(methods, "; "))
	default:
		l.add("type %s %s", spec.Name, spell(def))
	}
}

// spell writes a type. Of a function it gives the signature, without the names, which are no promise.
func spell(e ast.Expr) string {
	if f, ok := e.(*ast.FuncType); ok {
		return strings.TrimSuffix(fmt.Sprintf("func(%s) (%s)", fieldTypes(f.Params), fieldTypes(f.Results)), " ()")
	}
	return types.ExprString(e)
}

func fieldTypes(fields *ast.FieldList) string {
	if fields == nil {
		return ""
	}
	var all []string
	for _, f := range fields.List {
		all = append(all, slices.Repeat([]string{spell(f.Type)}, max(1, len(f.Names)))...)
	}
	return strings.Join(all, ", ")
}
