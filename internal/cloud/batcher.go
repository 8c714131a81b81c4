package cloud

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/maypok86/otter/v2"
	"golang.org/x/time/rate"
)

const (
	// The window grows as the rate limit's bucket drains, from the idle length
	// to the busy one when it is empty: a lone query hardly waits, and a crowd shares calls.
	idleWindow    = 2 * time.Millisecond
	busyWindow    = 250 * time.Millisecond
	longestWindow = time.Second

	// laneWidth is how many troubled calls may stand ahead of a healthy batch at the rate limit.
	laneWidth   = 2
	maxSuspects = 10_000
)

// splitBatch is how a fetch gives up on a batch that smaller ones can answer.
type splitBatch struct {
	// alone holds the indexes of the queries that need a call of their own. If it is empty, the batch is halved.
	alone []int
}

func (*splitBatch) Error() string { return "the batch must be split" }

// batchAPI is what a batcher must know of one AWS call.
type batchAPI[Q query, V any] struct {
	action string
	// plan divides queries into batches that each fit one call.
	plan func([]Q) [][]Q
	// fetch returns one value for each query. It may return a *splitBatch for more than one query.
	fetch func(context.Context, []Q) ([]V, error)
	// blames reports whether one query could have caused the failure of its whole batch.
	blames func(*Error) bool
	// probe, if set, makes a call like the query's that asks for nothing.
	// If that fails too, no query is to blame, and splitting would only multiply calls.
	probe func(context.Context, Q) error
}

// suspicion is why a query is kept out of batches.
type suspicion int

const (
	failedItsBatch suspicion = iota
	needsOwnCall
)

// batcher merges the queries that arrive within a short window into few calls.
// A query that spoils a batch is found by halving, and goes alone from then on.
type batcher[Q query, V any] struct {
	batchAPI[Q, V]
	bucket   *rate.Limiter
	timeout  time.Duration
	suspects *otter.Cache[string, suspicion]
	// Each lane bounds the calls in progress for one kind of trouble.
	splitLane, suspectLane chan struct{}

	mu   sync.Mutex
	open *window[Q, V]
}

// window holds the queries that are sent together, and who waits for each.
type window[Q query, V any] struct {
	queries map[string]Q
	waiters map[string][]func(V, error)
}

func (w *window[Q, V]) deliver(q Q, value V, err error) {
	for _, waiter := range w.waiters[q.key()] {
		waiter(value, err)
	}
}

func newBatcher[Q query, V any](calls *gate, api batchAPI[Q, V]) *batcher[Q, V] {
	return &batcher[Q, V]{
		batchAPI: api, bucket: calls.buckets[api.action], timeout: calls.timeout,
		splitLane: make(chan struct{}, laneWidth), suspectLane: make(chan struct{}, laneWidth),
		suspects: otter.Must(&otter.Options[string, suspicion]{
			MaximumSize:      maxSuspects,
			ExpiryCalculator: otter.ExpiryAccessing[string, suspicion](forgetAfter),
		}),
	}
}

// submit adds jobs to the open window, and returns at once.
func (b *batcher[Q, V]) submit(jobs []job[Q, V]) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.open == nil {
		b.open = &window[Q, V]{queries: map[string]Q{}, waiters: map[string][]func(V, error){}}
		drained := 1 - b.bucket.Tokens()/float64(b.bucket.Burst())
		time.AfterFunc(min(idleWindow+time.Duration(drained*float64(busyWindow)), longestWindow), b.flush)
	}
	for _, j := range jobs {
		key := j.query.key()
		b.open.queries[key] = j.query
		b.open.waiters[key] = append(b.open.waiters[key], j.deliver)
	}
}

func (b *batcher[Q, V]) flush() {
	b.mu.Lock()
	w := b.open
	b.open = nil
	b.mu.Unlock()

	var healthy []Q
	for _, key := range slices.Sorted(maps.Keys(w.queries)) {
		if _, suspect := b.suspects.GetIfPresent(key); suspect {
			go b.send(w, []Q{w.queries[key]}, b.suspectLane)
		} else {
			healthy = append(healthy, w.queries[key])
		}
	}
	for _, batch := range b.plan(healthy) {
		go b.send(w, batch, nil)
	}
}

// send answers a batch, or splits it. The lane is nil on a batch's first try.
func (b *batcher[Q, V]) send(w *window[Q, V], batch []Q, lane chan struct{}) {
	values, err := b.fetchIn(lane, batch)
	if err == nil {
		for i, q := range batch {
			if why, suspect := b.suspects.GetIfPresent(q.key()); suspect && why == failedItsBatch {
				b.suspects.Invalidate(q.key())
			}
			w.deliver(q, values[i], nil)
		}
		return
	}
	if split, ok := errors.AsType[*splitBatch](err); ok {
		b.split(w, batch, split.alone)
		return
	}
	failure := classify(b.action, err)
	if b.blames(failure) {
		switch {
		case len(batch) > 1 && (lane != nil || b.worksWithout(batch[0])):
			b.split(w, batch, nil)
			return
		case lane == b.splitLane:
			b.suspects.Set(batch[0].key(), failedItsBatch)
		}
	}
	var none V
	for _, q := range batch {
		w.deliver(q, none, failure)
	}
}

func (b *batcher[Q, V]) fetchIn(lane chan struct{}, batch []Q) ([]V, error) {
	// The gate bounds each page. This bounds them all, with the wait for a lane.
	ctx, cancel := context.WithTimeout(context.Background(), 4*b.timeout)
	defer cancel()
	if lane != nil {
		select {
		case lane <- struct{}{}:
			defer func() { <-lane }()
		case <-ctx.Done():
			return nil, errQueueTooLong
		}
	}
	return b.fetch(ctx, batch)
}

// worksWithout reports whether the call can succeed when it asks for nothing.
func (b *batcher[Q, V]) worksWithout(sample Q) bool {
	if b.probe == nil {
		return true
	}
	ctx, cancel := context.WithTimeout(context.Background(), b.timeout/2)
	defer cancel()
	return b.probe(ctx, sample) == nil
}

// split sends the given queries alone and the others together; with none given, it sends two halves.
func (b *batcher[Q, V]) split(w *window[Q, V], batch []Q, alone []int) {
	if len(alone) == 0 {
		go b.send(w, batch[:len(batch)/2], b.splitLane)
		go b.send(w, batch[len(batch)/2:], b.splitLane)
		return
	}
	var others []Q
	for i, q := range batch {
		if slices.Contains(alone, i) {
			b.suspects.Set(q.key(), needsOwnCall)
			go b.send(w, []Q{q}, b.suspectLane)
		} else {
			others = append(others, q)
		}
	}
	if len(others) > 0 {
		go b.send(w, others, nil)
	}
}
