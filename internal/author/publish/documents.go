package publish

import (
	"bytes"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/benchmarks"
)

// The documents that describe a publication. Each has a template.
const (
	cardName      = "README.md"
	citationName  = "CITATION.cff"
	croissantName = "croissant.json"
)

//go:embed templates
var templateFiles embed.FS

// documentData fills the templates.
type documentData struct {
	About                             *about
	HubLicense                        hubLicense
	Withheld, Lock                    string
	Subtitles                         string // a file that the release names, and that is not published
	Tasks                             []taskSheet
	Notices                           []string
	Footage, Edited                   bool
	Tables                            []table
	Configs                           []config
	Sums                              map[string]string
	Provenance                        []release.Count
	Commands, Stats, Agreement, Audit string
}

// A config is the tables of one configuration.
type config struct {
	Name string
	// Digest changes with the rows. The datasets library caches a folder by its name and its card,
	// and would otherwise give an earlier version's rows.
	Digest string
	Tables []table
}

func (p *publication) writeDocuments() error {
	data, err := p.documentData()
	if err != nil {
		return err
	}
	templates := template.Must(template.New("").Funcs(template.FuncMap{
		"quoted": func(value any) string { return quoted(fmt.Sprint(value)) },
		"prose":  func(value any) string { return prose(fmt.Sprint(value)) },
		"line":   func(value any) string { return prose(strings.Join(strings.Fields(fmt.Sprint(value)), " ")) },
		"code":   code, "isURL": isURL, "spdxURL": spdxURL,
	}).ParseFS(templateFiles, "templates/*"))
	for _, name := range []string{citationName, cardName, croissantName} {
		var document bytes.Buffer
		err := templates.ExecuteTemplate(&document, name+".tmpl", data)
		if err == nil && name == croissantName {
			var indented bytes.Buffer
			err = json.Indent(&indented, document.Bytes(), "", "  ")
			document = indented
		}
		if err == nil {
			err = p.writeText(name, document.String())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *publication) documentData() (d documentData, err error) {
	d = documentData{
		About: p.about, HubLicense: hubLicenseOf(p.about.License, p.notices), Notices: p.notices,
		Withheld: strings.Join(p.WithholdGold, ", "), Lock: manifest.LockName, Tables: p.tables, Sums: p.sums,
		Footage: p.footage > 0, Edited: len(p.edited) > 0, Provenance: p.provenance, Commands: p.commands(),
		Tasks: p.taskSheets(), Subtitles: p.missingSubtitles(),
	}
	for _, t := range p.tables {
		i := slices.IndexFunc(d.Configs, func(listed config) bool { return listed.Name == t.config })
		if i < 0 {
			i, d.Configs = len(d.Configs), append(d.Configs, config{Name: t.config, Digest: "rows"})
		}
		d.Configs[i].Digest += " " + p.sums[t.File()][:12]
		d.Configs[i].Tables = append(d.Configs[i].Tables, t)
	}
	var stats, audit strings.Builder
	d.Agreement, err = p.agreement()
	err = errors.Join(err, p.stats.Print(&stats), p.audit.Print(&audit))
	d.Stats, d.Audit = stats.String(), audit.String()
	return d, err
}

// commands are what a user types in the published folder.
func (p *publication) commands() string {
	build := fmt.Sprintf("benchcut build . %s ../out", option.Out)
	found, err := benchmarks.Open(p.dir, release.Options{})
	if p.needsKind = err != nil || found.Kind != p.release.Kind; p.needsKind {
		build += fmt.Sprintf(" %s %s", option.Name("benchmark"), p.release.Kind)
	}
	if p.footage > 0 {
		build += fmt.Sprintf(" %s %s", option.Media, footageDir)
	}
	return fmt.Sprintf("%s\nbenchcut verify ../out %s %s\n", build, option.Name("against"), manifest.LockName)
}

// quoted is a string of JSON, and so of YAML too, that stays text whatever it holds.
func quoted(value string) string {
	data, _ := json.Marshal(value) // a string always marshals
	return string(data)
}

var markup = regexp.MustCompile("[\\\\`*\\[\\]<>|&]|(?m)^[#=~-]|\\b_|_\\b")

// prose keeps the author's words from becoming Markdown or HTML.
func prose(words string) string { return markup.ReplaceAllString(words, `\$0`) }

// code indents every line, which no text can escape from as it can from a fence.
func code(lines string) string {
	var block strings.Builder
	for line := range strings.Lines(lines) {
		block.WriteString(strings.TrimRight("    "+line, " \r\n") + "\n")
	}
	return block.String()
}
