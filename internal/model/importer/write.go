package importer

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/internal/model/runner"
	"github.com/benchcut/benchcut/internal/sys/filelock"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/internal/sys/output"
)

// checkNotAnInput refuses an output that is one of the inputs, under any name.
func (im *importer) checkNotAnInput(paths []string) error {
	for _, out := range []string{im.Out, prediction.FailuresPath(im.Out)} {
		written, err := os.Stat(out)
		if err != nil {
			continue
		}
		for _, path := range append([]string{im.Gold}, paths...) {
			if read, err := os.Stat(path); err == nil && os.SameFile(read, written) {
				return option.Errorf("%s would replace the input %s; name another file", option.Out, path)
			}
		}
	}
	return nil
}

// checkReplaceable allows only what this command could make again: eval's replies were paid for.
func (im *importer) checkReplaceable() error {
	info, err := os.Stat(im.Out)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	refuse := func(what string) error {
		return option.Errorf("%s %s; move it away, or name another file with %s", im.Out, what, option.Out)
	}
	if !info.Mode().IsRegular() {
		return refuse("is not a regular file")
	}
	file, err := prediction.Read(im.Out, nil)
	if err != nil || file.Torn > 0 {
		return refuse("holds something other than imported predictions")
	}
	for _, set := range file.Sets {
		for _, record := range set.Records {
			if !record.Run.Imported {
				return refuse("holds lines that were not imported")
			}
			if record.Run.Model != im.Model {
				return refuse(fmt.Sprintf("holds the predictions of the model %q", record.Run.Model))
			}
		}
		im.replaced = true
	}
	return nil
}

func (im *importer) write(lines []*prediction.Record, failures []prediction.Failure) error {
	if err := output.Local(im.Out); err != nil {
		return err
	}
	dir := filepath.Dir(im.Out)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	if filelock.IsHeld(runner.LockPath(im.Out)) { // an eval may have yet to write its first line
		return fmt.Errorf("%s: %w; name another file", im.Out, runner.ErrBusy)
	}
	if err := im.checkReplaceable(); err != nil {
		return err
	}
	// A file that passed that check may still have been edited.
	kind := output.Kind{Name: "import", Recognize: func(string) bool { return true }}
	if err := kind.Check(im.Out); err != nil {
		return err
	}
	im.out = im.Out
	// The old failures go first, so that a kill cannot leave them beside the new lines.
	if err := prediction.RemoveFailures(im.Out); err != nil {
		return err
	}
	if err := kind.WriteBytes(im.Out, prediction.Lines(lines)); err != nil {
		return err
	}
	read := im.ReleaseOptions
	origin := prediction.Origin{Release: im.ReleasePath, Benchmark: read.Kind, Recipe: read.Recipe, Mapping: read.Mapping}
	if from := im.Release.Hub; from != nil && origin.Release != "" {
		origin.Release = from.Path // which stays at this commit
	}
	if err := origin.Save(im.Out); err != nil || len(failures) == 0 {
		return err
	}
	return prediction.WriteFailures(im.Out, failures)
}
