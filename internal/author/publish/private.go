package publish

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/parquet-go/parquet-go"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/sys/scrub"
	"github.com/benchcut/benchcut/release"
)

var (
	secretName = regexp.MustCompile(`(?i)(KEY|TOKEN|SECRET|PASSWORD)$`)
	jsonEscape = regexp.MustCompile(`(?:\\u[0-9a-fA-F]{4}|\\[/nrt"])+`)

	privateForms = []struct {
		what    string
		pattern *regexp.Regexp
	}{
		{"a local path", regexp.MustCompile(
			`(?:^|[^\w./~%-]|file://)(?:/(?:home|Users)/[\pL\w.-]+/|/root/|[A-Za-z]:[\\/]+Users[\\/])`)},
		{"a URL with a key in it", regexp.MustCompile(
			`(?i)https?://(?:[^\s/"@]+:[^\s/"@]+@|[^\s"?]+\?(?:[^\s"]*&)?` +
				`(?:[\w-]*(?:signature|token|credential|secret)|sig|(?:api[_-]?)?key)=)`)},
		{"what looks like a key", regexp.MustCompile(`(?:^|[^\w+/-])(?:` + scrub.KeyForm + `)`)},
	}
)

// A secrets says, of each text that only this machine should know, what it is. Free text, such as a
// question or a note, can hold anything, so what is to be published is searched as well.
type secrets map[string]string

func secretsOf(dirs ...string) secrets {
	s := secrets{}
	for _, dir := range dirs {
		if abs, err := filepath.Abs(dir); err == nil && strings.Count(abs, string(filepath.Separator)) > 1 {
			s[abs] = "a local path"
		}
	}
	for _, variable := range os.Environ() {
		const shortestKey = 16
		if name, value, _ := strings.Cut(variable, "="); secretName.MatchString(name) && len(value) >= shortestKey {
			s[value] = "the value of " + name
		}
	}
	return s
}

// check refuses rather than redacts, since a redacted text is not what was validated.
func (s secrets) check(pos release.Position, text string) error {
	text = jsonEscape.ReplaceAllStringFunc(text, func(escaped string) (plain string) {
		_ = json.Unmarshal([]byte(`"`+escaped+`"`), &plain) // the pattern admits only what is valid
		return plain
	})
	found := ""
	for _, form := range privateForms {
		if form.pattern.MatchString(text) {
			found = form.what
		}
	}
	for value, what := range s {
		if strings.Contains(text, value) {
			found = what
		}
	}
	if found == "" {
		return nil
	}
	return fmt.Errorf("nothing was published: %s has %s; remove it from the release or %s",
		pos, found, AboutName)
}

// checkPrivateRecords searches the clips and items to be published, and names the author's own line.
func (p *publication) checkPrivateRecords(rel *release.Release) error {
	for _, clip := range p.release.Clips { // checkSameItems has seen that they are rel's
		text := fmt.Sprintln(clip.URL, clip.LocalFile, string(clip.Labels), clip.Captions)
		if err := p.secrets.check(rel.FindClip(clip.ID).Pos, text); err != nil {
			return err
		}
	}
	positions := map[itemKey]release.Position{}
	for item := range rel.Items() {
		positions[keyOf(item)] = item.Pos
	}
	for item := range p.release.Items() {
		text := fmt.Sprintln(item.ID, item.Question, item.Options, item.Gold, item.Groups, item.Notes)
		if err := p.secrets.check(positions[keyOf(item)], text); err != nil {
			return err
		}
	}
	return nil
}

// checkPrivateFiles searches every staged file but media. Each is UTF-8 or Parquet by now.
func (p *publication) checkPrivateFiles() error {
	for _, name := range p.names() {
		check := p.checkPrivateText
		if isMedia(name) {
			continue
		} else if hasExtension(name, ".parquet") {
			check = p.checkPrivateParquet
		}
		if err := check(name); err != nil {
			return err
		}
	}
	return nil
}

func (p *publication) checkPrivateText(name string) error {
	content, err := os.ReadFile(p.path(name))
	pos := release.Position{File: name}
	for line := range strings.Lines(string(content)) {
		if pos.Line++; err == nil {
			err = p.secrets.check(pos, line)
		}
	}
	return err
}

func (p *publication) checkPrivateParquet(name string) error {
	return readParquet(records.In(p.dir, name), func(file *parquet.File) error {
		reader, pos := parquet.NewGenericReader[any](file), release.Position{File: name}
		defer reader.Close()
		check := func(rows []parquet.Row) (int, error) {
			for _, row := range rows {
				pos.Line++
				for _, value := range row {
					if err := p.secrets.check(pos, value.String()); err != nil {
						return 0, err
					}
				}
			}
			return len(rows), nil
		}
		_, err := parquet.CopyRows(parquet.RowWriterFunc(check), reader)
		return err
	})
}
