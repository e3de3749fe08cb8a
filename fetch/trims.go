package fetch

import (
	"context"
	"crypto/sha256"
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

// Trims is TrimsFrom for release.DefaultCuts.
func (c *Client) Trims(ctx context.Context) (trims.Table, error) {
	return c.TrimsFrom(ctx, release.DefaultCuts().TrimsURL)
}

// TrimsFrom returns where in each upload a dataset's cut begins. It downloads the table at address
// once and keeps it in the cache, so the address must be one whose content never changes.
func (c *Client) TrimsFrom(ctx context.Context, address string) (trims.Table, error) {
	if c.invalid != nil {
		return nil, c.invalid
	}
	name := fmt.Sprintf("trims-%.8x.json", sha256.Sum256([]byte(address)))
	if cuts := release.DefaultCuts(); address == cuts.TrimsURL {
		name = cuts.TrimsCopy
	}
	path := filepath.Join(c.cache.Dir, name)
	table, err := trims.Read(records.Named(path))
	if err == nil {
		return table, nil
	}
	failure := &Error{Kind: Failed, Next: fmt.Sprintf("pass the dataset's %s with %s", trims.Name, option.Trims)}
	req, err := newRequest(address, nil)
	if err != nil {
		return nil, err
	}
	data, err := c.get(ctx, c.site(address), streaming, req, maxTrims)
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
