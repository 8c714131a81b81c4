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
	// AskedAt is no later than the moment at which AWS gave the answer.
	AskedAt time.Time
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

// query is a question whose key is the same for all who ask it.
type query interface{ key() string }

// flight is one request for an answer, pending or complete.
type flight[V any] struct {
	askedAt time.Time
	// done is closed once the fields below are set.
	done      chan struct{}
	answer    Answer[V]
	resources int
}

func (f *flight[V]) serves(now, after time.Time) bool {
	if !after.IsZero() && !f.askedAt.After(after) {
		return false
	}
	select {
	case <-f.done:
		return now.Before(f.answer.Expires)
	default:
		return true
	}
}

// cache shares flights between callers. A flight runs on no caller's context,
// so one who gives up takes nothing from the others.
type cache[Q query, V any] struct {
	rounds  schedule
	flights *otter.Cache[string, *flight[V]]
	// start must not block, and must call deliver once.
	start func(q Q, deliver func(V, error))
	// resources, if set, counts what a value holds.
	resources func(V) int
	// extraRounds, if set, lets a value outlive its round.
	extraRounds func(V) int
}

func newCache[Q query, V any](rounds schedule, start func(Q, func(V, error))) *cache[Q, V] {
	return &cache[Q, V]{rounds: rounds, start: start, flights: otter.Must(&otter.Options[string, *flight[V]]{
		MaximumWeight:    maxCachedResources,
		Weigher:          func(_ string, f *flight[V]) uint32 { return uint32(1 + f.resources) },
		ExpiryCalculator: otter.ExpiryAccessing[string, *flight[V]](forgetAfter + rounds.period),
	})}
}

// get starts every query before it waits for any, so that they can share a call.
func (c *cache[Q, V]) get(ctx context.Context, after time.Time, queries ...Q) []Answer[V] {
	flights := make([]*flight[V], len(queries))
	for i, q := range queries {
		flights[i] = c.join(q, after)
	}
	answers := make([]Answer[V], len(queries))
	for i, f := range flights {
		select {
		case <-f.done:
			answers[i] = f.answer
		case <-ctx.Done():
			answers[i] = Answer[V]{Err: ctx.Err(), AskedAt: f.askedAt, Expires: c.rounds.expiry(ctx.Err())}
		}
	}
	return answers
}

// join returns a flight that serves the query, starting one if there is none.
func (c *cache[Q, V]) join(q Q, after time.Time) *flight[V] {
	key, now := q.key(), c.rounds.clock.Now()
	if f, ok := c.flights.GetIfPresent(key); ok && f.serves(now, after) {
		return f
	}
	fresh := &flight[V]{askedAt: now, done: make(chan struct{})}
	joined := fresh
	c.flights.Compute(key, func(current *flight[V], found bool) (*flight[V], otter.ComputeOp) {
		if found && current.serves(now, after) {
			joined = current
			return current, otter.CancelOp
		}
		return fresh, otter.WriteOp
	})
	if joined == fresh {
		c.start(q, func(value V, err error) { c.land(key, fresh, value, err) })
	}
	return joined
}

func (c *cache[Q, V]) land(key string, f *flight[V], value V, err error) {
	f.answer = Answer[V]{Value: value, Err: err, AskedAt: f.askedAt, Expires: c.rounds.expiry(err)}
	if c.extraRounds != nil {
		f.answer.Expires = f.answer.Expires.Add(time.Duration(c.extraRounds(value)) * c.rounds.period)
	}
	if c.resources != nil {
		f.resources = c.resources(value)
		// Writing the flight again has it weighed again, unless a newer one took its place.
		c.flights.ComputeIfPresent(key, func(current *flight[V]) (*flight[V], otter.ComputeOp) {
			if current != f {
				return current, otter.CancelOp
			}
			return f, otter.WriteOp
		})
	}
	close(f.done)
}
