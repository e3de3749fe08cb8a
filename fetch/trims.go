package fetch

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/format/trims"
	"github.com/benchcut/benchcut/internal/sys/atomicfile"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/release"
)

const maxTrims = 4 << 20

// Trims returns where in each upload its excerpt starts. It downloads the table once, and keeps it in
// the cache.
func (c *Client) Trims(ctx context.Context) (trims.Table, error) {
	if c.invalid != nil {
		return nil, c.invalid
	}
	set := release.Excerpts()
	path := filepath.Join(c.cache.Dir, set.TrimsCopy)
	table, err := trims.Read(records.Named(path))
	if err == nil {
		return table, nil
	}
	failure := &Error{Kind: kindFailed, Next: fmt.Sprintf("pass the dataset's %s with %s", trims.Name, option.Trims)}
	req, err := newRequest(set.TrimsURL, nil)
	if err != nil {
		return nil, err
	}
	data, err := c.get(ctx, c.site(set.TrimsURL), streamRequest, req, maxTrims)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		failure.Reason = "the dataset's trims could not be downloaded: " + asError(err).Reason
		return nil, failure
	}
	err = atomicfile.Make(path, func(temp string) error {
		if err := os.WriteFile(temp, data, 0o666); err != nil {
			return err
		}
		if table, err = trims.Read(records.Named(temp)); err != nil {
			failure.Reason = "what was downloaded as the dataset's trims is not a table of trims"
			return failure
		}
		return nil
	})
	return table, cacheError(err)
}
