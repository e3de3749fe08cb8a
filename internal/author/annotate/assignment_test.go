package annotate_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/author/annotate"
	"github.com/benchcut/benchcut/internal/author/label"
	"github.com/benchcut/benchcut/internal/author/rating"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/test/annotatetest"
	"github.com/benchcut/benchcut/internal/test/drafttest"
)

// A team splits drafts of up to 12 clips, with two raters for each.
type team struct {
	*testing.T
	build   *manifest.Build
	all     *label.Set
	drafts  string
	folders map[string]string
}

var teamNames = []string{"ana", "ben", "cy"}

func newTeam(t *testing.T, build *manifest.Build, oneFolder bool) *team {
	tm := &team{T: t, build: build, drafts: annotatetest.DraftsOf(t, label.Pivots, build), folders: map[string]string{}}
	var err error
	if tm.all, err = label.Read(tm.drafts); err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	for _, name := range teamNames {
		if tm.folders[name] = dir; !oneFolder {
			dir = t.TempDir()
		}
	}
	return tm
}

// draft writes the clips from first to end, with batches that end at each of ends.
func (tm *team) draft(first, end int, ends ...int) {
	set, from := label.Set{Header: tm.all.Header, Clips: tm.all.Clips[first:end]}, 0
	for _, to := range ends {
		var batch []string
		for _, clip := range tm.all.Clips[from:to] {
			batch = append(batch, clip.ID)
		}
		set.History.Batches, from = append(set.History.Batches, batch), to
	}
	annotatetest.Write(tm.T, tm.drafts, &set)
}

// work has a rater answer the first clips of their list, and gives the list.
func (tm *team) work(name string, clips int) (ids []string) {
	p := annotate.Person{Build: tm.build, Name: name, Out: filepath.Join(tm.folders[name], name+".jsonl")}
	page, session := rate(tm.T, p, annotate.RateOptions{Drafts: tm.drafts, Plan: rating.Plan{Raters: teamNames, PerClip: 2}})
	view := page.View(page.About().Resume)
	for view.Previous != "" {
		view = page.View(view.Previous)
	}
	for id := view.ID; id != ""; id = view.Next {
		if view, ids = page.View(id), append(ids, id); len(ids) <= clips && len(view.Answers) == 0 {
			page.Save(id, view.Offered)
		}
	}
	if err := session.Close(); err != nil {
		tm.Fatal(err)
	}
	return ids
}

// forget makes the ratings as those of a release that kept no record of the deal.
func (tm *team) forget() {
	for name, dir := range tm.folders {
		_ = os.Remove(filepath.Join(dir, "."+name+".jsonl.dealt")) // a rater may not have begun
	}
}

func (tm *team) wantKept(had map[string][]string) {
	tm.Helper()
	raters := map[string]int{}
	for _, name := range slices.Backward(teamNames) {
		list := tm.work(name, 0)
		for _, id := range list {
			raters[id]++
		}
		if slices.ContainsFunc(had[name], func(id string) bool { return !slices.Contains(list, id) }) {
			tm.Errorf("%s had %v, and has %v", name, had[name], list)
		}
	}
	for _, clip := range tm.all.Clips {
		if raters[clip.ID] != 2 {
			tm.Errorf("%s has %d raters", clip.ID, raters[clip.ID])
		}
	}
}

func TestMoreDraftsAreDealtWithoutMovingTheOthers(t *testing.T) {
	build := drafttest.Crowd(t, buildClips(t), 12)
	t.Run("on separate machines, with a late rater", func(t *testing.T) {
		tm := newTeam(t, build, false)
		tm.draft(0, 5)
		had := map[string][]string{"ana": tm.work("ana", 2)}
		tm.forget()
		tm.draft(0, 7, 5, 7)
		had["ben"] = tm.work("ben", 2)
		tm.draft(0, 12, 5, 7, 12)
		tm.wantKept(had)
	})
	t.Run("lines added by hand, seen at different times", func(t *testing.T) {
		tm := newTeam(t, build, false)
		tm.draft(0, 5)
		had := map[string][]string{"ana": tm.work("ana", 2), "ben": tm.work("ben", 0), "cy": tm.work("cy", 1)}
		tm.draft(0, 8)
		had["ben"] = tm.work("ben", 1)
		tm.draft(0, 12)
		tm.wantKept(had)
	})
	t.Run("drafts made anew, with a late rater", func(t *testing.T) {
		tm := newTeam(t, build, true)
		tm.draft(0, 5, 5)
		had := map[string][]string{"ana": tm.work("ana", 1)}
		tm.draft(0, 12, 12)
		tm.wantKept(had)
	})
	t.Run("no record at all", func(t *testing.T) {
		tm := newTeam(t, build, true)
		tm.draft(0, 6)
		had := map[string][]string{"ana": tm.work("ana", 4), "ben": tm.work("ben", 4)}
		tm.forget()
		tm.draft(0, 12)
		tm.wantKept(had)
	})
	t.Run("begun clips leave the drafts", func(t *testing.T) {
		tm := newTeam(t, build, false)
		tm.draft(0, 12, 12)
		had := map[string][]string{"ana": tm.work("ana", 8), "ben": tm.work("ben", 8), "cy": tm.work("cy", 8)}
		tm.draft(3, 12, 12)
		tm.wantKept(had)
	})
}

func TestAnAddressIsNoFileOfRatings(t *testing.T) {
	_, err := annotate.Rate(annotate.Person{Name: "ana", Out: "s3://bucket/ana.jsonl"}, annotate.RateOptions{})
	if err == nil || !strings.Contains(err.Error(), "is an address") {
		t.Errorf("got %v", err)
	}
}
