// Package output writes the files that users get. No command replaces or removes a file that it did
// not write, or one that a person has changed since.
package output

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/sys/atomicfile"
)

// A Kind is one sort of output, such as reports. It replaces only its own files.
type Kind struct {
	Name string // as a message puts it: "report". It is stored, so it must not change.
	// Recognize, which may be nil, identifies a file of this kind of which there is no record, since it
	// was copied or an earlier release wrote it. It may have been edited, so it is kept as NAME.bak.
	Recognize func(path string) bool
	// LedgerDir is the folder that has the record of the files, if that is not their own.
	LedgerDir string
	// KeepIn, if it is set, is a folder that takes each file which would be refused.
	// It is for a build, whose files must be what its lock says.
	KeepIn string
	Log    io.Writer // is told of each file that is kept; may be nil
}

// To is the kind with a Log.
func (k Kind) To(log io.Writer) Kind {
	k.Log = log
	return k
}

// Containing is a Recognize that looks for any of some texts.
func Containing(texts ...string) func(path string) bool {
	return func(path string) bool {
		const most = 256 << 20
		file, err := os.Open(path)
		if err != nil {
			return false
		}
		defer file.Close()
		data, _ := io.ReadAll(io.LimitReader(file, most)) // what cannot be read has none
		return slices.ContainsFunc(texts, func(text string) bool { return bytes.Contains(data, []byte(text)) })
	}
}

// A Refusal says that a file was left as it is.
type Refusal struct {
	Path, Kind string
	Changed    bool // it was written as this kind, and has changed since
}

func (r *Refusal) Error() string {
	article := "a"
	if strings.IndexAny(r.Kind, "aeio") == 0 {
		article = "an"
	}
	why := fmt.Sprintf("is not %s %s that benchcut wrote", article, r.Kind)
	if r.Changed {
		why = "has been changed since benchcut wrote it"
	}
	return fmt.Sprintf("%s %s, so it is left as it is; move or remove it, or write to another place", r.Path, why)
}

// Check says which paths could not be replaced, so that a command can stop before it works or writes
// any. Write may still accept one, if it already holds what is to be written.
func (k Kind) Check(paths ...string) error {
	var faults []error
	for _, path := range paths {
		if err := Local(path); err != nil {
			return err
		}
		_, _, err := k.inspect(path)
		faults = append(faults, err)
	}
	return errors.Join(faults...)
}

// Write makes path, and its folder, from what fill writes. If that fails, path stays as it was.
func (k Kind) Write(path string, fill func(io.Writer) error) error {
	return k.Make(path, func(temp string) error { return atomicfile.Fill(temp, fill) })
}

// WriteBytes is Write for content that is in memory.
func (k Kind) WriteBytes(path string, data []byte) error {
	return k.Make(path, func(temp string) error { return os.WriteFile(temp, data, 0o666) })
}

// Make is Write for a maker that needs a name: create writes the file temp.
func (k Kind) Make(path string, create func(temp string) error) error {
	if err := Local(path); err != nil {
		return err
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return fmt.Errorf("%s is a folder; name a file for the %s", path, k.Name)
	} else if err == nil && !info.Mode().IsRegular() || isStream(path) {
		return stream(path, create)
	}
	return atomicfile.Make(resolveLink(path), func(temp string) error {
		if err := create(temp); err != nil {
			return err
		}
		return k.prepare(temp, path)
	})
}

// Place gives a finished file or folder the name path, on the same file system.
func (k Kind) Place(finished, path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	if err := k.prepare(finished, path); err != nil {
		return err
	}
	path = resolveLink(path)
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		if err := k.discard(path); err != nil {
			return err
		}
	}
	return os.Rename(finished, path)
}

// prepare readies path for next. The record comes first, so that a kill leaves no file without one.
func (k Kind) prepare(next, path string) error {
	target := resolveLink(path)
	digest, err := fingerprint(next)
	if err != nil {
		return err
	}
	switch found, keep, err := k.inspect(path); {
	case found == digest: // nothing is lost, whoever wrote it
	case err != nil:
		return err
	case keep:
		if err := k.Keep(target); err != nil {
			return err
		}
	}
	return k.ledger(target).add(digest)
}

// Remove removes a file or folder that could be replaced. One that is not there is no error.
func (k Kind) Remove(path string) error {
	switch _, keep, err := k.inspect(path); {
	case err != nil:
		return err
	case keep:
		return k.Keep(path)
	}
	return k.discard(path)
}

// discard moves a folder away before it empties it, since what a kill left of it would pass for edited.
func (k Kind) discard(path string) error {
	if info, _ := os.Lstat(path); info == nil || !info.IsDir() {
		return os.RemoveAll(path)
	}
	trash := filepath.Join(filepath.Dir(k.ledger(path).path), ".partial-discarded")
	if err := os.RemoveAll(trash); err != nil {
		return err
	}
	if err := os.Rename(path, trash); err != nil {
		return err
	}
	return os.RemoveAll(trash)
}

// Adopt records a file or folder as it stands, for a caller that knows otherwise that it wrote it.
func (k Kind) Adopt(path string) error {
	digest, err := fingerprint(resolveLink(path))
	if err != nil {
		return err
	}
	return k.ledger(resolveLink(path)).add(digest)
}

// Recorded reports whether the kind has ever written to path.
func (k Kind) Recorded(path string) bool { return len(k.ledger(resolveLink(path)).digests()) > 0 }

// inspect gives the fingerprint of what is at a path, which is empty where there is nothing to lose,
// and says whether that must be kept. The error is a *Refusal where it may not be replaced at all.
func (k Kind) inspect(name string) (digest string, keep bool, err error) {
	path := resolveLink(name)
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", false, nil
	case err != nil:
		return "", false, err
	case !info.IsDir() && (info.Size() == 0 || !info.Mode().IsRegular()), isStream(path):
		return "", false, nil
	}
	if digest, err = fingerprint(path); err != nil {
		return "", false, err
	}
	written := k.ledger(path).digests()
	switch {
	case slices.Contains(written, digest):
		return digest, false, nil
	case k.KeepIn != "", len(written) == 0 && k.Recognize != nil && k.Recognize(path):
		return digest, true, nil
	}
	return digest, false, &Refusal{Path: name, Kind: k.Name, Changed: len(written) > 0}
}

// Keep moves a file out of the way, to the first free name of NAME.bak, NAME.bak2 and so on.
func (k Kind) Keep(path string) error {
	stem := path
	if k.KeepIn != "" {
		stem = filepath.Join(k.KeepIn, filepath.Base(filepath.Dir(path)), filepath.Base(path))
	}
	kept := stem + ".bak"
	for n := 2; ; n++ {
		if _, err := os.Lstat(kept); err != nil {
			break
		}
		kept = fmt.Sprint(stem, ".bak", n)
	}
	if err := errors.Join(os.MkdirAll(filepath.Dir(kept), 0o777), os.Rename(path, kept)); err != nil {
		return err
	}
	if k.Log != nil {
		fmt.Fprintf(k.Log, "Kept the earlier %s as %s, since it may have been edited.\n", filepath.Base(path), kept)
	}
	return nil
}
