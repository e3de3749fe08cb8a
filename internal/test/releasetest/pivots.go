package releasetest

import (
	"bufio"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// PivotsScores writes a release of n Task 1 records of about 1 KB, as PIVOTSBench's are: four to
// a clip, in both directions. One score in every evidenceEvery has an evidence time and cues.
func PivotsScores(t testing.TB, n, evidenceEvery int) string {
	t.Helper()
	dir := Write(t, map[string]string{"data/task1_scoring.jsonl": ""})
	file, err := os.Create(filepath.Join(dir, "data", "task1_scoring.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	w, random := bufio.NewWriter(file), rand.New(rand.NewPCG(1, 2))
	people := [][2]string{{"Host", "Guest"}, {"Guest", "Host"}, {"Host", "Old Cook"}, {"Old Cook", "Host"}}
	slug := strings.NewReplacer(" ", "_")
	for i := range n {
		upload, pair := fmt.Sprintf("v%010d", i/4), people[i%4]
		fmt.Fprintf(w, `{"item_id":"%[1]s_0_30s__%[2]s","video":{"video_id":"%[1]s_0_30s","source":"youtube","youtube_id":"%[1]s","start_sec":0,"end_sec":30,`+
			`"clip_file":"%[1]s_0_30s.mp4","transcript_file":"%[1]s.txt"},"subject":"%[3]s","target":"%[4]s","tone":"neutral","scores":{`,
			upload, slug.Replace(strings.ToLower(pair[0]+"__"+pair[1])), pair[0], pair[1])
		for d, key := range "PIVOTS" {
			at, cues := "null", ""
			if (6*i+d)%evidenceEvery == 0 {
				order := random.Perm(10)
				at, cues = fmt.Sprint(float64(random.IntN(300))/10), fmt.Sprintf(`"%c","%c"`, 'A'+order[0], 'A'+order[1])
			}
			fmt.Fprintf(w, `%.*s"%c":{"score":%d,"timestamp_sec":%s,"cues":[%s],"rationale":"The %s answers every question at once and keeps looking up (note %d)."}`,
				d, ",", key, random.IntN(5)-2, at, cues, pair[0], random.Uint32())
		}
		fmt.Fprintln(w, "}}")
	}
	if err := errors.Join(w.Flush(), file.Close()); err != nil {
		t.Fatal(err)
	}
	return dir
}
