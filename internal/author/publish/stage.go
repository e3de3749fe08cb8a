package publish

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/sys/atomicfile"
	"github.com/benchcut/benchcut/internal/sys/option"
)

// sumsName lists the published files as sha256sum does. It lets users check their download, and a
// later publication tell which files are its own to replace.
const sumsName = "SHA256SUMS"

// A stage holds the files out of sight until all are made and checked.
type stage struct {
	target, dir string
	sums        map[string]string // by slash-separated name
}

func newStage(target string) (*stage, error) {
	if info, err := os.Stat(target); err == nil && !info.IsDir() {
		return nil, option.Errorf("%s %s is a file; give a folder", option.Out, target)
	}
	target, err := filepath.Abs(target)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(target), 0o777)
	}
	if err != nil {
		return nil, err
	}
	// Beside the target and not in it, so that what a killed run leaves is never uploaded.
	dir, err := os.MkdirTemp(filepath.Dir(target), atomicfile.TempPattern)
	return &stage{target: target, dir: dir, sums: map[string]string{}}, err
}

func (s *stage) discard() { _ = os.RemoveAll(s.dir) } // it is hidden, and harms nothing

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

// commit replaces the earlier publication, if any. Other files, such as a .git folder, stay.
func (s *stage) commit() error {
	if err := os.MkdirAll(s.target, 0o777); err != nil {
		return err
	}
	root, err := os.OpenRoot(s.target)
	if err != nil {
		return err
	}
	defer root.Close()
	earlier, err := s.earlierFiles(root)
	if err != nil {
		return err
	}
	for name := range earlier {
		if err := root.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	var list strings.Builder
	for _, name := range s.names() {
		fmt.Fprintf(&list, "%s  %s\n", s.sums[name], name)
	}
	// The list goes first, so that a run that is killed here leaves only files that it names.
	if err := atomicfile.WriteBytes(filepath.Join(s.target, sumsName), []byte(list.String())); err != nil {
		return err
	}
	for _, name := range s.names() {
		if err := root.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			return err
		}
		if err := os.Rename(s.path(name), filepath.Join(s.target, name)); err != nil {
			return err
		}
	}
	return nil
}

// earlierFiles reads the earlier list. It fails where publishing would lose a file of the author's.
func (s *stage) earlierFiles(root *os.Root) (map[string]string, error) {
	list, err := root.ReadFile(sumsName)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	earlier := map[string]string{}
	for line := range strings.Lines(string(list)) {
		if sum, name, ok := strings.Cut(strings.TrimRight(line, "\r\n"), "  "); ok {
			earlier[name] = sum
		}
	}
	if len(list) > 0 && earlier[croissantName] == "" {
		return nil, s.inTheWay(sumsName)
	}
	for _, name := range slices.Concat(s.names(), slices.Sorted(maps.Keys(earlier))) {
		file, err := root.Open(name)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return nil, err
		}
		hash := sha256.New()
		_, err = io.Copy(hash, file)
		file.Close()
		if err != nil || fmt.Sprintf("%x", hash.Sum(nil)) != earlier[name] {
			return nil, s.inTheWay(name)
		}
	}
	return earlier, nil
}

func (s *stage) inTheWay(name string) error {
	return fmt.Errorf("nothing was published: %s was edited, or not written by publish, and would be lost; "+
		"move it, or choose another folder",
		filepath.Join(s.target, name))
}
