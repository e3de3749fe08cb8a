package build

import (
	"context"
	"sync"
	"time"

	"github.com/benchcut/benchcut/fetch"
	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/format/trims"
	"github.com/benchcut/benchcut/internal/manifest"
)

// A trimBook tells where in its upload each of a dataset's cuts starts.
type trimBook struct {
	local trims.Table // from the user's files
	// download is set only where there is no such file, and called only when a trim is needed.
	download func() (trims.Table, error)
}

// readTrims reads the files, of which the first to have an upload decides.
func readTrims(ctx context.Context, files []records.File, client *fetch.Client) (*trimBook, error) {
	local, err := trims.ReadAll(files)
	if err != nil {
		return nil, err
	}
	book := &trimBook{local: local}
	if len(files) == 0 && client != nil {
		book.download = sync.OnceValues(func() (trims.Table, error) { return client.Trims(ctx) })
	}
	return book, nil
}

// lacks reports whether it is known, without the network, that an upload has no trim.
func (t *trimBook) lacks(id string) bool {
	_, known := t.local[id]
	return !known && t.download == nil
}

// of gives an upload's trim. It never assumes 0.
func (t *trimBook) of(id string) (time.Duration, error) {
	table := t.local
	if t.download != nil {
		var err error
		if table, err = t.download(); err != nil {
			if stop := checkSpace(err); isStop(stop) {
				return 0, stop
			}
			return 0, &miss{Status: manifest.Missing, Reason: reasonNoTrim + "; " + asMiss(err).Reason, Next: "run the build again, or " + nextTrim}
		}
	}
	trim, known := table[id]
	if !known {
		return 0, noTrim
	}
	return trim, nil
}
