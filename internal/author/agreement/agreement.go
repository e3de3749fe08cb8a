// Package agreement measures how well raters agree, from a table of their ratings.
package agreement

import (
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/benchcut/benchcut/internal/author/rating"
	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/stat"
	"github.com/benchcut/benchcut/release"
)

// An Item is what each rater gave one thing, with NaN for a missing rating.
type Item = stat.Ratings

// A Report is the agreement in one table.
type Report struct {
	Raters     []string  `json:"raters"`
	Kappa      string    `json:"kappa_kind"` // "cohen" or "fleiss"
	Dimensions []Figures `json:"dimensions"` // in the table's order
	Overall    Figures   `json:"overall"`
}

// Figures are those of one dimension, or of all rows pooled. One that is undefined is nil.
type Figures struct {
	Dimension string `json:"dimension"`
	Items     int    `json:"items"`
	// Compared counts the items with two ratings or more. No figure depends on the others.
	Compared  int      `json:"items_compared"`
	Exact     *float64 `json:"exact_agreement_pct"`
	Alpha     *float64 `json:"krippendorff_alpha"`
	Kappa     *float64 `json:"kappa"`
	Undefined string   `json:"undefined,omitempty"` // why a figure is nil
}

// Options say what a table does not.
type Options struct {
	Raters []string // their columns; without these, columns are known by their names
	Scale  *Scale   // without it, only a rating that is plainly off the others' scale is refused
}

// isRatingsFile leaves a pipe alone, since opening one a second time may block.
func isRatingsFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && rating.IsFile(path)
}

// Read measures the table at path.
func Read(path string, opts Options) (*Report, error) {
	table, err := readRatings(records.Named(path), opts)
	if err != nil && isRatingsFile(path) {
		return nil, fmt.Errorf("%s is one rater's file from `benchcut annotate`, not a table of ratings; "+
			"give all the raters' files to `benchcut merge`, which reports their agreement", path)
	} else if err != nil {
		return nil, err
	}
	report, kappa := &Report{Raters: table.raters, Kappa: "fleiss", Dimensions: []Figures{}}, stat.FleissKappa
	if len(table.raters) == 2 {
		report.Kappa, kappa = "cohen", stat.CohenKappa
	}
	for _, d := range table.dimensions {
		report.Dimensions = append(report.Dimensions, measure(d.name, d.items, stat.OrdinalAlpha, kappa))
	}
	report.Overall = measure("overall", table.items, stat.OrdinalAlpha, kappa)
	return report, nil
}

// Ordinal gives the figures, with Fleiss's kappa, of ratings on a scale.
func Ordinal(name string, items []Item) Figures {
	return measure(name, items, stat.OrdinalAlpha, stat.FleissKappa)
}

// Nominal is Ordinal for categories that have no order, such as a question's options.
func Nominal(name string, items []Item) Figures {
	return measure(name, items, stat.NominalAlpha, stat.FleissKappa)
}

// Paired gives the figures, with Cohen's kappa, of items that each have the same two raters.
func Paired(name string, items []Item) Figures {
	return measure(name, items, stat.NominalAlpha, stat.CohenKappa)
}

func measure(name string, items []Item, alpha, kappa func([]Item) float64) Figures {
	compared := slices.DeleteFunc(slices.Clone(items), func(it Item) bool { return len(it.Given()) < 2 })
	f := Figures{Dimension: name, Items: len(items), Compared: len(compared)}
	if len(compared) == 0 {
		f.Undefined = "no item has two ratings"
		return f
	}
	f.Exact = rounded(100*stat.ExactAgreement(compared), 2)
	if stat.Uniform(compared) {
		f.Undefined = "every rating is the same, so chance alone would agree as well"
		return f
	}
	f.Alpha, f.Kappa = rounded(alpha(compared), 4), rounded(kappa(compared), 4)
	return f
}

func rounded(x float64, decimals int) *float64 {
	scale := math.Pow10(decimals)
	if x = math.Round(x*scale) / scale; x == 0 {
		x = 0 // not -0
	}
	return &x
}

// Decimal formats a figure, which may be undefined.
func Decimal(x *float64, decimals int) string {
	if x == nil {
		return "undefined"
	}
	return strconv.FormatFloat(*x, 'f', decimals, 64)
}

func (r *Report) rows() []Figures { return append(slices.Clone(r.Dimensions), r.Overall) }

// Print writes the figures for a person.
func (r *Report) Print(w io.Writer) error {
	fmt.Fprintf(w, "Raters: %s\n\n", release.Printable(strings.Join(r.Raters, ", ")))
	return PrintFigures(w, r.rows(), "ordinal", strings.ToUpper(r.Kappa[:1])+r.Kappa[1:])
}

// PrintFigures writes a table of figures. alpha is the kind of its distance, and kappa its author.
func PrintFigures(w io.Writer, rows []Figures, alpha, kappa string) error {
	out := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintf(out, "dimension\titems\tcompared\texact %%\t%s alpha\t%s's kappa\n", alpha, kappa)
	notes := ""
	for _, f := range rows {
		name := release.Printable(f.Dimension)
		fmt.Fprintf(out, "%s\t%d\t%d\t", name, f.Items, f.Compared)
		fmt.Fprintf(out, "%s\t%s\t%s\n", Decimal(f.Exact, 2), Decimal(f.Alpha, 4), Decimal(f.Kappa, 4))
		if f.Undefined != "" {
			notes += fmt.Sprintf("%s: %s.\n", name, f.Undefined)
		}
	}
	if notes != "" {
		fmt.Fprint(out, "\n", notes)
	}
	return out.Flush()
}

// WriteTable writes the table that a release publishes as agreement.csv.
func (r *Report) WriteTable(w io.Writer) error {
	rows := [][]string{{"dimension", "exact_agreement_pct", "krippendorff_alpha"}}
	for _, f := range r.rows() {
		rows = append(rows, []string{records.AsText(f.Dimension), Decimal(f.Exact, 2), Decimal(f.Alpha, 4)})
	}
	return csv.NewWriter(w).WriteAll(rows)
}
