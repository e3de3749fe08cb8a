package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/author/annotate"
	"github.com/benchcut/benchcut/internal/author/label"
	"github.com/benchcut/benchcut/internal/demo/standin"
	"github.com/benchcut/benchcut/internal/test/annotatetest"
	"github.com/benchcut/benchcut/internal/test/drafttest"
	"github.com/benchcut/benchcut/internal/test/modeltest"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
)

// shellBlocks are the commands of a page of the manual.
func shellBlocks(t *testing.T, page string) (blocks []string) {
	t.Helper()
	text := testenv.ReadFile(t, filepath.Join("../../docs", page))
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(text, -1) {
		blocks = append(blocks, block[1])
	}
	return blocks
}

// shellScript prepares a script in which benchcut is this program.
func shellScript(t *testing.T, dir, script string) *exec.Cmd {
	t.Helper()
	cmd := command(t)
	cmd.Args = []string{"sh", "-ec", `benchcut() { "$0" "$@"; }` + "\n" + script, cmd.Path}
	cmd.Path, cmd.Dir = testenv.Tool(t, "sh"), dir
	return cmd
}

func TestFromFootageToAPublishedBenchmarkAndBack(t *testing.T) {
	t.Parallel()
	author, user := t.TempDir(), t.TempDir()
	testenv.Video{Seconds: 34, Rate: "10"}.Make(t, filepath.Join(author, "footage", "kitchen.mp4"))
	captions := "WEBVTT\n"
	for second := 1; second < 33; second += 2 {
		captions += fmt.Sprintf("\n00:00:%02d.050 --> 00:00:%02d.750\nThis is line %d.\n", second, second+1, second)
	}
	testenv.WriteFile(t, filepath.Join(author, "footage", "kitchen.en.vtt"), captions)

	dir, printed := author, ""
	endpoint := drafttest.Serve(t, drafttest.Good).URL
	for _, block := range shellBlocks(t, "authoring.md") {
		if strings.HasPrefix(block, "benchcut annotate") {
			for line := range strings.Lines(block) {
				acceptEveryDraft(t, dir, strings.Fields(line)[1:])
			}
			continue
		}
		if strings.HasPrefix(block, "benchcut build upload") { // a user has nothing but the upload
			if err := os.Rename(filepath.Join(author, "upload"), filepath.Join(user, "upload")); err != nil {
				t.Fatal(err)
			}
			dir, endpoint = user, modeltest.Answering(t, func(standin.Message) string { return "###A###" }).URL
		}
		cmd := shellScript(t, dir, block)
		cmd.Env = append(cmd.Env, "OPENAI_BASE_URL="+endpoint, "OPENAI_API_KEY=a-key-for-the-stand-in")
		printed += finish(t, 0, cmd).stdout
	}
	t.Log(printed)

	card := testenv.ReadFile(t, filepath.Join(user, "upload", "README.md"))
	testenv.Contains(t, card, "# Kitchen Talk", "A model wrote it, and people confirmed it", "2 raters", "middle-time")
	records := testenv.ReadFile(t, filepath.Join(user, "upload", "data", "task1_scoring.jsonl"))
	if strings.Contains(card+records, "rater-one") {
		t.Error("a rater's name was published")
	}

	// Every option of Task 2 is, in the user's build, the frame of the author's recording at that time.
	items, rightA := 0, 0
	for line := range strings.Lines(testenv.ReadFile(t, filepath.Join(user, "upload", "data", "task2_keyframe.jsonl"))) {
		item := decodeJSON[struct {
			Video struct {
				ID    string          `json:"video_id"`
				Start release.Seconds `json:"start_sec"`
			}
			Options []release.Seconds `json:"options_sec"`
			Answer  string
		}](t, line)
		if items++; item.Answer == "A" {
			rightA++
		}
		for _, at := range item.Options {
			still := filepath.Join(user, "rebuilt", "frames", item.Video.ID, fmt.Sprintf("%06d.jpg", at.Duration().Milliseconds()))
			if got, want := testenv.StillNumber(t, still), int((item.Video.Start+at).Duration()/(100*time.Millisecond)); got != want {
				t.Errorf("%s shows frame %d, want %d", still, got, want)
			}
		}
	}
	score := fmt.Sprintf("%.1f", 100*float64(rightA)/float64(items))
	testenv.Contains(t, testenv.ReadFile(t, filepath.Join(user, "rebuilt", "report", "report.md")), "Kitchen Talk", "my-model", score)
}

// acceptEveryDraft plays a rater, against the real server.
func acceptEveryDraft(t *testing.T, dir string, args []string) {
	t.Helper()
	server := command(t, args...)
	server.Dir, server.Stderr = dir, t.Output()
	stdout, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	address, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		t.Fatal(err)
	}
	annotatetest.Client{T: t, URL: strings.TrimSpace(address)}.AnswerAll(func(v annotate.View) label.Sheet { return v.Offered })
	if err := errors.Join(server.Process.Signal(os.Interrupt), server.Wait()); err != nil {
		t.Fatal(err)
	}
}
