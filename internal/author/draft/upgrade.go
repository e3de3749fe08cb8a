package draft

// This file handles a drafts file that an earlier benchcut wrote with no record of what was drafted,
// or with no fingerprints.

import (
	"bytes"
	"context"
	"encoding/json"
	"maps"
	"os"
	"regexp"
	"slices"

	"github.com/benchcut/benchcut/frames"
	"github.com/benchcut/benchcut/internal/author/label"
	"github.com/benchcut/benchcut/release"
)

// isUnrecorded reports whether the file does not say what was drafted, as one of an earlier release.
func (s *stored) isUnrecorded() bool { return s.exists && s.History.Drafted.Clips == nil }

// inferDrafted works out the record that a file lacks, from what the journal's calls give. A line
// of other prompts or models cannot be judged, and counts as drafted: the file is kept aside for that.
func (r *run) inferDrafted(ctx context.Context, old *stored, clips []release.Clip) label.Drafted {
	drafted := label.Drafted{
		Rubric: digestOf(old.Rubric), Clips: map[string]string{}, Labels: map[string]label.Digests{},
	}
	if r.Pipeline.Name != "" {
		drafted.Name = old.Name
	}
	for id, line := range old.lines {
		drafted.Clips[id] = digestOf(line)
	}
	var absent []label.Clip
	judged := 0
	for _, clip := range clips {
		w, err := r.draft(ctx, clip, replaying)
		if err != nil {
			continue
		}
		if found, present := old.byID[clip.ID]; !present {
			absent = append(absent, w.clip)
		} else if hasOnlyStepsOf(found, w.clip) {
			if judged++; !sameDraft(found, w.clip) {
				drafted.Clips[clip.ID], drafted.Labels[clip.ID] = digestOf(w.clip), w.clip.Digests()
			}
		}
	}
	// A finished clip is also absent after a run that was killed, but then the calls are the newer file.
	if judged == len(old.lines) && isNewer(r.Out, JournalPath(r.Out)) {
		for _, clip := range absent {
			drafted.Clips[clip.ID] = digestOf(clip)
		}
	}
	return drafted
}

func isNewer(path, than string) bool {
	a, errA := os.Stat(path)
	b, errB := os.Stat(than)
	return errA == nil && errB == nil && a.ModTime().After(b.ModTime())
}

// step matches a label.Step, wherever it stands in a clip.
var step = regexp.MustCompile(`"model":"[^"]*","stage":"[^"]*","prompt":"[^"]*"`)

// hasOnlyStepsOf reports whether the models and prompts behind a clip's labels are all behind other's.
func hasOnlyStepsOf(clip, other label.Clip) bool {
	known := encoded(other)
	isUnknown := func(s []byte) bool { return !bytes.Contains(known, s) }
	return !slices.ContainsFunc(step.FindAll(encoded(clip), -1), isUnknown)
}

// firstFootage keeps the fingerprints of replaced footage, since ratings of an earlier release have none of their own.
func (r *run) firstFootage(old *stored) map[string]*frames.Fingerprint {
	first := map[string]*frames.Fingerprint{}
	for _, clip := range old.Clips {
		if clip.Video.Seen != nil && clip.IsReplacedIn(r.build) {
			first[clip.ID] = clip.Video.Seen
		}
	}
	maps.Copy(first, old.History.FirstFootage)
	return first
}

// withFingerprint gives a line a video that differs from its own only by its fingerprint.
func withFingerprint(line json.RawMessage, video label.Video) json.RawMessage {
	var fields struct {
		Video json.RawMessage `json:"video"`
	}
	if json.Unmarshal(line, &fields) != nil || fields.Video == nil {
		return line
	}
	return bytes.Replace(line, fields.Video, encoded(video), 1)
}
