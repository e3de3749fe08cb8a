package state

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/release"
)

// Builds store these digests, so the text that is hashed is a format. It is written out here, and
// depends on no name or layout of a type. It looks like Go because the first release hashed
// values as Go prints them. Never change it: a new field is added only where it is set.

// InputsDigest is the value of Record.Inputs: a digest of what decides a clip and has no place in the lock.
// authors is the authors' clip that is looked for, if any.
func InputsDigest(clip *release.Clip, authors *manifest.Entry) string {
	var target []string
	if authors != nil {
		f := authors.Fingerprint
		target = []string{
			fmt.Sprintf("frames.Fingerprint{Method:%q, Picture:%s, Sound:%s}",
				f.Method, octets(f.Picture), octets(f.Sound)),
			nanoseconds(authors.Start.Duration()),
		}
	}
	fields := []string{
		strconv.Quote(clip.URL),
		strconv.FormatBool(clip.EndIsLimit),
		strconv.FormatBool(clip.FromExcerpt),
		list(mixed, target),
	}
	if clip.LocalFile != "" {
		fields = append(fields, "file="+strconv.Quote(clip.LocalFile))
	}
	return digest(fields...)
}

// An Attempt is what decides whether a clip's source is available.
type Attempt struct {
	Clip   *release.Clip
	Inputs string // the digest

	Offset, Trim       time.Duration
	HasOffset, HasTrim bool
	Stamps             []string // of the local files that it may come from

	SignedIn, Clamp, AudioOnly bool
}

// Digest is the value of Record.Attempt.
func (a Attempt) Digest() string {
	fields := []string{
		strconv.Quote(a.Inputs),
		strconv.Quote(a.Clip.YouTubeID),
		nanoseconds(a.Clip.Start),
		nanoseconds(a.Clip.End),
		list("time.Duration", each(a.Clip.Evidence, nanoseconds)),
		list("time.Duration", each(a.Clip.Distractors, nanoseconds)),
		nanoseconds(a.Offset),
		strconv.FormatBool(a.HasOffset),
		nanoseconds(a.Trim),
		strconv.FormatBool(a.HasTrim),
		list("string", each(a.Stamps, strconv.Quote)),
		strconv.FormatBool(a.SignedIn),
	}
	if a.Clamp {
		fields = append(fields, "clamp")
	}
	if a.AudioOnly {
		fields = append(fields, "audio-only")
	}
	return digest(fields...)
}

// recordName spreads records over folders, under names that any id and file system allow.
func recordName(id string) string {
	name := digest(strconv.Quote(id))
	return recordsDir + "/" + name[:2] + "/" + name[2:] + ".json"
}

// mixed labels a list of values of several kinds.
const mixed = "interface {}"

func digest(fields ...string) string {
	sum := sha256.Sum256([]byte(list(mixed, fields)))
	return hex.EncodeToString(sum[:16])
}

func list(label string, items []string) string {
	if len(items) == 0 {
		return "[]" + label + "(nil)"
	}
	return "[]" + label + "{" + strings.Join(items, ", ") + "}"
}

func each[T any](values []T, encode func(T) string) []string {
	items := make([]string, len(values))
	for i, value := range values {
		items[i] = encode(value)
	}
	return items
}

func nanoseconds(d time.Duration) string { return strconv.FormatInt(d.Nanoseconds(), 10) }

func octets(data []byte) string {
	return list("uint8", each(data, func(b byte) string { return "0x" + strconv.FormatUint(uint64(b), 16) }))
}
