package audit

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/benchcut/benchcut/internal/sys/plural"
	"github.com/benchcut/benchcut/release"
)

// Label is the check's name and, where it is about a model, that model's.
func (c *Check) Label() string {
	if c.Run == "" {
		return c.Name
	}
	return c.Name + " (" + c.Run + ")"
}

// Range formats the interval.
func (f Figure) Range() string {
	if f.Interval == nil {
		return "-"
	}
	return fmt.Sprintf("%4.1f to %4.1f", f.Interval[0], f.Interval[1])
}

// BySplit gives the score of each split, or is empty.
func (c *Check) BySplit() string {
	var each []string
	for _, s := range c.Splits {
		each = append(each, fmt.Sprintf("%.1f on %s", s.Score, s.Split))
	}
	if len(each) == 0 || c.kind == fault {
		return ""
	}
	return "It scores " + strings.Join(each, ", ") + "."
}

// Summary counts the flagged checks, and the items that they solve.
func (r *Report) Summary() string {
	summary := fmt.Sprintf("%d of %s flagged.", r.Flagged, plural.Count(len(r.Checks), "check"))
	if solved := r.Items - r.Unsolved; solved > 0 {
		return summary + message.NewPrinter(language.English).Sprintf(" Shortcuts solve %d of %d items (%.0f%%).",
			solved, r.Items, 100*float64(solved)/float64(r.Items))
	}
	return summary + " No item is solved by a flagged shortcut."
}

// Print writes a table of all checks, and then what to do about those that are flagged.
func (r *Report) Print(w io.Writer) error {
	out := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintf(out, "%s\n\ntask\tcheck\tscore\t95%% interval\tchance\n", release.Printable(r.Title))
	for _, c := range r.Checks {
		chance := fmt.Sprintf("%6.1f", c.Chance)
		if !c.HasChance() {
			chance = "     -"
		}
		if c.Flagged {
			chance += "  flagged"
		}
		fmt.Fprintf(out, "%s\t%s\t%5.1f\t%s\t%s\n",
			release.Printable(cmp.Or(c.Task, "-")), release.Printable(c.Label()),
			c.Score, c.Range(), chance)
	}
	for _, c := range r.Checks {
		if !c.Flagged {
			continue
		}
		heading := c.Label()
		if c.Task != "" {
			heading += ", task " + c.Task
		}
		found := strings.TrimSpace(c.Message + " " + c.BySplit())
		fmt.Fprintf(out, "\n%s: %s\n  %s\n", release.Printable(heading), release.Printable(found), c.Advice)
	}
	fmt.Fprintln(out)
	for _, note := range r.Notes {
		fmt.Fprintln(out, note)
	}
	fmt.Fprintln(out, r.Summary())
	return out.Flush()
}
