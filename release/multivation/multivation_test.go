package multivation

import (
	"bytes"
	"errors"
	"fmt"
	"image/jpeg"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/demo/numbered"
	"github.com/benchcut/benchcut/internal/test/releasetest"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
)

type object = releasetest.Object

func open(t *testing.T, path string) *release.Release {
	t.Helper()
	return releasetest.Open(t, Adapter, path, release.Options{})
}

func restore(rel *release.Release, story string, folders ...string) ([]release.Asset, error) {
	return rel.Benchmark.(release.Restorer).Restore(release.Clip{ID: story}, folders)
}

func pointOf(stories []object, story int, id string) object {
	return stories[story]["questions"].(object)[id].(object)
}

func TestItemsComeInTimeOrder(t *testing.T) {
	want := []string{"7_2 [I] short ssid", "7_1 [A I] short ssid", "12_1 [P] long storyreasoning", "12_2 [A B] long storyreasoning", "30_1 [C] medium moviebench"}
	repository := releasetest.Multivation(t, releasetest.Stories())
	for _, below := range []string{"", "data", "data/" + mainName} {
		rel := open(t, filepath.Join(repository, below))
		releasetest.WantFindings(t, rel)
		var got []string
		for item := range rel.Items() {
			if item.Task == "reiss_practical" {
				got = append(got, fmt.Sprint(item.ID, " ", item.Gold, " ", item.Groups[1].Name, " ", item.Groups[2].Name))
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("from %q: got %q", below, got)
		}
	}
}

func TestEachTaskHasItsOwnQuestionAndOptions(t *testing.T) {
	var got []string
	for _, item := range slices.Collect(open(t, releasetest.Multivation(t, releasetest.Stories())).Items())[:4] {
		got = append(got, fmt.Sprint(item.Task, "|", item.Question, "|", item.Options[len(item.Options)-1].Text))
	}
	if want := []string{
		"maslow_definition|Which need is met at 7_2?|maslow_std motive 8", "maslow_practical|Why does Ines act at 7_2?|maslow motive 8",
		"reiss_definition|Which desire is met at 7_2?|reiss_std motive 16", "reiss_practical|Why does Ines act at 7_2?|reiss motive 16",
	}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

// shown fills an item's prompt in from its story's assets.
func shown(t *testing.T, rel *release.Release, item release.Item, setting string, assets []release.Asset) (s releasetest.Shown) {
	t.Helper()
	prompts, err := rel.Prompts(item.Task, setting, []release.Item{item})
	if err != nil {
		t.Fatal(err)
	}
	for _, part := range prompts[0].Parts {
		if part.Kind == release.Text {
			continue
		}
		asset := assets[slices.IndexFunc(assets, func(a release.Asset) bool { return a.Name == part.Text })]
		if part.Kind == release.AssetText {
			s.Text += string(asset.Data)
			continue
		}
		still, err := jpeg.Decode(bytes.NewReader(asset.Data))
		if err != nil {
			t.Fatal(err)
		}
		s.Images = append(s.Images, numbered.Read(still))
	}
	return s
}

func TestAPromptHoldsTheStoryUpToItsBehaviour(t *testing.T) {
	rel, copies := open(t, releasetest.Multivation(t, releasetest.Stories()[:2])), t.TempDir()
	releasetest.SSID(t, copies)
	releasetest.StoryReasoning(t, copies)
	for item := range rel.Items() {
		assets, err := restore(rel, item.ClipID, copies)
		if err != nil {
			t.Fatal(err)
		}
		all := releasetest.Shows[item.ID]
		for setting, want := range map[string]releasetest.Shown{multimodal: all, textOnly: {Text: all.Text}, imageOnly: {Images: all.Images}} {
			if got := shown(t, rel, item, setting, assets); got.Text != want.Text || !slices.Equal(got.Images, want.Images) {
				t.Errorf("%s, %s: got %#v, want %#v", item.ID, setting, got, want)
			}
		}
	}
}

func TestAFileThatIsRestoredAlreadyNeedsOnlyImages(t *testing.T) {
	stories, copies := releasetest.Stories()[:1], t.TempDir()
	pointOf(stories, 0, "7_1")["story_context"], pointOf(stories, 0, "7_2")["story_context"] = "Later.", "Early."
	path := filepath.Join(releasetest.Multivation(t, nil), "data", "multivationbench_with_story.json")
	rel := open(t, testenv.WriteFile(t, path, releasetest.JSON(t, stories)))
	releasetest.SSID(t, copies)
	assets, err := restore(rel, "7", filepath.Join(copies, "SSID", ssidImages))
	if err != nil {
		t.Fatal(err)
	}
	if got := shown(t, rel, slices.Collect(rel.Items())[0], multimodal, assets); got.Text != "Early." || !slices.Equal(got.Images, []int{701}) || rel.Files[0].Name != mainName {
		t.Errorf("got %v, from %v", got, rel.Files)
	}
}

func TestALackingSourceIsNamed(t *testing.T) {
	rel, copies := open(t, releasetest.Multivation(t, releasetest.Stories())), t.TempDir()
	releasetest.SSID(t, copies)
	if err := os.Rename(filepath.Join(copies, "SSID", ssidImages), filepath.Join(copies, "holiday")); err != nil {
		t.Fatal(err)
	}
	testenv.WriteFile(t, filepath.Join(copies, "train-00000.parquet"), "a pointer")
	for story, want := range map[string]string{"7": "SSID_Images/701.jpg", "12": "train-00000.parquet: not a whole Parquet file", "30": "LSMDC"} {
		if _, err := restore(rel, story, copies); !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), copies) {
			t.Errorf("story %s: got %v, want %q and no path", story, err, want)
		}
	}
}

func TestAnotherVersionOfASourceIsRefused(t *testing.T) {
	rel, copies := open(t, releasetest.Multivation(t, releasetest.Stories())), t.TempDir()
	releasetest.SSID(t, copies)
	path := filepath.Join(copies, "SSID", "SSID_Validation.json")
	testenv.WriteFile(t, path, strings.Replace(testenv.ReadFile(t, path), "702", "802", 1))
	if _, err := restore(rel, "7", copies); err == nil || !strings.Contains(err.Error(), "another version of SSID") {
		t.Errorf("got %v", err)
	}
}

func TestBadRecords(t *testing.T) {
	for name, c := range map[string]struct {
		story       int
		point, key  string
		value       any
		rule, cause string
		items       int
	}{
		"answer":     {0, "7_1", "reiss_answer", []string{"Q"}, "error bad-value", `questions.7_1.reiss_answer: found "Q", expected a letter from A to P`, 19},
		"no answer":  {0, "7_1", "maslow_std_answer", []string{}, "error bad-value", "questions.7_1.maslow_std_answer: found no letter", 19},
		"letters":    {0, "7_1", "maslow_options", []string{"A: x", "C: y"}, "error bad-value", `questions.7_1.maslow_options: found "A: x | C: y"`, 19},
		"image":      {0, "7_1", "image_paths", []string{"../../9.jpg"}, "error dangling-reference", `questions.7_1.image_paths: "../../9.jpg" is not among`, 16},
		"recipe":     {1, "12_1", "image_paths", []string{"44_image_2.jpg"}, "error dangling-reference", "questions.12_1.image_paths: found 1, but the mapping", 16},
		"no context": {2, "30_1", "story_context", nil, "error bad-value", "questions.30_1.story_context: missing", 16},
		"gap":        {0, "7_2", "image_paths", []string{"702.jpg"}, "warning story-gap", "questions.7_2.image_paths", 20},
		"ahead":      {2, "30_1", "story_context", "The tram rattles along and reaches stop 4.", "warning story-ahead", "questions.30_1.story_context: it has the text of image 4", 20},
	} {
		t.Run(name, func(t *testing.T) {
			stories := releasetest.Stories()
			pointOf(stories, c.story, c.point)[c.key] = c.value
			above, _, _ := strings.Cut(releasetest.JSON(t, stories), `"`+c.point+`": {`)
			rel := open(t, releasetest.Multivation(t, stories))
			releasetest.WantFindings(t, rel, fmt.Sprintf("%s data/%s:%d: %s", c.rule, mainName, strings.Count(above, "\n")+1, c.cause))
			items := slices.Collect(rel.Items())
			if len(items) != c.items || len(rel.Unread) != 20-c.items {
				t.Errorf("%d items are left and %d unread, want %d of 20", len(items), len(rel.Unread), c.items)
			}
			for _, item := range items {
				if want := c.items < 20 && strings.HasPrefix(c.point, item.ClipID+"_"); item.Groups[0].Incomplete != want {
					t.Errorf("%s has the group %+v", item.ID, item.Groups[0])
				}
			}
		})
	}
}

func TestBadStories(t *testing.T) {
	stories := releasetest.Stories()
	unmapped := releasetest.Stories()[0]
	unmapped["global_id"] = 8
	delete(pointOf(stories, 1, "12_1"), "reiss_options")
	rel := open(t, releasetest.Multivation(t, append(stories, stories[0], unmapped)))
	testenv.Contains(t, fmt.Sprint(rel.Findings), "questions.12_1.reiss_options: missing", "an earlier story also has the id 7", "ssid_mapping.json has no readable entry for story 8")
	if len(rel.Clips) != 2 || len(rel.Unread) != 24 {
		t.Errorf("got %v, and %d unread", rel.Clips, len(rel.Unread))
	}
}
