package pivots

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/internal/clipset"
)

const (
	rubricFile       = "rubric.json"
	videosFile       = "videos.csv"
	vocabularyFile   = "schema/cue_vocabulary.json"
	dimensionsFile   = "schema/dimensions.json"
	distributionFile = "stats/score_distribution.csv"
	agreementFile    = "stats/agreement.csv"
)

// A reader fills in a benchmark from its files.
type reader struct {
	*benchmark
	files       []release.File
	findings    []release.Finding
	unreadItems []release.UnreadItem
	clips       clipset.Set
	// noID has, for each clip, the first record that gives it a null youtube_id.
	noID      map[*release.Clip]release.Position
	inRecords map[*release.Clip]bool // the clips that a usable record is about
}

func read(path string, opts release.Options) (*release.Release, error) {
	l, err := locate(path)
	if err != nil {
		return nil, err
	}
	return l.read(opts), nil
}

// ReadScores reads a release as if it had no Task 2 or 3 records.
func ReadScores(path string) (*release.Release, error) {
	l, err := locate(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: %w; name the folder that has data/%s", path, fs.ErrNotExist, taskFiles[scoring])
	} else if err != nil {
		return nil, err
	}
	if l.scoresOnly = true; !l.dataFile(taskFiles[scoring]).Exists() {
		return nil, fmt.Errorf("%s has no Task 1 records; they belong in data/%s", path, taskFiles[scoring])
	}
	return l.read(release.Options{}), nil
}

func (l layout) read(opts release.Options) *release.Release {
	r := reader{
		benchmark: &benchmark{layout: l, unworded: opts.Unworded, rubric: DefaultRubric(), byPair: map[pairKey]*pair{}},
		noID:      map[*release.Clip]release.Position{}, inRecords: map[*release.Clip]bool{},
	}
	if r.readRubric(); !r.badRubric {
		r.readRecords()
	}
	clips := r.clips.Clips()
	slices.SortFunc(r.files, func(a, b release.File) int { return strings.Compare(a.Name, b.Name) })
	return &release.Release{
		Kind: kind, Title: r.title(), Licence: r.licence(),
		Root: l.root, Files: slices.Compact(r.files), Clips: clips,
		Findings: append(r.findings, r.clips.Findings...), Unread: r.unreadItems, Benchmark: r.benchmark,
	}
}

func (r *reader) readRecords() {
	r.readSchemas()
	r.readPrompts()
	r.have(r.dataFile(distributionFile))
	r.have(r.dataFile(agreementFile))
	readTask(r, scoring, r.addPair)
	readTask(r, keyFrame, r.addKeyFrame)
	readTask(r, causal, r.addCausal)
	r.readVideos()
}

// have reports whether the release has a file that can be opened, and lists it if so. A file that
// leads out of the release must not be listed, since a build copies those that are.
func (r *reader) have(file records.File) bool {
	if !file.Exists() {
		return false
	}
	opened, err := file.Open()
	if !r.ok(err) {
		return false
	}
	_ = opened.Close() // nothing was written
	r.files = append(r.files, file.Listed())
	return true
}

func (r *reader) ok(err error) bool {
	if err != nil {
		r.findings = append(r.findings, records.Finding(err))
	}
	return err == nil
}

const benchmarkTitle = "PIVOTSBench"

// Untitled is the title of a release whose rubric has no name.
const Untitled = "Untitled benchmark"

func (b *benchmark) title() string {
	if !b.ownRubric {
		return benchmarkTitle
	}
	return cmp.Or(b.rubric.Name, Untitled)
}

func (b *benchmark) licence() string {
	if b.ownRubric {
		return release.OwnTerms
	}
	return "The PIVOTSBench authors publish their annotations under CC BY-NC-SA 4.0; " +
		"another release in this format has its own terms."
}

// readRubric takes what the rubric's file leaves out from the files that PIVOTSBench publishes.
func (r *reader) readRubric() {
	r.readVocabularies()
	file := r.dataFile(rubricFile)
	if r.only != "" { // a task's file means nothing without the rubric beside it
		file = records.In(r.root, rubricFile)
	}
	if r.ownRubric = file.Exists(); !r.ownRubric {
		return
	}
	known := len(r.findings)
	if r.have(file) {
		r.findings = append(r.findings, r.rubric.read(file)...)
	}
	r.badRubric = len(r.findings) > known
}

func (r *reader) readVocabularies() {
	var vocabulary struct {
		Cues map[string]string `json:"cues"`
	}
	if file := r.dataFile(vocabularyFile); r.have(file) && r.ok(file.Decode(&vocabulary)) {
		if len(vocabulary.Cues) == 0 {
			r.findings = append(r.findings,
				release.Position{File: file.Name}.Errorf(records.RuleBadValue, "cues",
					"found nothing, expected an object of letters and their names"))
		} else {
			r.rubric.Cues = vocabulary.Cues
		}
	}
	var list struct {
		Dimensions []struct {
			Key  string `json:"key"`
			Name string `json:"name"`
		} `json:"dimensions"`
	}
	if file := r.dataFile(dimensionsFile); r.have(file) && r.ok(file.Decode(&list)) {
		for _, d := range list.Dimensions {
			if i := r.rubric.index(d.Key); i >= 0 && d.Name != "" {
				r.rubric.Dimensions[i].Name = d.Name
			}
		}
	}
}

// readSchemas takes each task's schema from the release, and our own where it has none to use.
func (r *reader) readSchemas() {
	for task, name := range taskFiles {
		name = schemaName(name)
		if file := r.dataFile("schema/" + name); r.have(file) {
			if schema, err := file.Schema(); r.ok(err) {
				r.schemas[task] = schema
				for _, used := range schema.Files {
					r.files = append(r.files, used.Listed())
				}
				continue
			}
		}
		if r.ownRubric {
			r.schemas[task] = r.rubric.schema(name)
		} else {
			r.schemas[task] = records.OwnSchema(ownSchemaName(name))
		}
	}
}

// readVideos adds the clips of videos.csv, and compares it with the records.
func (r *reader) readVideos() {
	var listed clipset.Set
	file := r.dataFile(videosFile)
	if r.have(file) && r.ok(listed.ReadTable(file)) {
		unlisted := r.inRecords
		rows, faulty := listed.Clips(), map[string]bool{}
		for _, f := range listed.Findings {
			faulty[f.Clip] = true
		}
		for _, row := range rows {
			d := clipset.Description{
				Pos: row.Pos, ID: row.ID, Source: row.Source, YouTubeID: row.YouTubeID, URL: row.URL,
				File: row.File, TranscriptFile: row.TranscriptFile, LocalFile: row.LocalFile,
			}
			if row.Start != 0 || row.End != 0 || !faulty[row.ID] {
				d.Start, d.End = &row.Start, &row.End
			}
			clip := r.clips.Add(d)
			if row.Withheld {
				r.noID[clip] = row.Pos
			}
			if !unlisted[clip] && r.unread == [taskCount]int{} {
				r.warnings = append(r.warnings,
					row.Pos.Warnf("unused-clip", "video_id", "no record is about clip %s", records.Quote(row.ID)))
			}
			delete(unlisted, clip)
		}
		r.findings = append(r.findings, listed.Findings...)
		for clip := range unlisted {
			r.warnings = append(r.warnings,
				clip.Pos.Warnf("unlisted-clip", "video.video_id", "clip %s has no row in %s",
					records.Quote(clip.ID), file.Name))
		}
	}
	for clip, pos := range r.noID {
		if clip.YouTubeID != "" {
			r.warnings = append(r.warnings, pos.Warnf("partly-withheld", r.FieldName("youtube_id", pos, nil),
				"found nothing, but another record gives clip %s the id %s; give it everywhere or nowhere",
				records.Quote(clip.ID), records.Quote(clip.YouTubeID)))
		}
	}
}
