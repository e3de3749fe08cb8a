package manifest

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/benchcut/benchcut/internal/sys/atomicfile"
)

// DamageNote lists the clips whose files were found to differ from the lock. A build trusts a file
// whose size and time are unchanged, so this is how it learns of other damage.
const DamageNote = StateDir + "/damaged.json"

// NoteDamage leaves the next build in dir a note to read these clips' files again.
func NoteDamage(dir string, ids []string) error {
	data, err := json.Marshal(ids)
	if err != nil {
		return err
	}
	// A build may come from a stranger.
	if info, err := os.Lstat(filepath.Join(dir, StateDir)); err == nil && !info.IsDir() {
		return fmt.Errorf("%s is a link or a file", StateDir)
	}
	return atomicfile.WriteBytes(filepath.Join(dir, DamageNote), data)
}

// NotedDamage reads that note. One that cannot be read names no clip.
func NotedDamage(dir string) (ids []string) {
	data, err := os.ReadFile(filepath.Join(dir, DamageNote))
	if err != nil || json.Unmarshal(data, &ids) != nil {
		return nil
	}
	return ids
}
