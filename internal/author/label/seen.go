package label

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"

	"github.com/benchcut/benchcut/frames"
	"github.com/benchcut/benchcut/internal/build/match"
	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/manifest"
)

// FingerprintsFile has, in a release's folder, the fingerprint of each clip as it was labelled.
const FingerprintsFile = "labelled-footage.json"

// ErrNoBuild is the error for a release of stories whose Folder has no Build.
var ErrNoBuild = errors.New("the stories' pictures come from the build that was labelled")

// ReadFingerprints reads the SeenFile in dir, by clip. It is empty where there is none.
func ReadFingerprints(dir string) (seen map[string]*frames.Fingerprint, err error) {
	if file := records.In(dir, FingerprintsFile); file.Exists() {
		err = file.Decode(&seen)
	}
	return seen, err
}

// addSeen adds the SeenFile to a release's files. Stories need none: their release holds their pictures.
func (s *Set) addSeen(files map[string][]byte) {
	seen := map[string]*frames.Fingerprint{}
	for _, clip := range s.Clips {
		if clip.Video.Seen != nil {
			seen[clip.ID] = clip.Video.Seen
		}
	}
	if len(seen) > 0 && !s.Kind.HasStory() {
		data, _ := json.MarshalIndent(seen, "", "  ") // texts and bytes always marshal
		files[FingerprintsFile] = append(data, '\n')
	}
}

// MatchesFootage reports whether the video was labelled on footage with that fingerprint, in whatever encoding.
// It is true where either is not known.
func (v Video) MatchesFootage(built *frames.Fingerprint) bool {
	if v.Seen == nil || built == nil || reflect.DeepEqual(v.Seen, built) {
		return true
	}
	trace, err := built.Trace()
	if err != nil {
		return false
	}
	m, err := v.Seen.Locate(trace, frames.Search{Reach: match.Reach})
	return err == nil && m.Found && !m.Moved
}

// HasSpanOf reports whether the video's times are those of a built clip.
func (v Video) HasSpanOf(entry *manifest.Entry) bool {
	if v.File == builtClipFile(entry.ID) && v.Start == 0 && v.End <= entry.End-entry.Start {
		return true
	}
	return v.Start == entry.Start && (v.End <= entry.End || entry.Video == nil)
}

// IsReplacedIn reports whether a build, which may be nil, has another span or footage than was labelled.
func (c *Clip) IsReplacedIn(build *manifest.Build) bool {
	if build == nil {
		return false
	}
	entry := build.Lock.Clip(c.ID)
	if entry == nil || entry.Status != manifest.OK {
		return false
	}
	return !c.Video.HasSpanOf(entry) || !c.Video.MatchesFootage(entry.Fingerprint)
}

// checkPictures checks that the build can give a release of stories the pictures that were labelled.
func (s *Set) checkPictures(build *manifest.Build) error {
	if !s.Kind.HasStory() {
		return nil
	}
	if build == nil {
		return ErrNoBuild
	}
	var errs []error
	for _, clip := range s.Clips {
		if clip.IsReplacedIn(build) {
			errs = append(errs, fmt.Errorf("%s has different footage for clip %s from what was labelled; "+
				"put the footage back and build again, or label the new footage", build.Dir, records.Quote(clip.ID)))
		}
	}
	return errors.Join(errs...)
}
