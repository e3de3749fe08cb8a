package manifest

import (
	"encoding/json"
	"os"
	"path/filepath"
)

// ReleaseNoteName is the file of a build that has the lock's header before there is a lock.
const ReleaseNoteName = StateDir + "/release.json"

// Revisions gives the commits that the build in dir has pinned, finished or not. It is nil where there is no build.
func Revisions(dir string) map[string]string {
	if dir == "" {
		return nil
	}
	var header Header
	if data, err := os.ReadFile(filepath.Join(dir, ReleaseNoteName)); err == nil && json.Unmarshal(data, &header) == nil {
		return header.Revisions
	}
	for range Entries(filepath.Join(dir, LockName), &header) {
		break // a build reports a lock that cannot be read
	}
	return header.Revisions
}
