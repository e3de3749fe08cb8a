package publish

import (
	_ "embed"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/benchmarks"
)

const cardName = "README.md"

//go:embed card.md
var cardTemplate string

// A card fills card.md.
type card struct {
	About                             *about
	HubLicense                        hubLicense
	Citation, Withheld                string
	Notices                           []string
	Footage, Edited                   bool
	Configs                           []config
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

func (p *publication) writeCard() error {
	c := card{
		About: p.about, HubLicense: hubLicenseOf(p.about.License, p.notices), Notices: p.notices,
		Citation: p.about.citation(), Withheld: strings.Join(p.WithholdGold, ", "),
		Footage: p.footage > 0, Edited: len(p.edited) > 0, Provenance: p.provenance, Commands: p.commands(),
	}
	for _, t := range p.tables {
		i := slices.IndexFunc(c.Configs, func(listed config) bool { return listed.Name == t.config })
		if i < 0 {
			i, c.Configs = len(c.Configs), append(c.Configs, config{Name: t.config, Digest: "rows"})
		}
		c.Configs[i].Digest += " " + p.sums[t.File()][:12]
		c.Configs[i].Tables = append(c.Configs[i].Tables, t)
	}
	var stats, audit strings.Builder
	var err error
	if c.Agreement, err = p.agreement(); err != nil {
		return err
	}
	if err := errors.Join(p.stats.Print(&stats), p.audit.Print(&audit)); err != nil {
		return err
	}
	c.Stats, c.Audit = stats.String(), audit.String()
	layout, err := template.New("card").Funcs(template.FuncMap{
		"quoted": func(value any) string { return quoted(fmt.Sprint(value)) },
		"prose":  func(value any) string { return prose(fmt.Sprint(value)) },
		"line":   func(value any) string { return prose(strings.Join(strings.Fields(fmt.Sprint(value)), " ")) },
		"code":   code,
	}).Parse(cardTemplate)
	if err != nil {
		return err
	}
	return p.write(cardName, func(w io.Writer) error { return layout.Execute(w, c) })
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
