package pack

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/model/request"
)

// shareGPT writes conversations for fine-tuning, as LLaMA-Factory reads them.
type shareGPT struct {
	dir       *folder
	name      string
	withVideo bool
	split     string          // the benchmark's, which all requests must share
	heldOut   map[string]bool // by upload
	files     map[string]*file
	columns   map[string]string
}

func newShareGPT(dir *folder, plans []*request.Plan, opts Options) format {
	return &shareGPT{
		dir: dir, name: plans[0].Run.Benchmark, withVideo: opts.WithVideo, heldOut: holdOut(plans, opts.Validation),
		files: map[string]*file{}, columns: map[string]string{"messages": "messages"},
	}
}

// holdOut draws a share of the uploads, by their hashes, and leaves one at least on each side.
func holdOut(plans []*request.Plan, share float64) map[string]bool {
	lots := map[string][sha256.Size]byte{}
	for _, plan := range plans {
		for i := range plan.Len() {
			lots[plan.Upload(i)] = sha256.Sum256([]byte(plan.Upload(i)))
		}
	}
	uploads := slices.SortedFunc(maps.Keys(lots), func(a, b string) int {
		first, second := lots[a], lots[b]
		return slices.Compare(first[:], second[:])
	})
	held := map[string]bool{}
	if share > 0 {
		for _, upload := range uploads[:min(max(1, int(math.Round(share*float64(len(uploads))))), len(uploads)-1)] {
			held[upload] = true
		}
	}
	return held
}

// defuse keeps text from being counted among the placeholders for media.
var defuse = strings.NewReplacer("<image>", "< image >", "<video>", "< video >", "<audio>", "< audio >")

func (d *shareGPT) add(r *request.Request) error {
	type message struct {
		Role    string `json:"role"`
		Content string `json:"content"`
	}
	var row struct {
		ID       string     `json:"id"`
		Messages [2]message `json:"messages"`
		Images   []string   `json:"images"`
		Videos   []string   `json:"videos,omitzero"`
	}
	if row.Images = []string{}; d.withVideo { // a declared column has to be in every row
		row.Videos = []string{}
	}
	answer := about(r).Answer
	if strings.Contains(answer, unknown) {
		return errNoLesson
	}
	if d.split = cmp.Or(d.split, r.Split); r.Split != d.split {
		return fmt.Errorf("the splits %s and %s would be trained on together; choose one with --split", d.split, r.Split)
	}
	var text strings.Builder
	for _, part := range r.Parts {
		media, tag, column, list := part.File, "<image>", "images", &row.Images
		if part.Kind == chat.Video {
			tag, column, list = "<video>", "videos", &row.Videos
		}
		if media == nil {
			text.WriteString(defuse.Replace(part.Text))
			continue
		}
		name, err := d.dir.copyIn(r, *media, column)
		if err != nil {
			return err
		}
		text.WriteString(tag)
		*list, d.columns[column] = append(*list, name), column
	}
	row.ID, row.Messages = r.ID, [2]message{{"user", text.String()}, {"assistant", answer}}

	split := "train"
	if d.heldOut[r.Upload] {
		split = "validation"
	}
	if d.files[split] == nil {
		created, err := d.dir.create(split + ".jsonl")
		if err != nil {
			return err
		}
		d.files[split] = created
	}
	return writeLine(d.files[split], row)
}

func (d *shareGPT) finish() error {
	if len(d.files) == 0 {
		return errors.New("no request has its whole gold answer, so there is nothing to train on; choose another --task")
	}
	type entry struct {
		FileName   string            `json:"file_name"`
		Formatting string            `json:"formatting"`
		Columns    map[string]string `json:"columns"`
		Tags       map[string]string `json:"tags"`
	}
	tags := map[string]string{"role_tag": "role", "content_tag": "content", "user_tag": "user", "assistant_tag": "assistant"}
	info := map[string]entry{}
	for split := range d.files {
		info[fmt.Sprint(d.name, "_", split)] = entry{split + ".jsonl", "sharegpt", d.columns, tags}
	}
	text, err := json.MarshalIndent(info, "", "  ")
	if err != nil {
		return err
	}
	return d.dir.write("dataset_info.json", append(text, '\n'))
}
