package progress

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestLogHasPlainLines(t *testing.T) {
	var log strings.Builder
	m := New(&log, "clips", 2)
	defer m.Begin("not in a log")()
	m.Step("a: ok")
	m.Printf("waiting for %s", "b\x1b[2J")
	m.Step("b\nc: gone")
	m.Step("one more")
	m.Close()
	if want := "[1/2] a: ok\nwaiting for b [2J\n[2/2] b c: gone\n[3/3] one more\n"; log.String() != want {
		t.Errorf("got %q, want %q", &log, want)
	}
}

func TestStepsWithoutLinesAreLoggedNowAndThen(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log strings.Builder
		m := New(&log, "requests", 25)
		for range 25 {
			time.Sleep(time.Second)
			m.Step("")
		}
		if want := "[10/25] requests 15 s left\n[20/25] requests 5 s left\n[25/25] requests\n"; log.String() != want {
			t.Errorf("got %q, want %q", &log, want)
		}
	})
}

func TestAbout(t *testing.T) {
	for d, want := range map[time.Duration]string{
		0: "1 s", 61 * time.Second: "61 s", 38 * time.Minute: "38 min", 150 * time.Minute: "2.5 h", 2166 * time.Hour: "90 days",
	} {
		if got := About(d); got != want {
			t.Errorf("About(%v) = %q, want %q", d, got, want)
		}
	}
}
