// Package agreement measures how well raters agree, from a table of their ratings.
package agreement

import (
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/release"
)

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

// Read measures the table at path. Without raters, their columns are known by their names.
func Read(path string, raters []string) (*Report, error) {
	table, err := readRatings(records.Named(path), raters)
	if err != nil {
		return nil, err
	}
	report, kappa := &Report{Raters: table.raters, Kappa: "fleiss", Dimensions: []Figures{}}, fleissKappa
	if len(table.raters) == 2 {
		report.Kappa, kappa = "cohen", cohenKappa
	}
	for _, d := range table.dimensions {
		report.Dimensions = append(report.Dimensions, measure(d.name, d.items, kappa))
	}
	report.Overall = measure("overall", table.items, kappa)
	return report, nil
}

func measure(name string, items []item, kappa func([]item) float64) Figures {
	compared := slices.DeleteFunc(slices.Clone(items), func(it item) bool { return len(it.given()) < 2 })
	f := Figures{Dimension: name, Items: len(items), Compared: len(compared)}
	if len(compared) == 0 {
		f.Undefined = "no item has two ratings"
		return f
	}
	f.Exact = rounded(100*exactShare(compared), 2)
	if len(frequencies(compared...)) == 1 {
		f.Undefined = "every rating is the same, so chance alone would agree as well"
		return f
	}
	f.Alpha, f.Kappa = rounded(ordinalAlpha(compared), 4), rounded(kappa(compared), 4)
	return f
}

func rounded(x float64, decimals int) *float64 {
	scale := math.Pow10(decimals)
	if x = math.Round(x*scale) / scale; x == 0 {
		x = 0 // not -0
	}
	return &x
}

func decimal(x *float64, decimals int) string {
	if x == nil {
		return "undefined"
	}
	return strconv.FormatFloat(*x, 'f', decimals, 64)
}

func (r *Report) rows() []Figures { return append(slices.Clone(r.Dimensions), r.Overall) }

// Print writes the figures for a person.
func (r *Report) Print(w io.Writer) error {
	out := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintf(out, "Raters: %s\n\n", release.Printable(strings.Join(r.Raters, ", ")))
	fmt.Fprintf(out, "dimension\titems\tcompared\texact %%\tordinal alpha\t%s's kappa\n", strings.ToUpper(r.Kappa[:1])+r.Kappa[1:])
	notes := ""
	for _, f := range r.rows() {
		name := release.Printable(f.Dimension)
		fmt.Fprintf(out, "%s\t%d\t%d\t%s\t%s\t%s\n", name, f.Items, f.Compared, decimal(f.Exact, 2), decimal(f.Alpha, 4), decimal(f.Kappa, 4))
		if f.Undefined != "" {
			notes += fmt.Sprintf("%s: %s.\n", name, f.Undefined)
		}
	}
	if notes != "" {
		fmt.Fprint(out, "\n", notes)
	}
	return out.Flush()
}

// WriteTable writes the table that PIVOTSBench publishes as agreement.csv.
func (r *Report) WriteTable(w io.Writer) error {
	rows := [][]string{{"dimension", "exact_agreement_pct", "krippendorff_alpha"}}
	for _, f := range r.rows() {
		name := f.Dimension
		if strings.ContainsAny(name[:1], "=+-@") {
			name = "'" + name // a spreadsheet would run it
		}
		rows = append(rows, []string{name, decimal(f.Exact, 2), decimal(f.Alpha, 4)})
	}
	return csv.NewWriter(w).WriteAll(rows)
}
