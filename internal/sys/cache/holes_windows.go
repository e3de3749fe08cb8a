package cache

import (
	"os"

	"golang.org/x/sys/windows"
)

// allowHoles marks a file as sparse, or NTFS would give it its full length on disk. Where that
// fails, the file is only larger.
func allowHoles(f *os.File) {
	var returned uint32
	_ = windows.DeviceIoControl(windows.Handle(f.Fd()), windows.FSCTL_SET_SPARSE, nil, 0, nil, 0, &returned, nil)
}
