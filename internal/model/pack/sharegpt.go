package pack

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/model/request"
	"github.com/benchcut/benchcut/internal/sys/option"
)

// shareGPT writes conversations for fine-tuning, as LLaMA-Factory reads them.
type shareGPT struct {
	*packer
	split   string          // the benchmark's, which all requests must share
	heldOut map[string]bool // by upload
	written map[string]bool // "train" and "validation", if they have rows
	columns map[string]string
}

func newShareGPT(p *packer) format {
	return &shareGPT{
		packer: p, heldOut: holdOut(p.plans, p.Validation),
		written: map[string]bool{}, columns: map[string]string{"messages": "messages"},
	}
}

// holdOut picks a fraction of the uploads by their hashes, and leaves at least one on each side.
func holdOut(plans []*request.Plan, share float64) map[string]bool {
	hashes := map[string]string{}
	for _, plan := range plans {
		for i := range plan.Len() {
			hashes[plan.Upload(i)] = fmt.Sprintf("%x", sha256.Sum256([]byte(plan.Upload(i))))
		}
	}
	uploads := slices.SortedFunc(maps.Keys(hashes), func(a, b string) int { return cmp.Compare(hashes[a], hashes[b]) })
	held := map[string]bool{}
	if share > 0 {
		wanted := int(math.Round(share * float64(len(uploads))))
		for _, upload := range uploads[:min(max(1, wanted), len(uploads)-1)] {
			held[upload] = true
		}
	}
	return held
}

// escapeTags keeps text from being read as a media placeholder.
var escapeTags = strings.NewReplacer("<image>", "< image >", "<video>", "< video >", "<audio>", "< audio >")

type turn struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// A conversation is a row. A column that is declared has to be in every row, if only empty.
type conversation struct {
	ID       string   `json:"id"`
	Messages []turn   `json:"messages"`
	Images   []string `json:"images"`
	Videos   []string `json:"videos,omitzero"`
	Audios   []string `json:"audios,omitzero"`
}

func (d *shareGPT) conversation(r *request.Request, answer string) (conversation, error) {
	row := conversation{ID: r.ID, Images: []string{}}
	if d.WithVideo {
		row.Videos = []string{}
	}
	if slices.ContainsFunc(d.plans, func(p *request.Plan) bool { return p.Run.Shown().WithAudio }) {
		row.Audios = []string{}
	}
	messages, err := d.dir.messages(r)
	lists := map[string]*[]string{"image": &row.Images, "video": &row.Videos, "audio": &row.Audios}
	for _, m := range messages {
		var text strings.Builder
		for _, c := range m.Content {
			text.WriteString(escapeTags.Replace(c.Text))
			if name := cmp.Or(c.Image, c.Video, c.Audio); name != "" {
				text.WriteString("<" + c.Type + ">")
				*lists[c.Type], d.columns[c.Type+"s"] = append(*lists[c.Type], name), c.Type+"s"
			}
		}
		row.Messages = append(row.Messages, turn{m.Role, text.String()})
	}
	row.Messages = append(row.Messages, turn{"assistant", escapeTags.Replace(answer)})
	return row, err
}

func (d *shareGPT) add(r *request.Request) error {
	answer, err := target(r)
	if err != nil {
		return err
	}
	if usual := r.Plan.Key.Task.Split; usual != "" && d.Split == "" {
		return option.Errorf("task %s is evaluated on the split %s, and has others; choose the one to train on with %s",
			r.Plan.Run.Task.Name, usual, option.Split)
	}
	if d.split = cmp.Or(d.split, r.Split); r.Split != d.split {
		return fmt.Errorf("the splits %s and %s would be trained on together; choose one with %s",
			d.split, r.Split, option.Split)
	}
	row, err := d.conversation(r, answer)
	if err != nil {
		return err
	}
	split := "train"
	if d.heldOut[r.Upload] {
		split = "validation"
	}
	d.written[split] = true
	return d.dir.addLine(split+".jsonl", row)
}

func (d *shareGPT) finish() error {
	if len(d.written) == 0 {
		return fmt.Errorf("no request has a complete gold answer, so there is nothing to train on; choose another %s",
			option.Task)
	}
	type entry struct {
		FileName   string            `json:"file_name"`
		Formatting string            `json:"formatting"`
		Columns    map[string]string `json:"columns"`
		Tags       map[string]string `json:"tags"`
	}
	tags := map[string]string{
		"role_tag": "role", "content_tag": "content", "user_tag": "user", "assistant_tag": "assistant",
		"system_tag": "system",
	}
	info := map[string]entry{}
	for split := range d.written {
		info[d.plans[0].Run.Benchmark+"_"+split] = entry{split + ".jsonl", "sharegpt", d.columns, tags}
	}
	text, err := json.MarshalIndent(info, "", "  ")
	if err != nil {
		return err
	}
	return d.dir.write("dataset_info.json", append(text, '\n'))
}
