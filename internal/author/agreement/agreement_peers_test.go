//go:build peers

package agreement

import (
	"encoding/json"
	"math/rand/v2"
	"path/filepath"
	"testing"

	"github.com/benchcut/benchcut/internal/test/testenv"
)

func TestFiguresAreThoseOfKrippendorffAndStatsmodels(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var tables [][]Item
	for i := range 40 {
		raters, table := 2+i%4, make([]Item, 20+random.IntN(60))
		for row := range table {
			truth, given := random.IntN(5), raters
			if i >= 20 {
				given = 1 + random.IntN(raters)
			}
			for range given {
				table[row] = append(table[row], float64(min(max(truth+random.IntN(3)-1, 0), 4)-2))
			}
		}
		tables = append(tables, table)
	}
	data, err := json.Marshal(tables)
	if err != nil {
		t.Fatal(err)
	}
	path := testenv.WriteFile(t, filepath.Join(t.TempDir(), "tables.json"), string(data))
	var theirs []struct {
		Ordinal, Nominal float64
		Fleiss, Cohen    *float64 // statsmodels takes no missing ratings
	}
	err = json.Unmarshal(testenv.Run(t, testenv.Python(t), "testdata/outside.py", path), &theirs)
	if err != nil || len(theirs) != len(tables) || theirs[0].Fleiss == nil || theirs[0].Cohen == nil {
		t.Fatalf("the libraries gave %+v: %v", theirs, err)
	}
	for i, want := range theirs {
		near(t, "ordinal alpha", Ordinal("", tables[i]).Alpha, want.Ordinal)
		near(t, "nominal alpha", Nominal("", tables[i]).Alpha, want.Nominal)
		if want.Fleiss != nil {
			near(t, "Fleiss's kappa", Ordinal("", tables[i]).Kappa, *want.Fleiss)
		}
		if want.Cohen != nil {
			near(t, "Cohen's kappa", Paired("", tables[i]).Kappa, *want.Cohen)
		}
	}
}
