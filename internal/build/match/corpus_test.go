//go:build peers

package match

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/test/testenv"
)

// A reel is a long video joined from real footage, 360 lines high at 30 frames a second.
type reel struct {
	name    string
	half    string
	clip    int      // seconds; the authors' clip starts at clipStart
	inputs  []string // in BENCHCUT_FOOTAGE
	picture string   // a filter graph
	sound   string
}

const (
	tuning  = "tuning"
	heldOut = "held out"

	frame = "scale=640:360,setsar=1,fps=30,format=yuv420p"
)

// thereAndBack makes a short recording last: it is slowed down, then played backwards at another
// speed. That halves the motion and shows each pose twice, which makes the task harder.
func thereAndBack(input string, there, back float64) string {
	return fmt.Sprintf("%s,split[x][y];[x]setpts=%g*(PTS-STARTPTS)[there];[y]reverse,setpts=%g*(PTS-STARTPTS)[back];[there][back]concat,fps=30",
		input, there, back)
}

// retold is a soundtrack that says a recording once at each tempo, every other time backwards.
func retold(input string, tempos ...float64) string {
	var graph, pieces strings.Builder
	for i, tempo := range tempos {
		fmt.Fprintf(&graph, "%saformat=sample_rates=44100:channel_layouts=mono,%s,atempo=%g,asetpts=N/SR/TB[s%d];", input, []string{"anull", "areverse"}[i%2], tempo, i)
		fmt.Fprintf(&pieces, "[s%d]", i)
	}
	return fmt.Sprintf("%s%sconcat=n=%d:v=0:a=1", &graph, &pieces, len(tempos))
}

const webcam = "[0:v]crop=256:176:112:84"

var reels = []reel{
	{
		"people walking", tuning, 15, []string{"vtest.avi", "VID_20191220_170832.mp4", "movie-hello.mp4"},
		"[0:v]trim=0:12," + frame + "[a];[1:v]" + frame + "[b];[0:v]trim=12:38,setpts=PTS-STARTPTS," + frame + "[c];[a][b][c]concat=n=3",
		retold("[2:a]", 1, 0.9, 0.7, 1.2, 0.8),
	},
	{
		"talking head", tuning, 15, []string{"movie-hello.mp4"},
		thereAndBack(webcam, 2, 2.6) + "," + frame, retold("[0:a]", 0.5, 0.6, 1),
	},
	{
		"talking head, small in a still room", tuning, 15, []string{"movie-hello.mp4", "VID_20191220_170832.mp4"},
		thereAndBack(webcam+",scale=160:110", 2.4, 2) + "[head];[1:v]trim=end_frame=1," + frame + ",tpad=stop_mode=clone:stop_duration=40[room];[room][head]overlay=380:60",
		retold("[0:a]", 0.8, 1.1, 0.6, 1),
	},
	{
		"bird, then people walking", heldOut, 30, []string{"cockatoo.mp4", "vtest.avi", "Megamind.avi"},
		"[1:v]trim=40:52,setpts=PTS-STARTPTS," + frame + "[a];[0:v]" + frame + "[b];[1:v]trim=52,setpts=PTS-STARTPTS," + frame + "[c];[a][b][c]concat=n=3",
		retold("[2:a]", 1, 0.9, 0.7, 1.2, 0.8),
	},
	{
		"dialogue at a table", heldOut, 15, []string{"Megamind.avi"},
		thereAndBack("[0:v]scale=320:180", 1.6, 2) + "," + frame, retold("[0:a]", 0.625, 0.5),
	},
	{
		"talking beside a terminal", heldOut, 15, []string{"movie-hello.avi"},
		thereAndBack("[0:v]scale=640:360", 2.5, 2) + "," + frame, retold("[0:a]", 0.55, 0.75, 0.65),
	},
}

func (r reel) seconds() int { return 2*clipStart + r.clip }

// An upload is one way in which a video comes back from a site.
type upload struct{ file, options string }

const x264 = " -c:v libx264 -preset veryfast -threads 1"

var (
	original = upload{"original.mp4", "-crf 20 -g 150 -c:a aac -b:a 128k -aac_coder fast" + x264}
	uploads  = []upload{
		{"240p.mp4", "-vf scale=426:240 -crf 32 -c:a aac -b:a 48k -aac_coder fast" + x264},
		{"240p-12fps.mp4", "-vf fps=12,scale=426:240 -crf 28 -af volume=-6dB -c:a aac -b:a 32k -ar 22050" + x264},
		{"25fps-mpeg4.mkv", "-vf fps=25,scale=480:270 -c:v mpeg4 -q:v 9 -c:a libmp3lame -b:a 64k"},
		{"240p-24fps-vp9.webm", "-vf fps=24000/1001,scale=426:240 -c:v libvpx-vp9 -deadline realtime -cpu-used 8 -b:v 120k -c:a libopus -b:a 32k -compression_level 2"},
		{"144p-brighter.mp4", "-vf scale=256:144,eq=brightness=0.04:contrast=1.08 -crf 28 -c:a aac -b:a 64k -aac_coder fast" + x264},
	}
)

// make writes the reel and its uploads into dir, unless they are there.
func (r reel) make(t *testing.T, dir string) {
	t.Helper()
	if _, err := os.Stat(filepath.Join(dir, uploads[len(uploads)-1].file)); err == nil {
		return
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		t.Fatal(err)
	}
	var args []string
	for _, input := range r.inputs {
		args = append(args, "-i", testenv.Folder(t, "BENCHCUT_FOOTAGE", input))
	}
	args = append(args, "-filter_complex", r.picture+"[v];"+r.sound+"[s]", "-map", "[v]", "-map", "[s]", "-t", fmt.Sprint(r.seconds()))
	source := filepath.Join(dir, original.file)
	testenv.FFmpeg(t, append(append(args, strings.Fields(original.options)...), source)...)

	args = []string{"-i", source}
	for _, u := range uploads {
		args = append(append(args, strings.Fields(u.options)...), filepath.Join(dir, u.file))
	}
	testenv.FFmpeg(t, args...)
}
