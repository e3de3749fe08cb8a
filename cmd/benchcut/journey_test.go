package main

import (
	"bufio"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/author/annotate"
	"github.com/benchcut/benchcut/internal/author/label"
	"github.com/benchcut/benchcut/internal/test/annotatetest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

// shellBlocks are the commands of a page of the manual.
func shellBlocks(t *testing.T, page string) (blocks []string) {
	t.Helper()
	text := testenv.ReadFile(t, filepath.Join("../../docs", page))
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(text, -1) {
		blocks = append(blocks, block[1])
	}
	return blocks
}

// shellScript prepares a script in which benchcut is this program.
func shellScript(t *testing.T, dir, script string) *exec.Cmd {
	t.Helper()
	cmd := command(t)
	cmd.Args = []string{"sh", "-ec", `benchcut() { "$0" "$@"; }` + "\n" + script, cmd.Path}
	cmd.Path, cmd.Dir = testenv.Tool(t, "sh"), dir
	return cmd
}

// acceptEveryDraft plays a rater, against the real server.
func acceptEveryDraft(t *testing.T, dir string, args []string) {
	t.Helper()
	server := command(t, args...)
	server.Dir, server.Stderr = dir, t.Output()
	stdout, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	address, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		t.Fatal(err)
	}
	annotatetest.Client{T: t, URL: strings.TrimSpace(address)}.AnswerAll(func(v annotate.View) label.Sheet { return v.Offered })
	if err := errors.Join(server.Process.Signal(os.Interrupt), server.Wait()); err != nil {
		t.Fatal(err)
	}
}
