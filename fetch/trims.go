package fetch

import (
	"context"
	"os"
	"path/filepath"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/format/trims"
	"github.com/benchcut/benchcut/internal/sys/atomicfile"
)

// The commit pins the content, so a copy never goes stale.
const (
	trimsCommit = "62a5c4b51840dee214c1e0a20d2d914f39d94141"
	trimsURL    = "https://raw.githubusercontent.com/abwilf/Social-IQ-2.0-Challenge/" + trimsCommit + "/siq2/trims.json"
	maxTrims    = 4 << 20
)

// Trims returns where in each upload Social-IQ 2.0's cut begins. It downloads that dataset's
// trims.json once and keeps it in the cache.
func (c *Client) Trims(ctx context.Context) (trims.Table, error) {
	if c.invalid != nil {
		return nil, c.invalid
	}
	path := filepath.Join(c.cache.Dir, "social-iq-trims-"+trimsCommit[:12]+".json")
	table, err := trims.Read(records.Named(path))
	if err == nil {
		return table, nil
	}
	failure := &Error{Kind: Failed, Next: "pass Social-IQ's trims.json with --trims"}
	req, err := newRequest(trimsURL, nil)
	if err != nil {
		return nil, err
	}
	data, err := c.get(ctx, c.site(trimsURL), streaming, req, maxTrims)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		failure.Reason = "Social-IQ's trims could not be downloaded: " + asError(err).Reason
		return nil, failure
	}
	err = atomicfile.Make(path, func(temp string) error {
		if err := os.WriteFile(temp, data, 0o666); err != nil {
			return err
		}
		if table, err = trims.Read(records.Named(temp)); err != nil {
			failure.Reason = "what was downloaded as Social-IQ's trims is not a table of trims"
			return failure
		}
		return nil
	})
	return table, cacheError(err)
}
