package live

import (
	"embed"
	"encoding/json"
	"io"
	"net/http"
	"path"

	"github.com/crescent/crescent/internal/glyph"
	"github.com/crescent/crescent/internal/msg"
)

//go:embed page/*.html page/*.css page/*.js page/*.svg
var pageFiles embed.FS

// assetTypes are fixed here, because Windows' registry may call a script plain text, which browsers refuse to run.
var assetTypes = map[string]string{".css": "text/css; charset=utf-8", ".js": "text/javascript; charset=utf-8", ".svg": "image/svg+xml"}

func sendPageFile(w http.ResponseWriter, name, contentType string) error {
	data, err := pageFiles.ReadFile("page/" + name)
	if err != nil || contentType == "" {
		return refusal{http.StatusNotFound, "not_found", msg.New("there is no such file")}
	}
	return sendFile(w, contentType, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

func servePage(name string) func(http.ResponseWriter, *http.Request) error {
	return func(w http.ResponseWriter, _ *http.Request) error {
		return sendPageFile(w, name, "text/html; charset=utf-8")
	}
}

func serveAsset(w http.ResponseWriter, r *http.Request) error {
	name := r.PathValue("file")
	return sendPageFile(w, name, assetTypes[path.Ext(name)])
}

// serveGlyphs gives a module of the board's characters as SVG paths, so that it looks the same without a Chinese font.
func serveGlyphs(w http.ResponseWriter, _ *http.Request) error {
	paths := map[string]string{}
	for _, r := range glyph.Pieces + glyph.River + glyph.Numerals + "123456789" {
		paths[string(r)] = glyph.Kai()[r].Path()
	}
	return sendFile(w, assetTypes[".js"], func(w io.Writer) error {
		if _, err := io.WriteString(w, "export const glyphs = "); err != nil {
			return err
		}
		return json.NewEncoder(w).Encode(paths)
	})
}
