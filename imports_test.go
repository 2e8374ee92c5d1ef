package crescent_test

import (
	"go/build"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/crescent/crescent"

// floors orders the packages as docs/architecture.md does: each imports only those before its own floor.
// A folder stands for the packages below it too, unless they are listed themselves.
var floors = [][]string{
	{"internal/msg"},
	{"internal/kernel", "internal/parallel", "internal/glyph", "internal/atomicfile", "internal/chinese"},
	{"internal/pixels", "internal/field", "internal/nn", "internal/jpeg", "internal/fax", "internal/glyph/fontfile"},
	{"internal/lines", "internal/align", "frame/paint"},
	{"morph", "frame", "xiangqi"},
	{"blob", "filter", "xiangqi/notation"},
	{"circle", "xiangqi/record", "xiangqi/engine", "xiangqi/diagram"},
	{"grid", "xiangqi/ucci", "xiangqi/analysis", "xiangqi/vision/internal/points", "xiangqi/vision/internal/hungarian"},
	{"diff", "internal/sight", "xiangqi/vision/internal/decode"},
	{"xiangqi/vision/internal/scoresheet", "xiangqi/vision/internal/detect"},
	{"xiangqi/vision/internal/naming"},
	{"xiangqi/vision/internal/evidence"},
	{"xiangqi/vision"},
	{"xiangqi/robot", "xiangqi/archive"},
	{"xiangqi/table"},
	{"xiangqi/live"},
	{"internal/lab/scene", "internal/lab/masktest", "internal/lab/picturetest", "internal/lab/seeded"},
	{".", "cmd", "examples", "internal/lab/train", "internal/glyph/generate", "internal/lab/scene/sample", "internal/lab/scene/sheet", "internal/lab/figures", "internal/lab/peers"},
}

func floorOf(t *testing.T, dir string) int {
	t.Helper()
	for _, name := range []string{dir, strings.Split(dir, "/")[0]} {
		if i := slices.IndexFunc(floors, func(f []string) bool { return slices.Contains(f, name) }); i >= 0 && (name == dir || name != "xiangqi") {
			return i
		}
	}
	t.Fatalf("%s is on no floor", dir)
	return 0
}

// packages returns the packages of this module by folder.
func packages(t *testing.T) map[string]*build.Package {
	t.Helper()
	found := map[string]*build.Package{}
	err := filepath.WalkDir(".", func(dir string, d fs.DirEntry, err error) error {
		if err != nil || !d.IsDir() {
			return err
		}
		modules, _ := filepath.Glob(filepath.Join(dir, "go.mod"))
		if dir != "." && (modules != nil || d.Name() == "testdata" || d.Name()[0] == '.') {
			return filepath.SkipDir
		}
		if p, err := build.ImportDir(dir, 0); err == nil {
			found[filepath.ToSlash(dir)] = p
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func TestImportsKeepToTheFloors(t *testing.T) {
	imagePackages := []string{"morph", "filter", "blob", "circle", "grid", "diff", "frame"}
	rulePackages := []string{"xiangqi/notation", "xiangqi/record", "xiangqi/engine", "xiangqi/ucci"}
	for dir, p := range packages(t) {
		for _, path := range p.Imports {
			own, ours := strings.CutPrefix(path, module+"/")
			switch {
			case dir == "xiangqi" && strings.Contains(path, ".") && own != "internal/msg":
				t.Errorf("the rules import %s, which is not in the standard library", path)
			case slices.Contains(rulePackages, dir) && (path == "image" || slices.Contains(imagePackages, own)):
				t.Errorf("%s knows of pixels through %s", dir, own)
			case !ours:
			case floorOf(t, own) >= floorOf(t, dir):
				t.Errorf("%s imports %s, which is on no lower floor", dir, own)
			case slices.Contains(imagePackages, dir) && strings.HasPrefix(own, "xiangqi"):
				t.Errorf("%s knows of xiangqi through %s", dir, own)
			case own == "frame" && p.Name != "main" && floorOf(t, dir) < floorOf(t, "xiangqi/table"):
				t.Errorf("%s imports frame, which only the table and what stands on it do", dir)
			case strings.HasPrefix(dir, "examples/") && strings.HasPrefix(own, "internal/"):
				t.Errorf("%s imports %s, which its readers cannot", dir, own)
			}
		}
	}
}

func TestMorphBlobAndFilterStayLight(t *testing.T) {
	all := packages(t)
	for queue := []string{"morph", "blob", "filter"}; len(queue) > 0; queue = queue[1:] {
		for _, path := range all[queue[0]].Imports {
			if own, ours := strings.CutPrefix(path, module+"/"); ours {
				queue = append(queue, own)
			} else if strings.Contains(path, ".") && path != "golang.org/x/sys/cpu" && path != "gonum.org/v1/gonum/spatial/r2" {
				t.Errorf("%s brings in %s", queue[0], path)
			}
		}
	}
}
