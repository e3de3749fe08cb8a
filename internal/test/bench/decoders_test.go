//go:build peers

package bench

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/test/testenv"
)

// A framePlan is the frames that a peer is to take of one video.
type framePlan struct {
	Path   string
	Scaled []int // the width and height, or nil for the video's own
	Frames []int

	first int // the number on the video's first frame
}

// numbers are those that the frames show.
func (p framePlan) numbers() (numbers []int) {
	for _, frame := range p.Frames {
		numbers = append(numbers, (p.first+frame)%footageFrames)
	}
	return numbers
}

// wrongFrames counts the files in dir, named as take_frames.py names them, that show another frame than planned.
func wrongFrames(b *testing.B, dir string, plans []framePlan) (count int) {
	b.Helper()
	for v, plan := range plans {
		for n, want := range plan.numbers() {
			if testenv.StillNumber(b, filepath.Join(dir, fmt.Sprintf("%d-%d.jpg", v, n))) != want {
				count++
			}
		}
	}
	return count
}

// medianCost is that of the run whose time is the median.
func medianCost(run func() cost) cost {
	costs := make([]cost, *runs)
	for i := range costs {
		costs[i] = run()
	}
	slices.SortFunc(costs, func(a, b cost) int { return cmp.Compare(a.wall, b.wall) })
	return costs[len(costs)/2]
}

// timeDecoder has torchcodec or decord write the planned frames, with the faster of its ways of using the cores. The
// log has both. Its time is 0 if it fails in both, as decord does on some VP9.
func timeDecoder(b *testing.B, peer string, plans []framePlan) (best cost, wrong int) {
	b.Helper()
	plan, err := json.Marshal(plans)
	testenv.OK(b, err)
	ways := []string{"within", "across"}
	for _, threading := range ways[:min(len(ways), len(plans))] {
		dir := b.TempDir()
		took := medianCost(func() cost {
			var printed strings.Builder
			cmd := exec.Command(testenv.Installed(b, "decoders", "python"), "testdata/take_frames.py", peer, threading, dir)
			cmd.Stdin, cmd.Stdout = bytes.NewReader(plan), &printed
			if err := cmd.Run(); err != nil {
				b.Logf("%s fails: %v", peer, err)
				return cost{}
			}
			wall, cpu, _ := strings.Cut(printed.String(), " ")
			second := float64(time.Second)
			return cost{wall: time.Duration(number(b, wall) * second), cpu: time.Duration(number(b, cpu) * second)}
		})
		b.Logf("%s with threads %s videos: %.2f s, %.2f cpu-s", peer, threading, took.wall.Seconds(), took.cpu.Seconds())
		if took.wall > 0 && (best.wall == 0 || took.wall < best.wall) {
			best, wrong = took, wrongFrames(b, dir, plans)
		}
	}
	return best, wrong
}

// reportBesideDecoders times both peers, and compares them with our seconds.
func reportBesideDecoders(b *testing.B, ours float64, plans []framePlan) {
	b.Helper()
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(ours, "s")
	for _, peer := range []string{"decord", "torchcodec"} {
		theirs, wrong := timeDecoder(b, peer, plans)
		if theirs.wall == 0 && peer == "decord" {
			continue
		} else if theirs.wall == 0 {
			b.Fatal(peer, " gives no time to compare with")
		}
		b.ReportMetric(theirs.wall.Seconds(), peer+"-s")
		b.ReportMetric(theirs.cpu.Seconds(), peer+"-cpu-s")
		b.ReportMetric(theirs.wall.Seconds()/ours, "x-faster-than-"+peer)
		b.ReportMetric(float64(wrong), peer+"-wrong")
	}
}
