// Package web assembles benchcut's HTML pages, and holds the style and scripts that they share.
package web

import (
	"bufio"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html/template"
	"io"
	"io/fs"
	"net/url"
	"path"
	"path/filepath"
	"strings"
)

//go:embed page
var pageFiles embed.FS

// Base is the style and the script helpers of the interactive pages.
var Base = Files(pageFiles, "base.css", "dom.js", "outage.js")

// Sources are the text of a page's files, by their extension.
type Sources map[string]string

// Files joins files of an embedded folder named page, in the order given.
func Files(embedded fs.FS, names ...string) Sources {
	sources := Sources{}
	for _, name := range names {
		content, err := fs.ReadFile(embedded, "page/"+name)
		if err != nil {
			panic(err) // the file is part of the program
		}
		// A browser hashes a script after it has dropped carriage returns, which a checkout on Windows adds.
		sources[path.Ext(name)] += strings.ReplaceAll(string(content), "\r", "")
	}
	return sources
}

// FileURL is the address of the file at an absolute path. A page on disk takes it in place of a path in its build.
func FileURL(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

// A Page is made of .css and .js files and one .html file. That is an html/template for the body,
// which also defines "head", with the title. It escapes the data, so users' text never becomes markup.
type Page struct {
	Sources []Sources
	Funcs   template.FuncMap
	// Policy is the content security policy of a page that is written to a file. The hash of the
	// page's script is added, so no other script can run.
	Policy string
}

func (p Page) joined(extension string) string {
	var text strings.Builder
	for _, sources := range p.Sources {
		text.WriteString(sources[extension])
	}
	return text.String()
}

// Script is all of the page's JavaScript.
func (p Page) Script() string { return p.joined(".js") }

// layout fills layout.html.
type layout struct {
	Policy string
	Linked bool // the style and script are served as files of their own
	Style  template.CSS
	Script template.JS
	Data   any
}

// Write writes the page as one file, with its style and script inline.
func (p Page) Write(w io.Writer, data any) error {
	l := layout{Policy: p.Policy, Style: template.CSS(p.joined(".css")), Script: template.JS(p.Script()), Data: data}
	if l.Policy != "" && l.Script != "" {
		sum := sha256.Sum256([]byte(l.Script))
		l.Policy += "; script-src 'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	}
	return p.execute(w, l)
}

func (p Page) execute(w io.Writer, l layout) error {
	t := template.Must(template.New("layout").Funcs(p.Funcs).Parse(Files(pageFiles, "layout.html")[".html"]))
	template.Must(t.New("body").Parse(p.joined(".html")))
	out := bufio.NewWriter(w)
	if err := t.Execute(out, l); err != nil {
		return err
	}
	return out.Flush()
}
