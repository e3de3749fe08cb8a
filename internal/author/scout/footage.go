package scout

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/benchcut/benchcut/fetch"
	"github.com/benchcut/benchcut/internal/format/transcript"
	"github.com/benchcut/benchcut/internal/format/videofile"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/internal/sys/scrub"
	"github.com/benchcut/benchcut/media"
	"github.com/benchcut/benchcut/release"
)

// A video is one piece of footage: a local file, or an upload on YouTube.
type video struct {
	youTubeID string
	given     string // the file's path as the user would know it
	path      string // absolute
	root      string // the folder from which the list names it

	scan
	failure error
}

func (v *video) String() string { return cmp.Or(v.youTubeID, v.given) }

// file is the video's name in the list.
func (v *video) file() string {
	if v.path == "" {
		return ""
	}
	name, _ := filepath.Rel(v.root, v.path) // both are absolute, and one is below the other
	return filepath.ToSlash(name)
}

// findVideos lists the footage in the order given, each video once.
func findVideos(footage []string) ([]*video, error) {
	var videos []*video
	seen := map[string]bool{}
	for _, name := range footage {
		found, err := videosOf(name)
		if err != nil {
			return nil, err
		}
		for _, v := range found {
			if key := v.youTubeID + v.path; !seen[key] {
				videos, seen[key] = append(videos, v), true
			}
		}
	}
	return videos, nil
}

func videosOf(name string) ([]*video, error) {
	info, err := os.Stat(name)
	if err != nil {
		if ref, err := fetch.ParseReference(name); err == nil && ref.YouTubeID != "" {
			return []*video{{youTubeID: ref.YouTubeID}}, nil
		}
		return nil, option.Errorf("%s is not a file, a folder, or the id or link of a YouTube video", scrub.URL(name))
	}
	path, err := filepath.Abs(name)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		return []*video{{given: name, path: path, root: filepath.Dir(path)}}, nil
	}
	var videos []*video
	err = fs.WalkDir(os.DirFS(path), ".", func(below string, entry fs.DirEntry, err error) error {
		if err != nil || below == "." {
			return err
		}
		hidden := strings.HasPrefix(entry.Name(), ".")
		switch {
		case entry.IsDir() && (hidden || isBuild(filepath.Join(path, below))):
			return fs.SkipDir
		case !entry.IsDir() && !hidden && slices.Contains(videofile.Extensions, strings.ToLower(filepath.Ext(below))):
			found := &video{given: filepath.Join(name, below), path: filepath.Join(path, below), root: path}
			videos = append(videos, found)
		}
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if len(videos) == 0 {
		return nil, option.Errorf("%s has no video file (%s)", name, strings.Join(videofile.Extensions, " "))
	}
	return videos, nil
}

// isBuild reports whether a folder holds clips that were cut from footage, and not footage.
func isBuild(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, manifest.LockName))
	return err == nil
}

// nameFiles settles the folder from which each file is named. A list may not point outside its own
// folder, so for other files it returns the media folders that a build needs.
func nameFiles(videos []*video, listDir string) (folders []string, err error) {
	if listDir, err = filepath.Abs(listDir); err != nil {
		return nil, err
	}
	local := slices.DeleteFunc(slices.Clone(videos), func(v *video) bool { return v.path == "" })
	for _, v := range local {
		if below, err := filepath.Rel(listDir, v.path); err == nil && filepath.IsLocal(below) {
			v.root = listDir
		}
	}
	// A name that fits a file in another of the folders too is lengthened by its parent's.
	for changed := true; changed; {
		changed, folders = false, []string{listDir}
		for _, v := range local {
			if !slices.Contains(folders, v.root) {
				folders = append(folders, v.root)
			}
		}
		for _, v := range local {
			ambiguous := slices.ContainsFunc(folders, func(dir string) bool {
				_, err := os.Stat(filepath.Join(dir, v.file()))
				return dir != v.root && err == nil
			})
			if parent := filepath.Dir(v.root); ambiguous && v.root != listDir && parent != v.root {
				v.root, changed = parent, true
			}
		}
	}
	for _, v := range local {
		if strings.ContainsFunc(v.file(), func(r rune) bool { return r == '\\' || unicode.IsControl(r) }) {
			v.failure = errors.New("a clip list cannot name a file with a backslash or a control character; rename it")
		}
	}
	return folders[1:], nil
}

var notInID = regexp.MustCompile(`[^\pL\pN-]+`)

// nameSpans gives each span an id of its video's name and its start, and lists them all in order.
func nameSpans(videos []*video) []*Span {
	var spans []*Span
	taken := map[string]bool{}
	for _, v := range videos {
		name := filepath.Base(v.String())
		name = notInID.ReplaceAllString(strings.TrimSuffix(name, filepath.Ext(name)), "_")
		name = fmt.Sprintf("%.50s", cmp.Or(strings.Trim(name, "-_"), "video"))
		for _, span := range v.Spans {
			id := fmt.Sprintf("%s_%05d", name, span.Start/time.Second)
			span.ID, span.video = id, v
			for n := 2; taken[strings.ToLower(span.ID)]; n++ { // ids become file names
				span.ID = fmt.Sprintf("%s_%d", id, n)
			}
			spans, taken[strings.ToLower(span.ID)] = append(spans, span), true
		}
	}
	return spans
}

// An input is a video's files and captions.
type input struct {
	media.Input
	words   *transcript.Transcript // nil for none
	note    string
	release func()
}

// input finds a local video's captions, or downloads a whole upload.
func (s *scout) input(ctx context.Context, v *video) (input, error) {
	if v.path != "" {
		in := input{Input: media.Input{Video: v.path}, release: func() {}}
		if paths := transcript.Beside(v.path, ""); len(paths) > 0 {
			var err error
			if in.words, err = transcript.Read(paths...); err != nil {
				in.note = "its captions were not used: " + err.Error()
			}
		}
		return in, nil
	}
	fetched, err := s.client.Fetch(ctx, fetch.Reference{YouTubeID: v.youTubeID}, 0, release.NoEnd)
	if err != nil {
		return input{}, err
	}
	in := input{
		Input: media.Input{Video: fetched.Video, Audio: fetched.Audio},
		words: fetched.Transcript, release: fetched.Release,
	}
	if fetched.TranscriptMayCome {
		in.note = "its captions were not used: " + fetched.NoTranscript
	}
	return in, nil
}
