package validate_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/test/releasetest"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/benchmarks"
	"github.com/benchcut/benchcut/validate"
)

const (
	task1    = "data/task1_scoring.jsonl"
	task2    = "data/task2_keyframe.jsonl"
	task3    = "data/task3_causal.jsonl"
	videos   = "data/videos.csv"
	scores   = "data/stats/score_distribution.csv"
	template = "prompts/task1_separate.txt"

	video     = `"video":{"video_id":"c","source":"youtube","youtube_id":"-abcDEF1234","start_sec":65,"end_sec":95}`
	rest      = `"I":{"score":0},"V":{"score":0},"O":{"score":0},"T":{"score":0},"S":{"score":null}}}` + "\n"
	annToZoe  = `{"item_id":"c__ann__zoë",` + video + `,"subject":"Ann","target":"Zoë","scores":{"P":{"score":1,"timestamp_sec":12.5,"cues":["F","H"]},` + rest
	zoeToAnn  = `{"item_id":"c__zoë__ann",` + video + `,"subject":"Zoë","target":"Ann","scores":{"P":{"score":-1,"timestamp_sec":15},` + rest
	keyFrame  = `{"item_id":"c__ann__zoë__P",` + video + `,"subject":"Ann","target":"Zoë","dimension":"P","score":1,"options_sec":[17.5,12.5,2.5,22.5,7.5],"answer":"B"}` + "\n"
	keyFrame2 = `{"item_id":"c__zoë__ann__P",` + video + `,"subject":"Zoë","target":"Ann","dimension":"P","options_sec":[5,10,15,20,25],"answer":"C"}` + "\n"
	causal    = `{"item_id":"c__ann__zoë__P__cues",` + video + `,"subject":"Ann","target":"Zoë","dimension":"P","score":1,"frame_sec":12.5,"options":["C","F","G","H","J"],"answer":["B","D"]}` + "\n"
)

// files are a release's, by name.
type files map[string]string

// flawless has no finding at all.
var flawless = files{
	task1: annToZoe + zoeToAnn, task2: keyFrame, task3: causal,
	videos:                       "video_id,source,youtube_id,start_sec,end_sec\nc,youtube,-abcDEF1234,65,95\n",
	scores:                       "dimension,-2,-1,0,1,2,total\nP,0,1,0,1,0,2\n",
	template:                     "{definition}\n{transcript}\n{question}\n",
	"prompts/task2_keyframe.txt": "{question}\n", "prompts/task3_causal.txt": "{question} {options}\n", "prompts/pivots_definition.md": "Six dimensions.\n",
}

// with gives a copy in which a file has other text, or with none is gone.
func (f files) with(name string, text ...string) files {
	changed := maps.Clone(f)
	if changed[name] = strings.Join(text, ""); len(text) == 0 {
		delete(changed, name)
	}
	return changed
}

// edit replaces the first old in a file.
func (f files) edit(name, old, text string) files {
	if !strings.Contains(f[name], old) {
		panic(name + " has no " + old)
	}
	return f.with(name, strings.Replace(f[name], old, text, 1))
}

func list(rows ...string) files {
	return files{"videos.csv": "video_id,youtube_id,start_sec,end_sec,url,source,clip_file,transcript_file\n" + strings.Join(rows, "\n")}
}

func open(t *testing.T, path string) *release.Release {
	t.Helper()
	rel, err := benchmarks.Open(path, release.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return rel
}

func (f files) check(t *testing.T) *validate.Report {
	t.Helper()
	return validate.Release(open(t, releasetest.Write(t, f)))
}

// wantFindings wants exactly these, in order. Each is the start of "severity rule file:line: field: message".
func wantFindings(t *testing.T, report *validate.Report, wanted ...string) {
	t.Helper()
	var found []string
	same := len(report.Findings) == len(wanted)
	for i, f := range report.Findings {
		found = append(found, fmt.Sprintf("%s %s %s", f.Severity, f.Rule, strings.TrimPrefix(f.String(), "data/")))
		same = same && strings.HasPrefix(found[i], wanted[i])
	}
	if !same {
		t.Errorf("found:\n%s\nwant:\n%s", strings.Join(found, "\n"), strings.Join(wanted, "\n"))
	}
}
