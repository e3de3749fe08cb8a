package publish

import (
	"cmp"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/parquet-go/parquet-go"

	"github.com/benchcut/benchcut/release"
)

const tablesDir = "tables"

// A table is one Parquet file: a split of a configuration, as the datasets library calls them.
type table struct {
	config, Split string
	Rows          int
	Columns       []column
}

func (t table) Name() string { return t.config + "-" + t.Split }
func (t table) File() string { return tablesDir + "/" + t.Name() + ".parquet" }

// A column describes a field of a row, for Croissant.
type column struct {
	Name, DataType string
	IsList         bool
	Description    string
}

type clipRow struct {
	ID        string   `parquet:"clip_id"`
	Source    string   `parquet:"source"`
	YouTubeID string   `parquet:"youtube_id"`
	URL       string   `parquet:"url"`
	Start     float64  `parquet:"start_sec"`
	End       *float64 `parquet:"end_sec,optional"`
	Labels    string   `parquet:"labels"`
	Captions  []string `parquet:"captions,list"`
}

var clipColumns = []column{
	{"clip_id", "sc:Text", false, "The clip's id."},
	{"source", "sc:Text", false, "The release's name for where the clip comes from."},
	{"youtube_id", "sc:Text", false, "The video's id on YouTube, or empty."},
	{"url", "sc:Text", false, "The video's address, or empty."},
	{"start_sec", "sc:Float", false, "Where the clip starts, in seconds."},
	{"end_sec", "sc:Float", false, "Where it ends, or null for the video's end."},
	{"labels", "sc:Text", false, "The clip's labels as JSON, or empty."},
	{"captions", "sc:Text", true, "Descriptions of the clip."},
}

type itemRow struct {
	ID           string    `parquet:"item_id"`
	ClipID       string    `parquet:"clip_id"`
	Question     string    `parquet:"question"`
	Options      []string  `parquet:"options,list"`
	OptionTimes  []float64 `parquet:"options_sec,list"`
	OptionLabels []string  `parquet:"option_labels,list"`
	AnswerType   string    `parquet:"answer_type"`
	Answer       []string  `parquet:"answer,list"`
	Evidence     []float64 `parquet:"evidence_sec,list"`
	Spans        []string  `parquet:"evidence_spans,list"`
	Groups       []string  `parquet:"groups,list"`
	Provenance   string    `parquet:"provenance"`
}

var itemColumns = []column{
	{"item_id", "sc:Text", false, "The item's id."},
	{"clip_id", "sc:Text", false, "The clip that it asks about."},
	{"question", "sc:Text", false, "The question."},
	{"options", "sc:Text", true, "The options from A on, where they are words."},
	{"options_sec", "sc:Float", true, "The options from A on, where they are frames, in seconds into the clip."},
	{"option_labels", "sc:Text", true, "The names by which the options are shown, where those are not their letters."},
	{"answer_type", "sc:Text", false, "letters, rating, open, yes_no, number, caption, spans or grounded."},
	{"answer", "sc:Text", true, "The right letters, the rating, yes or no, or the accepted texts, numbers or captions. " +
		"A span is START-END in seconds, after the right letter if there is one. It is empty if withheld."},
	{"evidence_sec", "sc:Float", true, "The moments that support the answer."},
	{"evidence_spans", "sc:Text", true, "The stretches that support it, each as START-END in seconds."},
	{"groups", "sc:Text", true, "The groups that it is scored in, each as kind=name."},
	{"provenance", "sc:Text", false, "How its label was made, or empty."},
}

func (p *publication) writeTables() error {
	type part struct{ task, split string }
	var parts []part
	items := map[part][]itemRow{}
	for item := range p.release.Items() {
		// A benchmark with no splits is all for testing.
		in := part{item.Task, cmp.Or(item.Group("split"), "test")}
		if items[in] == nil {
			parts = append(parts, in)
		}
		items[in] = append(items[in], rowOf(item, p.formOf(item)))
	}
	for _, in := range parts {
		t := table{config: "task_" + slug(in.task), Split: slug(in.split), Columns: itemColumns}
		if err := writeTable(p, t, items[in]); err != nil {
			return err
		}
	}
	var clips []clipRow
	for _, clip := range p.release.Clips {
		row := clipRow{
			ID: clip.ID, Source: clip.Source, YouTubeID: clip.YouTubeID, URL: clip.URL,
			Start: clip.Start.Seconds(), Labels: string(clip.Labels), Captions: clip.Captions,
		}
		if clip.End != release.NoEnd {
			row.End = new(clip.End.Seconds())
		}
		clips = append(clips, row)
	}
	return writeTable(p, table{config: "clips", Split: "test", Columns: clipColumns}, clips)
}

func rowOf(item release.Item, form release.Answer) itemRow {
	row := itemRow{ID: item.ID, ClipID: item.ClipID, Question: item.Question, Answer: item.Gold}
	row.Provenance, row.OptionLabels, row.AnswerType = provenanceOf(item), item.Labels, string(form.Kind)
	for _, span := range item.Spans {
		row.Spans = append(row.Spans, span.String())
	}
	for _, option := range item.Options {
		if option.IsStill {
			row.OptionTimes = append(row.OptionTimes, option.At.Seconds())
		} else {
			row.Options = append(row.Options, option.Text)
		}
	}
	for _, at := range item.Evidence {
		row.Evidence = append(row.Evidence, at.Seconds())
	}
	for _, group := range item.Groups {
		row.Groups = append(row.Groups, group.By+"="+group.Name)
	}
	return row
}

func writeTable[Row any](p *publication, t table, rows []Row) error {
	t.Rows = len(rows)
	p.tables = append(p.tables, t)
	return p.write(t.File(), func(w io.Writer) error { return parquet.Write(w, rows, parquetOptions()...) })
}

func parquetOptions() []parquet.WriterOption {
	return []parquet.WriterOption{
		parquet.CreatedBy("benchcut", "", ""), parquet.Compression(&parquet.Snappy),
		parquet.DefaultEncodingFor(parquet.ByteArray, &parquet.Plain), // older readers lack the default
	}
}

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

// slug makes a name that a file, a configuration and a split can all have.
func slug(name string) string {
	return cmp.Or(strings.Trim(notInName.ReplaceAllString(strings.ToLower(name), "_"), "_"), fmt.Sprintf("%x", name))
}
