package pack

import (
	"archive/tar"
	"bytes"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/benchcut/benchcut/internal/build"
	"github.com/benchcut/benchcut/internal/build/cut"
	"github.com/benchcut/benchcut/internal/model/request"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

const openQuestion = "item: {id: .id, question: '\"What is shown?\"', answer: .said}\n"

func tarMembers(t *testing.T, shard string) map[string]string {
	t.Helper()
	members := map[string]string{}
	reader := tar.NewReader(strings.NewReader(shard))
	for header, err := reader.Next(); err == nil; header, err = reader.Next() {
		data, _ := io.ReadAll(reader) // from memory
		members[header.Name] = string(data)
	}
	return members
}

func parquetRows[T any](t *testing.T, file string) []T {
	t.Helper()
	rows, err := parquet.Read[T](strings.NewReader(file), int64(len(file)))
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

// Every format holds the very sound, video and system message that eval would send.
func TestEveryFormatTakesEveryInput(t *testing.T) {
	t.Parallel()
	out := recipeBuild(t, openQuestion, build.Options{Frames: 1})
	asked := request.Options{WithVideo: true, WithAudio: true, System: "Be brief."}
	requests := batchRequests(t, packed(t, out, formatOpenAI, asked))
	want := requests[slices.Min(slices.Collect(maps.Keys(requests)))]
	if !bytes.HasPrefix(want.Sound, []byte("RIFF")) || string(want.Video) != testenv.ReadFile(t, filepath.Join(out, "videos", "a.mp4")) {
		t.Fatalf("the batch has %d bytes of sound and %d of video", len(want.Sound), len(want.Video))
	}

	row := parquetRows[sample](t, packFiles(t, packed(t, out, formatParquet, asked))["test-00000-of-00001.parquet"])[0]
	if !bytes.Equal(row.Audio.Bytes, want.Sound) || !bytes.Equal(row.Video.Bytes, want.Video) || row.System != want.System {
		t.Errorf("the Parquet row has other inputs: %+v", row.About)
	}
	if row.Labels != `{"action":"cooking"}` || !slices.Equal(row.Captions, []string{"Who? A cook"}) || row.Answer != "Who? A cook" {
		t.Errorf("the Parquet row says %+v", row.About)
	}
	members := tarMembers(t, packFiles(t, packed(t, out, formatWebDataset, asked))["test-00000-of-00001.tar"])
	if members["00000000.wav"] != string(want.Sound) || members["00000000.mp4"] != string(want.Video) {
		t.Error("the shard has other sound or video")
	}
	testenv.Contains(t, members["00000000.json"], `"system":"Be brief."`, `{"type":"video","video":"mp4"}`, "cooking")

	for format, index := range map[string]string{formatInspect: "dataset.jsonl", formatLMMsEval: "benchcut_mine_qa.jsonl", formatShareGPT: "train.jsonl"} {
		dir := packed(t, out, format, asked)
		files := packFiles(t, dir)
		first, _, _ := strings.Cut(files[index], "\n")
		named := 0
		for name, content := range files {
			if strings.Contains(first, name) && (content == string(want.Sound) || content == string(want.Video)) {
				named++
			}
		}
		if testenv.Contains(t, first, "Be brief."); named != 2 {
			t.Errorf("%s names %d of the two files: %s", format, named, first)
		}
		if format == formatShareGPT {
			testenv.Contains(t, first, "<video>", "<audio>")
			wantFullMarks(t, dir)
		}
	}

	dir := packed(t, out, formatInspect, request.Options{Frames: 4, Detail: "low"})
	var frames []int
	for _, part := range decodeEach[struct{ Input []message }](t, packFiles(t, dir)["dataset.jsonl"], true)[1].Input[0].Content {
		if part.Image != "" && part.Detail == "low" {
			frames = append(frames, testenv.StillNumber(t, filepath.Join(dir, part.Image)))
		}
	}
	wantNumbers(t, "the second clip", frames, []int{22, 24, 26, 28})
}

func TestClipsWithoutQuestions(t *testing.T) {
	t.Parallel()
	out := recipeBuild(t, "", build.Options{})
	clip := testenv.ReadFile(t, filepath.Join(out, "videos", "b.mp4"))

	files := packFiles(t, packedWith(t, out, Options{Format: formatWebDataset, ShardBytes: 2000}))
	members := tarMembers(t, files["00001.tar"])
	if len(members) != 3 || members["000000001.mp4"] != clip || members["000000001.txt"] != "A boat" {
		t.Errorf("the second shard has %d members, and the caption %q", len(members), members["000000001.txt"])
	}
	testenv.Contains(t, members["000000001.json"], `"clip_id":"b","start":2.0,"end":3.0,"labels":{"action":"rowing"}`)
	if about := parquetRows[ClipAbout](t, files["00001.parquet"]); len(about) != 1 || about[0].Key != "000000001" {
		t.Errorf("the shard's metadata is %+v", about)
	}

	rows := parquetRows[mp4Row](t, packFiles(t, packed(t, out, formatParquet, request.Options{}))["00000.parquet"])
	if len(rows) != 2 || string(rows[1].Data) != clip || rows[1].Text != "A boat" || rows[1].LabelsText != `{"action":"rowing"}` {
		t.Errorf("%d rows, the last %+v", len(rows), rows[len(rows)-1].ClipAbout)
	}
	testenv.Contains(t, refusal(t, out, Options{Format: formatShareGPT}), "parquet or webdataset packs the clips")
	testenv.Contains(t, refusal(t, out, Options{Format: formatParquet, RequestOptions: request.Options{Frames: 3}}), "packed as a dataset")
}

func TestAudioClipsAreInAColumnOfTheirFormat(t *testing.T) {
	t.Parallel()
	out := recipeBuild(t, "", build.Options{Audio: new(cut.AudioFormat)})
	clips, _ := filepath.Glob(filepath.Join(out, "*", "b.wav"))
	rows := parquetRows[wavRow](t, packFiles(t, packed(t, out, formatParquet, request.Options{}))["00000.parquet"])
	if len(clips) != 1 || len(rows) != 2 || string(rows[1].Data) != testenv.ReadFile(t, clips[0]) {
		t.Errorf("none of %d rows holds the clip %q", len(rows), clips)
	}
}
