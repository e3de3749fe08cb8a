package recipe

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/format/hubcache"
	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/release"
)

// listingName is a file that a copy of a release gets, which names its main files: the user may
// have chosen one that the recipe's path does not match.
const listingName = "benchcut-recipe-files.json"

type listing struct {
	Main []string `json:"main"`
	// Folders says that $file had the files' folders, though the recipe is of format 1. An earlier build's did not.
	Folders bool `json:"folders,omitempty"`
	// Root is the name of the folder that was copied, where $folder gave it.
	Root string `json:"root,omitempty"`
}

// Stored is the recipe that a release has as benchcut-recipe.yaml, or nil. at is the release's folder, or
// one of its main files.
func Stored(at string) (*Recipe, error) {
	root := RootOf(at)
	file := records.In(root, storedName)
	if !file.Exists() {
		return nil, nil //nolint:nilnil // most releases have none
	}
	r, err := load(file)
	if err != nil || root == at {
		return r, err
	}
	isNamed := func(main records.File) bool { return main.Name == filepath.Base(at) }
	if mains, err := r.mainFiles(root); err == nil && slices.ContainsFunc(mains, isNamed) {
		return r, nil
	}
	return nil, nil //nolint:nilnil // it is for another file of the folder
}

func isFolder(at string) bool {
	info, err := os.Stat(at)
	return err == nil && info.IsDir()
}

// RootOf is a folder itself, or the folder that a file is in.
func RootOf(at string) string {
	if isFolder(at) {
		return at
	}
	return filepath.Dir(at)
}

// mainFiles are the file that the user named, or those of a folder that the recipe is for.
func (r *Recipe) mainFiles(at string) (files []records.File, err error) {
	if !isFolder(at) {
		return []records.File{records.Named(at).As(filepath.Base(at))}, nil
	}
	if file := records.In(at, listingName); file.Exists() {
		var listed listing
		if err := file.Decode(&listed); err != nil {
			return nil, err
		}
		for _, name := range listed.Main {
			files = append(files, records.In(at, name))
		}
		return files, nil
	}
	if files = r.main.find(at); len(files) == 0 {
		files = NewSurvey(at).fitting(r)
	}
	if len(files) == 0 {
		return nil, records.Errorf(r.main.pos, records.RuleUnreadableFile, "files.main",
			"%s has no %s; name the dataset's file itself, or its folder", at, strings.Join(r.main.Path, " or "))
	}
	return files, nil
}

// Read reads the dataset at a path: its folder, or one main file with any side files beside it. It
// fails if the recipe exceeds a limit or no record can be read; a bad record is a Finding.
func (r *Recipe) Read(at string) (*release.Release, error) {
	mains, err := r.mainFiles(at)
	if err != nil {
		return nil, err
	}
	return r.read(RootOf(at), mains)
}

// A reader gathers a release from its files.
type reader struct {
	*Recipe
	*sandbox
	release *release.Release
	columns []string
	inputs  []input
	// variables are $file, $number, $folder and then the side files, as the programs were compiled to take them.
	variables  []any
	namesAlone bool // see listing.Folders

	clips  clipSet
	items  []*itemReader // of each task
	unread []release.UnreadItem
}

// The places of the variables that are not side files.
const (
	fileVariable = iota
	numberVariable
	folderVariable
	firstSide
)

func (r *Recipe) newReader(rel *release.Release) *reader {
	rd := &reader{Recipe: r, release: rel, columns: r.columnNames(), variables: make([]any, firstSide)}
	rd.clips.byID, rd.clips.bySpan = map[string]*release.Clip{}, map[span]*release.Clip{}
	for _, task := range r.tasks {
		rd.items = append(rd.items, rd.newItemReader(task))
	}
	return rd
}

func (r *Recipe) read(root string, mains []records.File) (*release.Release, error) {
	rel := &release.Release{
		Kind: r.Name, Title: r.Title, Root: root, OtherFiles: r.main.others(root, mains),
		Licence: cmp.Or(r.Licence, "The recipe states no licence for the annotations."),
	}
	rd := r.newReader(rel)
	var stored listing
	rd.namesAlone = records.In(root, listingName).Decode(&stored) == nil && !stored.Folders
	names, rootName := rd.namesOf(mains), cmp.Or(stored.Root, r.rootName(root, mains))
	err := sandboxed(func(s *sandbox) error {
		rd.sandbox = s
		for _, side := range r.sides {
			value, err := rd.readSide(side)
			if err != nil {
				return err
			}
			rd.variables = append(rd.variables, value)
		}
		for i, file := range mains {
			rd.list(rd.main, file)
			rd.variables[fileVariable] = names[i]
			rd.variables[folderVariable] = path.Base(path.Dir(path.Join(rootName, file.Name)))
			if err := rd.readRows(file.Name, rd.main.rows(file, rd.columns, rd.records)); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if len(rd.clips.clips) == 0 {
		return nil, rd.noRecordsError(mains)
	}
	for _, items := range rd.items {
		if err := items.finish(); err != nil {
			return nil, err
		}
	}
	listed := listing{Root: rootName, Folders: r.format == 1 && slices.ContainsFunc(names, func(name string) bool {
		return strings.Contains(name, "/")
	})}
	for _, file := range mains {
		listed.Main = append(listed.Main, file.Name)
	}
	text, _ := json.Marshal(listed) // strings always marshal
	rel.Files = append(rel.Files,
		release.File{Name: storedName, Text: r.Text}, release.File{Name: listingName, Text: string(text) + "\n"})
	rel.Clips = rd.clips.finish(r.split)
	rel.Benchmark, err = rd.newBenchmark()
	return rel, err
}

// rootName is empty unless $folder needs it, so that other releases stay the same when their folder is renamed.
func (r *Recipe) rootName(root string, mains []records.File) string {
	isAtTop := func(file records.File) bool { return path.Dir(file.Name) == "." }
	full, err := filepath.Abs(root)
	if err != nil || !strings.Contains(r.Text, "$folder") || !slices.ContainsFunc(mains, isAtTop) {
		return ""
	}
	return hubcache.FolderName(full)
}

// noRecordsError reports the first fault. With no good row, the recipe is more likely wrong than the data.
func (rd *reader) noRecordsError(mains []records.File) error {
	if len(rd.release.Findings) == 0 {
		return records.Errorf(release.Position{File: mains[0].Name}, "empty", "", "the recipe %s finds no record in it",
			rd.Name)
	}
	first := rd.release.Findings[len(rd.release.Findings)-1]
	if i := slices.IndexFunc(rd.release.Findings, func(f release.Finding) bool {
		return f.File == mains[0].Name
	}); i >= 0 {
		first = rd.release.Findings[i]
	}
	return fmt.Errorf("%w\nThe recipe %s can read no record of this release", &records.Error{Finding: first}, rd.Name)
}

// columnNames are the fields that the programs mention. They tell a table's header from a title.
func (r *Recipe) columnNames() []string {
	names := slices.Clone(r.recognize.fields)
	for _, p := range r.programs {
		if p.variables == nil { // it runs on items, and not on rows
			continue
		}
		names = append(names, p.fields()...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (rd *reader) list(from *source, file records.File) {
	rd.inputs = append(rd.inputs, input{from, file})
	if listed := file.Listed(); !slices.Contains(rd.release.Files, listed) {
		rd.release.Files = append(rd.release.Files, listed)
	}
}

// report makes a finding of an error about a record. It returns only an error that ends the reading.
func (rd *reader) report(at record, clipID string, err error) error {
	if err == nil || isLimit(err) {
		return err
	}
	finding := records.Finding(atRow(at.pos, err))
	if bad, ok := errors.AsType[*valueError](err); ok && bad.rule == records.RuleBadValue && bad.program.column == "" {
		finding.Message += "; the record is " + show(at.value)
	}
	finding.Clip = clipID
	// The records of one row often share its fault.
	if all := rd.release.Findings; len(all) == 0 || all[len(all)-1] != finding {
		rd.release.Findings = append(rd.release.Findings, finding)
	}
	return nil
}

// A record is what a recipe makes one clip and one item of.
type record struct {
	pos    release.Position
	number int // within its file, from 1
	value  any
}

func (rd *reader) readRows(file string, rows iter.Seq2[row, error]) error {
	for _, items := range rd.items {
		items.startFile(file)
	}
	number := 0
	for row, err := range rows {
		before := number
		add := func(value any) error {
			if number++; number-before > baseRecords+row.size {
				return rd.exceeded(rd.records, "it gave more than the limit of %d records", baseRecords+row.size)
			}
			rd.variables[numberVariable] = number
			return rd.addRecord(record{release.Position{File: file, Line: cmp.Or(row.pos.Line, number)}, number, value})
		}
		rd.startRow(row.pos.Line, row.size)
		rd.variables[numberVariable] = number + 1
		switch {
		case err != nil:
		case rd.records == nil:
			err = add(row.value)
		default:
			err = rd.each(rd.records, row.value, rd.variables, add)
		}
		if err != nil && number == before {
			number++ // so that fixing this row does not change the ids of later items
		}
		if err != nil && rd.HasQuestions() {
			pos := cmp.Or(row.pos, records.Finding(err).Position)
			rd.unread = append(rd.unread, release.UnreadItem{Pos: pos})
		}
		if err := rd.report(record{pos: row.pos, value: row.value}, "", err); err != nil {
			return err
		}
		rd.idle()
	}
	return nil
}

func (rd *reader) addRecord(rec record) error {
	if rd.clip == (clipPrograms{}) { // a TableRecipe
		return rd.report(rec, "", rd.items[0].addItem(rec, ""))
	}
	if label, isTotal := totalOf(rec.value); isTotal {
		clip, err := rd.clipOf(rd.clip, rec)
		if namesNoVideo := err != nil || stem(clip.LocalFile) == label; namesNoVideo {
			rd.release.Findings = append(rd.release.Findings, rec.pos.Warnf("total-row", "",
				"the row %s is the table's total and names no video, so it is not a clip; delete it",
				records.Quote(label)))
			return nil
		}
	}
	clipID, err := rd.addClip(rd.clip, rec)
	if err := rd.report(rec, clipID, err); err != nil {
		return err
	}
	for _, items := range rd.items {
		if err := items.addRecord(rec, clipID); err != nil {
			return err
		}
	}
	return nil
}

// totalOf finds the label of a row that a spreadsheet's user may have put under a table.
func totalOf(value any) (label string, found bool) {
	cells, _ := value.([]any)
	for _, cell := range cells {
		if text, _ := cell.(string); records.IsTotal(text) {
			return text, true
		}
	}
	object, _ := value.(map[string]any)
	for _, cell := range object {
		if text, _ := cell.(string); records.IsTotal(text) {
			return text, true
		}
	}
	return "", false
}

// value runs a program of the clip or the item on a record.
func (rd *reader) value(p *program, rec record) (value any, given bool, err error) {
	return rd.one(p, rec.value, rd.variables)
}

// text is value for a text, which is empty where the program gives none, or null.
func (rd *reader) text(p *program, rec record) (string, error) {
	value, _, err := rd.value(p, rec)
	if err != nil || value == nil {
		return "", err
	}
	text, ok := textOf(value)
	if !ok {
		return "", p.unexpected(value, "a text")
	}
	return text, nil
}

// requiredText is text, with an error for an empty one.
func (rd *reader) requiredText(p *program, rec record, expected string) (string, error) {
	text, err := rd.text(p, rec)
	if err == nil && text == "" {
		err = p.gives("nothing", expected)
	}
	return text, err
}

// object is value for an object, which is nil where the program gives none, or null.
func (rd *reader) object(p *program, rec record) (map[string]any, error) {
	value, _, err := rd.value(p, rec)
	object, ok := value.(map[string]any)
	if err == nil && !ok && value != nil {
		err = p.unexpected(value, "an object such as {type: .type}")
	}
	return object, err
}
