package merge

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/author/label"
	"github.com/benchcut/benchcut/internal/author/rating"
	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/manifest"
)

// An Input is the files to merge, read and found to be about the same labels.
type Input struct {
	Header label.Header
	// Raters are in the order of their pseudonyms, which tells nothing of their names.
	Raters       []*rating.File
	Adjudicators []*rating.File

	drafts map[string]label.Clip
	sets   []*label.Set // the drafts files
	first  string
	// build is the one that was labelled, or nil for the reason in buildErr. Only stories need it.
	build    *manifest.Build
	buildErr error
	// drafted has the clips of the drafts files. Only theirs may be released unchecked.
	drafted map[string]bool
	// known has each file's every clip, by which the footage in an earlier release is recognized.
	known []label.Clip
}

// Read reads ratings files and drafts files, in any order.
func Read(paths []string) (*Input, error) {
	in := &Input{drafts: map[string]label.Clip{}, drafted: map[string]bool{}}
	versions := map[string][]version{}
	for _, path := range paths {
		var err error
		if rating.IsFile(path) {
			err = in.addRatings(path)
		} else {
			err = in.addDrafts(path, versions)
		}
		if err != nil {
			return nil, err
		}
	}
	for _, files := range [][]*rating.File{in.Raters, in.Adjudicators} {
		slices.SortFunc(files, func(a, b *rating.File) int { return cmp.Compare(digest(a.Rater), digest(b.Rater)) })
	}
	for _, file := range slices.Concat(in.Raters, in.Adjudicators) {
		for _, set := range in.sets {
			file.AssumeFootage(set)
		}
		for id, work := range file.Clips {
			if work.HasAnswers() {
				v := version{Clip: work.Draft, path: file.Path, ofRater: !file.Adjudicates}
				versions[id] = append(versions[id], v)
			}
		}
	}
	in.build, in.buildErr = manifest.Open(in.Header.Build)
	if err := in.chooseDrafts(versions); err != nil {
		return nil, err
	}
	return in, nil
}

func digest(name string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(name))) }

func raterPseudonym(place int) string { return fmt.Sprint("rater-", place+1) }

func adjudicatorPseudonym(place int) string { return fmt.Sprint("adjudicator-", place+1) }

// Pseudonyms gives each person's name by their pseudonym. It is for the author alone.
func (in *Input) Pseudonyms() map[string]string {
	names := map[string]string{}
	for i, file := range in.Raters {
		names[raterPseudonym(i)] = file.Rater
	}
	for i, file := range in.Adjudicators {
		names[adjudicatorPseudonym(i)] = file.Rater
	}
	return names
}

// Clips lists the ids of all clips, sorted.
func (in *Input) Clips() []string { return slices.Sorted(maps.Keys(in.drafts)) }

func (in *Input) addDrafts(path string, versions map[string][]version) error {
	set, err := label.Read(path)
	if err != nil {
		return err
	}
	for _, clip := range set.Clips {
		clip.Dropped = nil
		versions[clip.ID] = append(versions[clip.ID], version{Clip: clip, path: path, ofDrafts: true})
	}
	in.sets, in.known = append(in.sets, set), append(in.known, set.Clips...)
	return in.addHeader(path, set.Header)
}

func (in *Input) addRatings(path string) error {
	file, err := rating.Read(path)
	if err != nil {
		return err
	}
	files := &in.Raters
	if file.Adjudicates {
		files = &in.Adjudicators
	}
	for _, other := range *files {
		if strings.EqualFold(other.Rater, file.Rater) {
			return fmt.Errorf("%s and %s are both the work of %s, who would have two votes; give one of them",
				other.Path, path, records.Quote(file.Rater))
		}
	}
	*files = append(*files, file)
	for _, id := range slices.Sorted(maps.Keys(file.Clips)) {
		in.known = append(in.known, file.Clips[id].Draft)
	}
	return in.addHeader(path, file.Labels)
}

func (in *Input) addHeader(path string, header label.Header) error {
	rubric, _ := json.Marshal(header.Rubric) // both were read from JSON
	firstRubric, _ := json.Marshal(in.Header.Rubric)
	switch {
	case in.first == "":
		in.Header, in.first = header, path
	case header.Kind != in.Header.Kind:
		return fmt.Errorf("%s is of the %s pipeline, and %s of %s; merge them separately",
			in.first, in.Header.Kind, path, header.Kind)
	case !bytes.Equal(rubric, firstRubric):
		return fmt.Errorf("%s and %s have different rubrics, so their scores cannot be merged", in.first, path)
	}
	in.Header.Name = cmp.Or(in.Header.Name, header.Name)
	if _, err := os.Stat(in.Header.Build); err != nil {
		in.Header.Build = header.Build // that rater worked on another machine
	}
	return nil
}
