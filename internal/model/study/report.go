package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/benchcut/benchcut/internal/build/state"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/model/report"
	"github.com/benchcut/benchcut/internal/sys/atomicfile"
	"github.com/benchcut/benchcut/internal/sys/progress"
)

func (s *study) writeReport(ctx context.Context, b *manifest.Build) error {
	stem, err := s.reportStem()
	if err != nil {
		return err
	}
	kind := report.Output.To(s.Progress)
	made, err := s.makeReport(ctx, b, stem)
	if err != nil {
		if errors.Is(err, report.ErrWithheld) { // the study has done all that it can
			fmt.Fprintf(s.Output, "The replies are in %s, and %v.\n", filepath.Join(s.out, predictionsDir), err)
			err = nil
		}
		for _, format := range report.Formats {
			if ctx.Err() == nil { // an earlier report could be mistaken for this study's
				err = errors.Join(err, kind.Remove(stem+format.Extension))
			}
		}
		return err
	}
	progress.Warn(s.Progress, made.Warnings...)
	var problems []error
	var written []string
	for _, format := range report.Formats {
		err := kind.Write(stem+format.Extension, func(w io.Writer) error { return made.WriteAs(w, format) })
		if problems = append(problems, err); err == nil {
			written = append(written, format.Extension)
			s.result.Reports = append(s.result.Reports, stem+format.Extension)
		}
	}
	problems = append(problems, made.WriteHeadlines(s.Output))
	if last := len(written) - 1; last >= 0 {
		list := strings.TrimPrefix(strings.Join(written[:last], ", ")+" and "+written[last], " and ")
		fmt.Fprintf(s.Output, "Wrote %s%s\n", stem, list)
	}
	return errors.Join(problems...)
}

// reportStem gives each study of one build a report of its own. The first has the plain name, and
// others that of their file. A name is free again once its study's file has gone.
func (s *study) reportStem() (string, error) {
	claims := filepath.Join(s.out, manifest.StateDir, "reports")
	own := safeName(strings.TrimSuffix(filepath.Base(s.path), filepath.Ext(s.path)), 60)
	for n, free := 0, ""; ; n++ {
		name := fmt.Sprint(own, "-", n)
		if n < 2 {
			name = []string{"report", cmp.Or(own, "study")}[n]
		}
		claim, err := os.ReadFile(filepath.Join(claims, name))
		claimant := pathFrom(s.out, string(claim))
		if err == nil && state.SameFile(claimant, s.path) {
			return filepath.Join(s.out, reportDir, name), nil
		}
		if info, gone := os.Stat(claimant); err != nil || gone != nil || !info.Mode().IsRegular() {
			free = cmp.Or(free, name)
		}
		if err != nil && n > 0 {
			err := atomicfile.WriteBytes(filepath.Join(claims, free), s.pathFromOut())
			return filepath.Join(s.out, reportDir, free), err
		}
	}
}

// pathFromOut names the study's file so that the two can move together.
func (s *study) pathFromOut() []byte {
	path, _ := filepath.Abs(s.path) // both were opened
	out, _ := filepath.Abs(s.out)
	if relative, err := filepath.Rel(out, path); err == nil && state.SameFile(filepath.Join(out, relative), path) {
		path = relative
	}
	return []byte(filepath.ToSlash(path))
}

func (s *study) makeReport(ctx context.Context, b *manifest.Build, stem string) (*report.Report, error) {
	var paths []string
	judges := map[string][]string{} // a file may also have the verdicts of a judge that the study once had
	for _, r := range s.runs {
		for _, j := range r.judges {
			judges[r.output] = append(judges[r.output], j.Model)
		}
		if r.hasAnswers() {
			paths = append(paths, r.output)
		}
	}
	if paths == nil {
		return nil, errors.New("no request has a reply yet, so there is no report")
	}
	s.result.Predictions = paths
	options := s.report
	options.Score.Build, options.Out = b, stem+report.HTML.Extension // the page needs the most
	made, err := report.Make(ctx, paths, options, judges)
	if errors.Is(err, report.ErrWithheld) {
		return nil, err
	} else if err != nil {
		return nil, errors.New("the report: " + err.Error())
	}
	return made, nil
}
