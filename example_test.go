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
	"strings"

	"github.com/benchcut/benchcut"
	"github.com/benchcut/benchcut/release"
)

// From a release to a model's score.
func Example() {
	ctx := context.Background()
	dir := must(os.MkdirTemp("", "example"))
	defer os.RemoveAll(dir)
	out, replies := filepath.Join(dir, "out"), filepath.Join(dir, "replies.jsonl")

	model := redFootageAndModel(ctx, dir)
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

	var table strings.Builder
	check(must(benchcut.Report(ctx, []string{replies}, benchcut.ReportOptions{Format: "csv"})).Write(&table))
	fmt.Println("reported:", strings.Contains(table.String(), ",my-model,"))
	// Output:
	// errors: 0
	// built: 2
	// verified: true
	// packed: 2
	// accuracy 50.0, by chance 50.0
	// reported: true
}

// A whole study. The second call finds that nothing is missing.
func ExampleRun() {
	ctx := context.Background()
	dir := must(os.MkdirTemp("", "example"))
	defer os.RemoveAll(dir)
	model := redFootageAndModel(ctx, dir)
	defer model.Close()
	study := filepath.Join(dir, "study.yaml")
	text := fmt.Sprintf("release: %s\nout: out\nbuild: {recipe: %s, media: ., offline: true}\nmodels: [{model: my-model, base-url: %q}]\n",
		must(filepath.Abs("testdata/colours")), must(filepath.Abs("testdata/colours/recipe.yaml")), model.URL)
	check(os.WriteFile(study, []byte(text), 0o666))

	for range 2 {
		result := must(benchcut.Run(ctx, study, benchcut.RunOptions{}))
		fmt.Printf("%d answered, %d earlier; %s\n", result.Answered, result.Earlier, filepath.Base(result.Reports[0]))
	}
	// Output:
	// 2 answered, 0 earlier; report.md
	// 0 answered, 2 earlier; report.md
}

// The footage is two red seconds, and the model always answers A.
func redFootageAndModel(ctx context.Context, dir string) *httptest.Server {
	must(exec.CommandContext(ctx, "ffmpeg", "-f", "lavfi", "-i", "color=red:d=2", filepath.Join(dir, "red.mp4")).Output())
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"choices": [{"message": {"content": "A"}, "finish_reason": "stop"}]}`)
	}))
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
