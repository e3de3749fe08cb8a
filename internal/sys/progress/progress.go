// Package progress shows how far a long job is: bars on a terminal, plain lines in a log.
package progress

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
)

// logInterval is how often a log is told of steps that have no line of their own.
const logInterval = 10 * time.Second

// A Meter counts the steps of one job. It is safe for concurrent use.
type Meter struct {
	unit  string
	total int
	began time.Time

	out    *Display
	shared bool     // others use out too
	bar    *mpb.Bar // nil in a log

	mu     sync.Mutex
	done   int
	logged time.Time
	active []string
}

// New starts a meter of total steps, named by a plural such as "clips". Until Close, write to w
// only through the meter, unless it is a Display.
func New(w io.Writer, unit string, total int) *Meter {
	m := &Meter{unit: unit, total: total, began: time.Now(), logged: time.Now()}
	switch m.out, m.shared = w.(*Display); {
	case m.shared:
	case total == 0:
		m.out = &Display{out: w}
	default:
		m.out = NewDisplay(w)
	}
	if m.out.bars == nil || total == 0 {
		return m
	}
	// A bar that knows its total completes itself, and would take the lines after it along.
	m.bar = m.out.bars.AddBar(0,
		mpb.PrependDecorators(decor.CountersNoUnit("%d/%d"), decor.Name(" "+unit)),
		mpb.AppendDecorators(decor.Any(func(s decor.Statistics) string {
			return m.timeLeft(int(s.Current)) + m.activeNames()
		})))
	m.bar.SetTotal(int64(total), false)
	return m
}

// Begin shows name beside the bar until the returned function is called. A log does not show it.
func (m *Meter) Begin(name string) (end func()) {
	name = Plain(name)
	m.mu.Lock()
	defer m.mu.Unlock()
	m.active = append(m.active, name)
	return sync.OnceFunc(func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		i := slices.Index(m.active, name)
		m.active = slices.Delete(m.active, i, i+1)
	})
}

// Step counts one step. A log gets the line after the count; if line is empty, it gets the
// count alone, now and then.
func (m *Meter) Step(line string) {
	if m.bar != nil {
		m.bar.Increment()
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.done++
	if line == "" {
		if time.Since(m.logged) < logInterval && m.done < m.total {
			return
		}
		line = strings.TrimSpace(m.unit + " " + m.timeLeft(m.done))
	}
	m.logged = time.Now()
	// There can be more steps than foreseen, as when runs share a request and it fails.
	fmt.Fprintf(m.out, "[%d/%d] %s\n", m.done, max(m.total, m.done), Plain(line))
}

// Printf writes a line that stays, above the bar.
func (m *Meter) Printf(format string, args ...any) {
	fmt.Fprintln(m.out, Plain(fmt.Sprintf(format, args...)))
}

// Close takes the bar away.
func (m *Meter) Close() {
	if m.bar != nil {
		m.bar.Abort(true)
	}
	if !m.shared {
		m.out.Close()
	}
}

func (m *Meter) timeLeft(done int) string {
	if done == 0 || done >= m.total {
		return ""
	}
	return About(time.Since(m.began)/time.Duration(done)*time.Duration(m.total-done)) + " left"
}

func (m *Meter) activeNames() string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return "  " + strings.Join(m.active, ", ")
}

// About formats an estimated duration, coarsely.
func About(d time.Duration) string {
	switch {
	case d < 100*time.Second:
		return fmt.Sprintf("%.0f s", max(1, d.Seconds()))
	case d < 100*time.Minute:
		return fmt.Sprintf("%.0f min", d.Minutes())
	case d < 48*time.Hour:
		return fmt.Sprintf("%.1f h", d.Hours())
	}
	return fmt.Sprintf("%.0f days", d.Hours()/24)
}

// Plain keeps untrusted text on one line, and free of terminal escape sequences.
func Plain(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}
