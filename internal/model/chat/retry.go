package chat

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strconv"
	"time"
)

const (
	firstBackoff = 500 * time.Millisecond
	maxBackoff   = 2 * time.Minute
	maxWait      = time.Hour       // that a server may ask for
	notableWait  = 2 * time.Second // a shorter one is not reported
)

// retry makes attempts until one succeeds, or no further one can help. On success it adds to
// billed the tokens of the attempts that failed.
func (c *Client) retry(ctx context.Context, model string, attempt func() error, billed *Usage) error {
	if err := c.slots.Acquire(ctx, 1); err != nil {
		return err
	}
	defer c.slots.Release(1)
	var partial Reply
	successes := c.successes.Load()
	for n := 0; ; n++ {
		if err := c.awaitResume(ctx); err != nil {
			return err
		}
		err := attempt()
		if err == nil {
			billed.Add(partial.Usage)
			return nil
		}
		failure, ok := errors.AsType[*Error](err)
		if ctx.Err() != nil {
			return ctx.Err()
		} else if !ok {
			return err
		}
		partial.Usage.Add(failure.Partial.Usage)
		if failure.Partial.Text != "" || failure.Partial.Reasoning != "" {
			partial.Text, partial.Reasoning = failure.Partial.Text, failure.Partial.Reasoning
		}
		failure.Partial = partial

		last := n >= c.opts.Retries
		switch {
		// A per-minute limit would not outlast all these retries without one success.
		case failure.QuotaSpent && last && n >= DefaultRetries && c.successes.Load() == successes:
			failure.Cause = NoCredit
		case failure.Cause.Transient() && failure.Wait > maxWait:
			failure.Cause = LongWait
		case failure.Cause.Transient() && failure.Wait > 0:
			c.pause(failure)
		}
		if last || !failure.Cause.Transient() {
			if advice := c.advice(failure.Cause, model); advice != "" {
				failure.Message = fmt.Sprintf("%s; %s says %s", advice, c.endpoint.URL.Host, failure.Message)
			}
			return failure
		}
		if failure.Wait == 0 {
			backoff := min(firstBackoff<<min(n, 16), maxBackoff)
			if err := sleep(ctx, backoff-rand.N(backoff/4)); err != nil {
				return err
			}
		}
	}
}

// pause holds back every request for as long as the server asked of one.
func (c *Client) pause(failure *Error) {
	until := time.Now().Add(failure.Wait)
	c.mu.Lock()
	longer := until.Sub(c.resume)
	if longer > 0 {
		c.resume = until
	}
	c.mu.Unlock()
	if c.opts.Printf != nil && failure.Wait >= notableWait && longer >= notableWait {
		c.opts.Printf("waiting %.0f s, as %s asks with Retry-After (%s)", failure.Wait.Seconds(), c.endpoint.URL.Host,
			failure.Message)
	}
}

func (c *Client) awaitResume(ctx context.Context) error {
	for {
		c.mu.Lock()
		wait := time.Until(c.resume)
		c.mu.Unlock()
		if wait <= 0 {
			return nil
		}
		if err := sleep(ctx, wait); err != nil {
			return err
		}
	}
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}

// retryAfter is how long a response asks its client to wait, or 0 if it does not say.
func retryAfter(header http.Header) time.Duration {
	seconds, err := strconv.ParseFloat(header.Get("Retry-After"), 64)
	if ms, msErr := strconv.ParseFloat(header.Get("Retry-After-Ms"), 64); msErr == nil {
		seconds, err = ms/1000, nil
	} else if at, dateErr := http.ParseTime(header.Get("Retry-After")); dateErr == nil {
		seconds, err = max(0, time.Until(at).Seconds()), nil
	}
	if err != nil || !(seconds >= 0) {
		return 0
	}
	return max(time.Millisecond, time.Duration(min(seconds, 2*maxWait.Seconds())*float64(time.Second)))
}
