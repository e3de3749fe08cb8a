package socialiq

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/format/trims"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/internal/choice"
)

const (
	subsetsName   = "original_split.json"
	excerptLength = 60 * time.Second
)

func questionFile(root, split string) records.File {
	return records.In(root, "qa/qa_"+split+".json")
}

// annotations are the files of each folder that findRoot may choose.
func annotations(_ string, _ release.Options, names []string) (needed []string) {
	for root, qa := range map[string]string{"": "qa/", "siq2/": "siq2/qa/", "../": ""} {
		for _, split := range splitNames {
			if name := qa + "qa_" + split + ".json"; slices.Contains(names, name) {
				needed = append(needed, name, root+trims.Name, root+subsetsName)
			}
		}
	}
	return needed
}

// findRoot is the folder that holds qa/, or empty.
func findRoot(path string) string {
	candidates := []string{path, filepath.Join(path, "siq2")}
	if abs, err := filepath.Abs(path); err == nil {
		if slices.ContainsFunc(splitNames, func(split string) bool {
			return filepath.Base(abs) == "qa_"+split+".json"
		}) {
			abs = filepath.Dir(abs)
		}
		if filepath.Base(abs) == "qa" {
			candidates = append(candidates, filepath.Dir(abs))
		}
	}
	for _, root := range candidates {
		if info, err := os.Lstat(root); root != path && (err != nil || !info.IsDir()) {
			continue // a link in a stranger's release could lead anywhere
		}
		if slices.ContainsFunc(splitNames, func(split string) bool { return questionFile(root, split).Exists() }) {
			return root
		}
	}
	return ""
}

// A questionText is the fields that a row has in every split.
type questionText struct {
	QID   string `json:"qid"`
	Text  string `json:"q"`
	Video string `json:"vid_name"`
	Span  string `json:"ts"`
	A0    string `json:"a0"`
	A1    string `json:"a1"`
	A2    string `json:"a2"`
	A3    string `json:"a3"`
}

type question struct {
	questionText
	Answer     *int     `json:"answer_idx"`
	AnswerText *string  `json:"ans_corr"`
	Origins    []string `json:"idx_types"`

	id  string // QID, with "~2" and so on where the split has had it before
	pos release.Position
}

func (q *question) options() []string { return []string{q.A0, q.A1, q.A2, q.A3} }

func read(path string, _ release.Options) (*release.Release, error) {
	root := findRoot(path)
	if root == "" {
		return nil, fmt.Errorf("%s has no qa/qa_train.json, qa_val.json or qa_test.json; name Social-IQ's siq2 folder",
			path)
	}
	b := &benchmark{}
	rel := &release.Release{
		Kind: "socialiq", Title: "Social-IQ 2.0",
		Licence: "The annotations are under the MIT licence; the videos remain their owners'.",
		Root:    root, Benchmark: b,
	}
	schema := records.OwnSchema("socialiq.schema.json")
	for _, name := range splitNames {
		if file := questionFile(root, name); file.Exists() {
			rel.Files = append(rel.Files, file.Listed())
			b.splits = append(b.splits, readSplit(rel, name, file, schema))
		}
	}
	readOptional := func(name string, read func(records.File) error) {
		if file := records.In(root, name); file.Exists() {
			rel.Files = append(rel.Files, file.Listed())
			if err := read(file); err != nil {
				rel.Findings = append(rel.Findings, records.Finding(err))
			}
		}
	}
	readOptional(trims.Name, func(file records.File) (err error) {
		rel.ExcerptsDir = root
		b.trims, err = trims.Read(file)
		return err
	})
	readOptional(subsetsName, func(file records.File) error { return file.Decode(&b.subsets) })
	b.listed = b.subsets.byVideo()
	rel.Clips = b.clips()
	return rel, nil
}

// readSplit adds the faults of its rows to rel.
func readSplit(rel *release.Release, name string, file records.File, schema *records.Schema) split {
	type line struct {
		question question
		findings []release.Finding
	}
	parse := func(record records.Record) (l line) {
		l.question.pos = record.Pos
		l.findings = schema.Check(record)
		if err := record.Decode(&l.question); err != nil && len(l.findings) == 0 {
			l.findings = append(l.findings, records.Finding(err))
		}
		return l
	}
	s := split{name: name}
	seen := map[string]int{}
	var answers choice.Column
	drop := func(pos release.Position, why ...release.Finding) {
		rel.Findings = append(rel.Findings, why...)
		rel.Unread = append(rel.Unread, release.UnreadItem{Task: name, Split: name, Pos: pos})
	}
	for l, err := range records.Map(file.Rows(), parse) {
		if err != nil {
			drop(records.Finding(err).Position, records.Finding(err))
			break
		}
		// A bad row is counted too, so that fixing it renames no other.
		q := l.question
		q.id = q.QID
		if seen[q.QID]++; seen[q.QID] > 1 {
			q.id = fmt.Sprintf("%s~%d", q.QID, seen[q.QID])
		}
		if len(l.findings) == 0 {
			s.questions = append(s.questions, q)
		} else {
			drop(q.pos, l.findings...)
		}
		if q.Answer != nil {
			answers.Add(choice.Answer{Letter: -1, Number: *q.Answer, IsNumber: true, Count: len(q.options())})
		}
	}
	if fault := s.answersError(&answers); fault != "" {
		s.answersUnread = true
		rel.Findings = append(rel.Findings,
			release.Position{File: file.Name}.Errorf(release.RuleUnreadAnswers, "answer_idx", "%s", fault))
	}
	return s
}

func (b *benchmark) clips() []release.Clip {
	byID := map[string]release.Clip{}
	for _, s := range b.splits {
		for _, q := range s.questions {
			clip, known := byID[q.Video]
			if !known {
				clip = release.Clip{
					ID: q.Video, YouTubeID: q.Video,
					Source: strings.Join(b.subsetsOf(q.Video, s.name), "+"),
					End:    excerptLength, EndIsLimit: true, FromExcerpt: true,
					Pos: q.pos,
				}
			}
			if !slices.Contains(clip.Splits, s.name) {
				clip.Splits = append(clip.Splits, s.name)
				byID[q.Video] = clip
			}
		}
	}
	return slices.SortedFunc(maps.Values(byID), func(a, b release.Clip) int { return strings.Compare(a.ID, b.ID) })
}
