package r3

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/youtube/youtubeid"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/internal/clipset"
	"github.com/benchcut/benchcut/release/recipe"
)

// A video is what the rows that name it say of it. What they do not say stays zero.
type video struct {
	youTubeID, url, file, source string
	start, end                   time.Duration

	pos   release.Position // of the first of those rows
	asked release.Position // its first question, if it has one
}

var videoExtensions = []string{".mp4", ".mkv", ".webm", ".avi", ".mov", ".m4v", ".flv"}

// stem is a video's name, without folder and extension. Of a YouTube URL, it is the id.
func stem(name string) string {
	if id := idInURL(name); id != "" || name == "" {
		return id
	}
	name = path.Base(strings.ReplaceAll(name, `\`, "/"))
	if ext := path.Ext(name); slices.Contains(videoExtensions, strings.ToLower(ext)) {
		return strings.TrimSuffix(name, ext)
	}
	return name
}

func idInURL(url string) string {
	if !strings.Contains(strings.ToLower(url), "youtu") { // parsing every name would be slow
		return ""
	}
	id, _ := youtubeid.FromURL(url)
	return id
}

// readVideos reads the table of durations, whose names are YouTube ids.
func (r *reader) readVideos(file records.File) error {
	names := r.mapping.Videos.Columns
	table, err := recipe.OpenTable(file, names.known())
	if err != nil {
		return err
	}
	length := "duration"
	if len(names["end"]) > 0 || table.Header.Column(defaultNames["end"]...) >= 0 {
		length = "end"
	}
	found, err := names.locate(table.Header, []string{"video", length}, `{"videos": {"columns": %s}}`)
	if err != nil {
		return err
	}
	r.listTable(file, found)
	for row, rowErr := range table.Rows(found) {
		name := stem(row.Text("video"))
		v, err := found.video(row)
		if found["youtube_id"] == nil && youtubeid.Valid(name) {
			v.youTubeID = name
		}
		switch {
		case rowErr != nil:
			err = rowErr
		case name == "":
			err = found.bad(row.Pos, "video", "found nothing, expected the video's name")
		case name[0] == '#' || name[0] == '=':
			err = found.bad(row.Pos, "video",
				"found %s; a spreadsheet probably took an id that starts with - for a formula", records.Quote(name))
		case err != nil:
		case v.end == 0:
			err = found.bad(row.Pos, length, "found nothing, expected seconds")
		default:
			err = r.addVideo(name, v)
		}
		if err != nil {
			finding := records.Finding(err)
			finding.Clip = name // or it would be built whole, or to one of two spans
			r.release.Findings = append(r.release.Findings, finding)
		}
	}
	return nil
}

// given is the text of a cell that may be empty, or NA.
func given(row recipe.Row, field string) string {
	if records.Missing(row.Text(field)) {
		return ""
	}
	return row.Text(field)
}

// video reads what a row says of its video.
func (c columns) video(row recipe.Row) (v video, err error) {
	v = video{pos: row.Pos, url: given(row, "url"), file: given(row, "file"), source: row.Text("source")}
	id := given(row, "youtube_id")
	v.youTubeID = cmp.Or(idInURL(id), id, idInURL(v.url), idInURL(row.Text("video")))
	if v.start, err = c.time(row, "start"); err != nil {
		return v, err
	}
	field, from := "end", time.Duration(0)
	if given(row, field) == "" {
		field, from = "duration", v.start
	}
	if given(row, field) == "" {
		return v, nil
	}
	v.end, err = c.time(row, field)
	if v.end += from; err == nil && v.end <= v.start {
		err = c.bad(row.Pos, field, "found %s, which leaves the clip empty", row.Text(field))
	}
	return v, err
}

func (c columns) time(row recipe.Row, field string) (time.Duration, error) {
	text := given(row, field)
	if text == "" {
		return 0, nil
	}
	t, err := clipset.ParseTime(text)
	if err != nil {
		return 0, c.bad(row.Pos, field, "%.200v", err)
	}
	if t < 0 {
		return 0, c.bad(row.Pos, field, "found %s, expected a time from 0", text)
	}
	return t, nil
}

// addVideo adds what a row says of a video, which must agree with what earlier rows said.
func (r *reader) addVideo(name string, part video) error {
	v, known := r.videos[name]
	if !known {
		r.videos[name] = part
		return nil
	}
	// A row that gives an end and no start says that the clip starts at 0.
	agrees := (v.end == 0 || part.end == 0 || v.start == part.start) &&
		fill(&v.youTubeID, part.youTubeID) && fill(&v.url, part.url) && fill(&v.file, part.file) &&
		fill(&v.source, part.source) && fill(&v.start, part.start) && fill(&v.end, part.end)
	if !agrees {
		return records.Errorf(part.pos, "clip-conflict", "",
			"clip %s has another video or span at %s; give each clip a name of its own", records.Quote(name), v.pos)
	}
	v.asked = cmp.Or(v.asked, part.asked)
	r.videos[name] = v
	return nil
}

// fill sets a field that is empty, and reports whether the two values agree.
func fill[T string | time.Duration](field *T, value T) bool {
	*field = cmp.Or(*field, value)
	return *field == cmp.Or(value, *field)
}

// clips lists the videos that have a question, by name. One with no reference is a local file of its name.
func (r *reader) clips(hasDurations bool) (clips []release.Clip) {
	for _, name := range slices.Sorted(maps.Keys(r.videos)) {
		v := r.videos[name]
		if v.asked.File == "" {
			continue
		}
		clip := release.Clip{
			ID: name, Source: cmp.Or(v.source, "local"), YouTubeID: v.youTubeID, URL: v.url, LocalFile: v.file,
			Start: v.start, End: cmp.Or(v.end, release.NoEnd), EndIsLimit: v.end == 0,
			FromExcerpt: v.source == clipset.ExcerptSource, Pos: v.asked,
		}
		if v.youTubeID != "" {
			clip.Source, clip.URL = cmp.Or(v.source, "youtube"), ""
		} else if hasDurations && v.end == 0 {
			// An upload of R3-FDT goes on into an advertisement, so it cannot be taken whole.
			r.findings = append(r.findings, v.asked.Warnf("no-duration", "",
				"the table of videos has no duration for %s, so it can be built only from a local file, taken whole",
				records.Quote(name)))
		}
		clips = append(clips, clip)
	}
	return clips
}
