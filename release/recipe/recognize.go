package recipe

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/release"
)

// A recognizer identifies a recipe's main files by their rows.
type recognizer struct {
	fields []string
	when   *program
}

// How much of a release is read to recognise it.
const (
	sampleBytes    = 128 << 10
	sampleRows     = 8 // more than one, since the first may be damaged
	maxSurveyFiles = 12
)

// A Survey samples the first rows of a file, or of a folder's files, to find the built-in
// recipe that fits it or to help with writing one.
type Survey struct {
	at      string
	files   []records.File // those that may hold records
	heads   map[string]records.File
	folders map[string][]any // see beside
}

// NewSurvey looks at a file or a folder. It reads no pipe, which could be read only once.
func NewSurvey(at string) *Survey {
	s := &Survey{at: at, heads: map[string]records.File{}, folders: map[string][]any{}}
	if info, err := os.Stat(at); err == nil && info.Mode().IsRegular() {
		s.files = []records.File{records.Named(at).As(filepath.Base(at))}
	}
	if isFolder(at) {
		s.files = dataFiles(at, ".", 0, nil)
		s.files = s.files[:min(len(s.files), maxSurveyFiles)]
	}
	return s
}

// sample gives a file's first rows, as a source reads them.
func (s *Survey) sample(source *source, file records.File, columns []string) (rows []any) {
	if source.formatOf(file) != formatParquet {
		head, known := s.heads[file.Name]
		if !known {
			head, _ = file.Unpacking().Head(sampleBytes) // an unreadable file has no rows
			s.heads[file.Name] = head
		}
		file = head
	}
	perRow, tried := *source, 0
	perRow.Each = true
	for row, err := range perRow.rows(file, columns, nil) {
		if err == nil {
			rows = append(rows, row.value)
		}
		if tried++; tried == sampleRows {
			break
		}
	}
	return rows
}

// fieldsOf is a row's object, or that of its value if the row is a member of a JSON object.
func fieldsOf(row any) map[string]any {
	object, _ := row.(map[string]any)
	if value, ok := object["value"].(map[string]any); ok && len(object) == 2 && object["key"] != nil {
		return value
	}
	return object
}

// fit says whether a recipe recognises a file, and else which of its fields the file's best row lacks.
func (s *Survey) fit(r *Recipe, file records.File) (fewest []string, fits bool) {
	fewest = r.recognize.fields
	if len(r.recognize.fields) == 0 && r.recognize.when == nil {
		return fewest, false
	}
	for _, row := range s.sample(r.main, file, r.recognize.fields) {
		fields := fieldsOf(row)
		lacking := slices.DeleteFunc(slices.Clone(r.recognize.fields), func(name string) bool {
			_, has := fields[name]
			return has
		})
		if len(lacking) == 0 && s.recognizes(r, file, row) {
			return nil, true
		}
		if len(lacking) < len(fewest) {
			fewest = lacking
		}
	}
	return fewest, false
}

func (s *Survey) recognizes(r *Recipe, file records.File, row any) bool {
	if r.recognize.when == nil {
		return true
	}
	name := (&reader{Recipe: r}).namesOf([]records.File{file})[0]
	var value any
	err := sandboxed(func(box *sandbox) (err error) {
		value, _, err = box.one(r.recognize.when, row, []any{name, s.beside(file)})
		return err
	})
	return err == nil && value == true
}

// beside names the data files of a file's folder. They tell apart two benchmarks that have a file in common.
func (s *Survey) beside(file records.File) []any {
	dir := path.Dir(file.Name)
	if s.folders[dir] == nil {
		s.folders[dir] = []any{}
		for _, other := range dataFiles(RootOf(s.at), dir, 0, nil) {
			s.folders[dir] = append(s.folders[dir], path.Base(other.Name))
		}
	}
	return s.folders[dir]
}

// fitting lists the files that a recipe recognises: those that its path matches, or else any.
func (s *Survey) fitting(r *Recipe) []records.File {
	doesNotFit := func(file records.File) bool {
		_, fits := s.fit(r, file)
		return !fits
	}
	if isFolder(s.at) {
		if files := slices.DeleteFunc(r.main.find(s.at), doesNotFit); len(files) > 0 {
			return files
		}
	}
	return slices.DeleteFunc(slices.Clone(s.files), doesNotFit)
}

// Fits lists the built-in recipes that recognise the release.
func (s *Survey) Fits() []*Recipe {
	return slices.DeleteFunc(BuiltIn(), func(r *Recipe) bool { return len(s.fitting(r)) == 0 })
}

// Read reads the files that a recipe of Fits recognises.
func (s *Survey) Read(r *Recipe) (*release.Release, error) {
	files := s.fitting(r)
	if len(files) == 0 {
		return nil, fmt.Errorf("the recipe %s recognises nothing in %s", r.Name, s.at)
	}
	rel, err := r.read(RootOf(s.at), files)
	if err != nil {
		return nil, err
	}
	rel.Recognized = true
	return rel, nil
}

// NearMisses names the built-in recipes of whose fields a file has at least half, the nearest
// first, each with what it lacks.
func (s *Survey) NearMisses() []string {
	type miss struct {
		text  string
		share float64
	}
	var misses []miss
	for _, r := range builtIn() {
		var nearest miss
		for _, file := range s.files {
			lacking, _ := s.fit(r, file)
			found := len(r.recognize.fields) - len(lacking)
			share := float64(found) / float64(len(r.recognize.fields))
			if found < 2 || share < 0.5 || share <= nearest.share {
				continue
			}
			nearest = miss{fmt.Sprintf("%s (%s lacks %s)", r.Name, file.Name, strings.Join(lacking, ", ")), share}
			if len(lacking) == 0 {
				nearest.text = fmt.Sprintf("%s (%s has its fields, with other values)", r.Name, file.Name)
			}
		}
		if nearest.text != "" {
			misses = append(misses, nearest)
		}
	}
	slices.SortStableFunc(misses, func(a, b miss) int { return cmp.Compare(b.share, a.share) })
	var texts []string
	for _, m := range misses[:min(3, len(misses))] {
		texts = append(texts, m.text)
	}
	return texts
}
