package ytdlp

import (
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"sync"
)

// A Runtime is a JavaScript program with which yt-dlp can answer YouTube's challenges.
type Runtime struct {
	Name      string // deno or node; empty where neither is installed
	Version   string
	Supported bool
}

var versionNumber = regexp.MustCompile(`(\d+)\.(\d+)\.\d+`)

// FindRuntime returns the first runtime that yt-dlp supports, else one that is too old.
var FindRuntime = sync.OnceValue(func() (found Runtime) {
	for _, known := range []struct {
		name   string
		oldest []int
	}{{"deno", []int{2, 3}}, {"node", []int{22, 0}}} {
		path, err := exec.LookPath(known.name)
		if err != nil {
			continue
		}
		m := versionNumber.FindStringSubmatch(askVersion(path))
		if m == nil {
			continue
		}
		major, _ := strconv.Atoi(m[1]) // the pattern let only digits through
		minor, _ := strconv.Atoi(m[2])
		found = Runtime{known.name, m[0], slices.Compare([]int{major, minor}, known.oldest) >= 0}
		if found.Supported {
			break
		}
	}
	return found
})
