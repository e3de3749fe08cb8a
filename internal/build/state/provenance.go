package state

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
)

// These tell the readers of a finished build how a clip was made, which the lock leaves out because it
// differs between machines.

// RecordIn reads a clip's record in the build in out. It is empty if there is none.
func RecordIn(out, clipID string) *Record { return readRecord(filepath.Join(out, recordName(clipID))) }

// FFmpegVersions lists the versions of ffmpeg that made a clip of the build in out, sorted and
// distinct. It is empty where none was recorded.
func FFmpegVersions(out, clipID string) []string {
	by := RecordIn(out, clipID).FFmpeg
	versions := slices.DeleteFunc([]string{by.Video, by.Stills, by.Audio}, func(v string) bool { return v == "" })
	slices.Sort(versions)
	return slices.Compact(versions)
}

// SourcePath is the location, in its store, of the local video that a clip of the build in out was cut from,
// or empty if that is not known.
func SourcePath(out, clipID string) string { return RecordIn(out, clipID).SourcePath }

// SourcePlaces lists where the source of a clip of the build in out may lie: where it lay, and where it
// would if it has moved along with the build.
func (r *Record) SourcePlaces(out string) []string {
	if r.SourcePath == "" {
		return nil
	}
	out, _ = filepath.Abs(out) // the build was opened
	if relative, err := filepath.Rel(r.Out, r.SourcePath); err == nil && r.Out != out && filepath.IsAbs(r.Out) {
		return []string{filepath.Join(out, relative), r.SourcePath}
	}
	return []string{r.SourcePath}
}

// HasSource reports whether a store's stamp is that of the clip's local source.
func (r *Record) HasSource(stamp string) bool { return strings.HasSuffix(r.LastTried(), "/"+stamp) }

// SourceChanged reports whether the local video that a clip of the build in out was cut from is now
// another file, as the next build would find. One that has moved, or is not known, has not changed.
func SourceChanged(out, clipID string) bool {
	r := RecordIn(out, clipID)
	if r.SourcePath == "" || r.LastTried() == "" {
		return false
	}
	_, now, err := stat(context.Background(), r.SourcePath)
	return err == nil && !r.HasSource(now.Stamp)
}
