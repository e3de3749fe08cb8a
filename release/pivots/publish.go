package pivots

import (
	"fmt"
	"path"
	"slices"
	"strconv"

	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/internal/clipset"
)

// Fields are those of the published benchmark's records, and those that a clip list adds.
func (b *benchmark) Fields(file string) []string {
	fields := []string{"item_id", "subject", "target", "_provenance"}
	for _, column := range clipset.Columns() {
		fields = append(fields, "video."+column)
	}
	switch path.Base(file) {
	case taskFiles[scoring]:
		for _, key := range b.rubric.Keys() {
			for _, field := range []string{"score", "timestamp_sec", "cues", "rationale"} {
				fields = append(fields, "scores."+key+"."+field)
			}
		}
		return append(fields, "tone")
	case taskFiles[keyFrame]:
		return append(fields, "dimension", "score", "options_sec", "answer")
	case taskFiles[causal]:
		return append(fields, "dimension", "score", "frame_sec", "options", "answer", "rationale")
	case videosFile:
		return append(clipset.Columns(), "n_characters", "tone")
	case path.Base(agreementFile):
		return []string{byDimension, "exact_agreement_pct", "krippendorff_alpha"}
	case path.Base(distributionFile):
		fields = []string{byDimension, "total"}
		for _, score := range b.rubric.Scores() {
			fields = append(fields, strconv.Itoa(score), fmt.Sprintf("%+d", score), fmt.Sprint("−", -score))
		}
		return fields
	}
	return nil
}

// BorrowedFigures finds the tables that came with a copy of PIVOTSBench and were not made again.
func (b *benchmark) BorrowedFigures(title string) (files []string) {
	if title == benchmarkTitle {
		return nil
	}
	if b.hasPapersAgreement() {
		files = append(files, b.dataFile(agreementFile).Name)
	}
	distribution := b.dataFile(distributionFile).Name
	if slices.ContainsFunc(b.Check(), func(f release.Finding) bool { return f.File == distribution }) {
		files = append(files, distribution)
	}
	return files
}

// hasPapersAgreement goes by the overall figures, since a release has no raters' scores to check by.
func (b *benchmark) hasPapersAgreement() bool {
	const exact, alpha = "83.87", "0.8125"
	table, err := b.dataFile(agreementFile).Table(byDimension)
	if err != nil {
		return false
	}
	for row := range table.Rows() {
		if slices.Contains(row.Cells, exact) && slices.Contains(row.Cells, alpha) {
			return true
		}
	}
	return false
}
