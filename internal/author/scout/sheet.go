package scout

import (
	"cmp"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"iter"

	"github.com/benchcut/benchcut/internal/web"
	"github.com/benchcut/benchcut/release"
)

//go:embed page/sheet.*
var pageFiles embed.FS

var sheetPage = web.Page{Sources: []web.Sources{web.Files(pageFiles, "sheet.html", "sheet.css", "sheet.js")}}

// A sheetRow is one span on the contact sheet.
type sheetRow struct {
	ID, Video, Time, Why, Verdict, Words string
	Score                                float64
	Line                                 string // of the list
	Listed                               bool
	Thumbnails                           []template.URL
}

// writeSheet writes one page that holds its own thumbnails, so it can be opened or sent on as it is.
func writeSheet(w io.Writer, listName string, spans []*Span) error {
	rows := func(yield func(sheetRow) bool) {
		for _, span := range spans {
			if !yield(span.sheetRow()) {
				return
			}
		}
	}
	return sheetPage.Write(w, struct {
		Name, Header string
		Rows         iter.Seq[sheetRow]
	}{listName, csvLine(columns), rows})
}

func (span *Span) sheetRow() sheetRow {
	row := sheetRow{
		ID: span.id, Video: cmp.Or(span.video.youTubeID, span.video.file()),
		Time: fmt.Sprintf("%s to %s s", release.Seconds(span.Start), release.Seconds(span.End)),
		Why:  span.Why, Verdict: span.verdict, Words: span.Words, Score: span.Score,
		Line: span.row(), Listed: span.state == listed,
	}
	for _, picture := range span.Thumbnails {
		address := "data:image/jpeg;base64," + base64.StdEncoding.EncodeToString(picture)
		row.Thumbnails = append(row.Thumbnails, template.URL(address))
	}
	return row
}
