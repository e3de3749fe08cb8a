package agreement

import (
	"fmt"
	"math"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/test/testenv"
)

func read(t *testing.T, table string, raters ...string) (*Report, error) {
	t.Helper()
	return Read(testenv.WriteFile(t, filepath.Join(t.TempDir(), "r.csv"), table), Options{Raters: raters})
}

func mustRead(t *testing.T, table string, raters ...string) *Report {
	t.Helper()
	report, err := read(t, table, raters...)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// near holds a figure to one that was published to three decimals.
func near(t *testing.T, name string, got *float64, want float64) {
	t.Helper()
	if got == nil || !(math.Abs(*got-want) <= 0.0005) {
		t.Errorf("%s is %s, want %v", name, Decimal(got, 4), want)
	}
}

// Four observers and twelve units, from Krippendorff's "Computing Krippendorff's Alpha-Reliability"
// (2011). Its nominal alpha is 0.743 and its interval alpha 0.849.
func TestKrippendorffsExample(t *testing.T) {
	f := mustRead(t, "a1,a2,a3,a4\n1,1,,1\n2,2,3,2\n3,3,3,3\n3,3,3,3\n2,2,2,2\n1,2,3,4\n4,4,4,4\n1,1,2,1\n2,2,2,2\n,5,5,5\n,,1,1\n,3,,\n").Overall
	near(t, "alpha", f.Alpha, 0.815)
	near(t, "exact agreement", f.Exact, 72.73) // 8 of 11
	if f.Items != 12 || f.Compared != 11 {
		t.Errorf("%d items, %d compared", f.Items, f.Compared)
	}
}

// Fourteen raters and ten subjects, from Wikipedia's "Fleiss' kappa".
func TestFleissExample(t *testing.T) {
	table := ""
	for rater := range 14 {
		table += fmt.Sprintf("a%d,", rater+1)
	}
	for _, counts := range [][5]int{
		{0, 0, 0, 0, 14}, {0, 2, 6, 4, 2}, {0, 0, 3, 5, 6}, {0, 3, 9, 2, 0}, {2, 2, 8, 1, 1},
		{7, 7, 0, 0, 0}, {3, 2, 6, 3, 0}, {2, 5, 3, 2, 2}, {6, 5, 2, 1, 0}, {0, 2, 2, 3, 7},
	} {
		table += "\n"
		for category, n := range counts {
			table += strings.Repeat(fmt.Sprint(category, ","), n)
		}
	}
	near(t, "kappa", mustRead(t, table).Overall.Kappa, 0.210)
}

// The three two-by-two tables of Wikipedia's "Cohen's kappa", and the two doctors of ProofWiki's
// "Cohen's Kappa Statistic", as dimensions of one file.
func TestCohenExamples(t *testing.T) {
	table := "dimension,a1,a2,a3\n" // the third has rated nothing
	for i, cells := range [][4]int{{20, 5, 10, 15}, {45, 15, 25, 15}, {25, 35, 5, 35}, {32, 8, 5, 35}} {
		for cell, n := range cells {
			table += strings.Repeat(fmt.Sprintf("%d,%d,%d,\n", i, cell/2, cell%2), n)
		}
	}
	report := mustRead(t, table+"0,1,,\n")
	for i, want := range []float64{0.4, 0.1304, 0.2593, 0.675} {
		near(t, "kappa", report.Dimensions[i].Kappa, want)
	}
	near(t, "exact agreement", report.Overall.Exact, 67.27) // 35 + 60 + 60 + 67 of 330
}

func TestFleissWithMissingRatings(t *testing.T) {
	// Pairs agree in 1, 1/3 and 1 of cases, so 7/9. The share of 0 is (1 + 2/3 + 0)/3 = 5/9, so chance gives 41/81.
	near(t, "kappa", mustRead(t, "a1,a2,a3\n0,0,\n0,0,1\n,1,1\n").Overall.Kappa, 22.0/40)
}

func TestUndefinedIsSaid(t *testing.T) {
	report := mustRead(t, "dimension,a1,a2\nP,1,1\nP,1,1\nP,2,\n=I,0,\n")
	var text, table strings.Builder
	if err := report.Print(&text); err != nil {
		t.Fatal(err)
	}
	testenv.Contains(t, text.String(), "P: every rating is the same", "=I: no item has two ratings")
	const want = "dimension,exact_agreement_pct,krippendorff_alpha\nP,100.00,undefined\n'=I,undefined,undefined\noverall,100.00,undefined\n"
	if err := report.WriteTable(&table); err != nil || table.String() != want {
		t.Errorf("wrote %q: %v", &table, err)
	}
}

func TestTablesAsPeopleSaveThem(t *testing.T) {
	want := mustRead(t, "dimension,a1,a2\nP,-2,-1\nP,1,1\nP,0,\nP,2,0\n").Dimensions
	for _, table := range []string{
		"\ufeffRound 2\r\n\r\nitem;Dimension;Annotator A;Annotator B\r\nw;P;−2;-1,0\r\n;;;\r\nx;p; +1 ;1\r\ny;P;0;NA\r\nz;P;2.0e+00;0",
		"A1\tA2\tDIMENSION\tnote\n-2\t-1\tP\tunsure, ask again\n1\t1\tP\n0\t\tP\n2\t0\tP\n",
	} {
		if got := mustRead(t, table).Dimensions; !reflect.DeepEqual(got, want) {
			t.Errorf("%q gives %+v", table, got)
		}
	}
	if got := mustRead(t, "dimension,kim,a1,lee\nP,-2,9,-1\nP,1,9,1\nP,0,9,\nP,2,9,0\n", "Kim", "Lee").Dimensions; !reflect.DeepEqual(got, want) {
		t.Errorf("named raters give %+v", got)
	}
}

func TestBadTables(t *testing.T) {
	for table, want := range map[string]string{
		"dimension,kim,lee\nP,1,1\n":                           `r.csv:1: found the columns "dimension, kim, lee"`,
		"dimension,a1,a2\n":                                    "no rows",
		"dimension,a1,a2\nP,1,1\nP,1,hi\n":                     `r.csv:3: a2: found "hi", expected a number`,
		"dimension;a1;a2\nP;1,000;1\n":                         `r.csv:2: a1: found "1,000"`,
		"dimension,a1,a2\nP,1,1\n,1,2\n":                       "r.csv:3: dimension: the dimension is missing",
		"dimension,a1,a2\nP,1,1,2\n":                           "r.csv:2: the row has 4 cells",
		"item_id,dimension,a1,a2\nx,P,1,1\nx,V,1,1\nx,p,0,1\n": `r.csv:4: the item "x" is on line 2 already`,
		"item,rater,score\nx,kim,1\nx,lee,1\nx,Kim,0\n":        `r.csv:4: "Kim" rated the item "x" on line 2 already`,
		"annotator_id,annotator_score\n1,2\n2,2\n":             "needs an item_id column",
		"item,rater,score\nx,kim,1\ny,kim,1\n":                 "fewer than two raters",
		"item,annotator_id,annotator_mood\nx,1,1\n":            "found the columns",
		"dimension,a1,a2\nP,-2,-1\nV,3,2\n":                    "r.csv:3: a1: found 3, expected -2 to 2",
		"a1,a2\n-2,-1\n0,1\n2,22\n-11,-1\n":                    "r.csv:4: a2: found 22, far from the other ratings, which run from -2 to 2",
		"dimension,a1,a3,a3\nP,1,1,2\n":                        `"a3" appears twice`,
	} {
		if _, err := read(t, table); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %s", table, err, want)
		}
	}
}

func TestLongTableGivesWhatTheWideOneDoes(t *testing.T) {
	want := mustRead(t, "dimension,annotator 7,annotator 9\nP,-2,-1\nP,1,1\nV,0,\nV,2,0\nV,1,1\n")
	got := mustRead(t, "item_id,dimension,annotator_id,annotator_score\n"+
		"x,P,7,-2\ny,P,7,1\nx,V,7,0\ny,V,7,2\nz,V,7,1\nz,V,9,1\ny,V,9,0\ny,P,9,1\nx,P,9,-1\n")
	want.Raters = []string{"7", "9"}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestScales(t *testing.T) {
	for _, table := range []string{"dimension,a1,a2\nP,1,5\nP,4,4\n", "a1,a2\n0,100\n50,50\n0,0\n", "a1,a2\n0,0\n100,100\n"} {
		mustRead(t, table)
	}
	path := testenv.WriteFile(t, filepath.Join(t.TempDir(), "r.csv"), "dimension,a1,a2\nP,-3,3\nP,1,22\n")
	if _, err := Read(path, Options{Scale: &Scale{-3, 22}}); err != nil {
		t.Error(err)
	}
	if _, err := Read(path, Options{Scale: &Scale{-3, 3}}); err == nil || !strings.Contains(err.Error(), "r.csv:3: a2: found 22") {
		t.Errorf("22 on a scale of -3 to 3 gives %v", err)
	}
}

func TestNominalAlphaOfKrippendorffsExample(t *testing.T) {
	items := []Item{
		{1, 1, 1}, {2, 2, 3, 2}, {3, 3, 3, 3}, {3, 3, 3, 3}, {2, 2, 2, 2}, {1, 2, 3, 4},
		{4, 4, 4, 4}, {1, 1, 2, 1}, {2, 2, 2, 2}, {5, 5, 5}, {1, 1}, {3},
	}
	near(t, "alpha", Nominal("", items).Alpha, 0.743)
}

func TestARatersFileIsSentToMerge(t *testing.T) {
	_, err := read(t, `{"ratings_format":1,"rater":"one"}`+"\n")
	testenv.Contains(t, fmt.Sprint(err), "`benchcut merge`, which reports their agreement")
}
