package benchcut_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/benchcut/benchcut"
	"github.com/benchcut/benchcut/release"
)

// From a release to a model's score.
func Example() {
	ctx := context.Background()
	dir := must(os.MkdirTemp("", "example"))
	defer os.RemoveAll(dir)
	out, replies := filepath.Join(dir, "out"), filepath.Join(dir, "replies.jsonl")

	// The footage is two red seconds, and the model always answers A.
	must(exec.CommandContext(ctx, "ffmpeg", "-f", "lavfi", "-i", "color=red:d=2", filepath.Join(dir, "red.mp4")).Output())
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"choices": [{"message": {"content": "A"}, "finish_reason": "stop"}]}`)
	}))
	defer model.Close()

	rel := must(benchcut.Open(ctx, "testdata/colours", release.Options{Recipe: "testdata/colours/recipe.yaml"}))
	fmt.Println("errors:", must(benchcut.Validate(ctx, rel)).Errors)

	summary := must(benchcut.Build(ctx, rel, benchcut.BuildOptions{Out: out, Media: []string{dir}, Frames: 2}))
	fmt.Println("built:", summary.Statuses[benchcut.StatusOK])
	fmt.Println("verified:", must(benchcut.Verify(ctx, out, benchcut.VerifyOptions{})).Passed)

	build := must(benchcut.OpenBuild(ctx, out))
	asking := benchcut.RequestOptions{Model: "my-model"}
	packing := benchcut.PackOptions{RequestOptions: asking, Format: "openai", Out: filepath.Join(dir, "batch")}
	fmt.Println("packed:", must(benchcut.Pack(ctx, build, packing)).Samples)

	must(benchcut.Evaluate(ctx, build, benchcut.EvalOptions{RequestOptions: asking, BaseURL: model.URL, Out: replies}))
	figure := must(benchcut.Score(ctx, []string{replies}, benchcut.ScoreOptions{})).Runs[0].Figures[0]
	fmt.Printf("%s %.1f, by chance %.1f\n", figure.Metric, *figure.Value, *figure.Chance)
	// Output:
	// errors: 0
	// built: 2
	// verified: true
	// packed: 2
	// accuracy 50.0, by chance 50.0
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
