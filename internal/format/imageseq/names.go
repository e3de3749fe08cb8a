// Package imageseq makes a video of numbered images: an MP4 file whose frames are the images' own bytes.
package imageseq

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// maxFrames is nine hours at 30 frames a second.
const maxFrames = 1_000_000

// An Error says why some images are not one video.
type Error struct{ Cause, Next string }

func (e *Error) Error() string { return e.Cause + "; " + e.Next }

func refuse(next, format string, args ...any) error {
	return &Error{Cause: fmt.Sprintf(format, args...), Next: next}
}

// IsFrame reports whether a file's name is that of a JPEG or PNG image with a number, and is not hidden.
func IsFrame(name string) bool {
	switch strings.ToLower(path.Ext(name)) {
	case ".jpg", ".jpeg", ".png":
		return name[0] != '.' && strings.ContainsAny(name, "0123456789")
	}
	return false
}

var digits = regexp.MustCompile(`\d+`)

// Order sorts the names of frames by their numbers, which must count on from 0 or 1. Any other series would
// put frames at times that nothing vouches for.
func Order(names []string) ([]string, error) {
	switch {
	case len(names) == 0:
		return nil, refuse("put its frames there", "it has no numbered JPEG or PNG file")
	case len(names) > maxFrames:
		return nil, refuse("make a video file of them", "it has %d frames, and the limit is %d", len(names), maxFrames)
	}
	type frame struct {
		name   string
		number uint64
	}
	frames := make([]frame, len(names))
	before, after := aroundNumber(stem(names[0]), stem(names[len(names)-1]))
	for i, name := range names {
		text, hasPrefix := strings.CutPrefix(stem(name), before)
		text, hasSuffix := strings.CutSuffix(text, after)
		number, err := strconv.ParseUint(text, 10, 64)
		if !hasPrefix || !hasSuffix || err != nil {
			return nil, refuse("keep only one video's frames in the folder",
				"%q and %q are not named as one series", names[0], name)
		}
		frames[i] = frame{name, number}
	}
	slices.SortStableFunc(frames, func(a, b frame) int { return cmp.Compare(a.number, b.number) })

	const renumber = "restore the missing frames; or, if none is missing, number them 1, 2, 3 and so on"
	if frames[0].number > 1 {
		return nil, refuse(renumber, "its first frame is %q, and not number 0 or 1", frames[0].name)
	}
	ordered := []string{frames[0].name}
	for i, f := range frames[1:] {
		switch previous := frames[i]; f.number - previous.number {
		case 0:
			return nil, refuse("remove one of them", "%q and %q have the same number", previous.name, f.name)
		case 1:
			ordered = append(ordered, f.name)
		default:
			return nil, refuse(renumber, "frames are missing between %q and %q", previous.name, f.name)
		}
	}
	return ordered, nil
}

func stem(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

// aroundNumber is what stands before and after a frame's number. Of several numbers, as in cam2_0001, that is the
// first in which another frame's name differs, or else the last.
func aroundNumber(name, other string) (before, after string) {
	theirs := digits.FindAllString(other, -1)
	for i, at := range digits.FindAllStringIndex(name, -1) {
		before, after = name[:at[0]], name[at[1]:]
		if i < len(theirs) && theirs[i] != name[at[0]:at[1]] {
			break
		}
	}
	return before, after
}
