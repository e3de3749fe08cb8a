// Package hubcache recognises a snapshot in the cache of Hugging Face's Hub. Its files are links:
//
//	datasets--OWNER--NAME/snapshots/COMMIT/PATH -> datasets--OWNER--NAME/blobs/ID
//
// A blob may in turn be a link into the store that all the cache's repositories share.
package hubcache

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// The names in a repository's folder.
const (
	Blobs      = "blobs"
	Snapshots  = "snapshots"
	Incomplete = ".incomplete" // ends the name of a blob that is being downloaded

	sharedMarker = ".huggingface-shared-blobs"
)

var (
	repositoryName = regexp.MustCompile(`^(?:datasets|models|spaces)--(?:.+--)?(.+)$`)
	sharedBlobName = regexp.MustCompile(`^[0-9a-f]{2}/[0-9a-f]{64}$`)
)

// repositoryOf gives the repository's folder if dir, a path without links, is a snapshot or lies in one.
func repositoryOf(dir string) (string, bool) {
	for above := filepath.Dir(dir); above != dir; dir, above = above, filepath.Dir(above) {
		if repository := filepath.Dir(above); filepath.Base(above) == Snapshots &&
			repositoryName.MatchString(filepath.Base(repository)) {
			return repository, true
		}
	}
	return "", false
}

// InSnapshot reports whether a folder is a snapshot or lies in one.
func InSnapshot(dir string) bool {
	_, ok := repositoryOf(realPath(dir))
	return ok
}

// FolderName is a folder's base name. For a snapshot it is the repository's name, and not the commit.
func FolderName(dir string) string {
	if repository, ok := repositoryOf(dir); ok && filepath.Dir(dir) == filepath.Join(repository, Snapshots) {
		return repositoryName.FindStringSubmatch(filepath.Base(repository))[1]
	}
	return filepath.Base(dir)
}

// Blob gives the blob that a file below dir stands for. It is false unless dir is in a snapshot, and the file
// lies within dir and is a link to a whole blob of the same repository. The blob's base name identifies its content.
func Blob(dir, name string) (blob string, ok bool) {
	link := filepath.Join(dir, name)
	target, err := os.Readlink(link)
	if err != nil {
		return "", false
	}
	dir = realPath(dir)
	repository, ok := repositoryOf(dir)
	folder := realPath(filepath.Dir(link))
	if below, err := filepath.Rel(dir, folder); !ok || err != nil || !filepath.IsLocal(below) {
		return "", false
	}
	blob = filepath.Join(repository, Blobs, filepath.Base(target))
	content := realPath(link)
	if content != blob && (content != realPath(blob) || !isShared(filepath.Dir(repository), content)) {
		return "", false
	}
	info, err := os.Stat(blob)
	return blob, err == nil && info.Mode().IsRegular() && !strings.HasSuffix(blob, Incomplete)
}

func isShared(cache, content string) bool {
	store := filepath.Join(cache, Blobs)
	name, _ := filepath.Rel(store, content) // without one, it is not in the store
	_, err := os.Stat(filepath.Join(store, sharedMarker))
	return err == nil && sharedBlobName.MatchString(filepath.ToSlash(name))
}

// realPath is empty for a path that leads nowhere.
func realPath(path string) string {
	path, _ = filepath.Abs(path)
	path, _ = filepath.EvalSymlinks(path)
	return path
}
