package progress

import (
	"io"
	"os"
	"sync"

	"github.com/vbauerster/mpb/v8"
	"golang.org/x/term"
)

// A Display is a writer for jobs that run side by side. On a terminal, the meters that are made on it
// each get a bar, and what is written goes above those.
type Display struct {
	bars *mpb.Progress // nil in a log

	mu  sync.Mutex
	out io.Writer
}

// NewDisplay takes w over until Close.
func NewDisplay(w io.Writer) *Display {
	if f, ok := w.(*os.File); !ok || !term.IsTerminal(int(f.Fd())) || os.Getenv("TERM") == "dumb" {
		return &Display{out: w}
	}
	bars := mpb.New(mpb.WithOutput(w), mpb.WithWidth(30))
	return &Display{bars: bars, out: bars}
}

func (d *Display) Write(p []byte) (int, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.out.Write(p)
}

// Close follows that of the display's meters.
func (d *Display) Close() {
	if d.bars != nil {
		d.bars.Wait()
	}
}
