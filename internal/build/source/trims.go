package source

import (
	"context"
	"sync"
	"time"

	"github.com/benchcut/benchcut/fetch"
	"github.com/benchcut/benchcut/internal/build/miss"
	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/format/trims"
	"github.com/benchcut/benchcut/release"
)

// Trims tell where in its upload each of a dataset's excerpts starts.
type Trims struct {
	length time.Duration // of an excerpt
	local  trims.Table   // from the user's files
	// download is set only where there is no such file, and called only when a trim is needed.
	download func() (trims.Table, error)
}

// readTrims reads the files, of which the first to have an upload decides. With no file, client
// downloads the set's own trims once one is needed. It may be nil.
func readTrims(ctx context.Context, files []records.File, set release.CutSet, client *fetch.Client) (*Trims, error) {
	local, err := trims.ReadAll(files)
	if err != nil {
		return nil, err
	}
	t := &Trims{length: set.Length, local: local}
	if len(files) == 0 && client != nil && set.TrimsURL != "" {
		t.download = sync.OnceValues(func() (trims.Table, error) { return client.TrimsFrom(ctx, set.TrimsURL) })
	}
	return t, nil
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
			return 0, miss.NoTrim(t.length, err)
		}
	}
	trim, known := table[id]
	if !known {
		return 0, miss.NoTrim(t.length, nil)
	}
	return trim, nil
}
