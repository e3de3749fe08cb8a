package validate_test

import (
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/benchcut/benchcut/internal/test/releasetest"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/validate"
)

// content is all that a command takes from a release without fault, less the line numbers.
func content(t *testing.T, f files) (all []any) {
	t.Helper()
	rel := open(t, releasetest.Write(t, f))
	wantFindings(t, validate.Release(rel))
	for _, clip := range rel.Clips {
		clip.Pos.Line = 0
		all = append(all, clip)
	}
	for item := range rel.Items() {
		item.Pos.Line = 0
		prompts, err := rel.Prompts(item.Task, "", []release.Item{item})
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, prompts)
	}
	return all
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	utf16 := func(order unicode.Endianness) func(string) string {
		return func(text string) string {
			encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
			return encoded
		}
	}
	replace := func(pairs ...string) func(string) string { return strings.NewReplacer(pairs...).Replace }
	every, lines, tables := []string{".jsonl", ".csv", ".json", ".txt", ".md"}, []string{".jsonl", ".csv", ".json"}, []string{".csv"}
	clean := flawless.with("data/schema/task2_keyframe.schema.json", "{\n\"type\": \"object\"\n}\n")
	want := content(t, clean)
	for _, way := range []struct {
		name  string
		kinds []string
		save  func(string) string
	}{
		{"BOM", every, func(text string) string { return "\ufeff" + text }},
		{"UTF-16LE", every, utf16(unicode.LittleEndian)},
		{"UTF-16BE", every, utf16(unicode.BigEndian)},
		{"CRLF", every, replace("\n", "\r\n")},
		{"blank lines", lines, func(text string) string { return "\n" + strings.ReplaceAll(text, "\n", "\n \n\n") }},
		{"no last newline", lines, strings.TrimSpace},
		{"semicolons", tables, replace(",", ";")},
		{"decimal commas", tables, replace(",65,95", ";65,0;95,00", ",", ";")},
		{"tabs", tables, replace(",", "\t")},
		{"padding", tables, replace(",", " , ", "\n", " \n ")},
		{"empty rows", tables, replace("\n", "\n,,,,\n")},
		{"headers in another case", tables, replace("video_id", "Video ID", "youtube_id", "YouTube_ID", "start_sec", "START_SEC", "dimension", "Dimension")},
		{"a source in another case", lines, replace("youtube,", "YouTube,", `"youtube"`, `"YouTube "`)},
		{"a title", tables, func(text string) string { return "Our clips, second draft\n\n" + text }},
		{"clock times", tables, replace("65,95", "1:05,00:01:35.0")},
		{"a URL for an id", tables, replace("-abcDEF1234", "https://youtu.be/-abcDEF1234?t=65")},
	} {
		t.Run(way.name, func(t *testing.T) {
			saved := files{}
			for name, text := range clean {
				if saved[name] = text; slices.Contains(way.kinds, filepath.Ext(name)) {
					saved[name] = way.save(text)
				}
			}
			if got := content(t, saved); !reflect.DeepEqual(got, want) {
				t.Errorf("read %v\nwant %v", got, want)
			}
		})
	}
}

func TestLinesCountAsInAnEditor(t *testing.T) {
	f := flawless.with(task3, "\ufeff\r\n\r\n{\r\n").with(videos, "Clips\r\n\r\n", flawless[videos], "d,youtube,\"a\nnote\",0,1\n\ne,youtube,-abcDEF1234,2,1\n")
	wantFindings(t, f.check(t), "error syntax task3_causal.jsonl:3:", "error bad-youtube-id videos.csv:5:", "error bad-span videos.csv:8:")
}
