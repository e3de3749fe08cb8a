package publish

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/build/state"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/sys/atomicfile"
	"github.com/benchcut/benchcut/internal/sys/filelock"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/internal/sys/output"
)

// sumsName lists the published files as sha256sum does. It lets users check their download, and a
// later publication tell which files it no longer has.
const sumsName = "SHA256SUMS"

// stagePrefix starts the name of a stage's folder, which ends with its target's.
const stagePrefix = ".partial-publish-"

// A stage holds the files in a hidden folder until all are made and checked.
type stage struct {
	target, dir string
	lock        *filelock.Lock
	sums        map[string]string // by slash-separated name
}

func checkTarget(target string) error {
	if info, err := os.Stat(target); err == nil && !info.IsDir() {
		return option.Errorf("%s %s is a file; give a folder", option.Out, target)
	}
	return output.Local(target)
}

// newStage works beside the target and not in it, so that what a killed run leaves is never uploaded.
func newStage(target string) (*stage, error) {
	target, err := filepath.Abs(target)
	if err != nil {
		return nil, err
	}
	folder := filepath.Join(filepath.Dir(target), stagePrefix+filepath.Base(target))
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return nil, err
	}
	s, err := lockStage(folder, target)
	if errors.Is(err, filelock.ErrHeld) {
		return nil, fmt.Errorf("another publish is writing %s; wait for it to end", target)
	}
	return s, err
}

func lockStage(folder, target string) (*stage, error) {
	lock, err := filelock.Try(filepath.Join(folder, "lock"))
	return &stage{target: target, dir: filepath.Join(folder, "files"), lock: lock, sums: map[string]string{}}, err
}

// removeStaleStages removes what killed runs left beside target, whatever their own target was.
func removeStaleStages(target string) {
	target, _ = filepath.Abs(target)
	entries, _ := os.ReadDir(filepath.Dir(target)) // a folder that is not there has none
	for _, entry := range entries {
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), stagePrefix) {
			continue
		}
		if stale, err := lockStage(filepath.Join(filepath.Dir(target), entry.Name()), ""); err == nil {
			stale.discard()
		}
	}
}

// discard leaves what it cannot remove to the next run.
func (s *stage) discard() {
	_ = os.RemoveAll(s.dir)
	s.lock.Release() // Windows cannot remove a file that is open
	_ = os.RemoveAll(filepath.Dir(s.dir))
}

func (s *stage) path(name string) string { return filepath.Join(s.dir, filepath.FromSlash(name)) }

func (s *stage) names() []string { return slices.Sorted(maps.Keys(s.sums)) }

func (s *stage) write(name string, fill func(io.Writer) error) error {
	if _, taken := s.sums[name]; taken || !manifest.IsInside(name) || strings.ContainsAny(name, "\r\n") {
		return fmt.Errorf("the release's file %q cannot be published under that name; rename it", name)
	}
	hash := sha256.New()
	err := atomicfile.Write(s.path(name), func(w io.Writer) error { return fill(io.MultiWriter(w, hash)) })
	s.sums[name] = fmt.Sprintf("%x", hash.Sum(nil))
	return err
}

func (s *stage) writeText(name, content string) error {
	return s.write(name, func(w io.Writer) error {
		_, err := io.WriteString(w, content)
		return err
	})
}

// commit replaces the earlier publication, if any. Other files, such as a .git folder, stay. kept
// names the folder that took files which may have been edited, if there were any.
func (s *stage) commit() (kept string, gone []string, err error) {
	kind := output.Kind{Name: "published file", LedgerDir: filepath.Dir(s.target)} // so that it is not uploaded
	earlier, err := s.earlierFiles(kind)
	if err != nil {
		return "", nil, err
	}
	var list strings.Builder
	for _, name := range s.names() {
		fmt.Fprintf(&list, "%s  %s\n", s.sums[name], name)
	}
	gone = slices.DeleteFunc(slices.Sorted(maps.Keys(earlier)), func(name string) bool { return s.sums[name] != "" })
	// The list goes first, so that a run that is killed here leaves only files that it names.
	placed := append([]string{sumsName}, s.names()...)
	if err := s.writeText(sumsName, list.String()); err != nil {
		return "", nil, err
	}
	// A file that matches the folder's checksums but not our ledger is a co-author's publication, or an
	// edit whose checksum was updated.
	var refusals []error
	for _, name := range slices.Concat(gone, placed) {
		path := filepath.Join(s.target, name)
		if err := kind.Check(path); err != nil && s.isListed(name, earlier) {
			kept = s.target + ".kept"
		} else {
			refusals = append(refusals, err)
		}
	}
	if err := errors.Join(refusals...); err != nil {
		return "", nil, fmt.Errorf("nothing was published: %w", err)
	}
	kind.KeepIn = kept
	for _, name := range gone {
		if err := kind.Remove(filepath.Join(s.target, name)); err != nil {
			return "", nil, err
		}
	}
	for _, name := range placed {
		if err := kind.Place(s.path(name), filepath.Join(s.target, name)); err != nil {
			return "", nil, err
		}
	}
	return kept, gone, nil
}

// isListed reports whether a file of the target is as a publication's list of sums says.
func (s *stage) isListed(name string, sums map[string]string) bool {
	if name == sumsName {
		return sums[croissantName] != ""
	}
	found, err := state.HashFile(filepath.Join(s.target, name))
	return err == nil && found.SHA256 == sums[name]
}

// earlierFiles reads the earlier list, as sums by name. In a folder of which there is no record, such
// as a clone, the files that match the list are taken for benchcut's own.
func (s *stage) earlierFiles(kind output.Kind) (map[string]string, error) {
	root, err := os.OpenRoot(s.target)
	if err != nil {
		return nil, nil //nolint:nilerr,nilnil // there is no folder yet, or writing will say what is wrong
	}
	defer root.Close()
	list, _ := root.ReadFile(sumsName) // one that cannot be read is not replaced
	earlier := map[string]string{}
	for line := range strings.Lines(string(list)) {
		sum, name, _ := strings.Cut(strings.TrimRight(line, "\r\n"), "  ")
		if info, err := root.Stat(name); err == nil && info.Mode().IsRegular() { // so it is inside
			earlier[name] = sum
		}
	}
	listPath := filepath.Join(s.target, sumsName)
	if kind.Recorded(listPath) || !strings.Contains(string(list), "  "+croissantName) {
		return earlier, nil
	}
	for name := range earlier {
		if s.isListed(name, earlier) {
			if err := kind.Adopt(filepath.Join(s.target, name)); err != nil {
				return nil, err
			}
		}
	}
	return earlier, kind.Adopt(listPath)
}
