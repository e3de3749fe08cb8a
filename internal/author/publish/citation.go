package publish

import (
	"encoding/json"
	"fmt"
	"strings"
)

// quoted is a YAML string that stays text whatever it holds, since JSON's strings are YAML's too.
func quoted[Text ~string](value Text) string {
	data, _ := json.Marshal(string(value)) // a string always can be
	return string(data)
}

// writeCitation writes the Citation File Format 1.2.
func (p *publication) writeCitation() error {
	a := p.about
	var cff strings.Builder
	cff.WriteString("cff-version: 1.2.0\ntype: dataset\n")
	cff.WriteString("message: If you use this benchmark, please cite it as below.\n")
	fmt.Fprintf(&cff, "title: %s\nversion: %s\ndate-released: %s\nurl: %s\nabstract: %s\n",
		quoted(a.Name), quoted(a.Version), quoted(a.Date), quoted(a.URL), quoted(a.Description))
	if isURL(a.License) {
		fmt.Fprintf(&cff, "license-url: %s\n", quoted(a.License))
	} else {
		fmt.Fprintf(&cff, "license: %s\n", quoted(a.License))
	}
	cff.WriteString("authors:\n")
	for _, c := range a.Creators {
		family, given, isPerson := c.person()
		if !isPerson {
			fmt.Fprintf(&cff, "  - name: %s\n", quoted(c.Name))
			continue
		}
		fmt.Fprintf(&cff, "  - family-names: %s\n    given-names: %s\n", quoted(family), quoted(given))
		if c.Affiliation != "" {
			fmt.Fprintf(&cff, "    affiliation: %s\n", quoted(c.Affiliation))
		}
	}
	return p.writeText("CITATION.cff", cff.String())
}

// citation is one line for a list of references.
func (a *about) citation() string {
	var names []string
	for _, c := range a.Creators {
		names = append(names, string(c.Name))
	}
	return fmt.Sprintf("%s (%.4s). %s, version %s. %s", strings.Join(names, "; "), a.Date, a.Name, a.Version, a.URL)
}
