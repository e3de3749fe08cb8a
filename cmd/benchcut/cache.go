package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/benchcut/benchcut/internal/build"
	"github.com/benchcut/benchcut/internal/sys/cache"
)

func newCacheCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "cache",
		Short: "Show or clear the cache of downloaded video and of frames",
		Long: `Show where downloaded video is kept, and how much. BENCHCUT_CACHE moves the cache, and
BENCHCUT_CACHE_LIMIT sets the size above which the least recently used videos are removed.

It also counts the frames and sound that were taken for models, in every build that you have evaluated.`,
		Example: "  benchcut cache\n  benchcut cache clear",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			limit, err := build.CacheLimit("")
			if err != nil {
				return err
			}
			c, err := cache.New("", limit)
			if err != nil {
				return err
			}
			usage, err := c.Usage()
			if err != nil {
				return err
			}
			inputs, err := c.InputsUsage()
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(cmd, struct {
					Dir string `json:"dir"`
					cache.Usage
					Limit    int64               `json:"limit_bytes"`
					Frames   cache.InputsUsage   `json:"frames"`
					Archives cache.ArchivesUsage `json:"archives"`
				}{c.Dir, usage, limit, inputs, c.ArchivesUsage()})
			}
			fmt.Fprintf(cmd.OutOrStdout(), "%s: %v; the limit is %s\n%v\n%v\n",
				c.Dir, usage, cache.FormatSize(limit), inputs, c.ArchivesUsage())
			return nil
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.AddCommand(&cobra.Command{
		Use:     "clear",
		Short:   "Remove the cached frames, and the downloaded video that no running command is using",
		Example: "  benchcut cache clear",
		Args:    cobra.NoArgs,
		RunE:    clearCache,
	})
	return cmd
}

func clearCache(cmd *cobra.Command, _ []string) error {
	c, err := cache.New("", 0)
	if err != nil {
		return err
	}
	removed, left, err := c.Shrink(0)
	fmt.Fprintf(cmd.OutOrStdout(), "%s: removed %v\n", c.Dir, removed)
	if err == nil && left.Videos > 0 {
		fmt.Fprintf(cmd.OutOrStdout(), "kept %v, in use by a running command\n", left)
	}
	inputs, inputsErr := c.ClearInputs()
	archives, archivesErr := c.ClearArchives()
	fmt.Fprintf(cmd.OutOrStdout(), "removed %v\nremoved %v\n", inputs, archives)
	return errors.Join(err, inputsErr, archivesErr)
}
