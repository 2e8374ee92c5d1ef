package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestWatch(t *testing.T) {
	dir := t.TempDir()
	for name, sample := range map[string]string{"1.jpg": "before.jpg", "2.jpg": "after.jpg"} {
		photo, err := os.ReadFile("../../testdata/" + sample)
		if err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(dir, name), photo, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var out strings.Builder
	if err := watch(t.Context(), dir, &out); err != nil || !strings.Contains(out.String(), "1 h2e2\n") || !strings.Contains(out.String(), "炮二平五") {
		t.Errorf("%v\n%s", err, &out)
	}
}
