package publish

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/release"
)

const (
	licenceWords = `licen[cs]es?|copying`
	changeWords  = `change_?log|changes|history|news`
	noticeWords  = licenceWords + `|copyright|notices?|attributions?|credits|authors|acknowledge?ments|sources?|` +
		changeWords
)

var (
	// noticeName matches LICENSE, LICENSE-CC-BY-4.0, DATA_LICENSE.txt and LICENSES/MIT.txt.
	noticeName = regexp.MustCompile(`(?i)^(?:(?:` + noticeWords + `)|(?:` + licenceWords + `)[-_./][\w.-]+|` +
		`[\w-]+[-_](?:licen[cs]es?|notices?|attributions?))$`)
	licenceName   = regexp.MustCompile(`(?i)^(?:` + licenceWords + `)(?:\.md|\.txt)?$`)
	changelogName = regexp.MustCompile(`(?i)^(?:` + changeWords + `)(?:\.|$)`)
	fileExtension = regexp.MustCompile(`\.[a-z][a-z0-9]*$`)
)

const proseExtensions = ".md .markdown .txt .rst"

func isNotice(name string) bool {
	if hasExtension(name, proseExtensions) {
		return noticeName.MatchString(strings.TrimSuffix(name, path.Ext(name)))
	}
	return !fileExtension.MatchString(name) && noticeName.MatchString(name)
}

// writeNotices adds the release's licence, attribution and changelog, which its terms may require.
func (p *publication) writeNotices(rel *release.Release) error {
	folder := os.DirFS(rel.Root)
	names, _ := fs.Glob(folder, "*") // its one error is a bad pattern
	licences, _ := fs.Glob(folder, "LICENSES/*")
	var others []string
	for _, name := range slices.Concat(names, licences) {
		isRead := slices.ContainsFunc(rel.Files, func(file release.File) bool { return file.Name == name })
		if info, err := fs.Stat(folder, name); err != nil || info.IsDir() || isRead {
			continue
		}
		if !isNotice(name) {
			if hasExtension(name, proseExtensions+" .pdf") {
				others = append(others, name)
			}
			continue
		}
		text, err := records.In(rel.Root, name).Text()
		if err == nil {
			err = p.checkNoticeLeak(rel, name, text)
		}
		if err == nil {
			err = p.writeText(name, text)
		}
		if err != nil {
			return err
		}
		p.notices = append(p.notices, name)
	}
	if len(others) > 0 {
		p.note("Left out, since they are not named like a licence, attribution or changelog: %s.", listOf(others))
	}
	return nil
}
