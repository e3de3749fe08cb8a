package scout

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/sys/atomicfile"
	"github.com/benchcut/benchcut/release"
)

var columns = []string{
	"video_id", "file", "youtube_id", "url", "start_sec", "end_sec", "score", "why", "verdict", "words",
}

// beside names a file after the list.
func (s *scout) beside(suffix string) string {
	return strings.TrimSuffix(s.Out, filepath.Ext(s.Out)) + suffix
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
		span.id, file, id, link, release.Seconds(span.Start).String(), release.Seconds(span.End).String(),
		fmt.Sprintf("%.2f", span.Score), span.Why, records.AsText(span.verdict), records.AsText(span.Words),
	})
}

func csvLine(cells []string) string {
	var line strings.Builder
	_ = csv.NewWriter(&line).WriteAll([][]string{cells}) // a Builder does not fail
	return line.String()
}

// write writes the list, the list of dropped spans and the contact sheet.
func (s *scout) write(spans []*Span, result *Result) (err error) {
	spans = slices.DeleteFunc(spans, func(span *Span) bool { return span.state == surplus })
	if len(spans) == 0 {
		return nil
	}
	list, dropped := []byte(csvLine(columns)), []byte(csvLine(columns))
	for _, span := range spans {
		if span.state == listed {
			list = append(list, span.row()...)
		} else {
			dropped = append(dropped, span.row()...)
		}
	}
	if result.Previous, err = setAside(s.Out, list); err != nil {
		return err
	}
	result.List, result.Sheet = s.Out, s.beside(".html")
	if err := atomicfile.WriteBytes(s.Out, list); err != nil {
		return err
	}
	if droppedPath := s.beside(".dropped.csv"); len(spans) > result.Clips {
		result.Dropped, err = droppedPath, atomicfile.WriteBytes(droppedPath, dropped)
	} else if err = os.Remove(droppedPath); errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	if err != nil {
		return err
	}
	return atomicfile.Write(result.Sheet, func(w io.Writer) error { return writeSheet(w, filepath.Base(s.Out), spans) })
}

// setAside moves an earlier list that differs out of the way, since its author may have edited it.
func setAside(path string, next []byte) (movedTo string, err error) {
	earlier, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && bytes.Equal(earlier, next) {
		return "", nil
	}
	for n := 1; err == nil; n++ {
		movedTo = fmt.Sprintf("%s.%d.bak", path, n)
		if _, err = os.Lstat(movedTo); errors.Is(err, fs.ErrNotExist) {
			return movedTo, os.Rename(path, movedTo)
		}
	}
	return "", err
}
