package study

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/benchcut/benchcut/internal/sys/output"
	"github.com/benchcut/benchcut/internal/sys/scrub"
)

// secretWarnings names the files in which an earlier release stored a credential of the study, and which
// no run rewrites.
func (s *study) secretWarnings() (warnings []string) {
	var secrets []string
	for _, r := range s.runs {
		_, own := scrub.Params(r.options.Sampling)
		secrets = append(secrets, own...)
	}
	secrets = slices.DeleteFunc(secrets, func(secret string) bool { return scrub.Key(secret, secret) == secret })
	if len(secrets) == 0 {
		return nil
	}
	hasSecret := output.Containing(slices.Compact(slices.Sorted(slices.Values(secrets)))...)
	for _, dir := range []string{predictionsDir, reportDir} {
		entries, _ := os.ReadDir(filepath.Join(s.out, dir)) // there may be none yet
		for _, entry := range entries {
			if path := filepath.Join(s.out, dir, entry.Name()); hasSecret(path) {
				warnings = append(warnings,
					path+" contains a credential from the study's `param`; remove it before you share the folder")
			}
		}
	}
	return warnings
}
