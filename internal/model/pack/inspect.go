package pack

import (
	"path"
	"strings"

	"github.com/benchcut/benchcut/internal/model/request"
)

// inspect writes a dataset for Inspect's json_dataset, which finds images from the file's folder,
// and the task that runs it.
type inspect struct{ *packer }

func newInspect(p *packer) format { return inspect{p} }

func (d inspect) add(r *request.Request) error {
	messages, err := d.dir.messages(r)
	if err != nil {
		return err
	}
	parts := messages[len(messages)-1].Content
	for i, part := range parts {
		if parts[i].Format = strings.TrimPrefix(path.Ext(part.Audio+part.Video), "."); part.Image != "" {
			parts[i].Detail = r.Plan.Run.Detail
		}
	}
	// The target is one string: Inspect takes a list to mean that any of its entries is right.
	a := about(r)
	return d.dir.addLine("dataset.jsonl", struct {
		ID       string    `json:"id"`
		Input    []message `json:"input"`
		Target   string    `json:"target"`
		Metadata About     `json:"metadata"`
	}{r.ID, messages, a.Answer, a})
}

func (d inspect) finish() error { return d.addScripts("inspect_task.py", "task.py") }
