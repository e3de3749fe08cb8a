package report

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/metric"
	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/model/config"
	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/internal/model/score"
	"github.com/benchcut/benchcut/internal/stat"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
)

const clips = 100

// predictions writes a run on 100 clips, with a rating of P and of I on each. The first 60 are from
// Social-IQ. The gold is 1 in every other clip and -2 in the rest; knows says which clips a model
// gets right, and it leaves out those from last on.
func predictions(t *testing.T, model string, knows func(clip int) bool, last int, change func(*prediction.Run)) string {
	t.Helper()
	run := &prediction.Run{
		Benchmark: "pivots", Title: "PIVOTSBench", Model: model, Conditions: prediction.Conditions{RequestOptions: config.RequestOptions{Setting: "separate"}},
		Stills: 8, Wording: "0badcafe", Lock: "0123456789abcdef", Version: "v9",
		Task: prediction.Task{
			Name: "1", Title: "Scores", DefaultSetting: "separate", Breakdowns: []string{"dimension", "source"},
			Answer:  release.Answer{Kind: release.Rating, Min: -2, Max: 2},
			Metrics: []release.Metric{{Key: "avg", Credit: release.Exact, Pool: release.GroupMean, By: "dimension"}},
		},
		Coverage: &prediction.Coverage{Items: 2 * clips, Groups: map[string]int{"dimension": 2, "source": 2}},
	}
	if change != nil {
		change(run)
	}
	var text []byte
	for clip := range last {
		source := metric.Group{Group: release.Group{By: "source", Name: "social_iq_2.0"}, Size: 120}
		if clip >= 60 {
			source = metric.Group{Group: release.Group{By: "source", Name: "youtube"}, Size: 80, Rank: 1}
		}
		gold, said := []string{"1", "-2"}[clip%2], "0"
		if knows(clip) {
			said = gold
		}
		for rank, name := range []string{"P", "I"} {
			dimension := metric.Group{Group: release.Group{By: "dimension", Name: name}, Size: clips, Rank: rank}
			rec := prediction.Record{ItemID: fmt.Sprint("c", clip, name), Gold: []string{gold}, Run: run}
			rec.Item = prediction.Item{Clip: fmt.Sprint("c", clip), Slots: 1, Groups: []metric.Group{dimension, source}}
			rec.Answer(chat.Reply{Text: "###" + said + "###"})
			text = rec.Append(text)
		}
	}
	return testenv.WriteFile(t, filepath.Join(t.TempDir(), "p.jsonl"), string(text))
}

func tenths(n int) func(int) bool { return func(clip int) bool { return clip%10 < n } }

func made(t *testing.T, opts Options, paths ...string) *Report {
	t.Helper()
	r, err := Files(t.Context(), paths, opts)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func text(t *testing.T, r *Report, format Format) string {
	t.Helper()
	var out strings.Builder
	if err := r.WriteAs(&out, format); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// figures reads the CSV, by "model|variation|group|metric|versus".
type figures map[string]map[string]string

func figuresOf(t *testing.T, r *Report) figures {
	t.Helper()
	rows, err := csv.NewReader(strings.NewReader(text(t, r, CSV))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	all := figures{}
	for _, row := range rows[1:] {
		cells := map[string]string{}
		for i, name := range rows[0] {
			cells[name] = row[i]
		}
		all[strings.Join([]string{cells["model"], cells["variation"], cells["group"], cells["metric"], cells["versus"]}, "|")] = cells
	}
	return all
}

// want takes cells as "name=value".
func (f figures) want(t *testing.T, key string, cells ...string) {
	t.Helper()
	for _, cell := range cells {
		if name, value, _ := strings.Cut(cell, "="); f[key] == nil || f[key][name] != value {
			t.Errorf("%s: want %s in %v", key, cell, f[key])
		}
	}
}

var sourceAndDimension = Options{By: []string{"source", "dimension"}}

func TestMainTable(t *testing.T) {
	strong := predictions(t, "strong", tenths(8), clips, nil)
	r := made(t, sourceAndDimension, strong,
		predictions(t, "near", func(clip int) bool { return tenths(8)(clip) && clip != 0 }, clips, nil),
		predictions(t, "weak", tenths(3), 80, nil))
	f := figuresOf(t, r)
	f.want(t, "strong||all|avg|", "value=80.00", "n=200", "total=200", "best=true")
	f.want(t, "near||source=social_iq_2.0,dimension=I|avg|", "value=78.33", "n=60", "best=true")
	f.want(t, "weak||source=youtube|avg|", "value=30.00", "n=40", "total=80", "best=false")
	f.want(t, "weak||source=social_iq_2.0,dimension=P|avg|", "n=60", "total=60")
	f.want(t, "strong||all|avg_difference|weak", "value=50.00", "n=160")
	// 100 clips can miss a share of 1 - 0.025^(1/100) = 3.62%, and p is 2 / 1.01^100.
	f.want(t, "strong||all|avg_difference|near", "value=1.00", "low=-2.66", "high=4.59", "p=0.739", "unlike=0")
	f.want(t, "chance||all|avg|", "value=20.00")
	f.want(t, "best constant||all|avg|", "value=50.00", "low=40.36", "high=59.64") // Wilson's for 50 of 100
	f.want(t, "GPT-5 (published)||source=social_iq_2.0|avg|", "value=56.91", "kind=published")
	f.want(t, "Qwen3-32B-VL (published)||source=youtube,dimension=I|avg|", "value=32.38")
	f.want(t, "GPT-5 (published)||source=youtube|avg|", "value=58.88")
	f.want(t, "Gemini-2.5-pro (published)||source=social_iq_2.0,dimension=I|avg|", "value=50.77")

	// An interval is the one that score gives.
	result, err := score.Files(t.Context(), []string{strong}, score.Options{})
	if err != nil {
		t.Fatal(err)
	}
	ends := result.Reports[0].Figures[0].Interval
	f.want(t, "strong||all|avg|", "low="+decimal(ends[0]), "high="+decimal(ends[1]))

	testenv.Contains(t, text(t, r, Markdown), "| youtube: P", "| **80.00** [", "] n=160", "| 200 of 200",
		"Left out for weak: 40 unanswered.", "begins with 0123456789abcdef", "queried with benchcut v9",
		"8 evenly spaced frames; prompts 0badcafe")
	testenv.Contains(t, text(t, r, LaTeX), `\multicolumn{3}{c}{social\_iq\_2.0}`, `\textbf{80.00}`, `\toprule`)
}

func TestHolm(t *testing.T) {
	var pairs []pair
	for _, p := range []float64{0.04, 0.01, 0.03, 0.6} {
		pairs = append(pairs, pair{tests: []*stat.Test{{P: p}}})
	}
	applyHolm(pairs, 1)
	for i, want := range []string{"0.090", "0.040", "0.090", "0.600"} {
		if got := pValue(pairs[i].tests[0].P); got != want {
			t.Errorf("test %d has p = %s, want %s", i, got, want)
		}
	}
}

// The partial run has the higher figure, but only because it stopped before the hard clips.
func TestBestIsJudgedOnCommonItems(t *testing.T) {
	f := figuresOf(t, made(t, Options{},
		predictions(t, "partial", tenths(7), 50, nil),
		predictions(t, "whole", func(clip int) bool { return clip < 50 }, clips, nil)))
	f.want(t, "partial||all|avg|", "value=70.00", "best=false")
	f.want(t, "whole||all|avg|", "value=50.00", "best=true")
}

func TestAblationsAndRepeats(t *testing.T) {
	seeded := func(seed string) func(*prediction.Run) {
		return func(r *prediction.Run) { r.Sampling = map[string]json.RawMessage{"seed": []byte(seed)} }
	}
	r := made(t, Options{NoPublished: true},
		predictions(t, "m", tenths(2), clips, func(r *prediction.Run) { r.NoVideo, r.Stills = true, 0 }),
		predictions(t, "m", tenths(5), clips, seeded("1")),
		predictions(t, "m", tenths(6), clips, seeded("2")),
		predictions(t, "m", tenths(7), clips, seeded("3")))
	f := figuresOf(t, r)
	f.want(t, "m||all|avg|", "value=60.00", "sd=10.00", "repeats=3", "n=200")
	f.want(t, "m|no-video|all|avg_ablation|separate", "value=-40.00")
	page := text(t, r, Markdown)
	if testenv.Contains(t, page, "60.00 ± 10.00", "-40.00* ["); strings.Contains(page, "published") {
		t.Error("published figures are shown")
	}
}

func TestUnlikeRunsAreKeptApart(t *testing.T) {
	at := func(endpoint string) func(*prediction.Run) { return func(r *prediction.Run) { r.Endpoint = endpoint } }
	r := made(t, Options{},
		predictions(t, "m", tenths(1), clips, at("http://a")),
		predictions(t, "m", tenths(2), clips, at("http://b")),
		predictions(t, "more", tenths(3), clips, func(r *prediction.Run) { r.Stills = 16 }),
		predictions(t, "own", tenths(4), clips, func(r *prediction.Run) { r.Title = "MyBench" }))
	f := figuresOf(t, r)
	f.want(t, "m (http://b)|stills-8|all|avg|", "value=20.00")
	f.want(t, "more|stills-16|all|avg|", "value=30.00", "best=false")
	f.want(t, "own||all|avg|", "benchmark=MyBench")
	for key, cells := range f {
		if cells["benchmark"] == "MyBench" && cells["kind"] == "published" || slices.Contains([]string{"more", "own"}, cells["versus"]) {
			t.Errorf("there is a row %s", key)
		}
	}
}

const hostile = `=cmd|x <img src=x onerror=alert(1)> \input{/dev/null} [a](b) *&%$#_^~" é 模型`

func TestNamesStayText(t *testing.T) {
	r := made(t, Options{Format: "html"}, predictions(t, hostile, tenths(5), clips, nil))
	figuresOf(t, r).want(t, "'"+hostile+"||all|avg|", "value=50.00")
	testenv.Contains(t, text(t, r, Markdown), `=cmd\|x \<img src=x onerror=alert(1)\> \\input{/dev/null} \[a\](b) \*\&`)
	testenv.Contains(t, text(t, r, LaTeX), `\textbackslash{}input\{/dev/null\}`, `\'{e} {[}U+6A21{]}`)
	if page := text(t, r, HTML); strings.Contains(page, "<img src=x") {
		t.Error("a model's name became markup")
	}
}

func TestUnknownGrouping(t *testing.T) {
	_, err := Files(t.Context(), []string{predictions(t, "m", tenths(5), 4, nil)}, Options{By: []string{"sorce"}})
	testenv.Contains(t, fmt.Sprint(err), `"sorce"`, "takes dimension, source")
}

func TestARunThatHidesInputIsNotTheReference(t *testing.T) {
	blind := predictions(t, "m", tenths(2), clips, func(r *prediction.Run) { r.NoVideo = true })
	dense := predictions(t, "m", tenths(8), clips, func(r *prediction.Run) { r.Frames = 16 })
	sparse := predictions(t, "other", tenths(5), clips, func(r *prediction.Run) { r.Frames = 4 })
	var headlines strings.Builder
	if err := made(t, Options{}, blind, dense, sparse).WriteHeadlines(&headlines); err != nil {
		t.Fatal(err)
	}
	// The other model has no run in the first table, and is printed all the same.
	testenv.Contains(t, headlines.String(), "frames-16 (reference)", "| -60.00", "| other ")
}

func TestAReportIsNotNamedAsAFormatThatItIsNot(t *testing.T) {
	out := filepath.Join(t.TempDir(), "table.PDF")
	_, err := Files(t.Context(), []string{predictions(t, "m", tenths(5), 4, nil)}, Options{Out: out})
	testenv.Contains(t, fmt.Sprint(err), "cannot be written as .PDF")
}

func TestAServedNameIsGivenOnlyWhereItDiffers(t *testing.T) {
	for want, served := range map[string]provenance{
		"":                               {servedBy: []string{"m"}},
		"The servers reported m as m-1.": {servedBy: []string{"m-1"}},
		"The servers reported m with the system fingerprint f.": {servedBy: []string{"m"}, fingerprints: []string{"f"}},
		"The servers reported m as m-1 (system fingerprint f).": {servedBy: []string{"m-1"}, fingerprints: []string{"f"}},
	} {
		got := serverVersions([]*run{{Run: &prediction.Run{Model: "m"}, provenance: served}})
		if strings.Join(got, " ") != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
