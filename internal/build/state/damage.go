package state

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/sys/atomicfile"
)

// damageNote lists the clips whose files were found to differ from the lock. A build trusts a file
// whose size and time are unchanged, so this is how it learns of other damage.
const damageNote = manifest.StateDir + "/damaged.json"

// stampsNote lists the stamps of sources that were found to have changed and kept their stamp.
const stampsNote = manifest.StateDir + "/changed-sources.json"

// noStamp is no file's stamp.
const noStamp = "changed"

// NoteDamage leaves the next build in dir a note to read these clips' files again.
func NoteDamage(dir string, ids []string) error { return writeNote(dir, damageNote, ids) }

// NoteChangedSources tells the next build in dir, and its readers until then, that these clips' sources have
// changed whatever their stamps say. That holds for every clip of those sources.
func NoteChangedSources(dir string, ids []string) error {
	stamps := falseStamps(dir)
	for _, id := range ids {
		if stamp := RecordIn(dir, id).LastTried(); stamp != "" {
			stamps[stamp] = true
		}
	}
	return writeNote(dir, stampsNote, slices.Sorted(maps.Keys(stamps)))
}

func falseStamps(dir string) map[string]bool {
	var noted []string
	readJSON(filepath.Join(dir, stampsNote), &noted)
	stamps := map[string]bool{}
	for _, stamp := range noted {
		stamps[stamp] = true
	}
	return stamps
}

func writeNote(dir, name string, texts []string) error {
	// A build may come from a stranger.
	if info, err := os.Lstat(filepath.Join(dir, manifest.StateDir)); err == nil && !info.IsDir() {
		return fmt.Errorf("%s is a link or a file", manifest.StateDir)
	}
	data, _ := json.Marshal(texts) // strings cannot fail
	return atomicfile.WriteBytes(filepath.Join(dir, name), data)
}

// RecheckDamaged acts on those notes: the clips' files are hashed again, whatever their modification
// times say, and the sources count as replaced. A note that cannot be read names nothing.
func (f *Folder) RecheckDamaged() error {
	if err := f.forgetFalseStamps(); err != nil {
		return err
	}
	var ids []string
	readJSON(f.path(damageNote), &ids)
	for _, id := range ids {
		r := f.Load(id)
		if r.ModTimes == nil {
			continue
		}
		r.ModTimes = nil
		if err := f.Save(id, r); err != nil {
			return err
		}
	}
	return f.remove(damageNote)
}

func (f *Folder) forgetFalseStamps() error {
	stamps := falseStamps(f.Dir)
	if len(stamps) == 0 {
		return nil
	}
	for r := range f.records() {
		if r.Built == nil || !stamps[r.LastTried()] {
			continue
		}
		r.Tried[len(r.Tried)-1] = noStamp
		if err := f.Save(r.Built.ID, r); err != nil {
			return err
		}
	}
	return f.remove(stampsNote)
}
