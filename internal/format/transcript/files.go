package transcript

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Beside lists the English caption files that lie beside a video and are named after it, or after
// id if that is not empty.
func Beside(video, id string) []string {
	stems := []string{strings.TrimSuffix(video, filepath.Ext(video))}
	if byID := filepath.Join(filepath.Dir(video), id); id != "" && byID != filepath.Clean(stems[0]) {
		stems = append(stems, byID)
	}
	var paths []string
	for _, stem := range stems {
		for _, language := range []string{".en", ".en-US", ".en-GB", ".en-orig", ""} {
			for _, format := range []string{".json3", ".srv3", ".vtt", ".srt", ".srv1"} {
				path := stem + language + format
				if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
					paths = append(paths, path)
				}
			}
		}
	}
	return paths
}

// Read returns the best of a video's caption files: an uploaded track before an automatic one,
// then one with word times, then the first. It fails only if none can be read. The error names
// files by their base names, so that it can go into a lock.
func Read(paths ...string) (*Transcript, error) {
	var best *Transcript
	failure := errors.New("there is no caption file")
	for i, path := range paths {
		t, err := readFile(path)
		switch {
		case err != nil && i == 0:
			if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
				err = pathErr.Err
			}
			failure = fmt.Errorf("%s: %w", filepath.Base(path), err)
		case err != nil:
		case best == nil || best.Automatic && !t.Automatic || best.Automatic == t.Automatic && t.wordTimes && !best.wordTimes:
			best = t
			best.Name = filepath.Base(path)
		}
	}
	if best == nil {
		return nil, failure
	}
	return best, nil
}

func readFile(path string) (*Transcript, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, MaxSize+1))
	if err != nil {
		return nil, err
	}
	return Parse(data)
}
