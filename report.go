package benchcut

import (
	"context"

	"github.com/benchcut/benchcut/internal/model/report"
)

type (
	// ReportOptions say what a report shows, in which Format, and to which file Out it goes.
	ReportOptions = report.Options
	// Tables are a report. Write writes them in the format that the options chose.
	Tables = report.Report
)

// Report turns predictions files into a paper's tables, and writes them to opts.Out if that is set.
func Report(ctx context.Context, files []string, opts ReportOptions) (*Tables, error) {
	return report.Files(ctx, files, opts)
}
