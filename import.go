package benchcut

import (
	"context"

	"github.com/benchcut/benchcut/internal/model/importer"
)

type (
	// ImportOptions say what replies answer, and where their predictions go. Release, Model and Out are needed.
	ImportOptions = importer.Options
	// Imported says what Import made. Its Print writes the counts, as `benchcut import` does.
	Imported = importer.Result
	// An ImportedRun counts the items of one task under one set of conditions.
	ImportedRun = importer.Counts
)

// Import makes predictions of replies that another program got: a script's, a batch's output,
// lmms-eval's sample log, or a submission.
func Import(ctx context.Context, files []string, opts ImportOptions) (*Imported, error) {
	return importer.Files(ctx, files, opts)
}
