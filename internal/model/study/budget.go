package study

import (
	"errors"
	"fmt"
	"strconv"
	"sync"
	"time"

	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/model/eval"
)

// errLimit is wrapped by the error of a request that a limit keeps from being sent.
var errLimit = errors.New("the limit is reached")

// assumedReplyTokens is the length of a reply in an estimate, where no limit on it is set.
const assumedReplyTokens = 200

// firstReplyWait is how long a request goes alone while a model's cost is unknown. It may be one that only fails.
const firstReplyWait = 20 * time.Second

// A price is the cost of a million tokens.
type price struct{ input, cached, output float64 }

func (p *price) of(usage chat.Usage) float64 {
	if p == nil {
		return 0
	}
	fresh := usage.Prompt - usage.Cached
	return (float64(fresh)*p.input + float64(usage.Cached)*p.cached + float64(usage.Completion)*p.output) / 1e6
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
	settled  sync.Cond // a request has ended
	requests int
	underWay int
	cost     float64 // with an estimate for each request that is under way
}

func newBudget(maxRequests int, maxCost float64) *budget {
	b := &budget{maxRequests: maxRequests, maxCost: maxCost}
	b.settled.L = &b.mu
	return b
}

// An account is the part of a budget that one model spends.
type account struct {
	*budget
	price    *price
	reserved []float64 // for each request under way; they are alike, so any may stand for one that ends
	dearest  float64   // what the dearest reply cost, which is a better guess than a rule of thumb
	known    bool      // there is no need to wait for a first reply
	sent     time.Time // the latest request
}

// before reserves the cost of a request. If that does not fit, it waits for those under way, which may
// cost less than was reserved.
func (a *account) before(expected chat.Usage) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	for ; ; a.settled.Wait() {
		cost := max(a.price.of(expected), a.dearest)
		over := a.maxCost > 0 && a.cost+cost > a.maxCost
		// Only a reply tells how long a model thinks, so the first request goes alone.
		blind := a.maxCost > 0 && cost > 0 && !a.known && len(a.reserved) > 0 && time.Since(a.sent) < firstReplyWait
		switch {
		case a.maxRequests > 0 && a.requests >= a.maxRequests:
			return fmt.Errorf("%w: %s is %d", errLimit, maxRequestsKey, a.maxRequests)
		case over && a.underWay == 0:
			return fmt.Errorf("%w: %s is %g", errLimit, maxCostKey, a.maxCost)
		case !over && !blind:
			a.requests++
			a.underWay++
			a.cost += cost
			a.reserved, a.sent = append(a.reserved, cost), time.Now()
			if !a.known && a.maxCost > 0 {
				time.AfterFunc(firstReplyWait, a.wake)
			}
			return nil
		}
	}
}

func (a *account) wake() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.settled.Broadcast()
}

// after replaces what before has reserved by the true cost.
func (a *account) after(usage chat.Usage, err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	// The estimate stands for an answer whose server does not count tokens, and for one that came too late.
	if usage != (chat.Usage{}) || err != nil && chat.CauseOf(err) != chat.TimedOut {
		cost := a.price.of(usage)
		a.cost += cost - a.reserved[0]
		a.dearest = max(a.dearest, cost)
	}
	// One request at a time would take too long to find that an endpoint is down.
	a.known = a.known || err == nil || chat.CauseOf(err).Transient()
	a.reserved = a.reserved[1:]
	a.underWay--
	a.settled.Broadcast()
}
