package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/internal/test/youtubetest"
)

func TestDoctorSaysHowToMendEachFault(t *testing.T) {
	// Not parallel: a script cannot be run while another test's child still has it open.
	server := youtubetest.New(t)
	file := testenv.WriteFile(t, filepath.Join(t.TempDir(), "file"), "")
	for name, c := range map[string]struct {
		prints map[string]string // what each program on PATH prints; an empty text means the real one
		env    string
		code   int
		want   []string
	}{
		"all well": {map[string]string{"ffmpeg": "", "ffprobe": "", "yt-dlp": "2026.11.02", "deno": "deno 2.5.1 (stable)"}, "BENCHCUT_CACHE_LIMIT=1MB", 0,
			[]string{"ok       ffmpeg", "ok       yt-dlp          2026.11.02", "ok       javascript      deno 2.5.1", "ok       cache", " free in ."}},
		"nothing installed": {nil, "", exitUsage, []string{"ffmpeg is not on PATH", "apt install ffmpeg", "warning  yt-dlp", "pip install"}},
		"all old": {map[string]string{"ffmpeg": "ffmpeg version n4.4.2", "ffprobe": "", "yt-dlp": "2023.03.04", "node": "v18.19.0"}, "", exitUsage,
			[]string{"n4.4.2 is too old", "2023.03.04 is older", "node 18.19.0 is too old", "Deno 2.3"}},
		"no x264": {map[string]string{"ffmpeg": "ffmpeg version 7.1 aac", "ffprobe": "", "yt-dlp": "2026.11.02"}, "", exitUsage,
			[]string{"built without aresample, colorspace, flac, libx264", "neither deno nor node"}},
		"unusable cache":  {map[string]string{"ffmpeg": "", "ffprobe": ""}, "BENCHCUT_CACHE=" + file, exitFailed, []string{"failed   cache", "set BENCHCUT_CACHE"}},
		"oversized cache": {map[string]string{"ffmpeg": "", "ffprobe": ""}, "BENCHCUT_CACHE_LIMIT=999999TB", 0, []string{"warning  cache", "lower BENCHCUT_CACHE_LIMIT"}},
	} {
		t.Run(name, func(t *testing.T) {
			bin := t.TempDir()
			for program, text := range c.prints {
				script := "echo '" + text + "'"
				if text == "" {
					script = "exec '" + testenv.Tool(t, program) + `' "$@"`
				}
				if err := os.WriteFile(filepath.Join(bin, program), []byte("#!/bin/sh\n"+script+"\n"), 0o777); err != nil {
					t.Fatal(err)
				}
			}
			cmd := command(t, "doctor")
			cmd.Env = append(append(cmd.Env, server.Env()...), "PATH="+bin, c.env)
			testenv.Contains(t, finish(t, c.code, cmd).stdout, c.want...)
		})
	}
	testenv.Contains(t, finish(t, exitFailed, throughStandIn(t, server, "doctor", file+"-not-there", "--json")).stdout, `"status": "failed"`, "there is no folder")
	if n := len(server.Requests(youtubetest.ForHome)); n > 0 {
		t.Errorf("%d requests, though none was asked for", n)
	}
}
