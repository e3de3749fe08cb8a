package socialiq

import (
	"io"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/test/releasetest"
	"github.com/benchcut/benchcut/release"
)

func TestWithoutGoldKeepsTheQuestionsAndNoSignOfTheirAnswers(t *testing.T) {
	rel := releasetest.Open(t, Adapter, releasetest.SocialIQ(t), release.Options{})
	files, err := rel.Benchmark.(release.GoldWithholder).WithoutGold(rel.Files, []string{"val"})
	if err != nil {
		t.Fatal(err)
	}
	texts := map[string]string{}
	for _, file := range files {
		r, err := file.Open()
		if err != nil {
			t.Fatal(err)
		}
		data, _ := io.ReadAll(r)
		r.Close()
		texts[file.Name] = string(data)
	}
	for _, key := range []string{"answer_idx", "ans_corr", "idx_types"} {
		if strings.Contains(texts["qa/qa_val.json"], key) {
			t.Errorf("val still has %s", key)
		}
	}
	count := func(rel *release.Release) (items int, gold map[string]int) {
		gold = map[string]int{}
		for item := range rel.Items() {
			items++
			gold[item.Task] += len(item.Gold)
		}
		return items, gold
	}
	published := releasetest.Open(t, Adapter, releasetest.Write(t, texts), release.Options{})
	itemsBefore, goldBefore := count(rel)
	items, gold := count(published)
	if items != itemsBefore || goldBefore["val"] == 0 || gold["val"] != 0 || gold["train"] != goldBefore["train"] {
		t.Errorf("%d items with answers %v became %d with %v", itemsBefore, goldBefore, items, gold)
	}
	for _, finding := range published.Check() {
		if finding.Severity == release.Error {
			t.Error(finding)
		}
	}
}
