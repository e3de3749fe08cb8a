package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

// A clipVerdict has the keys that scripts read.
type clipVerdict struct {
	ID      string   `json:"id"`
	Verdict string   `json:"verdict"`
	Shift   *float64 `json:"shift_sec"`
	Weak    bool     `json:"weak"`
	Reason  string   `json:"reason"`
}

// wantVerdicts runs verify. It must give exactly these verdicts, each as "id verdict".
func wantVerdicts(t *testing.T, code int, args []string, want ...string) map[string]clipVerdict {
	t.Helper()
	printed := runBenchcut(t, code, append([]string{"verify", "--json"}, args...)...).stdout
	var report struct {
		Clips []clipVerdict `json:"clips"`
	}
	if err := json.Unmarshal([]byte(printed), &report); err != nil {
		t.Fatal(err)
	}
	var got []string
	byID := map[string]clipVerdict{}
	for _, clip := range report.Clips {
		got, byID[clip.ID] = append(got, clip.ID+" "+clip.Verdict), clip
	}
	if slices.Sort(want); !slices.Equal(got, want) {
		t.Fatalf("want %q in:\n%s", want, printed)
	}
	return byID
}

func lockedClip(t *testing.T, out, id string) *manifest.Entry {
	t.Helper()
	l, err := manifest.ReadLock(filepath.Join(out, manifest.LockName))
	if err != nil {
		t.Fatal(err)
	}
	return l.Clip(id)
}

func TestVerifyExitsByItsVerdicts(t *testing.T) {
	t.Parallel()
	const stored = "testdata/build-format-1"
	out := filepath.Join(t.TempDir(), "out")
	if err := os.CopyFS(out, os.DirFS(stored)); err != nil {
		t.Fatal(err)
	}
	if got := wantVerdicts(t, 0, []string{out, "--against", stored}, "dinner identical")["dinner"]; got.Shift == nil {
		t.Errorf("the clip has no shift: %+v", got)
	}
	testenv.WriteFile(t, filepath.Join(out, lockedClip(t, out, "dinner").Video.Path), "")
	wantVerdicts(t, exitFailed, []string{out, "--quick"}, "dinner damaged")
	testenv.Contains(t, runBenchcut(t, exitFailed, "verify", t.TempDir()).stderr, "it has no benchcut.lock")
	runBenchcut(t, exitUsage, "verify", out, "--against", "")
}
