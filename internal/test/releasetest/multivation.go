package releasetest

import (
	"bytes"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
)

// Point is a behaviour point of MultivationBench with one answer for both of Maslow's tasks, and
// one for both of Reiss's, each given as letters.
func Point(id, maslow, reiss string, images []string) Object {
	point := Object{"character": "Ines", "image_paths": images, "question_stem": "Why does Ines act at " + id + "?"}
	for field, count := range map[string]int{"maslow": 8, "maslow_std": 8, "reiss": 16, "reiss_std": 16} {
		var options []string
		for i := range count {
			options = append(options, fmt.Sprintf("%s: %s motive %d", release.Letter(i), field, i+1))
		}
		point[field+"_options"], point[field+"_answer"] = options, strings.Split(map[int]string{8: maslow, 16: reiss}[count], "")
	}
	point["maslow_std_question"], point["reiss_std_question"] = "Which need is met at "+id+"?", "Which desire is met at "+id+"?"
	return point
}

func series(format string, first, last int) (names []string) {
	for n := first; n <= last; n++ {
		names = append(names, fmt.Sprintf(format, n))
	}
	return names
}

const filmImage = "0042_Late_Tram_2_00.00.0%d.000-00.00.09.500"

// Stories are the three stories of Multivation. Their points are not in time order.
//
//	story  dataset         images  point (images shown): Maslow's answer, Reiss's
//	7      ssid            5       7_1 (3): AC, AI    7_2 (1): B, I
//	12     storyreasoning  10      12_1 (2): D, P     12_2 (9): EFG, AB
//	30     moviebench      6       30_1 (2): H, C
func Stories() []Object {
	film := series("movie/images/"+filmImage+".jpg", 1, 6)
	var frames []Object
	for i, path := range slices.Backward(film) {
		frames = append(frames, Object{"image_order": i + 1, "image_path": path, "text": fmt.Sprintf("The tram rattles along and reaches stop %d.", i+1)})
	}
	ride := Point("30_1", "H", "C", film[:2])
	ride["story_context"] = "The tram rattles along and reaches stop 1. The tram rattles along and reaches stop 2."
	const ssid, reasoning = "Datasets/SSID/SSID_Images/%d.jpg", "Datasets/storyreasoning_images/44_image_%d.jpg"
	return []Object{
		{"global_id": 7, "dataset": "ssid", "story_text": nil, "questions": Object{
			"7_1": Point("7_1", "AC", "AI", series(ssid, 701, 703)),
			"7_2": Point("7_2", "B", "I", series(ssid, 701, 701)),
		}},
		{"global_id": 12, "dataset": "storyreasoning", "story_text": nil, "questions": Object{
			"12_1": Point("12_1", "D", "P", series(reasoning, 2, 3)),
			"12_2": Point("12_2", "EFG", "AB", slices.Sorted(slices.Values(series(reasoning, 2, 10)))),
		}},
		{"global_id": 30, "dataset": "movie", "story_text": frames, "questions": Object{"30_1": ride}},
	}
}

// Multivation writes a repository that holds stories, with the mappings of those that Stories gives.
func Multivation(t testing.TB, stories []Object) string {
	t.Helper()
	return Write(t, map[string]string{
		"data/multivationbench.json": JSON(t, stories),
		"data/mappings/ssid_mapping.json": JSON(t, Object{"7": Object{
			"dataset": "ssid", "source_story_id": 900, "source_split": "Validation", "num_frames": 5,
			"image_ids":      series("%d", 701, 705),
			"text_overrides": Object{"1": "A kite climbs", "2": "Never used"},
			"question_context_format": Object{
				"7_1": Object{"prefix": "", "separators": []string{". "}, "suffix": " ", "text_sources": []string{"benchmark", "upstream"}},
				"7_2": Object{"prefix": "> ", "separators": []string{}, "suffix": ".", "text_sources": []string{"benchmark"}},
			},
		}}),
		"data/mappings/storyreasoning_mapping.json": JSON(t, Object{"12": Object{
			"dataset": "storyreasoning", "source_story_id": 44, "num_frames": 10,
			"source_image_numbers":   []int{2, 3, 4, 5, 6, 7, 8, 9, 10, 11},
			"benchmark_image_orders": []int{1, 2, 3, 4, 5, 6, 7, 8, 9, 10},
			"text_overrides":         Object{"3": "Ines rests."},
			"question_context_format": Object{
				"12_1": Object{"included_positions": []int{0, 1}, "text_sources": []string{"benchmark", "benchmark"}, "separators": []string{" "}},
				"12_2": Object{"included_positions": []int{0, 1, 2, 3, 4, 5, 6, 7, 8}, "text_sources": slices.Repeat([]string{"benchmark"}, 9)},
			},
		}}),
	})
}

// A Shown is what a point's request holds of its story.
type Shown struct {
	Text   string
	Images []int // the numbers on them
}

// Shows is what each point of Stories comes to, worked out by following the recipes on paper.
var Shows = map[string]Shown{
	"7_1":  {"A kite climbs. Kite scene 2. Kite scene 3. ", []int{701, 702, 703}},
	"7_2":  {"> A kite climbs.", []int{701}},
	"12_1": {"Ines rows\n\nto buoy 2. Ines rests.", []int{2, 3}},
	"12_2": {"Ines rows\n\nto buoy 2. Ines rests. " + strings.Join(series("Ines rows\n\nto buoy %d.", 4, 10), " "), testenv.Sequence(2, 10)},
	"30_1": {"The tram rattles along and reaches stop 1. The tram rattles along and reaches stop 2.", []int{301, 15}},
}

// SSID writes a copy of SSID below dir. An image shows its id as a number.
func SSID(t testing.TB, dir string) {
	t.Helper()
	annotations := [][]Object{{{"story_id": 899, "image_order": 1, "youtube_image_id": "1", "storytext": "Another story."}}}
	for n := 5; n >= 1; n-- {
		annotations = append(annotations, []Object{{"story_id": "900", "image_order": n, "youtube_image_id": 700 + n, "storytext": fmt.Sprintf(" Kite scene %d.\n", n)}})
		testenv.WriteFile(t, filepath.Join(dir, "SSID", "SSID_Images", fmt.Sprint(700+n, ".jpg")), string(picture(t, 700+n, false)))
	}
	testenv.WriteFile(t, filepath.Join(dir, "SSID", "SSID_Validation.json"), JSON(t, Object{"annotations": annotations}))
}

// StoryReasoning writes a copy of StoryReasoning below dir. An image shows its number in the
// story, and every other one is a PNG.
func StoryReasoning(t testing.TB, dir string) {
	t.Helper()
	type stored struct {
		Bytes []byte `parquet:"bytes,optional"`
		Path  string `parquet:"path,optional"`
	}
	type row struct {
		ID     string   `parquet:"story_id"`
		Images []stored `parquet:"images,list"`
		Story  string   `parquet:"story"`
	}
	story, other := row{ID: "44"}, row{ID: "4", Images: []stored{{Bytes: picture(t, 999, false)}}, Story: "<gdi image1>Another story.</gdi>"}
	for n := 1; n <= 11; n++ {
		story.Images = append(story.Images, stored{Bytes: picture(t, n, n%2 == 1)})
		story.Story += fmt.Sprintf("<gdi image%d>\n<gdo char1>Ines</gdo> <gda char1>rows</gda>\n\n\n\nto <gdl lm1 lm2>buoy %d</gdl>.\n</gdi>\n\n", n, n)
	}
	Parquet(t, filepath.Join(dir, "StoryReasoning", "data", "train-00000-of-00001.parquet"), []row{other})
	other.ID = "440"
	Parquet(t, filepath.Join(dir, "StoryReasoning", "data", "test-00000-of-00001.parquet"), []row{other, story})
}

// MovieBench writes below dir the film's first image, which shows 301, and the clip of its
// second, whose middle frame shows 15.
func MovieBench(t testing.TB, dir string) {
	t.Helper()
	testenv.WriteFile(t, filepath.Join(dir, "movie", "images", fmt.Sprintf(filmImage+".jpg", 1)), string(picture(t, 301, false)))
	testenv.Video{Seconds: 3.1, Rate: "10", Options: "-c:v mpeg4 -q:v 2 -an"}.Make(t, filepath.Join(dir, "movie", "videos", fmt.Sprintf(filmImage+".avi", 2)))
}

// picture shows a number as a frame of numbered video does.
func picture(t testing.TB, number int, asPNG bool) []byte {
	t.Helper()
	still := image.NewGray(image.Rect(0, 0, 128, 32))
	for i := range still.Pix {
		still.Pix[i] = byte(number >> (i % 128 / 8) & 1 * 255)
	}
	var data bytes.Buffer
	encode := func() error { return jpeg.Encode(&data, still, nil) }
	if asPNG {
		encode = func() error { return png.Encode(&data, still) }
	}
	if err := encode(); err != nil {
		t.Fatal(err)
	}
	return data.Bytes()
}
