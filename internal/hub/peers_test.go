//go:build peers

package hub

import (
	"maps"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/test/hubtest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

// python runs a program with the real huggingface_hub, which knows only the stand-in, and gives what it prints.
func python(t *testing.T, h *hubtest.Hub, program string) string {
	t.Helper()
	const opening = "from huggingface_hub import constants, hf_hub_download, scan_cache_dir, snapshot_download\n" +
		"from huggingface_hub.errors import HfHubHTTPError\n" +
		`where = dict(repo_id="` + id + `", repo_type="dataset")` + "\n"
	cmd := exec.CommandContext(t.Context(), testenv.Python(t), "-c", opening+program)
	const closedPort = "http://127.0.0.1:1"
	cmd.Env = append(append(hubtest.WithoutSettings(os.Environ()), h.Env()...), "HF_HUB_DISABLE_TELEMETRY=1",
		"HTTPS_PROXY="+closedPort, "https_proxy="+closedPort, "NO_PROXY=127.0.0.1", "no_proxy=127.0.0.1")
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v\n%s", err, &stderr)
	}
	return strings.TrimSpace(string(out))
}

func manyFiles() map[string]string {
	files := map[string]string{large: noise(100_000), "small.json": "{}", "empty": ""}
	for i := range hubtest.PageSize {
		files["text/é "+strings.Repeat("x", i)] = strings.Repeat("y", i+1)
	}
	return files
}

func TestPythonFindsOurDownloads(t *testing.T) {
	h := hubtest.New(t).Use(t)
	h.Commit(id, "main", manyFiles())
	s := open(t)
	for _, name := range []string{large, "small.json"} {
		testenv.OK(t, s.Download(t.Context(), name))
	}
	h.Sent()
	got := python(t, h, `
print(hf_hub_download(filename="`+large+`", local_files_only=True, **where))
print(hf_hub_download(filename="small.json", **where))
scanned = scan_cache_dir()
print(scanned.warnings, [(repo.repo_id, repo.nb_files, list(repo.refs)) for repo in scanned.repos])
print(snapshot_download(**where))`)
	if want := strings.Join([]string{s.Path(large), s.Path("small.json"), "[] [('lab/set', 2, ['main'])]", s.Path(".")}, "\n"); got != want {
		t.Errorf("huggingface_hub printed\n%s\nwant\n%s", got, want)
	}
	if sent := h.Sent(); sent[large]+sent["small.json"] > 0 || len(sent) != hubtest.PageSize {
		t.Errorf("huggingface_hub fetched %v, want all the others", sent)
	}
}

func TestWeFindPythonsDownloads(t *testing.T) {
	h, files := hubtest.New(t).Use(t), manyFiles()
	h.Commit(id, "main", files)
	snapshot := python(t, h, "print(snapshot_download(**where))")
	h.Close()
	s, got := open(t), map[string]string{}
	for _, name := range s.Below(".") {
		testenv.OK(t, s.Download(t.Context(), name))
		got[name] = testenv.ReadFile(t, s.Path(name))
	}
	if s.Path(".") != snapshot || !maps.Equal(got, files) {
		t.Errorf("%s has %d files, and %s has %d", s.Path("."), len(got), snapshot, len(files))
	}
}

func TestPythonAndWeShareATokenAndItsRefusals(t *testing.T) {
	h, content := serve(t, 1000)
	h.Restrict(id, hubtest.Gated)
	h.Commit("lab/private", "main", map[string]string{"a": ""})
	h.Restrict("lab/private", hubtest.Private)
	got := python(t, h, `
other = "`+hubtest.OtherToken+`"
for changes in [{}, {"token": other}, {"repo_id": "lab/private", "token": other}, {"revision": "v9"}]:
    try:
        hf_hub_download(filename="small.json", **(where | changes))
    except HfHubHTTPError as error:
        print(type(error).__name__)`)
	if want := "GatedRepoError\nGatedRepoError\nRepositoryNotFoundError\nRevisionNotFoundError"; got != want {
		t.Errorf("huggingface_hub raised\n%s\nwant\n%s", got, want)
	}
	testenv.WriteFile(t, python(t, h, "print(constants.HF_TOKEN_PATH)"), hubtest.Token)
	python(t, h, `hf_hub_download(filename="`+large+`", **where)`)
	wantDownload(t, open(t), content)
	wantSent(t, h, len(content))
}
