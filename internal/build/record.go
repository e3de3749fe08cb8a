package build

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"time"

	"github.com/benchcut/benchcut/frames"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/sys/atomicfile"
)

// A record is all that is known of one clip between runs. It is written after the clip's files.
type record struct {
	// Built is the last success. A later failure leaves it, and its files, in place.
	Built  *manifest.Entry `json:"built,omitempty"`
	Length time.Duration   `json:"length_ns,omitempty"` // less than the span's where its end is a limit

	// Inputs is a digest of what decided the clip and is not in Built. It is empty in a record
	// that was adopted from a lock.
	Inputs string `json:"inputs,omitempty"`
	// Tried has the stamps of the local files that were looked at, ending with the source if that
	// was local.
	Tried         []string `json:"tried,omitempty"`
	Captions      string   `json:"captions,omitempty"` // the stamp of local caption files
	RetryCaptions bool     `json:"retry_captions,omitempty"`

	// ModTimes are those of Built's files when they were last known to be right.
	ModTimes map[string]int64              `json:"mod_times,omitempty"`
	Looks    map[time.Duration]frames.Look `json:"looks,omitempty"` // of the stills that items show

	// Miss is the failure of the last attempt, and Attempt a digest of what that was given.
	Miss    *miss  `json:"miss,omitempty"`
	Attempt string `json:"attempt,omitempty"`
}

// recordName spreads records over folders, under names that any id and file system allow.
func recordName(id string) string {
	name := digest(id)
	return recordsDir + "/" + name[:2] + "/" + name[2:] + ".json"
}

func digest(values ...any) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%#v", values))
	return hex.EncodeToString(sum[:16])
}

// readRecord gives an empty record for one that is absent or damaged: its clip is built again.
func readRecord(path string) *record {
	var r record
	data, err := os.ReadFile(path)
	if err != nil || json.Unmarshal(data, &r) != nil || r.Built != nil && r.Built.Check() != nil {
		return &record{}
	}
	return &r
}

func (r *record) encode(w io.Writer) error { return json.NewEncoder(w).Encode(r) }

func (f *folder) load(id string) *record { return readRecord(f.path(recordName(id))) }

func (f *folder) save(id string, r *record) error { return f.write(recordName(id), r.encode) }

// records yields every record, in no useful order.
func (f *folder) records() iter.Seq[*record] {
	return func(yield func(*record) bool) {
		groups, _ := os.ReadDir(f.path(recordsDir))
		for _, group := range groups {
			dir := filepath.Join(f.path(recordsDir), group.Name())
			files, _ := os.ReadDir(dir)
			for _, file := range files {
				if !yield(readRecord(filepath.Join(dir, file.Name()))) {
					return
				}
			}
		}
	}
}

// adopt makes a record from a lock's entry, for a build that was copied without its state.
func (f *folder) adopt(entry *manifest.Entry) error {
	if entry.Status != manifest.OK {
		return nil
	}
	r := record{Built: entry, Length: (entry.End - entry.Start).Duration()}
	if entry.Video != nil {
		r.Length = entry.Video.Length.Duration()
	}
	return f.save(entry.ID, &r)
}

// audit finds which of a record's files are as it says. It reads only those whose time has
// changed, and reports whether it has noted new times in r.
func (f *folder) audit(r *record) (intact map[string]bool, noted bool) {
	if r.Built == nil {
		return nil, false
	}
	intact = map[string]bool{}
	for _, file := range r.Built.Files() {
		info, err := os.Stat(f.path(file.Path))
		if err != nil || !info.Mode().IsRegular() || info.Size() != file.Size {
			continue
		}
		if known, ok := r.ModTimes[file.Path]; !ok || known != info.ModTime().UnixNano() {
			if found, err := hashFile(f.path(file.Path)); err != nil || found.SHA256 != file.SHA256 {
				continue
			}
			if r.ModTimes == nil {
				r.ModTimes = map[string]int64{}
			}
			r.ModTimes[file.Path], noted = info.ModTime().UnixNano(), true
		}
		intact[file.Path] = true
	}
	return intact, noted
}

// hashFile gives a file's size and hash.
func hashFile(path string) (manifest.File, error) {
	f, err := os.Open(path)
	if err != nil {
		return manifest.File{}, err
	}
	defer f.Close()
	hash := sha256.New()
	size, err := io.Copy(hash, f)
	return manifest.File{Size: size, SHA256: hex.EncodeToString(hash.Sum(nil))}, err
}

// stamp changes when any of the files does. It does not depend on their folder.
func stamp(paths ...string) string {
	text := ""
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			text += fmt.Sprintf("%s/%d/%d/", info.Name(), info.Size(), info.ModTime().UnixNano())
		}
	}
	return text
}

// Distrust makes the next build in out read these clips' files again, whatever their times say,
// and redo those that are damaged.
func Distrust(out string, ids []string) error {
	for _, id := range ids {
		path := filepath.Join(out, recordName(id))
		r := readRecord(path)
		if r.ModTimes == nil {
			continue
		}
		r.ModTimes = nil
		if err := atomicfile.Write(path, r.encode); err != nil {
			return err
		}
	}
	return nil
}
