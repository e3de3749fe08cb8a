package publish

import (
	_ "embed"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/format/yamlfile"
	"github.com/benchcut/benchcut/internal/sys/atomicfile"
	"github.com/benchcut/benchcut/release/benchmarks"
)

// AboutName is the file, in a release's folder, that says what only its author knows.
const AboutName = benchmarks.AboutName

//go:embed about.yaml
var aboutTemplate []byte

var aboutFormat = yamlfile.Format{Name: AboutName, MaxBytes: 64 << 10, FirstDocument: true}

type about struct {
	Name        text      `yaml:"name"`
	Version     text      `yaml:"version"`
	Date        text      `yaml:"date"`
	URL         text      `yaml:"url"`
	License     text      `yaml:"license"`
	Creators    []creator `yaml:"creators"`
	Description text      `yaml:"description"`

	Sources   []text `yaml:"sources"`
	Method    text   `yaml:"method"`
	Synthetic *bool  `yaml:"synthetic_data"`

	UseCases            text `yaml:"use_cases"`
	Limitations         text `yaml:"limitations"`
	Biases              text `yaml:"biases"`
	PersonalInformation text `yaml:"personal_information"`
	SocialImpact        text `yaml:"social_impact"`
}

type creator struct {
	Name        text `yaml:"name"`
	Affiliation text `yaml:"affiliation"`
}

// IsPerson reports whether the name is "Family, Given". Any other name is an organisation's.
func (c creator) IsPerson() bool { return strings.Contains(string(c.Name), ",") }

// Family is a person's family name.
func (c creator) Family() string {
	family, _, _ := strings.Cut(string(c.Name), ",")
	return strings.TrimSpace(family)
}

// Given is a person's given names.
func (c creator) Given() string {
	_, given, _ := strings.Cut(string(c.Name), ",")
	return strings.TrimSpace(given)
}

// Citation is one line for a list of references.
func (a *about) Citation() string {
	var names []string
	for _, c := range a.Creators {
		names = append(names, string(c.Name))
	}
	return fmt.Sprintf("%s (%.4s). %s, version %s. %s", strings.Join(names, "; "), a.Date, a.Name, a.Version, a.URL)
}

// A text is a value without the white space around it.
type text string

func (t *text) UnmarshalText(value []byte) error {
	*t = text(strings.TrimSpace(string(value)))
	return nil
}

// readAbout reads the author's file. Where there is none, it writes the template.
func readAbout(path string) (*about, error) {
	file := records.Named(path)
	if !file.Exists() {
		if err := atomicfile.WriteBytes(path, aboutTemplate); err != nil {
			return nil, fmt.Errorf("cannot write the template for the author's details: %w", err)
		}
		return nil, fmt.Errorf("nothing is published yet: fill in %s, which was just written, "+
			"and run the same command again", path)
	}
	root, err := aboutFormat.Read(file)
	if err != nil {
		return nil, err
	}
	var a about
	if err := root.Decode(&a); err != nil {
		return nil, err
	}
	a.Sources = slices.DeleteFunc(a.Sources, func(source text) bool { return source == "" })
	faults := ""
	a.check(func(key, problem string) {
		if member := root.Member(key); member != nil {
			faults += fmt.Sprintf("\n  %s:%d: %s %s", path, member.Line, key, problem)
		} else {
			faults += fmt.Sprintf("\n  %s: %s is missing", path, key)
		}
	})
	if faults != "" {
		return nil, errors.New("nothing was published; correct these details first:" + faults)
	}
	return &a, nil
}

var spdxID = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9.+-]*$`)

// check reports what is wrong with each key.
func (a *about) check(report func(key, problem string)) {
	need := func(key string, value text, valid bool, form string) {
		if value == "" {
			report(key, "is empty")
		} else if !valid {
			report(key, fmt.Sprintf("is %s; write %s", records.Quote(string(value)), form))
		}
	}
	filled := func(key string, value text) { need(key, value, true, "") }
	_, badDate := time.Parse(time.DateOnly, string(a.Date))

	filled("name", a.Name)
	filled("version", a.Version)
	need("date", a.Date, badDate == nil, "year-month-day, such as 2027-01-31")
	need("url", a.URL, isURL(a.URL), "an address that starts with https://")
	need("license", a.License, isURL(a.License) || spdxID.MatchString(string(a.License)),
		"an SPDX id such as CC-BY-4.0, or a URL")
	if len(a.Creators) == 0 || slices.ContainsFunc(a.Creators, func(c creator) bool { return c.Name == "" }) {
		report("creators", "needs a name for each")
	}
	filled("description", a.Description)
	if len(a.Sources) == 0 {
		filled("sources", "")
	}
	filled("method", a.Method)
	if a.Synthetic == nil {
		filled("synthetic_data", "")
	}
	filled("use_cases", a.UseCases)
	filled("limitations", a.Limitations)
	filled("biases", a.Biases)
	filled("personal_information", a.PersonalInformation)
	filled("social_impact", a.SocialImpact)
}

func isURL(value text) bool {
	u, err := url.Parse(string(value))
	return err == nil && (u.Scheme == "https" || u.Scheme == "http") && u.Host != "" &&
		!strings.ContainsAny(string(value), " <>")
}
