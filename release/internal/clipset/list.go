package clipset

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/release"
)

// A row is one clip of a list, as text.
type row struct {
	ID             cell `json:"video_id"`
	Source         cell `json:"source"`
	YouTubeID      cell `json:"youtube_id"`
	URL            cell `json:"url"`
	Start          cell `json:"start_sec"`
	End            cell `json:"end_sec"`
	File           cell `json:"clip_file"`
	TranscriptFile cell `json:"transcript_file"`
	LocalFile      cell `json:"file"`

	Caption json.RawMessage `json:"caption"`
}

// A cell is a string or a number of JSON, as a table would hold it.
type cell string

func (c *cell) UnmarshalJSON(data []byte) error {
	switch data[0] {
	case 'n':
		return nil
	case '"':
		var text string
		err := json.Unmarshal(data, &text)
		*c = cell(strings.TrimSpace(text))
		return err
	case '{', '[', 't', 'f':
		return fmt.Errorf("found %.40s, expected a string or a number", data)
	}
	*c = cell(data)
	return nil
}

var columns = []string{
	"video_id", "source", "youtube_id", "url", "start_sec", "end_sec", "clip_file", "transcript_file", "file",
}

// CaptionColumn describes a clip in words.
const CaptionColumn = "caption"

// Captions reads a caption of JSON Lines: a text, or a list of texts.
func Captions(value json.RawMessage) (captions []string, ok bool) {
	cells := make([]cell, 1)
	if value != nil && json.Unmarshal(value, &cells[0]) != nil && json.Unmarshal(value, &cells) != nil {
		return nil, false
	}
	for _, c := range cells {
		captions = c.addTo(captions)
	}
	return captions, true
}

// addTo keeps any text: None or N/A may be what a caption says.
func (c cell) addTo(captions []string) []string {
	if text := string(c); text != "" && !slices.Contains(captions, text) {
		return append(captions, text)
	}
	return captions
}

// Columns lists those with which a clip list says where its clips are.
func Columns() []string { return slices.Clone(columns) }

// ReadTable adds a table's clips. A row that cannot be read becomes a finding.
func (s *Set) ReadTable(file records.File) error {
	table, err := file.Table(columns...)
	if err != nil {
		return err
	}
	if err := table.Require("video_id", "start_sec", "end_sec"); err != nil {
		return err
	}
	if table.Column("url") < 0 && table.Column("file") < 0 {
		if err := table.Require("youtube_id"); err != nil {
			return err
		}
	}
	at := make([]int, len(columns))
	for i, name := range columns {
		at[i] = table.Column(name)
	}
	caption := table.Column(CaptionColumn)
	for r, err := range table.Rows() {
		if err != nil {
			s.Findings = append(s.Findings, records.Finding(err))
			continue
		}
		get := func(i int) cell { return cell(r.Cell(at[i])) }
		s.addRow(r.Pos, row{get(0), get(1), get(2), get(3), get(4), get(5), get(6), get(7), get(8), nil},
			cell(r.Cell(caption)).addTo(nil))
	}
	return nil
}

// ReadLines is ReadTable for JSON Lines.
func (s *Set) ReadLines(file records.File) error {
	type line struct {
		pos release.Position
		row row
		err error
	}
	for l, err := range records.MapLines(file, func(r records.Record) (l line) {
		l.pos, l.err = r.Pos, r.Decode(&l.row)
		return l
	}) {
		switch {
		case err != nil && records.Finding(err).Line == 0:
			return err
		case err != nil || l.err != nil:
			s.Findings = append(s.Findings, records.Finding(errors.Join(err, l.err)))
		default:
			captions, _ := Captions(l.row.Caption) // any other value is ignored, as an unknown key is
			s.addRow(l.pos, l.row, captions)
		}
	}
	return nil
}

func (s *Set) addRow(pos release.Position, r row, captions []string) {
	if label, isTotal := r.total(); isTotal {
		s.Findings = append(s.Findings, pos.Warnf("total-row", "",
			"the row %s is the list's total and names no video, so it is not a clip; delete it", records.Quote(label)))
		return
	}
	if r.ID == "" {
		s.Findings = append(s.Findings,
			pos.Errorf(records.RuleBadValue, "video_id", "found nothing, expected the clip's name"))
		return
	}
	d := Description{
		Pos: pos, ID: r.ID.unguarded(), Source: string(r.Source),
		YouTubeID: r.YouTubeID.optional(), URL: r.URL.optional(),
		File: r.File.optional(), TranscriptFile: r.TranscriptFile.optional(),
		LocalFile: cell(r.LocalFile.optional()).unguarded(),
	}
	timeOf := func(field string, text cell) *time.Duration {
		t, err := ParseTime(string(text))
		if err != nil {
			s.block(d, records.RuleBadValue, field, "%.200v", err)
			return nil
		}
		return &t
	}
	d.Start, d.End = timeOf("start_sec", r.Start), timeOf("end_sec", r.End)
	if first := s.byID[d.ID]; first != nil && first.Pos.File == pos.File {
		s.Findings = append(s.Findings, pos.Errorf("repeated-id", "video_id",
			"%s is also the id of the clip on line %d; each clip needs an id of its own",
			records.Quote(d.ID), first.Pos.Line))
	}
	if clip := s.Add(d); clip.Captions == nil {
		clip.Captions = captions
	}
	if d.Start == nil || d.End == nil {
		s.byID[d.ID].faulty = true
	}
}

// total finds the label of a row that a spreadsheet's user put under the list. A clip that is
// called "total" has a video.
func (r row) total() (label string, isTotal bool) {
	for _, c := range []cell{r.ID, r.Source, r.YouTubeID, r.URL, r.LocalFile, r.Start} {
		if records.IsTotal(string(c)) {
			label = string(c)
		}
	}
	for _, c := range []cell{r.YouTubeID, r.URL, r.LocalFile} {
		_, notCount := strconv.ParseUint(string(c), 10, 24)
		if c.optional() != "" && string(c) != label && notCount != nil {
			return "", false
		}
	}
	return label, label != ""
}

// unguarded takes off the apostrophe that keeps a spreadsheet from reading a name as a formula.
func (c cell) unguarded() string {
	if len(c) > 1 && c[0] == '\'' && strings.ContainsRune("=+-@", rune(c[1])) {
		return string(c[1:])
	}
	return string(c)
}

func (c cell) optional() string {
	if records.Missing(string(c)) {
		return ""
	}
	return string(c)
}

// ParseTime reads what release.ParseTime does, and numbers as programs and spreadsheets write them.
func ParseTime(text string) (time.Duration, error) {
	if text == "" {
		return 0, errors.New("found nothing, expected a time such as 16.3 or 1:05")
	}
	if whole, fraction, ok := strings.Cut(text, ","); ok && !strings.Contains(text, ".") {
		if len(fraction) == 3 && len(whole) <= 3 && whole != "0" && !strings.Contains(whole, ":") {
			return 0, fmt.Errorf("%q may mean %s.%s or %s%s seconds; write one of those",
				text, whole, fraction, whole, fraction)
		}
		text = whole + "." + fraction
	}
	if _, err := strconv.ParseFloat(text, 64); err == nil && !strings.ContainsAny(text, "nNxX_") {
		var t release.Seconds
		err := t.UnmarshalJSON([]byte(text))
		return t.Duration(), err
	}
	return release.ParseTime(text)
}
