package hub

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/benchcut/benchcut/fetch"
	"github.com/benchcut/benchcut/internal/format/hubcache"
	"github.com/benchcut/benchcut/internal/sys/atomicfile"
)

func (r repository) folderName() string { return "datasets--" + strings.Replace(r.id, "/", "--", 1) }

// path is a slash-separated name in the repository's folder of the cache.
func (r repository) path(names ...string) string {
	return filepath.Join(r.cache, r.folderName(), filepath.FromSlash(strings.Join(names, "/")))
}

// Pin gives the address at the commit that its revision stands for. Where pinned, the commits of a build by
// Dataset, has one, that is kept, and the user is told if the revision has moved.
func Pin(ctx context.Context, a Address, pinned map[string]string) (Address, error) {
	r := repository{readSettings(), a.Repository}
	if isCommit(a.Revision) {
		return a, nil
	}
	if commit := pinned[a.Dataset()]; isCommit(commit) {
		r.tellIfMoved(ctx, a, commit)
		return a.At(commit), nil
	}
	commit, err := r.resolve(ctx, a)
	if err != nil {
		return a, fmt.Errorf("%s: %w", a.Dataset(), err)
	}
	return a.At(commit), nil
}

// tellIfMoved asks once and briefly, since the work needs no answer.
func (r repository) tellIfMoved(ctx context.Context, a Address, commit string) {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	if now, err := r.head(ctx, a.Revision); err == nil && now != commit {
		sessionOf(ctx).logf("%s has moved on, and this build keeps its pinned commit, %s. To move on too, name %s instead, "+
			"or build in a new folder.", a.Dataset(), commit, a.At(now))
	}
}

func (r repository) head(ctx context.Context, revision string) (string, error) {
	var info struct{ SHA string }
	_, err := r.ask(ctx, "revision/"+url.PathEscape(revision)+"?expand=sha", &info)
	if err == nil && !isCommit(info.SHA) {
		err = notHub()
	}
	return info.SHA, err
}

// resolve falls back on the commit that the cache last saw.
func (r repository) resolve(ctx context.Context, a Address) (commit string, err error) {
	ref := r.path("refs", a.Revision)
	stored, _ := os.ReadFile(ref) // a new revision has none
	cached := strings.TrimSpace(string(stored))
	err = retry(ctx, func() (err error) {
		commit, err = r.head(ctx, a.Revision)
		return err
	})
	if why := unavailable(err); why != nil && isCommit(cached) {
		if why.Kind != kindMissing {
			sessionOf(ctx).logf("%s: %s, so the cached commit %s is used.", a.Dataset(), why.Reason, cached)
		}
		return cached, nil
	}
	if err != nil || commit == cached {
		return commit, err
	}
	// The ref moves only to a commit that can be read. huggingface_hub takes one without a snapshot for damage.
	if _, err := Open(ctx, a.At(commit)); err != nil {
		return "", errors.Unwrap(err)
	}
	if os.MkdirAll(r.path(hubcache.Snapshots, commit), 0o777) == nil {
		_ = atomicfile.WriteBytes(ref, []byte(commit)) // a read-only cache can still be read
	}
	return commit, nil
}

// unavailable gives an error's cause if that is no answer of the Hub's about the dataset, and else nil.
func unavailable(err error) *fetch.Error {
	if e, ok := errors.AsType[*fetch.Error](err); ok && e.Kind != kindBlocked {
		return e
	}
	return nil
}
