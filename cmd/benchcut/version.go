package main

import (
	"context"
	"fmt"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/benchcut/benchcut/internal/sys/version"
	"github.com/benchcut/benchcut/media"
)

// addVersion gives root a --version that asks ffmpeg for its own only when it is shown.
func addVersion(root *cobra.Command) {
	root.Version = version.String()
	cobra.AddTemplateFunc("ffmpegVersion", ffmpegVersion)
	root.SetVersionTemplate(fmt.Sprintf("benchcut {{.Version}} (%s, %s/%s)\n{{ffmpegVersion .Context}}\n",
		runtime.Version(), runtime.GOOS, runtime.GOARCH))
}

func ffmpegVersion(ctx context.Context) string {
	ff, err := media.Find()
	if err != nil {
		return err.Error()
	}
	number, err := ff.Version(ctx)
	if err != nil {
		return err.Error()
	}
	return "ffmpeg " + number
}
