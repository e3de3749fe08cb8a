package pack

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/internal/sys/atomicfile"
	"github.com/benchcut/benchcut/internal/sys/plural"
)

// keepEarlierGold keeps the gold.jsonl of the pack that is about to be replaced, if some of its
// requests have changed under the same id. A batch's results bear only ids, so nothing else could
// tell which question they answer.
func (f *folder) keepEarlierGold() error {
	earlier := filepath.Join(f.dir, goldName)
	was := requestDigests(earlier)
	if len(was) == 0 {
		return nil
	}
	now := requestDigests(f.path(goldName))
	changed := 0
	for id, digest := range was {
		if now[id] != "" && now[id] != digest {
			changed++
		}
	}
	if changed == 0 {
		return nil
	}
	text, err := os.ReadFile(earlier)
	if err != nil {
		return err
	}
	kept := filepath.Join(f.dir, stateDir, fmt.Sprintf("gold-%.4x.jsonl", sha256.Sum256(text)))
	fmt.Fprintf(f.log, "benchcut: warning: %s of the earlier pack changed. Score that pack's results with its own "+
		"gold answers, which are kept as %s\n", plural.Count(changed, "request"), kept)
	return atomicfile.WriteBytes(kept, text)
}

// requestDigests gives the digest of each request of a gold.jsonl, and none if it cannot be read.
func requestDigests(path string) map[string]string {
	digests := map[string]string{}
	if file, err := prediction.Read(path, nil); err == nil {
		for _, set := range file.Sets {
			for _, record := range set.Records {
				digests[record.RequestID] = record.Digest
			}
		}
	}
	return digests
}
