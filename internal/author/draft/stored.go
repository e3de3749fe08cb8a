package draft

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/benchcut/benchcut/internal/author/label"
	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/internal/sys/output"
	"github.com/benchcut/benchcut/release"
)

// The Name is stored in each folder's ledger, so it must not change.
var draftFiles = output.Kind{Name: "file of drafts", Recognize: output.Containing(`"pipeline"`)}

// stored is the drafts file as a run finds it, with whatever a person has done to it.
type stored struct {
	label.Set
	exists bool
	byID   map[string]label.Clip
	lines  map[string]json.RawMessage // with any fields that a person added
}

// readStored refuses a file that the run could not resume.
func (r *run) readStored() (*stored, error) {
	if err := output.Local(r.Out); err != nil {
		return nil, err
	}
	old := &stored{byID: map[string]label.Clip{}, lines: map[string]json.RawMessage{}}
	info, err := os.Stat(r.Out)
	if errors.Is(err, fs.ErrNotExist) || err == nil && info.Mode().IsRegular() && info.Size() == 0 {
		return old, nil
	}
	if _, err := os.Stat(JournalPath(r.Out)); err != nil {
		if err := draftFiles.Check(r.Out); err != nil {
			return nil, err
		}
		return nil, option.Errorf("%s exists, but %s, which is needed to resume it, is missing; "+
			"restore that file, or give %s another file", r.Out, JournalPath(r.Out), option.Out)
	}
	set, err := label.Read(r.Out)
	if err != nil {
		return nil, fmt.Errorf("%w\nThe file is left as it is. Fix it, "+
			"or move it away to have it rebuilt from the stored replies", err)
	}
	if set.Kind != r.Pipeline.Kind {
		return nil, option.Errorf("%s holds drafts of the pipeline %s; give %s another file",
			r.Out, set.Kind, option.Out)
	}
	old.Set, old.exists = *set, true
	for _, clip := range set.Clips {
		old.byID[clip.ID] = clip
	}
	for line, err := range records.Named(r.Out).Lines() {
		var clip struct {
			ID string `json:"clip"`
		}
		if err != nil {
			return nil, err
		} else if line.Decode(&clip) == nil && clip.ID != "" {
			old.lines[clip.ID] = bytes.Clone(bytes.TrimSpace(line.Data))
		}
	}
	if old.isUnrecorded() {
		return old, draftFiles.Check(r.Out)
	}
	return old, nil
}

// isCorrected reports whether a person changed or added a clip's line.
func (s *stored) isCorrected(id string) bool {
	line, found := s.lines[id]
	return found && !s.isUnrecorded() && digestOf(line) != s.History.Drafted.Clips[id]
}

func (s *stored) isRemoved(id string) bool {
	return s.lines[id] == nil && s.History.Drafted.Clips[id] != ""
}

// checkCorrections refuses a run whose drafts could not share a file with a person's corrections or rubric.
func (r *run) checkCorrections(old *stored, clips []release.Clip) error {
	newRubric := old.exists && digestOf(old.Rubric) != digestOf(r.Pipeline.Rubric)
	if newRubric && !old.isUnrecorded() && digestOf(old.Rubric) != old.History.Drafted.Rubric {
		return option.Errorf("%s:1: the rubric was changed by hand, and differs from this run's; "+
			"give the same rubric with %s, or give %s another file", r.Out, rubricOption, option.Out)
	}
	if newRubric && digestOf(r.Pipeline.Rubric) == digestOf(r.Pipeline.Kind.DefaultRubric()) {
		return option.Errorf("%s was drafted with a rubric of your own; give it with %s again, or give %s another file",
			r.Out, rubricOption, option.Out)
	}
	for _, clip := range clips {
		if !old.isCorrected(clip.ID) {
			continue
		}
		was, now := old.byID[clip.ID].Video, label.NewClip(r.build, clip).Video
		if newRubric || was.Start != now.Start || was.End != now.End || !was.MatchesFootage(now.Seen) {
			return option.Errorf("%s: clip %s was corrected by hand, and its footage, its span or the rubric has "+
				"changed since; give %s another file, "+
				`or remove the clip's line and its entry under "drafted" in line 1`,
				r.Out, records.Quote(clip.ID), option.Out)
		}
	}
	return nil
}

// sameDraft reports whether a stored clip differs from b in nothing but the order of options, and
// the fingerprint that an earlier release did not record.
func sameDraft(a, b label.Clip) bool {
	a.Video.Seen = cmp.Or(a.Video.Seen, b.Video.Seen)
	for _, clip := range []*label.Clip{&a, &b} {
		clip.Questions = slices.Clone(clip.Questions)
		for i, q := range clip.Questions {
			clip.Questions[i] = q.Shuffled(clip.ID)
		}
	}
	return digestOf(a) == digestOf(b)
}

func encoded(value any) []byte {
	data, _ := json.Marshal(value) // labels always encode
	return data
}

// digestOf does not depend on spacing or on the order of keys, which a tool may change in every line.
func digestOf(value any) string {
	var plain any
	_ = json.Unmarshal(encoded(value), &plain) // it has just been encoded
	sum := sha256.Sum256(encoded(plain))
	return fmt.Sprintf("%x", sum[:6])
}
