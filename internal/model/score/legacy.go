package score

import (
	"fmt"
	"slices"

	"github.com/benchcut/benchcut/internal/model/gold"
	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/internal/model/request"
)

// otherQuestion is given as its question digest to a line that answers no question of the release.
const otherQuestion = "another"

// recoverQuestions fills in the question digest of the older lines that lack one, from the wording of the whole task
// or from their requests in the build. It counts the lines for which it cannot. Such a line is scored only while its
// clip and gold answer are the item's, since its id may since have been given to another question.
func (r *Reader) recoverQuestions(set *prediction.Set, key *gold.Key, from goldSource) (unchecked int, err error) {
	lines := slices.DeleteFunc(slices.Clone(set.Records), (*prediction.Record).HasQuestionDigest)
	if len(lines) > 0 && from.release.Kind != set.Run.Benchmark {
		return 0, fmt.Errorf("it is for %s, and the release is %s", set.Run.Benchmark, from.release.Kind)
	}
	if len(lines) == 0 || set.Run.FromOtherTool() {
		return 0, nil
	}
	for _, line := range lines {
		if set.Run.Circular && key.HasPinnedOptions(line.ItemID) { // its rotations changed their meaning
			line.Sources.Question = otherQuestion
		}
	}
	lines = slices.DeleteFunc(lines, (*prediction.Record).HasQuestionDigest)
	plan, err := request.Unbuilt(from.release, request.OptionsOf(set.Run))
	if err == nil && plan.Run.Wording == set.Run.Wording {
		return 0, nil
	}
	built := r.requestsOf(from.build, set.Run)
	for _, line := range lines {
		same, found := built.byDigest[line.Digest]
		now, made := built.byItem[line.Key()]
		item, exists := key.Item(line.ItemID)
		switch {
		case made && (now.digest == line.Digest || built.run.Wording == set.Run.Wording):
			line.Sources.Question = now.question
		case found && line.Slots == 1:
			line.Sources.Question = same.question
		case made:
			line.Sources.Question = otherQuestion
		case exists:
			unchecked++
			if !prediction.SameAnswer(line.Gold, line.AsShown(item.Gold)) || line.Clip != item.ClipID {
				line.Sources.Question = otherQuestion
			}
		}
	}
	return unchecked, nil
}
