package recipe

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/youtube/youtubeid"
	"github.com/benchcut/benchcut/release"
)

// A column is one field of a sampled file.
type column struct {
	name   string
	path   string // in jq
	values []any
}

// A shape is what a survey found out about a file that no recipe fits.
type shape struct {
	file    records.File
	source  *source
	options string // the source, for its entry under files
	columns []column
}

var (
	notInName  = regexp.MustCompile(`[^a-z0-9]+`)
	identifier = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)
	timeLike   = regexp.MustCompile(`^\d+([:.]\d+)*$`)
)

// Fields names the columns or keys of the file that Starter is made from.
func (s *Survey) Fields() (names []string) {
	for _, c := range s.shape().columns {
		names = append(names, c.name)
	}
	return names
}

// shape describes the surveyed file that has the most columns.
func (s *Survey) shape() (widest shape) {
	for _, file := range s.files {
		if found := s.shapeOf(file); len(found.columns) > max(1, len(widest.columns)) {
			widest = found
		}
	}
	return widest
}

func (s *Survey) shapeOf(file records.File) shape {
	source := &source{Comment: "#", Each: true}
	found := shape{file: file, source: source}
	rows := s.sample(source, file, nil)
	switch source.formatOf(file) {
	case formatJSON:
		found.options = ", each: true"
		if key := s.wrapperKey(file); key != "" {
			source.Within, found.options = []string{key}, ", each: true, within: "+yamlText(key)
			rows = s.sample(source, file, nil)
		}
	case formatCSV, formatTSV:
		if len(rows) == 0 || slices.ContainsFunc(slices.Collect(maps.Keys(fieldsOf(rows[0]))), looksLikeData) {
			source.Header, found.options = new(false), ", header: false"
			rows = s.sample(source, file, nil)
		}
		if text, _ := s.heads[file.Name].Text(); strings.HasPrefix(text, "#") {
			found.options += `, comment: "#"`
		}
	}
	for _, row := range rows {
		if cells, _ := row.([]any); len(cells) > 0 && !slices.ContainsFunc(rows, hasData) {
			break // a header with nothing under it
		}
		found.addRow(row)
	}
	return found
}

// looksLikeData is true of a cell that is unlikely to be a column's name.
func looksLikeData(cell string) bool {
	return timeLike.MatchString(cell) || strings.Contains(cell, "://") || videoExtension.MatchString(cell)
}

func hasData(row any) bool {
	cells, _ := textsOf(row)
	return slices.ContainsFunc(cells, looksLikeData)
}

// wrapperKey is the key of a file such as {"version": 1, "videos": [...]} that holds its rows.
func (s *Survey) wrapperKey(file records.File) string {
	whole, _ := s.heads[file.Name].JSON()
	for _, key := range []string{"database", "data", "videos", "annotations", "questions", "clips", "items"} {
		for _, err := range whole.ElementsAt(key) {
			if err == nil {
				return key
			}
			break
		}
	}
	return ""
}

func (sh *shape) addRow(row any) {
	const maxColumns = 40
	add := func(name, path string, value any) {
		if i := slices.IndexFunc(sh.columns, func(c column) bool { return c.path == path }); i >= 0 {
			sh.columns[i].values = append(sh.columns[i].values, value)
		} else if len(sh.columns) < maxColumns {
			sh.columns = append(sh.columns, column{name, path, []any{value}})
		}
	}
	cells, _ := row.([]any)
	for i, cell := range cells {
		add("", fmt.Sprintf(".[%d]", i), cell)
	}
	fields, prefix := fieldsOf(row), ""
	if object, _ := row.(map[string]any); object["key"] != nil && object["value"] != nil && len(object) == 2 {
		add("key", ".key", object["key"])
		prefix = ".value"
	}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if identifier.MatchString(name) {
			add(name, prefix+"."+name, fields[name])
		} else {
			add(name, prefix+"."+string(encode(name)), fields[name])
		}
	}
}

// Starter is a recipe to start from, made from a file's own columns, or empty if no file has any.
// Its choices go by names and by the first rows, so its user has to check them.
func (s *Survey) Starter() string {
	sh := s.shape()
	if len(sh.columns) == 0 {
		return ""
	}
	base, _, _ := strings.Cut(strings.ToLower(sh.file.Name), ".")
	name := fmt.Sprintf("my-%.40s", cmp.Or(strings.Trim(notInName.ReplaceAllString(base, "-"), "-"), "dataset"))
	w := starter{shape: sh}
	w.linef("name: %s", name)
	w.linef("format: %d", currentFormat)
	w.linef("files:")
	w.linef("  main: {path: %s%s}", yamlText(sh.file.Name), sh.options)
	w.linef("# The first row has:")
	for _, c := range sh.columns {
		w.linef("#   %s = %.70s", c.path, show(c.values[0]))
	}
	w.writeClip()
	w.writeItem()
	return w.text.String()
}

type starter struct {
	shape
	text strings.Builder
}

func (w *starter) linef(format string, args ...any) {
	w.text.WriteString(release.Printable(fmt.Sprintf(format, args...)) + "\n")
}

// field writes a program, or a comment that shows what could stand there.
func (w *starter) field(key, program, about string) {
	if program == "" {
		w.linef("  # %s: .COLUMN  # %s", key, about)
	} else {
		w.linef("  %s: %s  # %s", key, yamlText(program), about)
	}
}

var plainYAML = regexp.MustCompile(`^[\w.][\w. |+-]*$`)

func yamlText(text string) string {
	if plainYAML.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", "''") + "'"
}

// named gives the paths of the columns whose names match a pattern, letter case and punctuation aside.
func (sh *shape) named(pattern string) (paths []string) {
	matches := regexp.MustCompile("^(" + pattern + ")$").MatchString
	for _, c := range sh.columns {
		if matches(plainName(c.name)) {
			paths = append(paths, c.path)
		}
	}
	return paths
}

// first is the first path that named gives, or empty.
func (sh *shape) first(pattern string) string { return cmp.Or(sh.named(pattern)...) }

// withValues gives the path of the first column in which most values are texts that pass a test.
func (sh *shape) withValues(test func(string) bool) string {
	for _, c := range sh.columns {
		passed := 0
		for _, value := range c.values {
			if text, _ := value.(string); test(text) {
				passed++
			}
		}
		if 2*passed > len(c.values) {
			return c.path
		}
	}
	return ""
}

func isYouTube(text string) bool {
	id, _ := youtubeid.FromURL(text)
	// Eleven letters of one case are a word, and eleven digits a number.
	return id != "" || youtubeid.Valid(text) && text != strings.ToLower(text) && text[1:] != strings.ToLower(text[1:])
}

func (w *starter) writeClip() {
	w.linef("clip:")
	youTube := cmp.Or(w.first(`youtube(id|url)?|ytid`), w.withValues(isYouTube))
	url := w.withValues(func(text string) bool { return strings.HasPrefix(text, "http") })
	file := cmp.Or(w.withValues(videoExtension.MatchString),
		w.first(`(video|vid|clip|movie|file)(name|file|path|id)?|path`))
	switch {
	case youTube != "":
		w.field("youtube", youTube, "an id or a URL; or file: for your own videos")
	case url != "":
		w.field("url", url, "the URL of a video file")
	default:
		w.field("file", cmp.Or(file, ".COLUMN"), "a video in a media folder; or youtube: or url:")
	}
	w.field("start", w.first(`(time|clip)?(start|begin|from)(s|sec|secs|seconds|time)?|t0`),
		"seconds or a clock time")
	w.field("end", w.first(`(time|clip)?(end|stop|to)(s|sec|secs|seconds|time)?|t1`),
		"with neither, the whole video")
	if label := w.first(`labels?|class|category|action|tags?`); label != "" {
		w.field("labels", "{label: "+label+"}", "stored in the lock and in packs")
	}
	if caption := w.first(`captions?|sentence|description|text`); caption != "" {
		w.field("caption", caption, "stored in the lock and in packs")
	}
}

func (w *starter) writeItem() {
	question := w.first(`question(text)?|q|prompt`)
	if question == "" {
		w.linef("# For questions, add item: with question, options and answer.")
		return
	}
	w.linef("item:")
	w.field("question", question, "its text")
	options := w.first(`options|choices?|candidates`)
	each := w.named(`(a|option|opt|choice|answer)\d+|(option|opt|choice)?[a-h]`)
	if i := slices.IndexFunc(w.columns, func(c column) bool { return c.path == options }); i >= 0 {
		if _, isText := w.columns[i].values[0].(string); isText {
			options += " | frompython"
		}
	} else if len(each) > 1 {
		options = "[" + strings.Join(each, ", ") + "]"
	}
	w.field("options", options, "a list; left out for open answers")
	answer := w.first(`(correct|right|gold|gt)(answer|choice|option)?|answers?(index|idx)?|solution`)
	if answer != "" && options != "" {
		w.writeAnswer(answer, options)
	} else {
		w.field("answer", answer, "an option's text or letter")
	}
	if group := w.first(`(question|task)?(type|category)|task|topic`); group != "" {
		w.field("groups", "{type: "+group+"}", "scores are also given for each")
	}
}
