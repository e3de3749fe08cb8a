package pivots

import (
	"slices"
	"strings"

	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/internal/jsonfile"
)

// A Record is Subject's relationship to Target in a clip: a line of Task 1.
type Record struct {
	Clip            release.Clip
	Subject, Target string
	// Ratings are by dimension key. One that is absent is written as a null score.
	Ratings map[string]Rating
}

// A Rating is one score of a Record, as JSON has it.
type Rating struct {
	Score     *float64         `json:"score"` // a float, since 1.0 is an integer to a schema
	At        *release.Seconds `json:"timestamp_sec"`
	Cues      []string         `json:"cues"`
	Rationale string           `json:"rationale"`
	// Provenance is written once for the whole record.
	Provenance string `json:"-"`
}

// Encode gives the files, by slash-separated name, of a release with these Task 1 records.
func Encode(rubric *Rubric, scored []Record) (map[string][]byte, error) {
	lines := make([]pairJSON, len(scored))
	for i, record := range scored {
		lines[i] = record.json(rubric)
	}
	files := map[string][]byte{}
	var err error
	if files["data/"+taskFiles[scoring]], err = jsonfile.Lines(lines); err != nil {
		return nil, err
	}
	if files["data/"+rubricFile], err = jsonfile.Indented(rubric); err != nil {
		return nil, err
	}
	for name, data := range rubric.schemaFiles() {
		files["data/schema/"+name] = append(data, '\n')
	}
	for name, text := range rubric.templates() {
		files[promptsFolder+name] = []byte(text)
	}
	return files, nil
}

func (r Record) json(rubric *Rubric) pairJSON {
	line := pairJSON{Scores: map[string]*Rating{}, headingJSON: headingJSON{
		ID: r.Clip.ID + "__" + Slug(r.Subject) + "__" + Slug(r.Target), Subject: r.Subject, Target: r.Target,
		Video: videoJSON{
			ID: r.Clip.ID, Source: r.Clip.Source, YouTubeID: nullable{text: r.Clip.YouTubeID},
			URL: r.Clip.URL, LocalFile: r.Clip.LocalFile,
			Start: new(release.Seconds(r.Clip.Start)), End: new(release.Seconds(r.Clip.End)),
		},
		Provenance: r.provenance(rubric),
	}}
	for _, key := range rubric.Keys() {
		written := r.Ratings[key]
		written.Cues = append([]string{}, written.Cues...) // never null
		line.Scores[key] = &written
	}
	return line
}

// The format has one text of provenance for a whole record. Where its scores differ in theirs, that
// text has a part for each: "P, I: person-confirmed | V: person-changed".
const (
	partSeparator = " | "
	keysSeparator = ": "
)

func (r Record) provenance(rubric *Rubric) string {
	var texts []string
	keys := map[string][]string{}
	for _, key := range rubric.Keys() {
		if text := r.Ratings[key].Provenance; text != "" {
			if keys[text] == nil {
				texts = append(texts, text)
			}
			keys[text] = append(keys[text], key)
		}
	}
	if len(texts) > 1 {
		for i, text := range texts {
			texts[i] = strings.Join(keys[text], ", ") + keysSeparator + text
		}
	}
	return strings.Join(texts, partSeparator)
}

// provenanceOf gives the part of the record's provenance that is about one dimension, or else all.
func (p *pair) provenanceOf(key string) string {
	if !strings.Contains(p.provenance, partSeparator) {
		return p.provenance
	}
	for part := range strings.SplitSeq(p.provenance, partSeparator) {
		if keys, text, ok := strings.Cut(part, keysSeparator); ok && slices.Contains(strings.Split(keys, ", "), key) {
			return text
		}
	}
	return p.provenance
}
