// Package testenv gives tests the programs and files that they need, and fails a test, naming
// the cause, where one is missing.
package testenv

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// OK ends the test if there is an error.
func OK(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Tool finds a program on PATH.
func Tool(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		t.Fatalf("this test needs %s (see docs/development.md): %v", name, err)
	}
	return path
}

// Python is the interpreter that has the libraries which benchcut's users read its output with.
func Python(t testing.TB) string {
	t.Helper()
	return Tool(t, cmp.Or(os.Getenv("BENCHCUT_PYTHON"), "python3"))
}

// Installed finds a program of the tool that scripts/tools/NAME.sh installs.
func Installed(t testing.TB, name, program string) string {
	t.Helper()
	return Tool(t, filepath.Join(Folder(t, "BENCHCUT_TOOLS"), name, "bin", program))
}

// Folder is a path below the folder that an environment variable names.
func Folder(t testing.TB, variable string, below ...string) string {
	t.Helper()
	path := filepath.Join(append([]string{os.Getenv(variable)}, below...)...)
	if _, err := os.Stat(path); err != nil || os.Getenv(variable) == "" {
		t.Fatalf("this test needs %s to be set (see docs/development.md): %v", variable, err)
	}
	return path
}

// Run runs a program to its end and returns its standard output.
func Run(t testing.TB, name string, args ...string) []byte {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), Tool(t, name), args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s %q: %v\n%.2000s%s", name, args, err, out, &stderr)
	}
	return out
}

// WriteFile writes a file and its folder, and returns its path.
func WriteFile(t testing.TB, path, content string) string {
	t.Helper()
	OK(t, os.MkdirAll(filepath.Dir(path), 0o777))
	OK(t, os.WriteFile(path, []byte(content), 0o666))
	return path
}

// ReadFile returns a file's content.
func ReadFile(t testing.TB, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	OK(t, err)
	return string(content)
}

// Contains fails the test for each of wanted that text lacks.
func Contains(t testing.TB, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("want %q in:\n%s", want, text)
		}
	}
}

// A test that takes frames leaves a note of its build in benchcut's cache, which must not be the user's own.
func init() {
	if os.Getenv("BENCHCUT_CACHE") == "" {
		_ = os.Setenv("BENCHCUT_CACHE", filepath.Join(os.TempDir(), fmt.Sprint("benchcut-tests-", os.Getuid())))
	}
}
