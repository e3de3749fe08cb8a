package media

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

// A command is one run of ffmpeg or ffprobe.
type command struct {
	program string
	args    []string
	dir     string
	env     []string // nil for our own
	stdin   io.Reader
	log     *stderrLog // for a caller that reads them even after a success; may be nil
	// lenient lets a decoder skip packets that it cannot read.
	lenient bool
}

// errCrashed marks a failure that says nothing about the source, so trying another way would only
// make a build depend on luck.
var errCrashed = errors.New("crashed or was killed")

// skippingBadAudio lets ffmpeg go on after a packet of audio that it cannot decode. Audio files often
// begin, and seeks land, in the middle of one, and players skip it too.
func (c command) skippingBadAudio() command {
	c.args, c.lenient = append([]string{"-max_error_rate", "1"}, c.args...), true
	return c
}

func (c command) output(ctx context.Context) (out []byte, err error) {
	err = c.run(ctx, func(stdout io.Reader) error {
		out, err = io.ReadAll(stdout)
		return err
	})
	return out, err
}

// run hands the program's output to read, which may be nil. An error from read stops the program.
func (c command) run(ctx context.Context, read func(io.Reader) error) error {
	// Linux signals a child when the thread that started it ends, not the process.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()

	running, stop := context.WithCancel(ctx)
	defer stop()
	cmd := exec.CommandContext(running, c.program, append([]string{"-hide_banner", "-v", "error"}, c.args...)...)
	log := cmp.Or(c.log, new(stderrLog))
	cmd.Dir, cmd.Stdin, cmd.Stderr, cmd.WaitDelay = c.dir, c.stdin, log, time.Second
	cmd.Env = c.env
	tieToParent(cmd)
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	// A wrapper script's child can hold the pipe open after the script is killed.
	defer context.AfterFunc(running, func() { _ = stdout.Close() })()

	var readErr error
	if read != nil {
		readErr = read(stdout)
	}
	// Output that ends early is the program's failure, and the program will say why.
	endedEarly := errors.Is(readErr, io.EOF) || errors.Is(readErr, io.ErrUnexpectedEOF)
	if readErr != nil && !endedEarly {
		stop()
	}
	_, _ = io.Copy(io.Discard, stdout)
	exitErr := cmd.Wait()

	name := strings.TrimSuffix(filepath.Base(c.program), ".exe")
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case readErr != nil && !endedEarly:
		return readErr
	case strings.Contains(log.String(), "No space left on device"):
		return fmt.Errorf("%s: %w", name, syscall.ENOSPC)
	case strings.Contains(log.String(), "Disk quota exceeded"):
		return fmt.Errorf("%s: %w", name, syscall.EDQUOT)
	case cmd.ProcessState.ExitCode() == 1 && log.Len() == 0 && c.failedOnDamage(ctx):
		return fmt.Errorf("the video is %w (%s could not decode a frame)", ErrDamaged, name)
	case exitErr != nil && (!cmd.ProcessState.Exited() || log.Len() == 0):
		return fmt.Errorf("%s %w (%v)", name, errCrashed, cmd.ProcessState)
	case !c.lenient && damage.MatchString(log.String()):
		return fmt.Errorf("the video is %w (%s: %s)", ErrDamaged, name, log.summary(c.args))
	case exitErr != nil:
		return fmt.Errorf("%s: %s", name, log.summary(c.args))
	}
	return readErr
}

// failedOnDamage tells a silent failure from a crash. With -xerror, ffmpeg 5.1 exits before it says that a decoder
// has failed, and VP9's may say nothing itself.
func (c command) failedOnDamage(ctx context.Context) bool {
	i := slices.Index(c.args, "-xerror")
	if i < 0 {
		return false
	}
	c.args, c.log = slices.Concat(c.args[:i], c.args[i+1:]), nil
	return errors.Is(c.run(ctx, nil), ErrDamaged)
}

// damage matches what decoders say when they patch a broken frame over and carry on.
var damage = regexp.MustCompile(`(?i)error while decoding|decoding error|error submitting packet to decoder|` +
	`corrupt (decoded frame|input packet)|invalid nal unit|decode_slice_header error|damaged|error at mb|overread \d|error y=\d|` +
	`cu_qp_delta -?\d+ is outside|cabac_max_bin|invalid frame marker`)

// A stderrLog keeps the start of a program's standard error: the first message is the cause.
type stderrLog struct{ strings.Builder }

func (c *stderrLog) Write(p []byte) (int, error) {
	const limit = 64 << 10
	c.Builder.Write(p[:min(len(p), limit-c.Len())])
	return len(p), nil
}

var logPrefix = regexp.MustCompile(`\[[^\]]* @ [0-9a-fx]+\] `)

// packetFile begins a message about the working file that holds a source's packets.
var packetFile = regexp.MustCompile(`(?m)^packets\d*(\.mp4)?: `)

// summary leaves out memory addresses and folders, since it can end up in a published lock.
func (c *stderrLog) summary(args []string) string {
	text := logPrefix.ReplaceAllString(c.String(), "")
	for _, arg := range args {
		if path, isFile := strings.CutPrefix(arg, "file:"); isFile {
			text = strings.NewReplacer(arg, filepath.Base(path), path, filepath.Base(path)).Replace(text)
		}
	}
	text = packetFile.ReplaceAllString(text, "")
	lines := slices.Compact(strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' }))
	return strings.Join(lines[:min(2, len(lines))], "; ")
}
