package source

import (
	"context"
	"sync"
	"time"

	"github.com/benchcut/benchcut/fetch"
	"github.com/benchcut/benchcut/internal/build/miss"
	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/format/trims"
)

// Trims tell where in its upload each of a dataset's excerpts starts.
type Trims struct {
	local trims.Table // from the user's files
	// download is set only where there is no such file, and called only when a trim is needed.
	download func() (trims.Table, error)
}

// readTrims reads the file that the user named, if any, and then those that were found. The first to
// have an upload decides. With no file, client downloads the trims once one is needed. It may be nil.
func readTrims(ctx context.Context, named string, found []storePath, client *fetch.Client) (*Trims, error) {
	paths, release, err := openAll(ctx, found)
	if err != nil {
		return nil, err
	}
	defer release()
	var files []records.File
	if named != "" {
		files = append(files, records.Named(named))
	}
	for i, path := range paths {
		files = append(files, records.Named(path).As(found[i].location()))
	}
	t := &Trims{}
	if len(files) == 0 && client != nil {
		t.download = sync.OnceValues(func() (trims.Table, error) { return client.Trims(ctx) })
	}
	t.local, err = trims.ReadAll(files)
	return t, err
}

// lacks reports whether it is known, without the network, that an upload has no trim.
func (t *Trims) lacks(id string) bool {
	_, known := t.local[id]
	return !known && t.download == nil
}

// Of gives an upload's trim. It never assumes 0.
func (t *Trims) Of(id string) (time.Duration, error) {
	table := t.local
	if t.download != nil {
		var err error
		if table, err = t.download(); err != nil {
			if stop := miss.CheckSpace(err); miss.IsStop(stop) {
				return 0, stop
			}
			return 0, miss.NoTrim(err)
		}
	}
	trim, known := table[id]
	if !known {
		return 0, miss.NoTrim(nil)
	}
	return trim, nil
}
