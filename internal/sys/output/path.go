package output

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/internal/sys/scrub"
)

// A scheme has two letters or more, unlike a drive of Windows. Joining paths leaves it one slash.
var scheme = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+.-]+:/`)

// Local refuses an address such as s3://bucket/key, which would become a folder called "s3:".
func Local(path string) error {
	if !scheme.MatchString(path) {
		return nil
	}
	return option.Errorf("%s is an address, and benchcut writes only to local paths; "+
		"write to a folder and upload that, or mount the storage", scrub.URL(path))
}

// resolveLink gives the file that a link leads to, so that a write keeps the link.
func resolveLink(path string) string {
	if info, err := os.Lstat(path); err == nil && info.Mode()&os.ModeSymlink != 0 && !isStream(path) {
		if target, err := filepath.EvalSymlinks(path); err == nil {
			return target
		}
	}
	return path
}

// isStream reports whether path names an open file of the process, which a shell may have redirected.
func isStream(path string) bool {
	return path == "/dev/stdout" || path == "/dev/stderr" || strings.HasPrefix(path, "/dev/fd/")
}

// stream writes to a device or a pipe, which a rename would replace.
func stream(path string, create func(temp string) error) error {
	dir, err := os.MkdirTemp("", "benchcut-output-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	temp := filepath.Join(dir, "output")
	if err := create(temp); err != nil {
		return err
	}
	from, err := os.Open(temp)
	if err != nil {
		return err
	}
	defer from.Close()
	to, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	return errors.Join(err, to.Close())
}
