package cloud

import (
	"context"
	"time"

	"github.com/maypok86/otter/v2"
	"k8s.io/utils/clock"
)

const (
	// maxCachedResources bounds the memory of each cache.
	maxCachedResources = 200_000
	// forgetAfter drops what nobody asks for any more.
	forgetAfter = 30 * time.Minute
	// retriesPerRound is how often a passing failure is asked again in one refresh period.
	retriesPerRound = 6
)

// Answer is the outcome of one query.
type Answer[T any] struct {
	// Value is shared between callers, who must not modify it.
	// What does not exist is an empty slice or a nil pointer, never an error.
	Value T
	// Err is an *Error, or the error of the caller's own context.
	Err error
	// Expires is when the query will next reach AWS. Callers who return
	// exactly then arrive together, and so share calls.
	Expires time.Time
}

// schedule divides time into rounds. All answers of a round expire at its end,
// however their first requests were spread, so that their refreshes can be batched.
type schedule struct {
	clock  clock.PassiveClock
	origin time.Time
	period time.Duration
}

// expiry is when an outcome that arrives now stops being served.
func (s schedule) expiry(err error) time.Time {
	step := s.period
	if err != nil && !KindOf(err).lasting() {
		step /= retriesPerRound
	}
	return s.origin.Add(s.clock.Since(s.origin).Truncate(step) + step)
}

// query is a question for AWS.
type query interface {
	// key is the same for all who ask the same.
	key() string
	// flaw says why AWS would refuse the query, or is empty. A flawed query is never sent.
	flaw() string
}

// job is a query that must go to AWS. Whoever takes it calls deliver once.
type job[Q query, V any] struct {
	query   Q
	deliver func(V, error)
}

// flight is one request for an answer, pending or complete.
type flight[V any] struct {
	askedAt time.Time
	// done is closed once the fields below are set.
	done      chan struct{}
	answer    Answer[V]
	resources int
}

func (f *flight[V]) landed() bool {
	select {
	case <-f.done:
		return true
	default:
		return false
	}
}

func (f *flight[V]) serves(now, after time.Time) bool {
	recent := after.IsZero() || f.askedAt.After(after)
	return recent && (!f.landed() || now.Before(f.answer.Expires))
}

// cache shares flights between callers. A flight runs on no caller's context,
// so one who gives up takes nothing from the others.
type cache[Q query, V any] struct {
	action  string
	rounds  schedule
	flights *otter.Cache[string, *flight[V]]
	// start must not block.
	start func([]job[Q, V])
	// resources counts what a value holds.
	resources func(V) int
	// extraRounds, if set, lets a value that holds something outlive its round.
	extraRounds func() int
}

func newCache[Q query, V any](action string, rounds schedule, resources func(V) int, start func([]job[Q, V])) *cache[Q, V] {
	return &cache[Q, V]{action: action, rounds: rounds, resources: resources, start: start, flights: otter.Must(&otter.Options[string, *flight[V]]{
		MaximumWeight:    maxCachedResources,
		Weigher:          func(_ string, f *flight[V]) uint32 { return uint32(1 + f.resources) },
		ExpiryCalculator: otter.ExpiryAccessing[string, *flight[V]](forgetAfter + rounds.period),
	})}
}

// keepingFound has what exists outlive its round. Absence and failures do not.
func (c *cache[Q, V]) keepingFound(lifetime time.Duration) *cache[Q, V] {
	c.extraRounds = func() int { return max(0, int(lifetime/c.rounds.period)-1) }
	return c
}

// get starts the queries together, so that they can share a call, and waits for them all.
func (c *cache[Q, V]) get(ctx context.Context, after time.Time, queries ...Q) []Answer[V] {
	flights := make([]*flight[V], len(queries))
	var jobs []job[Q, V]
	for i, q := range queries {
		f, isNew := c.join(q.key(), after)
		flights[i] = f
		if !isNew {
			continue
		}
		deliver := func(value V, err error) { c.land(q.key(), f, value, err) }
		if flaw := q.flaw(); flaw != "" {
			deliver(*new(V), &Error{Kind: InvalidRequest, Action: c.action, Detail: flaw})
		} else {
			jobs = append(jobs, job[Q, V]{q, deliver})
		}
	}
	if len(jobs) > 0 {
		c.start(jobs)
	}

	answers := make([]Answer[V], len(queries))
	for i, f := range flights {
		select {
		case <-f.done:
		case <-ctx.Done():
		}
		if f.landed() {
			answers[i] = f.answer
		} else {
			answers[i] = Answer[V]{Err: ctx.Err(), Expires: c.rounds.expiry(ctx.Err())}
		}
	}
	return answers
}

// join returns a flight that serves the key. If it is new, the caller must have it land.
func (c *cache[Q, V]) join(key string, after time.Time) (f *flight[V], isNew bool) {
	now := c.rounds.clock.Now()
	if current, ok := c.flights.GetIfPresent(key); ok && current.serves(now, after) {
		return current, false
	}
	c.flights.Compute(key, func(current *flight[V], found bool) (*flight[V], otter.ComputeOp) {
		if found && current.serves(now, after) {
			f = current
			return f, otter.CancelOp
		}
		f, isNew = &flight[V]{askedAt: now, done: make(chan struct{})}, true
		return f, otter.WriteOp
	})
	return f, isNew
}

func (c *cache[Q, V]) land(key string, f *flight[V], value V, err error) {
	f.answer = Answer[V]{Value: value, Err: err, Expires: c.rounds.expiry(err)}
	f.resources = c.resources(value)
	if f.resources > 0 && c.extraRounds != nil {
		f.answer.Expires = f.answer.Expires.Add(time.Duration(c.extraRounds()) * c.rounds.period)
	}
	// Writing the flight again has it weighed again, unless a newer one took its place.
	c.flights.ComputeIfPresent(key, func(current *flight[V]) (*flight[V], otter.ComputeOp) {
		if current != f {
			return current, otter.CancelOp
		}
		return f, otter.WriteOp
	})
	close(f.done)
}
