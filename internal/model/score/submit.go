package score

import (
	"cmp"
	"fmt"
	"io"

	"github.com/benchcut/benchcut/internal/model/gold"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/internal/sys/output"
	"github.com/benchcut/benchcut/release"
)

// Submit writes the submission file of rel's benchmark. It returns how many of the questions that such a file is for
// were answered, and how many there are. Without rel, it uses the release that graded the run.
func (r *Result) Submit(rel *release.Release, path string) (answered, wanted int, err error) {
	if key := r.Reports[0].run.Key; rel == nil && key != nil {
		rel = key.Release
	} else if rel == nil {
		return 0, 0, option.Errorf("%s needs the questions; name them with %s or %s",
			submissionOption, buildOption, releaseOption)
	}
	submitter, ok := rel.Benchmark.(release.Submitter)
	shaped, isShaped := rel.Benchmark.(release.ShapedSubmitter)
	set := r.Reports[0].run.set
	task := set.Run.Task.Name
	switch {
	case len(r.Reports) > 1:
		return 0, 0, fmt.Errorf("a submission needs exactly one run, and these files hold %d", len(r.Reports))
	case rel.Kind != set.Run.Benchmark:
		return 0, 0, fmt.Errorf("the predictions are for %s, and the release is %s", set.Run.Benchmark, rel.Kind)
	case !ok:
		return 0, 0, fmt.Errorf("%s takes no submissions", cmp.Or(rel.Title, rel.Kind))
	case r.Reports[0].Unscored == 0 && (!isShaped || !shaped.HasSubmission(task)):
		return 0, 0, fmt.Errorf("%s answers no item whose gold answer is withheld; "+
			"evaluate the split that has such items", set.Name)
	}
	answers := map[string][]string{}
	for _, rec := range set.Records {
		if rec.Rotation == 0 {
			answers[rec.ItemID] = rec.Unshuffled(rec.Pred)
		}
	}
	for it := range rel.Items() {
		inSplit := set.Run.Split == "" || cmp.Or(it.Group(gold.BySplit), set.Run.Split) == set.Run.Split
		if it.Task == task && inSplit && (isShaped || !gold.IsScored(it)) {
			wanted++
			answered += min(1, len(answers[it.ID]))
		}
	}
	kind := output.Kind{Name: "submission"}
	if !isShaped {
		return answered, wanted, kind.Write(path, func(w io.Writer) error { return submitter.Submit(w, task, answers) })
	}
	data, err := shaped.Submission(path, task, answers)
	if err != nil {
		return 0, 0, submissionOption.Errorf("%w", err)
	}
	return answered, wanted, kind.WriteBytes(path, data)
}
