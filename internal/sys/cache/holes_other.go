//go:build !windows

package cache

import "os"

func allowHoles(*os.File) {}
