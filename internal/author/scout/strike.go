package scout

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"html"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/sys/atomicfile"
)

// A Sheet is a contact sheet whose strikes go straight into its list.
type Sheet struct {
	list   string
	page   string
	places map[string]int // of the spans on the page

	mu    sync.Mutex
	cells map[string]map[string]string // of each span, by column: as proposed, or as it was struck out
}

var checkbox = regexp.MustCompile(`<input type="checkbox" name="[^"]*" value="([^"]*)"`)

// OpenSheet reads the contact sheet that is beside a list.
func OpenSheet(list string) (*Sheet, error) {
	if _, err := readList(list); err != nil {
		return nil, err
	}
	path := beside(list, sheetSuffix)
	page, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("%w; 'benchcut scout' writes that contact sheet beside its list", err)
	}
	s := &Sheet{list: list, places: map[string]int{}, cells: map[string]map[string]string{}}
	for place, match := range checkbox.FindAllSubmatch(page, -1) {
		if cells, err := csv.NewReader(strings.NewReader(html.UnescapeString(string(match[1])))).Read(); err == nil {
			s.places[cells[0]], s.cells[cells[0]] = place, byColumn(columns, cells)
		}
	}
	rows, _, found := bytes.Cut(page, []byte("<script"))
	if !found || len(s.places) == 0 {
		return nil, fmt.Errorf("%s is not a contact sheet; 'benchcut scout' writes one beside its list", path)
	}
	// The sheet may be an earlier release's, so its script is replaced.
	s.page = fmt.Sprintf(`%s<script data-served>%s</script></html>`, rows, sheetPage.Script())
	return s, nil
}

// listed gives the ids that the list has now.
func (s *Sheet) listed() ([]string, error) {
	list, err := readList(s.list)
	if err != nil {
		return nil, err
	}
	ids := make([]string, len(list.rows))
	for i, row := range list.rows {
		ids[i] = row.id
	}
	return ids, nil
}

// set puts a span in the list or takes it out, and leaves every other line as it is.
func (s *Sheet) set(id string, keep bool) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, known := s.places[id]; !known {
		return fmt.Errorf("the sheet has no span %s; reload the page", records.Quote(id))
	}
	list, err := readList(s.list)
	if err != nil {
		return err
	}
	isSpan := func(row listRow) bool { return row.id == id }
	switch at := slices.IndexFunc(list.rows, isSpan); {
	case keep == (at >= 0):
		return nil
	case keep:
		if at = slices.IndexFunc(list.rows, func(row listRow) bool { return s.places[row.id] > s.places[id] }); at < 0 {
			at = len(list.rows)
		}
		list.rows = slices.Insert(list.rows, at, list.newRow(s.cells[id]))
	default:
		s.cells[id] = list.rows[at].cells
		list.rows = slices.DeleteFunc(list.rows, isSpan)
	}
	path, err := filepath.EvalSymlinks(s.list)
	if err != nil {
		return err
	}
	// This is a person's edit, so it is not recorded as scout's own, which a rerun would replace.
	return atomicfile.WriteBytes(path, list.bytes())
}
