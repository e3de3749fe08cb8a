package cliplist

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/benchcut/benchcut/internal/test/releasetest"
	"github.com/benchcut/benchcut/release"
)

func TestTableAndJSONLinesGiveTheSameClips(t *testing.T) {
	const lines = `{"video_id":"b","url":"https://www.youtube.com/watch?v=-abcDEF1234","start_sec":"1:05","end_sec":65.1,"source":"social_iq_2.0"}
{"video_id":7,"url":"https://example.org/v.mp4","start_sec":0.3,"end_sec":1e1}
{"video_id":"c","youtube_id":null,"start_sec":0,"end_sec":30}`
	const table = "video_id,url,start_sec,end_sec,source\nb,youtu.be/-abcDEF1234,1:05,65.1,Social_IQ_2.0\n7,https://example.org/v.mp4,.3,10\nc,NA,0,30\n"
	const want = "7 https://example.org/v.mp4 300ms-10s false false;b -abcDEF1234 1m5s-1m5.1s true false;c  0s-30s false true;"
	for name, text := range map[string]string{"list.jsonl": lines, "lines.txt": lines, "list.csv": table, "table.txt": table} {
		dir := releasetest.Write(t, map[string]string{name: text})
		for _, path := range []string{dir, filepath.Join(dir, name)} {
			rel, got := releasetest.Open(t, Adapter, path, release.Options{}), ""
			releasetest.WantFindings(t, rel)
			for _, c := range rel.Clips {
				got += fmt.Sprintf("%s %s %v-%v %v %v;", c.ID, c.YouTubeID+c.URL, c.Start, c.End, c.FromExcerpt, c.Withheld)
			}
			if got != want {
				t.Errorf("%s gives %s", name, got)
			}
		}
	}
}

func TestCaptionsAreKeptAndOtherColumnsAreNamed(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"list.csv": {
			"Video ID,file,start_sec,end_sec,Caption,notes,\na,v.mp4,0,1,\" A dog, running \",x\nb,v.mp4,1,2, \n",
			`["A dog, running"] [] ["notes"]`,
		},
		"list.jsonl": {
			`{"video_id":"a","file":"v.mp4","start_sec":0,"end_sec":1,"caption":["One",null,"Two","One"]}
{"video_id":"b","file":"v.mp4","start_sec":1,"end_sec":2,"caption":1984,"tags":[]}`,
			`["One" "Two"] ["1984"] ["tags"]`,
		},
		"words.csv": {"video_id,file,start_sec,end_sec,caption\na,v.mp4,0,1,None\nb,v.mp4,1,2,NA\n", `["None"] ["NA"] []`},
		"words.jsonl": {
			`{"video_id":"a","file":"v.mp4","start_sec":0,"end_sec":1,"caption":["null","N/A","nan"]}
{"video_id":"b","file":"v.mp4","start_sec":1,"end_sec":2,"caption":null}`,
			`["null" "N/A" "nan"] [] []`,
		},
		"odd.jsonl": {
			`{"video_id":"a","file":"v.mp4","start_sec":0,"end_sec":1,"caption":{"en":"One"}}
{"video_id":"b","file":"v.mp4","start_sec":1,"end_sec":2}`,
			`[] [] ["caption"]`,
		},
	} {
		rel := releasetest.Open(t, Adapter, releasetest.Write(t, map[string]string{name: c.text}), release.Options{})
		releasetest.WantFindings(t, rel)
		ignored, err := rel.Benchmark.(release.ColumnIgnorer).IgnoredColumns()
		if got := fmt.Sprintf("%q %q %q", rel.Clips[0].Captions, rel.Clips[1].Captions, ignored); err != nil || got != c.want {
			t.Errorf("%s gives %s, %v", name, got, err)
		}
	}
}
