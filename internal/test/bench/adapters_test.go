//go:build peers

package bench

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/test/releasetest"
	"github.com/benchcut/benchcut/release"
)

// BenchmarkFullRelease reads an invented release with as many questions and videos as each
// published one has.
func BenchmarkFullRelease(b *testing.B) {
	for _, full := range []struct {
		name      string
		questions int
		write     func(*testing.B, prose) string
	}{
		{"socialiq", 8817, fullSocialIQ},
		{"r3-fdt", 41529, fullFDT},
		{"multivation", 16092, fullMultivation},
	} {
		b.Run(full.name, func(b *testing.B) {
			dir := full.write(b, prose{rand.New(rand.NewPCG(1, 2))})
			for _, command := range []string{"validate", "stats"} {
				b.Run(command, func(b *testing.B) {
					program, took := binary(b), cost{}
					for b.Loop() {
						var out strings.Builder
						cmd := exec.Command(program, command, dir, "--json")
						cmd.Stdout = &out
						took = measure(b, cmd)
						var read struct{ Items int }
						if err := json.Unmarshal([]byte(out.String()), &read); err != nil || read.Items != full.questions {
							b.Fatalf("read %d questions, want %d: %v", read.Items, full.questions, err)
						}
					}
					b.ReportMetric(took.wall.Seconds(), "s")
					b.ReportMetric(took.cpu.Seconds(), "cpu-s")
					b.ReportMetric(took.peakMB, "peak-MB")
				})
			}
		})
	}
}

// prose makes text that neither repeats nor compresses to nothing.
type prose struct{ *rand.Rand }

func (p prose) sentence(words int) string {
	var text []byte
	for range words {
		for range 2 + p.IntN(6) {
			text = append(text, byte('a'+p.IntN(26)))
		}
		text = append(text, ' ')
	}
	return string(text[:len(text)-1]) + "."
}

func fullSocialIQ(b *testing.B, p prose) string {
	files, trims := map[string]string{}, map[string]float64{}
	for split, rows := range map[string]int{"train": 6159, "val": 943, "test": 1715} {
		var lines []releasetest.Object
		for n := range rows {
			video, answer := fmt.Sprintf("%.2s-%08d", split, n/7), p.IntN(4)
			if trims[video] = 59.98; split == "test" {
				answer = -1
			}
			lines = append(lines, releasetest.SocialIQRow(video, fmt.Sprint("_q", n%7, "_0"), p.sentence(10), answer))
		}
		files["qa/qa_"+split+".json"] = releasetest.Lines(b, lines...)
	}
	files["trims.json"] = releasetest.JSON(b, trims)
	return releasetest.Write(b, files)
}

func fullFDT(b *testing.B, p prose) string {
	const videos = 2812
	var durations strings.Builder
	for n := range videos {
		fmt.Fprintf(&durations, "film-%06d,%d\n", n, 90+n%60)
	}
	dir := releasetest.Write(b, map[string]string{"videos_and_durations.csv": "videoid,duration\n" + durations.String()})
	rows := make([]releasetest.FDTRow, 41529)
	for n := range rows {
		rows[n] = releasetest.FDTRow{QID: int64(n), Video: fmt.Sprintf("film-%06d.mp4", n%videos), Question: p.sentence(18), Answer: p.Int64N(5)}
		for range 5 {
			rows[n].Options = append(rows[n].Options, p.sentence(15))
		}
	}
	releasetest.Parquet(b, filepath.Join(dir, "qas.parquet"), rows)
	return dir
}

// fullMultivation gives every story a mapping, which is the most work.
func fullMultivation(b *testing.B, p prose) string {
	const storyCount, pointCount = 1000, 4023
	var stories []releasetest.Object
	mappings := releasetest.Object{}
	for id := range storyCount {
		points, recipes := releasetest.Object{}, releasetest.Object{}
		var numbers, positions []int
		var images []string
		for n := id; n < pointCount; n += storyCount {
			for range 2 {
				positions, numbers = append(positions, len(numbers)), append(numbers, len(numbers)+2)
				images = append(images, fmt.Sprintf("Datasets/storyreasoning_images/%d_image_%d.jpg", id, len(numbers)+1))
			}
			key := fmt.Sprint(id, "_", len(points)+1)
			point := releasetest.Point(key, release.Letter(p.IntN(8)), release.Letter(p.IntN(16)), images)
			for _, field := range []string{"maslow", "maslow_std", "reiss", "reiss_std"} {
				options := point[field+"_options"].([]string)
				for i := range options {
					options[i] = release.Letter(i) + ": " + p.sentence(16)
				}
			}
			points[key], recipes[key] = point, releasetest.Object{"included_positions": positions}
		}
		stories = append(stories, releasetest.Object{"global_id": id, "dataset": "storyreasoning", "questions": points})
		mappings[fmt.Sprint(id)] = releasetest.Object{
			"dataset": "storyreasoning", "source_story_id": id, "num_frames": len(numbers),
			"source_image_numbers": numbers, "benchmark_image_orders": numbers, "question_context_format": recipes,
		}
	}
	return releasetest.Write(b, map[string]string{
		"data/multivationbench.json":                releasetest.JSON(b, stories),
		"data/mappings/storyreasoning_mapping.json": releasetest.JSON(b, mappings),
	})
}
