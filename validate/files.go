package validate

import (
	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/release"
)

// Files checks JSON or JSON Lines files against a JSON Schema, of any draft from 4 to 2020-12.
// A $ref reaches only the files in and below the schema's folder.
func Files(schemaPath string, paths ...string) *Report {
	schema, err := records.Named(schemaPath).Schema()
	if err != nil {
		return Unreadable(err)
	}
	report := new(Report)
	var findings []release.Finding
	for _, path := range paths {
		before := report.Items + len(findings)
		for found, err := range records.Map(records.Named(path).Values(), schema.Check) {
			if err != nil {
				found = []release.Finding{records.Finding(err)}
			} else {
				report.Items++
			}
			findings = append(findings, found...)
		}
		if report.Items+len(findings) == before {
			findings = append(findings, release.Position{File: path}.Errorf("empty", "", "the file has no records"))
		}
	}
	report.set(findings)
	return report
}

// Unreadable is the report on a release or a schema that could not be opened at all.
func Unreadable(err error) *Report {
	report := new(Report)
	report.set([]release.Finding{records.Finding(err)})
	return report
}
