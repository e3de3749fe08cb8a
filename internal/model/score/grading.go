package score

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/model/gold"
	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/internal/sys/plural"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/benchmarks"
)

// Grading says what a run was graded by. It is zero where that is the gold in the run's own lines.
type Grading struct {
	Key *gold.Key
	// Build is the one that was evaluated, if it is available.
	Build *manifest.Build
	// Outdated counts the replies to requests that the build would now make differently.
	Outdated int
}

// A goldSource is where a file's gold comes from.
type goldSource struct {
	release  *release.Release
	build    *manifest.Build // may be nil
	explicit bool            // the user chose the release
}

// whereIs names a release by its folder, or by its files where that would be only ".".
func whereIs(rel *release.Release) string {
	var paths []string
	for _, file := range rel.Files {
		if file.Path != "" {
			paths = append(paths, file.Path)
		}
	}
	if filepath.Clean(rel.Root) != "." || paths == nil {
		return rel.Root
	}
	return plural.List(paths, 3)
}

// sourceOf gives what the options name, or else the file's origin.
func (r *Reader) sourceOf(path string) (goldSource, error) {
	s := goldSource{r.opts.Release, r.opts.Build, r.opts.Release != nil}
	origin, err := prediction.OriginOf(path)
	switch {
	case s.build != nil:
		err = nil
	case origin.Build != "":
		s.build, err = r.builds.Get(filepath.Clean(origin.Build), func() (*manifest.Build, error) {
			return manifest.Open(origin.Build)
		})
	case origin.Release != "" && !s.explicit:
		s.release, err = r.releases.Get(origin, func() (*release.Release, error) {
			return benchmarks.Open(origin.Release,
				release.Options{Kind: origin.Benchmark, Recipe: origin.Recipe, Mapping: origin.Mapping})
		})
	}
	if s.release == nil && s.build != nil {
		s.release = s.build.Release
	}
	if s.explicit {
		return s, nil // the build only adds to what is known
	}
	return s, err
}

// grade gives a run of the set's replies, graded by the release, if one is available.
func (r *Reader) grade(path string, set *prediction.Set) (*Run, error) {
	from, err := r.sourceOf(path)
	if from.build != nil && from.build.Release.Kind != set.Run.Benchmark {
		if from.build = nil; !from.explicit {
			from.release = nil
		}
	}
	// Another toolkit's lines may be about any edition of the benchmark.
	if err == nil && (from.release == nil || set.Run.FromOtherTool() && !from.explicit) {
		return RunOf(set, r.Subset), nil
	}
	var run *Run
	if err == nil {
		run, err = r.regrade(path, set, from)
	}
	switch {
	case err == nil:
		return run, nil
	case from.explicit:
		return nil, fmt.Errorf("%s cannot be graded by this release: %s", set.Name, err.Error())
	}
	run = RunOf(set, r.Subset)
	run.warn("%s is graded by the gold in its own lines, which may be out of date: %v", set.Name, err)
	return run, nil
}

func (r *Reader) regrade(path string, set *prediction.Set, from goldSource) (*Run, error) {
	key, err := r.keyOf(from.release, set.Run)
	if err != nil {
		return nil, err
	}
	aside, err := prediction.ReadAside(path)
	if err != nil {
		return nil, err
	}
	retired := slices.DeleteFunc(aside, func(line *prediction.Record) bool {
		return !line.Retired || line.Run.String() != set.Run.String() || line.Run.Endpoint != set.Run.Endpoint
	})
	unchecked, err := r.recoverQuestions(set, key, from)
	if err != nil {
		return nil, err
	}
	regraded, changes := key.Regrade(set, retired)
	if len(regraded.Records) == 0 {
		return nil, fmt.Errorf("the release in %s has none of the questions that it answers", whereIs(from.release))
	}
	r.addMissingClips(regraded.Run.Coverage, set.Run, key, from)

	run := RunOf(regraded, r.Subset)
	run.Grading = Grading{Key: key, Build: from.build, Outdated: r.outdated(regraded, from)}
	if phrases := changes.Phrases(); len(phrases) > 0 {
		run.warn("%s is graded by the release in %s, which differs from the one that it was written for: %s",
			set.Name, whereIs(from.release), strings.Join(phrases, "; "))
	}
	if unchecked > 0 {
		run.warn("%s does not record its questions, so %d of them cannot be checked against this release; items "+
			"whose clip or answer differs are left out. To check them, give %s the build that was evaluated",
			set.Name, unchecked, buildOption)
	}
	if run.Outdated > 0 {
		run.warn("%s: the video, transcript or wording of %s has changed in %s since the reply; eval or run asks again",
			set.Name, plural.Count(run.Outdated, "item"), from.build.Dir)
	}
	return run, nil
}

type keyID struct {
	release     *release.Release
	task, split string
}

func (r *Reader) keyOf(rel *release.Release, run *prediction.Run) (*gold.Key, error) {
	if err := rel.CheckAnswers(); err != nil {
		return nil, err
	}
	key, err := r.keys.Get(keyID{rel, run.Task.Name, run.Split}, func() (*gold.Key, error) {
		task, err := gold.FindTask(rel, run.Task.Name)
		if err != nil {
			return nil, fmt.Errorf("the release in %s has no task %s", rel.Root, run.Task.Name)
		}
		return gold.KeyOf(rel, task, run.Split)
	})
	if err == nil && key.Task.Answer.Kind != run.Task.Answer.Kind {
		err = fmt.Errorf("task %s of the release in %s has a different answer type", run.Task.Name, rel.Root)
	}
	return key, err
}
