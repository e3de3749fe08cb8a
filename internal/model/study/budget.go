package study

import (
	"errors"
	"fmt"
	"strconv"
	"sync"

	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/model/eval"
)

// errLimit is wrapped by the error of a request that a limit keeps from being sent.
var errLimit = errors.New("the limit is reached")

// assumedReplyTokens is the length of a reply in an estimate, where no limit on it is set.
const assumedReplyTokens = 200

// A price is the cost of a million tokens.
type price struct{ input, output float64 }

func (p *price) of(usage chat.Usage) float64 {
	if p == nil {
		return 0
	}
	return (float64(usage.Prompt)*p.input + float64(usage.Completion)*p.output) / 1e6
}

// expected is the usage of requests that are yet to be sent.
func (r *run) expected(e eval.Size) chat.Usage {
	reply, err := strconv.Atoi(string(r.options.Sampling[chat.TokenLimit]))
	if err != nil {
		reply = assumedReplyTokens
	}
	return chat.Usage{Prompt: e.PromptTokens, Completion: reply * e.Requests}
}

// A budget counts what all endpoints have been sent.
type budget struct {
	maxRequests int     // 0 for no limit
	maxCost     float64 // likewise

	mu       sync.Mutex
	requests int
	cost     float64 // with an estimate for each request that is under way
}

func (b *budget) reserve(cost float64) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch {
	case b.maxRequests > 0 && b.requests >= b.maxRequests:
		return fmt.Errorf("%w: %s is %d", errLimit, maxRequestsKey, b.maxRequests)
	case b.maxCost > 0 && b.cost+cost > b.maxCost:
		return fmt.Errorf("%w: %s is %g", errLimit, maxCostKey, b.maxCost)
	}
	b.requests++
	b.cost += cost
	return nil
}

// An account is the part of a budget that one model spends.
type account struct {
	*budget
	run      *run
	reserved []float64 // for each request under way; they are alike, so any may stand for one that ends
	last     float64   // what the last reply cost, which is a better guess than a rule of thumb
}

func (a *account) before(e eval.Size) error {
	a.mu.Lock()
	cost := max(a.run.price.of(a.run.expected(e)), a.last)
	a.mu.Unlock()
	if err := a.reserve(cost); err != nil {
		return err
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.reserved = append(a.reserved, cost)
	return nil
}

func (a *account) after(usage chat.Usage, err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if len(a.reserved) == 0 {
		return
	}
	// The estimate stands for an answer whose server does not count tokens.
	if usage != (chat.Usage{}) || err != nil {
		a.last = a.run.price.of(usage)
		a.cost += a.last - a.reserved[0]
	}
	a.reserved = a.reserved[1:]
}
