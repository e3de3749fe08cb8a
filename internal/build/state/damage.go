package state

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/sys/atomicfile"
)

// damageNote lists the clips whose files were found to differ from the lock. A build trusts a file
// whose size and time are unchanged, so this is how it learns of other damage.
const damageNote = manifest.StateDir + "/damaged.json"

// NoteDamage leaves the next build in dir a note to read these clips' files again.
func NoteDamage(dir string, ids []string) error {
	// A build may come from a stranger.
	if info, err := os.Lstat(filepath.Join(dir, manifest.StateDir)); err == nil && !info.IsDir() {
		return fmt.Errorf("%s is a link or a file", manifest.StateDir)
	}
	data, _ := json.Marshal(ids) // strings cannot fail
	return atomicfile.WriteBytes(filepath.Join(dir, damageNote), data)
}

// RecheckDamaged acts on that note: the files of those clips are hashed again, whatever their
// modification times say. A note that cannot be read names no clip.
func (f *Folder) RecheckDamaged() error {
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
