package scout

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/sys/output"
	"github.com/benchcut/benchcut/release"
)

var columns = []string{
	"video_id", "file", "youtube_id", "url", "start_sec", "end_sec", "score", "why", "verdict", "words",
}

const (
	droppedSuffix = ".dropped.csv"
	sheetSuffix   = ".html"
)

var (
	hasColumns   = output.Containing(strings.Join(columns, ","))
	listFiles    = output.Kind{Name: "clip list", Recognize: hasColumns}
	droppedFiles = output.Kind{Name: "list of dropped spans", Recognize: hasColumns}
	sheetFiles   = output.Kind{Name: "contact sheet", Recognize: output.Containing(": proposed clips</title>")}
)

// beside names a file after the list.
func beside(list, suffix string) string { return strings.TrimSuffix(list, filepath.Ext(list)) + suffix }

// checkOutputs says which of the list's files could not be replaced.
func checkOutputs(list string) error {
	return errors.Join(listFiles.Check(list), droppedFiles.Check(beside(list, droppedSuffix)),
		sheetFiles.Check(beside(list, sheetSuffix)))
}

// row is the span as a line of the list. A reference that a spreadsheet would take for a formula is
// written in another way that means the same.
func (span *Span) row() string {
	file, id, link := span.video.file(), span.video.youTubeID, ""
	if records.IsFormula(file) {
		file = "./" + file
	}
	if records.IsFormula(id) {
		id, link = "", "https://youtu.be/"+id
	}
	return csvLine([]string{
		span.ID, file, id, link, release.Seconds(span.Start).String(), release.Seconds(span.End).String(),
		fmt.Sprintf("%.2f", span.Score), span.Why, records.AsText(span.Verdict), records.AsText(span.Words),
	}, ',')
}

func csvLine(cells []string, delimiter rune) string {
	var line strings.Builder
	writer := csv.NewWriter(&line)
	writer.Comma = delimiter
	_ = writer.WriteAll([][]string{cells}) // a Builder does not fail
	return line.String()
}

// write writes the list, the list of dropped spans and the contact sheet.
func (s *scout) write(spans []*Span, result *Result) (err error) {
	spans = slices.DeleteFunc(spans, func(span *Span) bool { return span.state == surplus })
	if len(spans) == 0 {
		return nil
	}
	list, dropped := []byte(csvLine(columns, ',')), []byte(csvLine(columns, ','))
	for _, span := range spans {
		if span.state == listed {
			list = append(list, span.row()...)
		} else {
			dropped = append(dropped, span.row()...)
		}
	}
	result.List, result.Sheet = s.Out, beside(s.Out, sheetSuffix)
	if err := listFiles.To(s.Log).WriteBytes(s.Out, list); err != nil {
		return err
	}
	if path := beside(s.Out, droppedSuffix); len(spans) > result.Clips {
		result.Dropped, err = path, droppedFiles.To(s.Log).WriteBytes(path, dropped)
	} else {
		err = droppedFiles.To(s.Log).Remove(path)
	}
	if err != nil {
		return err
	}
	return sheetFiles.To(s.Log).Write(result.Sheet, func(w io.Writer) error {
		return writeSheet(w, filepath.Base(s.Out), spans)
	})
}
