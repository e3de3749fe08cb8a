package validate

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/internal/sys/plural"
	"github.com/benchcut/benchcut/release"
)

// Printing says how a report is written for people.
type Printing struct {
	Strict bool // warnings fail
	All    bool // list every finding, however many a rule has
	// GitHub writes findings as workflow commands, which GitHub Actions shows on their lines.
	GitHub bool
}

// maxPerRule is how many findings of one rule are listed before the rest are only counted.
const maxPerRule = 10

const (
	optionAll    option.Name = "all"
	optionJSON   option.Name = "json"
	optionStrict option.Name = "strict"
)

type ruleCount struct {
	severity release.Severity
	rule     string
}

// Print writes the findings, their count by rule, and the verdict. Paths lead from the working
// folder, so that an editor can follow them.
func (r *Report) Print(w io.Writer, p Printing) error {
	out := bufio.NewWriter(w)
	counts := map[ruleCount]int{}
	for _, f := range r.Findings {
		rule := ruleCount{f.Severity, f.Rule}
		if counts[rule]++; counts[rule] > maxPerRule && !p.All {
			continue
		}
		if f.File != "" && !filepath.IsAbs(f.File) {
			f.File = filepath.Join(r.root, filepath.FromSlash(f.File))
		}
		if p.GitHub {
			fmt.Fprintln(out, annotation(f))
		} else {
			f.Field = strings.TrimSuffix(string(f.Severity)+": "+f.Field, ": ")
			fmt.Fprintf(out, "%s [%s]\n", f, f.Rule)
		}
	}
	if len(counts) > 0 {
		fmt.Fprintln(out)
	}
	rules := slices.SortedFunc(maps.Keys(counts), func(a, b ruleCount) int {
		return cmp.Or(cmp.Compare(a.severity, b.severity), counts[b]-counts[a], cmp.Compare(a.rule, b.rule))
	})
	for _, rule := range rules {
		fmt.Fprintf(out, "%7d %-7s %s", counts[rule], rule.severity, rule.rule)
		if counts[rule] > maxPerRule && !p.All {
			fmt.Fprintf(out, " (the first %d are above; %s or %s gives the rest)", maxPerRule, optionAll, optionJSON)
		}
		fmt.Fprintln(out)
	}
	fmt.Fprintln(out, r.verdict(p.Strict))
	return out.Flush()
}

// WriteJSON writes the report as it encodes it, since its text can be larger than the release.
func (r *Report) WriteJSON(w io.Writer) error {
	return json.MarshalEncode(jsontext.NewEncoder(w, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true)), r)
}

func (r *Report) verdict(strict bool) string {
	verdict := "Valid"
	if r.Errors > 0 {
		verdict = "Not valid"
	} else if !r.Passes(strict) {
		verdict = "Not valid under " + optionStrict.String()
	}
	size := plural.Count(r.Items, "record")
	if r.Benchmark != "" {
		size = fmt.Sprintf("%s, %s", plural.Count(r.Clips, "clip"), plural.Count(r.Items, "item"))
	}
	var gaps []string
	if r.Unscored > 0 {
		gaps = append(gaps, fmt.Sprintf("%d without a gold answer", r.Unscored))
	}
	if r.BadAnswers > 0 {
		gaps = append(gaps, fmt.Sprintf("%d with a bad answer", r.BadAnswers))
	}
	if r.Unread > 0 {
		gaps = append(gaps, fmt.Sprintf("%d more could not be read", r.Unread))
	}
	if gaps != nil {
		size += " (" + strings.Join(gaps, "; ") + ")"
	}
	return fmt.Sprintf("%s: %s, %s in %s.", verdict, plural.Count(r.Errors, "error"),
		plural.Count(r.Warnings, "warning"), size)
}

// The escapes of a workflow command, as in command.ts of actions/toolkit.
var (
	escapeData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	escapeProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

func annotation(f release.Finding) string {
	place := ""
	if f.File != "" {
		place = "file=" + escapeProperty.Replace(inRepository(f.File)) + ","
	}
	if f.Line > 0 {
		place += fmt.Sprintf("line=%d,", f.Line)
	}
	text := release.Finding{Field: f.Field, Message: f.Message}.String()
	return fmt.Sprintf("::%s %stitle=%s::%s", f.Severity, place,
		escapeProperty.Replace(f.Rule), escapeData.Replace(text))
}

// inRepository is a path from the root of the checkout, which GitHub needs wherever a step runs.
func inRepository(path string) string {
	root, _ := filepath.Abs(os.Getenv("GITHUB_WORKSPACE"))
	abs, _ := filepath.Abs(path)
	if below, err := filepath.Rel(root, abs); err == nil && filepath.IsLocal(below) {
		path = below
	}
	return filepath.ToSlash(path)
}
