package r3

import (
	"maps"
	"path/filepath"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/test/releasetest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

const pickles = "warning pickled-subtitles R3-Bench-DX.tsv:1"

func TestChainsGroupAndTypeTheirQuestions(t *testing.T) {
	rel := open(t, releasetest.DX(t))
	releasetest.WantFindings(t, rel, pickles)
	want := map[string]string{
		"chain gift": "1 2 3 4 5", "chain door": "6 7 8", "chain rain": "9 10",
		"subchain gift/s1": "1 2 4", "subchain gift/s2": "2 3 5", "subchain door/s1": "6 7 8", "subchain rain/s1": "9 10",
		"type EU": "1 6", "type MSE": "2 3 7 9", "type CW": "4 8", "type CH/W": "5 10",
	}
	if got := groups(rel); !maps.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestChainsFromColumns(t *testing.T) {
	const rest = "\tWhy?\t['v', 'w', 'x', 'y', 'z']\t"
	rel := open(t, releasetest.Write(t, files{"dx.tsv": "QID\tvideo\tquestion\toptions\tanswer\tchain_id\tsubchain_ids\n" +
		"1\tad" + rest + "A\t0\t[0, 1]\n2\tad" + rest + "A\t0\t1; 2\n3\tfilm" + rest + "A\t0\t0\n4\tad" + rest + "?\t0\t2\n"}))
	want := map[string]string{
		"chain ad/0!": "1 2", "subchain ad/0/0": "1", "subchain ad/0/1": "1 2", "subchain ad/0/2!": "2",
		"chain film/0": "3", "subchain film/0/0": "3",
	}
	if got := groups(rel); !maps.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestBadChains(t *testing.T) {
	for _, c := range []struct {
		old, new   string
		want       []string
		incomplete string
	}{
		{`"questions":[3]`, `"questions":[3,99]`, []string{`error dangling-reference chains.jsonl:1: nodes[2].questions: task dx has no readable question "99"`}, "subchain gift/s2!"},
		{`"causes":["knock"]`, `"causes":["knock","bell"]`, []string{`error dangling-reference chains.jsonl:2: subchains[0]: the chain has no node "bell"`}, "chain door!"},
		{`"causes":["box"]`, `"causes":["box","hurt"]`, []string{`error cycle chains.jsonl:1: subchains: a node is among its own causes: "forgot -> hurt -> forgot"`}, ""},
		{`"causes":["wet"]`, `"causes":["tea"]`, []string{`error cycle chains.jsonl:3: subchains: a node is among its own causes: "tea -> tea"`}, ""},
		{`"id":"s2"`, `"id":"s1"`, []string{"error repeated-id chains.jsonl:1: subchains[1].id"}, ""},
		{`"why":[4]`, `"why":[4,1]`, []string{`error chain-mismatch chains.jsonl:1: subchains[0].why: question "1" (R3-Bench-DX.tsv:2) is of type "EU"`}, ""},
		{`"why":[4]`, `"why":[4,8]`, []string{`error chain-mismatch chains.jsonl:1: subchains[0].why: question "8" (R3-Bench-DX.tsv:9) is on video "porch"`}, ""},
		{`"desire"`, `"mood"`, []string{"error schema chains.jsonl:3: nodes[1].kind", "warning unchained R3-Bench-DX.tsv:10", "warning unchained R3-Bench-DX.tsv:11"}, ""},
	} {
		t.Run(c.new, func(t *testing.T) {
			dir := releasetest.DX(t)
			path := filepath.Join(dir, chainsName)
			testenv.WriteFile(t, path, strings.Replace(testenv.ReadFile(t, path), c.old, c.new, 1))
			rel := open(t, dir)
			releasetest.WantFindings(t, rel, append(c.want, pickles)...)
			if got := groups(rel); c.incomplete != "" && (got[c.incomplete] == "" || got["subchain gift/s1"] == "") {
				t.Errorf("want %s, and gift/s1 complete, in %v", c.incomplete, got)
			}
		})
	}
}
