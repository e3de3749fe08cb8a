package scout

import (
	"cmp"
	"embed"
	"encoding/base64"
	"html/template"
	"io"
	"time"

	"github.com/benchcut/benchcut/internal/web"
	"github.com/benchcut/benchcut/release"
)

//go:embed page/sheet.*
var pageFiles embed.FS

var sheetPage = web.Page{
	Sources: []web.Sources{web.Files(pageFiles, "sheet.html", "sheet.css", "sheet.js")},
	Funcs: template.FuncMap{
		"base64":  base64.StdEncoding.EncodeToString,
		"seconds": func(d time.Duration) release.Seconds { return release.Seconds(d) },
		"video":   func(span *Span) string { return cmp.Or(span.video.youTubeID, span.video.file()) },
		"listed":  func(span *Span) bool { return span.state == listed },
		"row":     (*Span).row,
	},
}

// writeSheet writes one page that holds its own thumbnails, so it can be opened or sent on as it is.
func writeSheet(w io.Writer, listName string, spans []*Span) error {
	return sheetPage.Write(w, struct {
		Name, Header string
		Spans        []*Span
	}{listName, csvLine(columns, ','), spans})
}
