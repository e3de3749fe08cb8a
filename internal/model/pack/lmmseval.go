package pack

import (
	"encoding/json"
	"fmt"

	"github.com/benchcut/benchcut/internal/model/request"
)

// lmmsEval writes a task of lmms-eval for each of the benchmark's.
type lmmsEval struct{ *packer }

func newLMMsEval(p *packer) format { return lmmsEval{p} }

// lmmsTask is the name of a plan's task, and of its files.
func lmmsTask(plan *request.Plan) string {
	return notInName.ReplaceAllString("benchcut_"+plan.Run.Benchmark+"_"+plan.Run.Task.Name, "_")
}

func (d lmmsEval) add(r *request.Request) error {
	messages, err := d.dir.messages(r)
	if err != nil {
		return err
	}
	// The messages are one text, since the datasets library wants all rows of a column alike.
	text, err := json.Marshal(messages)
	if err != nil {
		return err
	}
	a := about(r)
	return d.dir.addLine(lmmsTask(r.Plan)+".jsonl", struct {
		ID       string `json:"id"`
		ClipID   string `json:"clip_id"`
		Answer   string `json:"answer"`
		Labels   string `json:"labels"`
		Messages string `json:"messages"`
	}{a.ID, a.ClipID, a.Answer, a.Labels, string(text)})
}

// lmmsConfig takes the task's name. Its empty until keeps a reply from being cut at a blank line.
const lmmsConfig = `task: %[1]s
tag: benchcut
dataset_path: json
dataset_kwargs:
  data_files:
    test: %[1]s.jsonl
test_split: test
output_type: generate_until
doc_to_messages: !function benchcut_task.doc_to_messages
doc_to_visual: !function benchcut_task.doc_to_visual
doc_to_text: !function benchcut_task.doc_to_text
doc_to_target: answer
generation_kwargs:
  max_new_tokens: 4096
  temperature: 0
  until: []
reasoning_tags: none
process_results: !function benchcut_task.process_results
metric_list:
`

const lmmsMetric = `  - metric: %q
    aggregation: !function benchcut_task.aggregate
    higher_is_better: true
`

func (d lmmsEval) finish() error {
	for _, plan := range d.plans {
		if plan.Len() == 0 {
			continue
		}
		config := fmt.Appendf(nil, lmmsConfig, lmmsTask(plan))
		for _, metric := range plan.Run.Task.Metrics {
			config = fmt.Appendf(config, lmmsMetric, metric.Key)
		}
		if err := d.dir.write(lmmsTask(plan)+".yaml", config); err != nil {
			return err
		}
	}
	return d.addScripts("lmms_eval_task.py", "benchcut_task.py")
}
