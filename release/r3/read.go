package r3

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/recipe"
)

// A reader gathers a release from its files.
type reader struct {
	*benchmark
	release *release.Release
	mapping mapping
	videos  map[string]video // by name
}

func read(at string, opts release.Options) (*release.Release, error) {
	r := reader{benchmark: &benchmark{fields: map[string][]string{}}, videos: map[string]video{}}
	r.release = &release.Release{
		Kind: "r3", Title: "R3",
		Licence: "R3-FDT's annotations are under CC BY-NC 4.0, and R3-Bench's under terms that are not known; " +
			"the videos remain their owners'.",
		Root: recipe.RootOf(at), Benchmark: r.benchmark,
	}
	if err := r.readMapping(opts.Mapping); err != nil {
		return nil, err
	}
	videos, hasVideos := r.optional(r.mapping.Videos.File, videosName)
	chains, hasChains := r.optional(r.mapping.Chains, chainsName)
	if hasVideos {
		if err := r.readVideos(videos); err != nil {
			return nil, err
		}
	}
	if err := r.readTables(at, mappingName, videos.Name, chains.Name); err != nil {
		return nil, err
	}
	if hasChains {
		r.readChains(chains)
	}
	r.release.Clips = r.clips(hasVideos)
	if r.own = r.mapping.Name != ""; r.own {
		r.release.Title, r.release.Licence = r.mapping.Name, release.OwnTerms
	} else if len(r.sets) == 1 {
		r.release.Title = cmp.Or(titles[r.sets[0].task], r.release.Title)
	}
	return r.release, nil
}

func (r *reader) readMapping(named string) (err error) {
	file := records.In(r.release.Root, mappingName)
	if named != "" {
		file = records.Named(named)
	} else if !file.Exists() {
		return nil
	}
	r.list(file.As(mappingName))
	if r.mapping, err = readMapping(file); err != nil && named != "" {
		return &option.FileError{Option: option.Mapping, Err: err}
	}
	return err
}

// optional is a file that need not be there unless the mapping names it.
func (r *reader) optional(mapped, usual string) (records.File, bool) {
	file := records.In(r.release.Root, cmp.Or(mapped, usual))
	return file, mapped != "" || file.Exists()
}

func (r *reader) list(file records.File) {
	if listed := file.Listed(); !slices.Contains(r.release.Files, listed) {
		r.release.Files = append(r.release.Files, listed)
	}
}

func (r *reader) listTable(file records.File, found columns) {
	r.list(file)
	for _, field := range slices.Sorted(maps.Keys(found)) {
		r.fields[file.Name] = append(r.fields[file.Name], found[field]...)
	}
}

func (r *reader) unreadable(err error) {
	r.release.Findings = append(r.release.Findings, records.Finding(err))
}

// readTables reads the tables of questions: those that the mapping lists, or the one that the
// user named, or all in the folder but others. It fails only if none can be read.
func (r *reader) readTables(at string, others ...string) error {
	var errs []error
	switch {
	case len(r.mapping.Tables) > 0:
		for _, m := range r.mapping.Tables {
			errs = append(errs, r.readQuestions(records.In(r.release.Root, m.File), m))
		}
	case at != r.release.Root:
		errs = append(errs, r.readQuestions(records.Named(at).As(filepath.Base(at)), tableMapping{}))
	default:
		for _, file := range tablesAt(at) {
			if slices.Contains(others, file.Name) {
				continue
			}
			// A dataset's folder often holds JSON that is no table, and its reader's own mapping.
			if err := r.readQuestions(file, tableMapping{}); !strings.EqualFold(path.Ext(file.Name), ".json") {
				errs = append(errs, err)
			}
		}
	}
	if len(r.sets) == 0 {
		return cmp.Or(errors.Join(errs...),
			fmt.Errorf("%s has no table of questions (Parquet, CSV, TSV or JSON Lines); name the table itself", at))
	}
	for _, err := range errs {
		if err != nil {
			r.unreadable(err)
		}
	}
	return nil
}

func (r *reader) readQuestions(file records.File, m tableMapping) error {
	names := m.Columns.over(r.mapping.Columns)
	table, err := recipe.OpenTable(file, names.known())
	if err != nil {
		return err
	}
	header := table.Header
	found, err := names.locate(header, questionFields, `{"columns": %s}`)
	if err != nil {
		return err
	}
	rr := rowReader{found, cmp.Or(m.Answer, r.mapping.Answer), r.mapping.Types}
	if rr.form == "" && header.Column(found["answer"][0]) == header.Column(indexColumn) {
		rr.form = "index0"
	}
	if i := header.Column(pickleColumn); i >= 0 {
		r.findings = append(r.findings, header.Pos.Warnf("pickled-subtitles", header.Header[i],
			"these are pickles, which can run any code and are never loaded; "+
				"subtitles come from NAME.en.vtt beside each video, or from YouTube"))
	}
	r.listTable(file, found)

	rows, err := rr.read(table)
	if err != nil {
		return err
	}
	if len(rows) == 0 {
		r.unreadable(records.Errorf(header.Pos, records.RuleBadValue, "", "the table has a header and no questions"))
	}
	shift := rr.form.shift(rows)
	if shift != "" {
		r.unreadable(records.Errorf(header.Pos, release.RuleUnreadAnswers, found["answer"][0], "%s", shift))
	}
	task := cmp.Or(m.Task, taskOf(file.Name))
	s := r.set(task)
	if s == nil {
		s = &set{task: task, byID: make(map[string]*question, len(rows)), incomplete: map[release.Group]bool{}}
		r.sets = append(r.sets, s)
	}
	for _, row := range rows {
		if err := r.addQuestion(s, rr, row); err != nil {
			r.dropQuestion(s, row, records.Finding(err))
		} else if shift != "" {
			row.item.Gold, row.item.BadGold = nil, true
		}
	}
	return nil
}

func (r *reader) addQuestion(s *set, rr rowReader, row *row) error {
	if err := rr.check(row); err != nil {
		return err
	}
	if first := s.byID[row.id]; first != nil {
		return records.Errorf(row.video.pos, "repeated-id", rr.columns["id"][0],
			"%s is also the id of the item at %s; each item needs an id of its own", records.Quote(row.id), first.Pos)
	}
	if err := r.addVideo(row.videoName, row.video); err != nil {
		return err
	}
	q := &question{row.item, row.kind}
	q.ID, q.Task, q.ClipID, q.Groups, q.Pos = row.id, s.task, row.videoName, row.groups, row.video.pos
	if row.provenance != "" {
		q.Notes = []release.Note{{Label: release.ProvenanceNote, Text: row.provenance}}
	}
	s.questions, s.byID[q.ID] = append(s.questions, q), q
	if len(q.Options) != 5 {
		r.findings = append(r.findings, q.Pos.Warnf("option-count", rr.columns["options"][0],
			"found %d options, and R3's questions have 5", len(q.Options)))
	}
	if !slices.Contains([]string{"", typeEvent, typeMind, typeWhy, typeHow}, q.kind) && rr.columns["type"] != nil {
		r.findings = append(r.findings, q.Pos.Warnf("question-type", rr.columns["type"][0],
			`found %s, expected EU, MSE, CW or CH/W; "types" in a mapping can say which it is`, records.Quote(q.kind)))
	}
	return nil
}

func (r *reader) dropQuestion(s *set, row *row, why release.Finding) {
	r.release.Findings = append(r.release.Findings, why)
	r.release.Unread = append(r.release.Unread, release.UnreadItem{Task: s.task, Pos: why.Position})
	for _, group := range row.groups {
		s.incomplete[group] = true
	}
}
