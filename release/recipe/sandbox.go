package recipe

import (
	"context"
	"errors"
	"fmt"
	"runtime/metrics"
	"sync/atomic"
	"time"

	"github.com/benchcut/benchcut/internal/format/records"
)

// The limits of a recipe's work. docs/reference/recipes.md states them.
const (
	baseSteps    = 3_000_000 // of jq's machine, for one program on one row
	stepsPerByte = 100       // more, for each byte of that row

	baseTime    = 5 * time.Second // by which programs may lag behind timePerByte
	timePerByte = 20 * time.Microsecond

	baseMemory    = 512 << 20
	memoryPerByte = 64 // of the data that was read

	baseRecords = 10_000 // of one row, which may give one more for each of its bytes

	watchEvery = 10 * time.Millisecond
)

// A sandbox runs programs within the limits. It counts jq's steps, which ends a loop at the same
// point on every machine. One step can take any time or memory, as comparing two huge values does,
// so a second goroutine watches those.
type sandbox struct {
	steps  stepCounter
	budget int // the steps that a program has on the current row

	running atomic.Pointer[program]
	line    atomic.Int64 // of the current row
	read    atomic.Int64 // bytes of data so far
	lag     atomic.Int64 // the time that programs have taken beyond their allowance
}

// A limitError ends the reading of a release, where any other error costs one record.
type limitError struct{ error }

func (e limitError) Unwrap() error { return e.error }

func isLimit(err error) bool { return errors.As(err, new(limitError)) }

func (s *sandbox) exceeded(p *program, format string, args ...any) error {
	where := ""
	if line := s.line.Load(); line > 0 {
		where = fmt.Sprintf(" on row %d of the data", line)
	}
	return limitError{records.Errorf(p.pos, records.RuleLimit, p.key,
		"%s was stopped%s: %s; does it loop or grow without end?", p.quoted(), where, fmt.Sprintf(format, args...))}
}

// sandboxed calls work, and returns early if its programs exceed a limit. work then stops at jq's
// next step, and whatever it wrote to must not be used.
func sandboxed(work func(*sandbox) error) error {
	s := &sandbox{steps: stepCounter{Context: context.Background()}, budget: baseSteps}
	// The rest of the process has a heap too, which the collector lets grow to a multiple.
	allowed := 4*memoryInUse() + baseMemory
	done := make(chan error, 1)
	go func() { done <- work(s) }()
	// Ticks are counted, not the clock, so that a suspended or starved process is not refused.
	ticker := time.NewTicker(watchEvery)
	defer ticker.Stop()
	for {
		select {
		case err := <-done:
			return err
		case <-ticker.C:
			if err := s.watch(allowed); err != nil {
				s.steps.stopped.Store(true)
				return err
			}
		}
	}
}

func (s *sandbox) watch(allowed int64) error {
	p := s.running.Load()
	if p == nil {
		return nil
	}
	if allowed += memoryPerByte * s.read.Load(); memoryInUse() > allowed {
		return s.exceeded(p, "the recipe exceeded its memory limit of %d MiB", allowed>>20)
	}
	if s.lag.Add(int64(watchEvery)) > int64(baseTime) {
		return s.exceeded(p, "the recipe exceeded its time limit, %s and %s for each byte of data",
			baseTime, timePerByte)
	}
	return nil
}

func memoryInUse() int64 {
	samples := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"},
		{Name: "/memory/classes/heap/stacks:bytes"}}
	metrics.Read(samples)
	return int64(samples[0].Value.Uint64() + samples[1].Value.Uint64())
}

// startRow sets the limits for a row of size bytes. Time that earlier rows left unused is not carried over.
func (s *sandbox) startRow(line, size int) {
	s.budget = baseSteps + stepsPerByte*size
	s.line.Store(int64(line))
	s.read.Add(int64(size))
	s.lag.Store(max(0, s.lag.Load()) - int64(size)*int64(timePerByte))
}

// idle tells the watcher that the time from here on is not a program's.
func (s *sandbox) idle() { s.running.Store(nil) }

// each gives use every value that p makes of input, until use returns an error. A nil program gives none.
func (s *sandbox) each(p *program, input any, variables []any, use func(any) error) error {
	if p == nil {
		return nil
	}
	if p.shortcut != nil {
		if value, done := p.shortcut(input); done {
			return use(value)
		}
	}
	code, err := p.code()
	if err != nil {
		return err
	}
	values := code.RunWithContext(&s.steps, input, variables[:len(p.variables)]...)
	for left := s.budget; ; {
		s.running.Store(p)
		s.steps.left = left
		value, more := values.Next()
		left = s.steps.left
		if !more {
			return nil
		}
		if err, failed := value.(error); failed {
			if errors.Is(err, errOutOfSteps) {
				return s.exceeded(p, "it exceeded the limit of %d steps", s.budget)
			}
			return p.errorf("%.400s", jqMessage(err))
		}
		if err := use(value); err != nil {
			return err
		}
	}
}

// jqMessage drops the prefix that gojq gives the text of a program's own error("...").
func jqMessage(err error) string {
	if raised, ok := err.(interface{ Value() any }); ok {
		if text, isText := raised.Value().(string); isText {
			return text
		}
		return "error: " + show(raised.Value())
	}
	return err.Error()
}

// one runs a program that gives at most one value.
func (s *sandbox) one(p *program, input any, variables []any) (value any, given bool, err error) {
	err = s.each(p, input, variables, func(next any) error {
		if !isWithinLimits(next) {
			return s.exceeded(p, "its value exceeds the limit of %d MiB or %d levels", maxValue>>20, records.MaxDepth)
		}
		if given {
			return p.errorf("%s gives %s and then %s, expected one value; [ ] makes a list of several",
				p.quoted(), show(value), show(next))
		}
		value, given = next, true
		return nil
	})
	return value, given, err
}

var errOutOfSteps = errors.New("out of steps")

// A stepCounter is a context that is done after a number of calls of Done, which gojq makes before
// each step.
type stepCounter struct {
	context.Context
	left    int
	stopped atomic.Bool
}

var closed = func() chan struct{} {
	c := make(chan struct{})
	close(c)
	return c
}()

func (c *stepCounter) Done() <-chan struct{} {
	if c.left--; c.left < 0 || c.stopped.Load() {
		return closed
	}
	return nil
}

func (*stepCounter) Err() error { return errOutOfSteps }
