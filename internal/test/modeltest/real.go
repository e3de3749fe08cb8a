package modeltest

import (
	_ "embed"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/test/testenv"
)

// The real models, which are downloaded from Hugging Face at their first use.
const (
	visionModel = "HuggingFaceTB/SmolVLM-256M-Instruct"
	speechModel = "openai/whisper-tiny"
)

//go:embed testdata/prepare_model.py
var prepareModel string

// A Real is a real model behind a real server on loopback, for as long as a test lasts.
type Real struct {
	URL   string // the base URL
	Model string
}

// Transformers serves SmolVLM-256M with `transformers serve`. To spare the CPU, it sees each image
// as one tile of 256 pixels, which takes 16 tokens.
func Transformers(t testing.TB) Real {
	t.Helper()
	return serveTransformers(t, prepared(t, "transformers"))
}

// Whisper serves whisper-tiny with `transformers serve`.
func Whisper(t testing.TB) Real {
	t.Helper()
	return serveTransformers(t, speechModel)
}

func serveTransformers(t testing.TB, model string) Real {
	t.Helper()
	url := start(t, testenv.Installed(t, "transformers-serve", "python"),
		"-m", "transformers.cli.transformers", "serve", model, "--device", "cpu", "--dtype", "float32")
	return Real{url, model}
}

// LlamaCpp serves SmolVLM-256M with llama.cpp, which also holds replies to a JSON Schema. Without
// vision, it is the language model alone, and refuses images.
func LlamaCpp(t testing.TB, vision bool) Real {
	t.Helper()
	dir := prepared(t, "gguf")
	// Several threads wait for each other by spinning, and conda-forge's build is slow at half precision.
	args := strings.Fields(
		"--ctx-size 8192 --parallel 1 --threads 1 --flash-attn off --cache-type-k f32 --cache-type-v f32")
	args = append(args, "--model", filepath.Join(dir, "text.gguf"))
	if vision {
		args = append(args, "--mmproj", filepath.Join(dir, "vision.gguf"))
	}
	return Real{start(t, testenv.Installed(t, "llama.cpp", "llama-server"), args...), "smolvlm"}
}

// prepared is the folder of the vision model in a server's form, which is kept among the tools.
func prepared(t testing.TB, form string) string {
	t.Helper()
	dir := filepath.Join(testenv.Folder(t, "BENCHCUT_TOOLS", "transformers-serve"), "smolvlm-"+form)
	if _, err := os.Stat(dir); err != nil {
		testenv.Run(t, testenv.Installed(t, "transformers-serve", "python"), "-c", prepareModel, visionModel, form, dir)
	}
	return dir
}

// start runs a server that takes a host and a port, and waits until it is healthy.
func start(t testing.TB, program string, args ...string) (baseURL string) {
	t.Helper()
	const host = "127.0.0.1"
	port := strconv.Itoa(testenv.FreePorts(t, host, 1)[0])
	server := exec.CommandContext(t.Context(), program, append(args, "--host", host, "--port", port)...)
	server.Env = append(os.Environ(), "OMP_NUM_THREADS=1", "MKL_NUM_THREADS=1")
	running := testenv.Daemon(t, server)

	address := "http://" + host + ":" + port
	testenv.Await(t, 15*time.Minute, 500*time.Millisecond, func() error {
		if running.Err() != nil {
			t.Fatalf("%s ended before it served", program)
		}
		res, err := http.Get(address + "/health")
		if err != nil || res.Body.Close() != nil || res.StatusCode != http.StatusOK {
			return fmt.Errorf("%s did not come up", program)
		}
		return nil
	})
	return address + "/v1"
}
