//go:build !unix

package label

import "os"

// hasOtherLink reports whether a file is known to have another hard link.
func hasOtherLink(os.FileInfo) bool { return false }
