package build

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/build/state"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

// shardedSite has five uploads. Of three shards, 0 gets a, c and e, 1 gets b and f, and 2 gets d.
func shardedSite(t *testing.T) *site {
	s := newSite(t, "a,"+talk+",0,1", "b,"+other+",1,2", "c,"+talk+",2,3", "d,shortened_3,9,11", "e,,0,1", "f,absent____4,0,1")
	for _, id := range []string{talk, other, "shortened_3"} {
		s.upload(id)
	}
	return s
}

func (s *site) shard(index, count int) *site {
	part := *s
	part.Shard = state.Shard{Index: index, Count: count}
	return &part
}

func (s *site) status() *Summary {
	s.Helper()
	summary, err := Status(s.Out)
	s.must(err)
	return summary
}

func TestShardsAtOnceGiveTheLockOfOneRun(t *testing.T) {
	s := shardedSite(t)
	var shards sync.WaitGroup
	for i, want := range []int{3, 2, 1} {
		shards.Go(func() {
			if summary, err := s.shard(i, 3).try(); err != nil || summary.Clips != want {
				t.Errorf("shard %d gave %+v, %v; want %d clips", i, summary, err, want)
			}
		})
	}
	shards.Wait()
	testenv.Contains(t, printed(s.status()), "3 of 3 shards finished", "short: d\n", "6 clips: 3 ok, 1 withheld, 1 missing, 1 short")

	s.Merge = true
	s.rebuild(0)
	s.wantAsFresh()
	want := s.contents()
	s.Merge = false
	runs := s.count("ffprobe")
	s.rebuild(0)
	if s.wantContents(want); runs() > 0 {
		t.Error("the plain build opened a source again")
	}
	if status := s.status(); len(status.Shards) > 0 || status.Statuses[manifest.OK] != 3 {
		t.Errorf("after the merge, the status is:\n%s", printed(status))
	}
}

func TestMergeNamesWhatNoShardBuilt(t *testing.T) {
	s := shardedSite(t)
	s.shard(1, 3).build(1)
	testenv.Contains(t, printed(s.status()), "1 of 3 shards finished: 1", "2 of 3 shards waiting: 0, 2", "6 clips: 1 ok, 1 missing, 4 to do")
	s.Merge = true
	t.Setenv("PATH", "") // the merging job needs no ffmpeg
	if !s.rebuild(0).Failed() {
		t.Error("a partial build counts as a success")
	}
	s.wantStatus("a", manifest.Missing, "no shard has built it")
	s.wantStatus("b", manifest.OK)
}

// hold starts a build whose ffmpeg waits, and returns once it does. end lets it finish.
func (s *site) hold() (end func()) {
	waiting, released := filepath.Join(s.dir, "waiting"), filepath.Join(s.dir, "released")
	s.wrap("ffmpeg", fmt.Sprintf(": >%q; until [ -e %q ]; do sleep 0.05; done", waiting, released))
	done := make(chan error, 1)
	go func() {
		_, err := s.try()
		done <- err
	}()
	for _, err := os.Stat(waiting); err != nil; _, err = os.Stat(waiting) {
		select {
		case err := <-done:
			s.Fatalf("the build ended before it cut anything: %v", err)
		case <-time.After(10 * time.Millisecond):
		}
	}
	return func() {
		testenv.WriteFile(s, released, "")
		s.must(<-done)
	}
}

func TestSecondBuildIsRefusedWhileOneRuns(t *testing.T) {
	s := shardedSite(t)
	end := s.shard(0, 3).hold()
	if got, want := s.status().Shards[0], (ShardReport{Shard: 0, State: running, Done: 1, Clips: 3}); got != want {
		t.Errorf("the status is %+v, want %+v", got, want)
	}
	for _, second := range []*site{s, s.shard(0, 3), s.shard(1, 2)} {
		_ = second.refused("shard 0/3 of another build is running")
	}
	s.shard(2, 3).build(0)

	edited := s.shard(1, 3)
	edited.release = filepath.Join(s.dir, "edited", "clips.csv")
	edited.list("a," + talk + ",0,2")
	_ = edited.refused("another version of this release")

	end()
	s.build(1)
	s.wantAsFresh()
}

func TestShardFlag(t *testing.T) {
	for _, text := range []string{"0/1", "3/4", "4/4", "-1/4", "1", "0/0", "a/b", ""} {
		var shard state.Shard
		if valid := shard.Set(text) == nil; valid != slices.Contains([]string{"0/1", "3/4"}, text) || valid && shard.String() != text {
			t.Errorf("%q is read as %v, valid %v", text, shard, valid)
		}
	}
}
