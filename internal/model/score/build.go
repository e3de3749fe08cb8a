package score

import (
	"encoding/json"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/model/gold"
	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/internal/model/request"
)

// This file compares a run's lines with the requests that its build would make today.

// addMissingClips adds to a release's coverage the items that the run's build could not ask.
func (r *Reader) addMissingClips(coverage *prediction.Coverage, run *prediction.Run, key *gold.Key, from goldSource) {
	if run.FromOtherTool() {
		return
	}
	stated := run.Coverage
	if run.Gold != key.Digest && from.build != nil {
		build := *from.build
		build.Release = from.release
		if plan, err := request.PlanOne(&build, request.OptionsOf(run)); err == nil && plan.Run.Lock == run.Lock {
			stated = plan.Run.Coverage
		}
	}
	coverage.AddUnbuilt(stated)
}

// outdated counts the items whose request the build would now make differently.
func (r *Reader) outdated(set *prediction.Set, from goldSource) int {
	if from.explicit || from.build == nil || set.Run.Imported {
		return 0
	}
	built := r.requestsOf(from.build, set.Run)
	if built.run == nil || built.run.Stills != set.Run.Stills || built.run.Redact != set.Run.Redact {
		return 0 // the run was made under another condition, so it is not outdated
	}
	n := 0
	for _, line := range set.Records {
		if now, made := built.byItem[line.Key()]; made && line.Rotation == 0 && now.digest != line.Digest {
			n++
		}
	}
	return n
}

// builtRequests are the requests that a build would now make under one condition, as their unanswered lines.
type builtRequests struct {
	run      *prediction.Run // nil where they cannot be made
	byItem   map[prediction.Key]builtRequest
	byDigest map[string]builtRequest
}

type builtRequest struct{ digest, question string }

// A Condition identifies the requests of a build that all models share. It can be the key of a map.
type Condition struct {
	build   *manifest.Build
	options string
}

// ConditionOf gives a run's condition, and the options that make its requests again.
func ConditionOf(build *manifest.Build, run *prediction.Run) (Condition, request.Options) {
	options := request.OptionsOf(run)
	options.Model, options.Sampling = "", nil
	encoded, _ := json.Marshal(options) // its fields are plain values
	return Condition{build, string(encoded)}, options
}

func (r *Reader) requestsOf(build *manifest.Build, run *prediction.Run) builtRequests {
	if build == nil {
		return builtRequests{}
	}
	condition, options := ConditionOf(build, run)
	built, _ := r.requests.Get(condition, func() (builtRequests, error) {
		plan, err := request.PlanOne(build, options)
		if err != nil {
			return builtRequests{}, err
		}
		built := builtRequests{plan.Run, map[prediction.Key]builtRequest{}, map[string]builtRequest{}}
		for i := range plan.Len() {
			outline, err := plan.Outline(i)
			if err != nil {
				return builtRequests{}, err
			}
			for _, line := range outline.Records {
				made := builtRequest{line.Digest, line.Sources.Question}
				built.byItem[line.Key()], built.byDigest[line.Digest] = made, made
			}
		}
		return built, nil
	})
	return built
}
