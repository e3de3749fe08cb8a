package state

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"io"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/benchcut/benchcut/frames"
	"github.com/benchcut/benchcut/internal/build/miss"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/store"
	"github.com/benchcut/benchcut/internal/sys/atomicfile"
)

// A Record is all that is known of one clip between runs. It is written after the clip's files.
type Record struct {
	// Built is the last success. A later failure leaves it, and its files, in place.
	Built  *manifest.Entry `json:"built,omitempty"`
	Length time.Duration   `json:"length_ns,omitempty"` // less than the span's where its end is a limit

	// Inputs is a digest of what decided the clip and is not in Built. It is empty in a record
	// of a video that was adopted from a lock.
	Inputs string `json:"inputs,omitempty"`
	// Reference is that digest of the release's clip alone, where Inputs is empty or has more in it.
	Reference string `json:"reference,omitempty"`
	// Tried has the stamps of the local files that were looked at, ending with the source if that
	// was local.
	Tried         []string `json:"tried,omitempty"`
	Captions      string   `json:"captions,omitempty"` // the stamp of local caption files and their offset
	RetryCaptions bool     `json:"retry_captions,omitempty"`
	// SourcePath is where the local source lay. Only a clip that is read in place needs it there still.
	SourcePath string `json:"source_path,omitempty"`
	// Out is where the build lay then, by which such a source is found once the two have moved together.
	Out string `json:"out,omitempty"`
	// PoorStream says why the stream that was downloaded is likely worse than the upload's.
	PoorStream string `json:"poor_stream,omitempty"`
	// Decoded says that every frame of the video was decoded, and none was damaged.
	Decoded bool `json:"decoded,omitempty"`
	// FFmpeg has the version that made each part, since parts may date from different runs. It is
	// kept out of the lock, which is the same wherever the files are.
	FFmpeg struct {
		Video  string `json:"video,omitempty"`
		Stills string `json:"stills,omitempty"`
		Audio  string `json:"audio,omitempty"`
	} `json:"ffmpeg,omitzero"`

	// ModTimes are those of Built's files when they were last known to be right.
	ModTimes   map[string]int64                   `json:"mod_times,omitempty"`
	Thumbnails map[time.Duration]frames.Thumbnail `json:"looks,omitempty"` // of the stills that items show

	// Miss is the failure of the last attempt, and Attempt a digest of what that was given.
	Miss    *miss.Error `json:"miss,omitempty"`
	Attempt string      `json:"attempt,omitempty"`

	intact map[string]bool // which of Built's files Inspect found as they should be
}

// Intact reports whether Inspect found all these files as the record says.
func (r *Record) Intact(files ...manifest.File) bool {
	return !slices.ContainsFunc(files, func(file manifest.File) bool { return !r.intact[file.Path] })
}

// LastTried is the stamp of the source, if that was local. An adopted record has none.
func (r *Record) LastTried() string {
	if len(r.Tried) == 0 {
		return ""
	}
	return r.Tried[len(r.Tried)-1]
}

// readJSON reports whether the file at path is there, and fits v.
func readJSON(path string, v any) bool {
	data, err := os.ReadFile(path)
	return err == nil && json.Unmarshal(data, v) == nil
}

// readRecord gives an empty record for one that is absent or damaged: its clip is built again.
func readRecord(path string) *Record {
	var r Record
	if !readJSON(path, &r) || r.Built != nil && r.Built.Check() != nil {
		return &Record{}
	}
	if r.Miss != nil { // an earlier release may have stored flags
		r.Miss.Reason, r.Miss.Next = manifest.Neutral(r.Miss.Reason), manifest.Neutral(r.Miss.Next)
	}
	return &r
}

// Load reads a clip's record, which is empty if it has none.
func (f *Folder) Load(id string) *Record { return RecordIn(f.Dir, id) }

// Save replaces a clip's record. It does not wait for the disk: a record that a power cut loses or
// damages costs only the work of building that clip again.
func (f *Folder) Save(id string, r *Record) error {
	if r.Built != nil && r.Built.InPlace != nil && r.Out == "" {
		r.Out = f.Dir
	}
	temp := f.newTemp()
	if err := atomicfile.Fill(temp, func(w io.Writer) error { return json.NewEncoder(w).Encode(r) }); err != nil {
		return miss.Writing(err)
	}
	return f.place(temp, recordName(id))
}

// records yields every record, in no useful order.
func (f *Folder) records() iter.Seq[*Record] {
	return func(yield func(*Record) bool) {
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

// Inspect is Load, and finds which of the record's files are Intact.
func (f *Folder) Inspect(id string) (*Record, error) {
	r := f.Load(id)
	if f.CheckFiles(r) {
		return r, f.Save(id, r)
	}
	return r, nil
}

// CheckFiles finds which of a record's files are Intact. It reads only those whose time has changed,
// and reports whether it has noted new times in r.
func (f *Folder) CheckFiles(r *Record) (noted bool) {
	if r.Built == nil {
		return false
	}
	r.intact = map[string]bool{}
	for _, file := range r.Built.Files() {
		info, err := os.Stat(f.path(file.Path))
		if err != nil || !info.Mode().IsRegular() || info.Size() != file.Size {
			continue
		}
		if known, ok := r.ModTimes[file.Path]; !ok || known != info.ModTime().UnixNano() {
			if found, err := HashFile(f.path(file.Path)); err != nil || found.SHA256 != file.SHA256 {
				continue
			}
			if r.ModTimes == nil {
				r.ModTimes = map[string]int64{}
			}
			r.ModTimes[file.Path], noted = info.ModTime().UnixNano(), true
		}
		r.intact[file.Path] = true
	}
	return noted
}

// HashFile gives a file's size and hash.
func HashFile(path string) (manifest.File, error) {
	f, err := os.Open(path)
	if err != nil {
		return manifest.File{}, err
	}
	defer f.Close()
	hash := sha256.New()
	size, err := io.Copy(hash, f)
	return manifest.File{Size: size, SHA256: hex.EncodeToString(hash.Sum(nil))}, err
}

// Stamp changes when the file at path does, and not when it is moved. It is empty if there is no file.
func Stamp(path string) string {
	info, _ := store.Folder{Dir: filepath.Dir(path)}.Stat(filepath.Base(path))
	return info.Stamp
}
