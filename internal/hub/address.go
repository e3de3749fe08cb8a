// Package hub reads datasets on Hugging Face's Hub. It shares the cache, the locks and the settings of the
// Python library huggingface_hub, so that neither downloads what the other has.
package hub

import (
	"io/fs"
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/release"
)

const (
	scheme        = "hf://"
	prefix        = scheme + "datasets/"
	defaultBranch = "main"
)

var (
	// A revision ends at a slash, but for those of pull requests and conversions.
	addressPattern = regexp.MustCompile(`(?s)^` + prefix + `(\w[\w.-]*/\w[\w.-]*)` +
		`(?:@(refs/pr/\d+|refs/convert/[\w.-]+|[^/]+))?(?:/(.*))?$`)
	commitPattern = regexp.MustCompile(`^[0-9a-f]{40}$`)
)

// An Address is hf://datasets/OWNER/NAME[@REVISION][/PATH].
type Address struct {
	Repository string // OWNER/NAME
	Revision   string // a branch, a tag or a commit
	Path       string // "." for the top
}

// IsAddress reports whether a location is meant as an Address.
func IsAddress(location string) bool { return strings.HasPrefix(location, scheme) }

// Parse reads an address.
func Parse(location string) (Address, error) {
	if m := addressPattern.FindStringSubmatch(location); m != nil {
		revision, err := url.PathUnescape(m[2])
		if revision == "" {
			revision = defaultBranch
		}
		a := Address{m[1], revision, path.Clean(m[3])}
		if err == nil && !strings.Contains(a.Repository, "--") && isLocal(revision) && revision != "." && fs.ValidPath(a.Path) {
			return a, nil
		}
	}
	return Address{}, option.Errorf("%s is not the address of a dataset; write %sOWNER/NAME, then perhaps @REVISION and /PATH",
		release.Printable(strings.SplitN(location, "?", 2)[0]), prefix)
}

func (a Address) String() string {
	text := prefix + a.Repository
	if a.Revision != defaultBranch {
		text += "@" + url.PathEscape(a.Revision)
	}
	if a.Path != "." {
		text += "/" + a.Path
	}
	return text
}

// Dataset is the address without its path, by which a lock lists the commit.
func (a Address) Dataset() string { return Address{a.Repository, a.Revision, "."}.String() }

// At is the same address at another revision.
func (a Address) At(revision string) Address { return Address{a.Repository, revision, a.Path} }

func isCommit(revision string) bool { return commitPattern.MatchString(revision) }

// isLocal reports whether a name from a stranger can be a path within a folder of this machine.
func isLocal(name string) bool {
	_, err := filepath.Localize(name)
	return err == nil
}
