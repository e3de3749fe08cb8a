package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/demo/standin"
	"github.com/benchcut/benchcut/internal/test/drafttest"
	"github.com/benchcut/benchcut/internal/test/modeltest"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
)

// A codeBlock is a fenced block of the manual. In the guide, an sh block is run, and a text block
// is a part of what the block before it prints, where "…" stands for anything. A comment on the
// line above a block says more:
//
//	<!-- file: PATH -->       the reader saves the block as that file
//	<!-- exit: CODE -->       the commands end with that code
//	<!-- not run: REASON -->  a test cannot run the commands
type codeBlock struct {
	place          string // page:line
	language, text string
	mark, value    string // of the comment
}

var fencedBlock = regexp.MustCompile("(?m)^(?:<!-- ([a-z ]+): (.*) -->\n)?```(\\w*)\n((?s).*?)^```$")

func codeBlocks(t *testing.T, page string) (blocks []codeBlock) {
	t.Helper()
	text := testenv.ReadFile(t, page)
	for _, at := range fencedBlock.FindAllStringIndex(text, -1) {
		parts := fencedBlock.FindStringSubmatch(text[at[0]:at[1]])
		blocks = append(blocks, codeBlock{
			place: fmt.Sprintf("%s:%d", filepath.Base(page), 1+strings.Count(text[:at[0]], "\n")),
			mark:  parts[1], value: parts[2], language: parts[3], text: parts[4],
		})
	}
	return blocks
}

func guideBlocks(t *testing.T) (blocks []codeBlock) {
	t.Helper()
	pages, err := filepath.Glob("../../docs/guide/*.md")
	if err != nil || len(pages) == 0 {
		t.Fatalf("the guide has no pages: %v", err)
	}
	for _, page := range pages {
		blocks = append(blocks, codeBlocks(t, page)...)
	}
	return blocks
}

// A guideReader types the guide's commands into one shell.
type guideReader struct {
	t              *testing.T
	dir            string // where the last block left the shell
	model, drafter string // the endpoints of the stand-ins
	printed        string // by the last block, on both streams
}

func (r *guideReader) follow(block codeBlock) {
	switch {
	case block.mark == "not run":
		r.printed = ""
	case block.mark == "file":
		testenv.WriteFile(r.t, filepath.Join(r.dir, block.value), block.text)
	case block.language == "text":
		if line, lacks := lackingLine(r.printed, block.text); lacks {
			r.t.Errorf("%s shows %q, but the commands printed:\n%s", block.place, line, r.printed)
		}
	case block.language != "sh":
		r.t.Errorf("%s is neither commands, their output nor a file", block.place)
	case strings.HasPrefix(block.text, "benchcut annotate"):
		r.printed = ""
		for line := range strings.Lines(block.text) {
			acceptEveryDraft(r.t, r.dir, strings.Fields(line)[1:])
		}
	default:
		r.run(block)
	}
}

func (r *guideReader) run(block codeBlock) {
	code := 0
	if block.mark != "" {
		var err error
		if code, err = strconv.Atoi(block.value); block.mark != "exit" || err != nil {
			r.t.Fatalf("%s has the unknown mark %q", block.place, block.mark+": "+block.value)
		}
	}
	endpoint := r.model
	if strings.HasPrefix(block.text, "benchcut draft") {
		endpoint = r.drafter
	}
	lastDir := filepath.Join(r.t.TempDir(), "pwd")
	cmd := shellScript(r.t, r.dir, "exec 2>&1\ntrap 'pwd >\"$LAST_DIR\"' EXIT\n"+block.text)
	cmd.Env = append(cmd.Env, "BENCHCUT_BASE_URL="+endpoint, "LAST_DIR="+lastDir, "LC_ALL=C")
	r.printed = finish(r.t, code, cmd).stdout
	r.dir = strings.TrimSpace(testenv.ReadFile(r.t, lastDir))
	r.t.Logf("%s\n%s%s", block.place, block.text, r.printed)
}

// lackingLine is the first line of shown that printed does not have, in that order. The width of
// spaces does not count.
func lackingLine(printed, shown string) (line string, lacks bool) {
	squeeze := func(s string) string { return strings.Join(strings.Fields(s), " ") }
	rest := strings.Split(printed, "\n")
	for line := range strings.Lines(shown) {
		if line = squeeze(line); line == "" || line == "…" {
			continue
		}
		pieces := strings.Split(line, "…")
		for i, piece := range pieces {
			pieces[i] = regexp.QuoteMeta(strings.TrimSpace(piece))
		}
		pattern := regexp.MustCompile("^" + strings.Join(pieces, ".*") + "$")
		at := slices.IndexFunc(rest, func(s string) bool { return pattern.MatchString(squeeze(s)) })
		if at < 0 {
			return line, true
		}
		rest = rest[at+1:]
	}
	return "", false
}

func TestShownOutputMustHaveBeenPrinted(t *testing.T) {
	const printed = "Wrote a.jpg\n3 clips:   2 ok (2 built now)\nDone\n"
	for shown, want := range map[string]bool{
		"3 clips: 2 ok (2 built now)\n": false,
		"… a.jpg\n…\n3 clips: … now)\n": false,
		"3 clips: 2 ok\n":               true,
		"… 3 ok …\n":                    true,
		"Done\nWrote a.jpg\n":           true,
		"Done\nDone\n":                  true,
	} {
		if _, lacks := lackingLine(printed, shown); lacks != want {
			t.Errorf("%q is lacking: %v, want %v", shown, lacks, want)
		}
	}
}

func TestTheGuideWordForWord(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	reader := guideReader{
		t: t, dir: home,
		model:   modeltest.Answering(t, func(standin.Message) string { return "###B###" }).URL,
		drafter: drafttest.Serve(t, drafttest.Good).URL,
	}
	demoPrinted := ""
	for _, block := range guideBlocks(t) {
		reader.follow(block)
		if block.text == "benchcut demo\n" {
			demoPrinted = reader.printed
		}
	}
	checkReadmeTable(t, demoPrinted)

	demo, elsewhere := filepath.Join(home, "benchcut-demo"), filepath.Join(home, "elsewhere")
	checkTask2(t, filepath.Join(demo, "release"), filepath.Join(demo, "my-build"))
	checkTask2(t, filepath.Join(elsewhere, "kitchen-talk"), filepath.Join(elsewhere, "rebuilt"))

	card := testenv.ReadFile(t, filepath.Join(elsewhere, "kitchen-talk", "README.md"))
	testenv.Contains(t, card, "# Kitchen Talk", "A model wrote it, and people confirmed it", "2 raters", "middle-time")
	records := testenv.ReadFile(t, filepath.Join(elsewhere, "kitchen-talk", "data", "task1_scoring.jsonl"))
	if strings.Contains(card+records, "rater-one") {
		t.Error("a rater's name was published")
	}
	testenv.Contains(t, testenv.ReadFile(t, filepath.Join(elsewhere, "rebuilt", "report", "report.md")), "Kitchen Talk")
}

func checkReadmeTable(t *testing.T, demoPrinted string) {
	t.Helper()
	readme := codeBlocks(t, "../../README.md")
	table := slices.IndexFunc(readme, func(b codeBlock) bool { return strings.Contains(b.text, "| stand-in") })
	if table < 0 {
		t.Fatal("the README has no table of the demo")
	}
	if line, lacks := lackingLine(demoPrinted, readme[table].text); lacks {
		t.Errorf("%s shows %q, but the demo printed:\n%s", readme[table].place, line, demoPrinted)
	}
}

// checkTask2 checks that every option in the build is the frame of the demo's video at that time,
// and that the report has the score of a model that always answers B.
func checkTask2(t *testing.T, root, out string) {
	t.Helper()
	const framesPerSecond = 30
	items, right := 0, 0
	for line := range strings.Lines(testenv.ReadFile(t, filepath.Join(root, "data", "task2_keyframe.jsonl"))) {
		item := decodeJSON[struct {
			Video struct {
				ID    string          `json:"video_id"`
				Start release.Seconds `json:"start_sec"`
			}
			Options []release.Seconds `json:"options_sec"`
			Answer  string
		}](t, line)
		if item.Video.ID == "garden_withheld" {
			continue
		}
		if items++; item.Answer == "B" {
			right++
		}
		for _, at := range item.Options {
			still := filepath.Join(out, "frames", item.Video.ID, fmt.Sprintf("%06d.jpg", at.Duration().Milliseconds()))
			want := int((item.Video.Start + at).Duration() * framesPerSecond / time.Second)
			if got := testenv.StillNumber(t, still); got != want {
				t.Errorf("%s shows frame %d, want %d", still, got, want)
			}
		}
	}
	report := testenv.ReadFile(t, filepath.Join(out, "report", "report.md"))
	row := fmt.Sprintf("## Task 2: …\n| my-model | %.2f …\n", 100*float64(right)/float64(items))
	if line, lacks := lackingLine(strings.ReplaceAll(report, "**", ""), row); lacks {
		t.Errorf("the report lacks %q:\n%s", line, report)
	}
}

// A new block that is not run has to be added here, so that the guide cannot slip out of its test.
func TestFewBlocksOfTheGuideAreNotRun(t *testing.T) {
	want := []string{"make ffmpeg", "python3 -m", "make dist", "docker build", "git clone", "export OPENAI_API_KEY=..."}
	var got []string
	for _, block := range guideBlocks(t) {
		if block.mark == "not run" {
			got = append(got, strings.Join(strings.Fields(block.text)[:2], " "))
			t.Logf("%s is not run: %s", block.place, block.value)
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("the blocks that are not run start with %q, want %q", got, want)
	}
}

var benchcutCall = regexp.MustCompile(`(?m)(?:^|[ /])benchcut ([a-z][^>|\n]*)`)

func TestCommandsThatAreNotRunHaveRealFlags(t *testing.T) {
	blocks := slices.DeleteFunc(guideBlocks(t), func(b codeBlock) bool { return b.mark != "not run" })
	calls := 0
	for _, block := range append(blocks, codeBlocks(t, "../../README.md")...) {
		if block.language != "sh" {
			continue
		}
		for line := range strings.Lines(block.text) {
			line, _, _ = strings.Cut(line, "#")
			if call := benchcutCall.FindStringSubmatch(line); call != nil {
				calls++
				if err := parseCall(strings.Fields(call[1])); err != nil {
					t.Errorf("%s: benchcut %s: %v", block.place, call[1], err)
				}
			}
		}
	}
	if calls == 0 {
		t.Error("no command was found")
	}
}

func parseCall(args []string) error {
	cmd, args, err := newRootCommand().Find(args)
	if err != nil {
		return err
	}
	if err := cmd.ParseFlags(args); err != nil {
		return err
	}
	return errors.Join(cmd.ValidateArgs(cmd.Flags().Args()), cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
}

var (
	codeSpan     = regexp.MustCompile("`[^`]*`")
	linkTarget   = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	headingLine  = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchors = regexp.MustCompile(`[^\pL\pN _-]`)
)

// prose is a page without its fenced blocks.
func prose(t *testing.T, page string) string {
	t.Helper()
	return fencedBlock.ReplaceAllString(testenv.ReadFile(t, page), "")
}

// anchors are the names that GitHub gives a page's headings.
func anchors(t *testing.T, page string) (names []string) {
	t.Helper()
	seen := map[string]int{}
	for _, heading := range headingLine.FindAllStringSubmatch(prose(t, page), -1) {
		name := strings.ReplaceAll(notInAnchors.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-")
		if seen[name]++; seen[name] > 1 {
			name += "-" + strconv.Itoa(seen[name]-1)
		}
		names = append(names, name)
	}
	return names
}

func TestEveryLinkOfTheManualResolves(t *testing.T) {
	const index = "../../docs/README.md"
	var manual []string
	err := filepath.WalkDir(filepath.Dir(index), func(path string, _ fs.DirEntry, err error) error {
		if filepath.Ext(path) == ".md" {
			manual = append(manual, path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	indexed := map[string]bool{filepath.Clean(index): true}
	for _, page := range append([]string{"../../README.md", "../../CHANGELOG.md"}, manual...) {
		for _, link := range linkTarget.FindAllStringSubmatch(codeSpan.ReplaceAllString(prose(t, page), ""), -1) {
			if strings.Contains(link[1], "://") {
				continue
			}
			path, anchor, _ := strings.Cut(link[1], "#")
			target := filepath.Join(filepath.Dir(page), cmp.Or(path, filepath.Base(page)))
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s links to %s, which does not exist", page, link[1])
			} else if anchor != "" && !slices.Contains(anchors(t, target), anchor) {
				t.Errorf("%s links to %s, but that page has no such heading", page, link[1])
			}
			if page == filepath.Clean(index) {
				indexed[target] = true
			}
		}
	}
	for _, page := range manual {
		if !indexed[page] {
			t.Errorf("the index does not list %s", page)
		}
	}
}
