package build

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync/atomic"

	"github.com/benchcut/benchcut/internal/build/cut"
	"github.com/benchcut/benchcut/internal/build/state"
	"github.com/benchcut/benchcut/internal/format/transcript"
	"github.com/benchcut/benchcut/internal/manifest"
)

// Transcripts lets a model's transcripts be put in a finished build. It holds the build as a run
// does, until Close.
type Transcripts struct {
	// Build is the build as it was opened, with every transcript that was ever put in its Lock.
	Build *manifest.Build

	out     *state.Folder
	aliases cut.Aliases
	changed atomic.Bool
}

// OpenTranscripts claims the build in out.
func OpenTranscripts(ctx context.Context, out string) (_ *Transcripts, err error) {
	if _, err := os.Stat(filepath.Join(out, manifest.LockName)); err != nil {
		_, err = manifest.ReadBuildLock(out) // for its message, before a folder is made
		return nil, err
	}
	t := &Transcripts{}
	if t.out, err = state.Open(out, nil); err != nil {
		return nil, err
	}
	err = t.out.Claim(ctx, state.Shard{}, func() (err error) {
		if t.Build, err = manifest.Open(out); err != nil {
			return err
		}
		t.aliases = cut.CountAliases(t.Build.Release.Clips)
		if _, err := t.out.SyncRelease(t.Build.Release, t.Build.Lock.Header); err != nil {
			return err
		}
		t.mergeModelTranscripts()
		return nil
	})
	if err != nil {
		t.out.Close()
		return nil, err
	}
	return t, nil
}

// mergeModelTranscripts brings into the lock the models' transcripts that only the records have so far.
func (t *Transcripts) mergeModelTranscripts() {
	for i := range t.Build.Lock.Clips {
		entry := &t.Build.Lock.Clips[i]
		if entry.Status != manifest.OK || len(entry.Transcript.Files()) > 0 {
			continue
		}
		built := t.out.Load(entry.ID).Built
		if built != nil && built.Transcript != nil && built.Transcript.Model != "" {
			entry.Transcript = built.Transcript
			t.changed.Store(true)
		}
	}
}

// Has reports whether a clip has a transcript, from captions or from a model.
func (t *Transcripts) Has(clipID string) bool {
	entry := t.Build.Lock.Clip(clipID)
	return entry != nil && len(entry.Transcript.Files()) > 0
}

// Paths lists the files that Put writes for a clip.
func (t *Transcripts) Paths(clipID string) (paths []string) {
	names := []string{state.TranscriptsDir + "/" + clipID + ".txt", state.TranscriptsDir + "/" + clipID + ".vtt"}
	if clip := t.Build.Release.FindClip(clipID); clip != nil {
		names = append(names, t.aliases.Name(clip))
	}
	for _, name := range names {
		if name != "" {
			paths = append(paths, filepath.Join(t.Build.Dir, filepath.FromSlash(name)))
		}
	}
	return paths
}

// Put stores a model's transcript of a built clip, with times from the clip's start. A later build
// keeps it. Different clips may be put at once.
func (t *Transcripts) Put(clipID string, words *transcript.Transcript, model string) error {
	old, err := t.out.Inspect(clipID)
	if err != nil {
		return err
	}
	clip, entry := t.Build.Release.FindClip(clipID), t.Build.Lock.Clip(clipID)
	if clip == nil || entry == nil || old.Built == nil {
		return fmt.Errorf("the build has no record of clip %s; run 'benchcut build' again first", clipID)
	}
	stage := t.out.NewStage()
	defer stage.Discard()
	written, err := t.aliases.StageTranscript(stage, clip, words)
	if err != nil {
		return err
	}
	written.Track, written.Model = "model ("+model+")", model

	next := *old
	next.Built, next.RetryCaptions = new(*old.Built), false
	next.Built.Transcript = written
	if err := stage.Commit(old, &next); err != nil {
		return err
	}
	entry.Transcript = written
	t.changed.Store(true)
	return nil
}

// Close writes the lock and frees the build.
func (t *Transcripts) Close() error {
	defer t.out.Close()
	if !t.changed.Load() {
		return nil
	}
	return t.out.WriteLock(t.Build.Lock.Header, t.Build.Lock.Each)
}
