//go:build unix

package label

import (
	"os"
	"syscall"
)

// hasOtherLink reports whether a file is known to have another hard link.
func hasOtherLink(info os.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && stat.Nlink > 1
}
