// Package review writes the page on which people look through a build.
package review

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"html/template"
	"io"
	"io/fs"
	"path/filepath"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/sys/atomicfile"
)

const pageName = "review.html"

//go:embed page
var pageFiles embed.FS

// scripts are joined in this order.
var scripts = []string{"common.js", "list.js", "overview.js", "player.js", "clip.js", "main.js"}

// A page fills page.html. A browser lets a page on disk read no other file as data, so all of it
// is inline.
type page struct {
	Title      string
	Style      template.CSS
	Script     template.JS
	ScriptHash string // the page's policy lets no other script run
	Summary    summary
	Details    []template.JS // one for each of Summary.Clips
}

// Write writes the page into the build in out, and returns its path.
func Write(out string) (string, error) {
	build, err := manifest.Open(out)
	if err != nil {
		return "", err
	}
	p := page{Title: cmp.Or(build.Release.Title, build.Release.Kind), Summary: newSummary(build)}
	for row, clip := range clips(build) {
		// Marshal escapes <, so no text can end the element that holds it.
		details, err := json.Marshal(clip)
		if err != nil {
			return "", err
		}
		p.Summary.Clips, p.Details = append(p.Summary.Clips, row), append(p.Details, template.JS(details))
	}
	path := filepath.Join(out, pageName)
	return path, atomicfile.Write(path, p.render)
}

func (p page) render(w io.Writer) error {
	layout, err := template.ParseFS(pageFiles, "page/page.html")
	if err != nil {
		return err
	}
	style, err := join("page.css")
	if err != nil {
		return err
	}
	script, err := join(scripts...)
	if err != nil {
		return err
	}
	sum := sha256.Sum256(script)
	p.Style, p.Script, p.ScriptHash = template.CSS(style), template.JS(script), base64.StdEncoding.EncodeToString(sum[:])
	return layout.Execute(w, p)
}

func join(names ...string) ([]byte, error) {
	var joined []byte
	for _, name := range names {
		content, err := fs.ReadFile(pageFiles, "page/"+name)
		if err != nil {
			return nil, err
		}
		joined = append(joined, content...)
	}
	// A browser hashes a script after it has dropped these, which a checkout on Windows adds.
	return bytes.ReplaceAll(joined, []byte("\r"), nil), nil
}
