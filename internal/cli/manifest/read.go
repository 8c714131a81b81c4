package manifest

import (
	"context"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/semaphore"
	"k8s.io/client-go/util/workqueue"
)

// Output is what came of the input, in the input's order.
type Output[T any] struct {
	// Values has one entry for each object that was visited without an error.
	Values []T
	Tally
}

// Tally is what is known of the input once it has ended.
type Tally struct {
	Errors []*Error
	// Files counts the files opened or tried.
	Files int
	// Ignored names the files found in folders that hold something other than Kubernetes objects.
	Ignored []string
}

// Load reads every object into memory.
func Load(in Input) Output[*Document] {
	return Map(in, func(d *Document) (*Document, error) { return d, nil })
}

// Map keeps only what visit returns for each object.
func Map[T any](in Input, visit func(*Document) (T, error)) Output[T] {
	var values []T
	tally := Each(in, visit, func(value T) { values = append(values, value) })
	return Output[T]{Values: values, Tally: tally}
}

// Each calls visit for each object, on all cores, and then emit with what that returns, in the input's order and on the
// caller's goroutine. It keeps neither. An error from visit is reported at the object's line. No error stops the rest.
func Each[T any](in Input, visit func(*Document) (T, error), emit func(T)) (tally Tally) {
	const queueLength = 256
	jobs, inOrder := make(chan *job[T], queueLength), make(chan *job[T], queueLength)
	// A parsed document is many times its text, so the text in flight is bounded.
	inFlight := semaphore.NewWeighted(MaxDocumentBytes)
	for range runtime.GOMAXPROCS(0) {
		go func() {
			for j := range jobs {
				j.run(in.Relevant, visit)
				inFlight.Release(int64(len(j.chunk.text)))
				j.chunk = chunk{}
				j.pending.Done()
			}
		}()
	}
	go func() {
		defer close(inOrder)
		defer close(jobs)
		splitter := newSplitter()
		in.sources(func(s source) {
			err := s.split(splitter, func(c chunk) {
				_ = inFlight.Acquire(context.Background(), int64(len(c.text))) // Only a context's end can fail it.
				j := &job[T]{file: s.name, chunk: c}
				j.pending.Add(1)
				jobs <- j
				inOrder <- j
			})
			end := &job[T]{ends: &s}
			if err != nil {
				end.outcomes = []outcome[T]{{err: err}}
			}
			inOrder <- end
		})
	}()

	var current file
	for j := range inOrder {
		j.pending.Wait()
		for _, o := range j.outcomes {
			if o.err != nil {
				current.errs = append(current.errs, o.err)
			} else {
				current.hasObjects = true
				emit(o.value)
			}
		}
		if j.ends != nil {
			tally.add(j.ends, current)
			current = file{}
		}
	}
	return tally
}

type file struct {
	errs       []*Error
	hasObjects bool
}

// job is a chunk, or the end of a source with the reason why reading stopped early, if it did.
type job[T any] struct {
	file     string
	chunk    chunk
	ends     *source
	pending  sync.WaitGroup
	outcomes []outcome[T]
}

type outcome[T any] struct {
	value T
	err   *Error
}

func (j *job[T]) run(relevant func([]byte) bool, visit func(*Document) (T, error)) {
	objects := objectsIn(j.chunk)
	unreadable := func(f found) bool { return f.err != nil }
	if relevant != nil && slices.ContainsFunc(objects, unreadable) && !relevant(j.chunk.text) {
		objects = slices.DeleteFunc(objects, unreadable)
	}
	j.outcomes = make([]outcome[T], len(objects))
	visitOne := func(i int) {
		out, document := &j.outcomes[i], objects[i].document
		if out.err = objects[i].err; out.err != nil {
			return
		}
		document.File = j.file
		var err error
		if out.value, err = visit(document); err != nil {
			out.err = errorAt(document.Line(), err.Error())
		}
	}
	if len(objects) == 1 {
		visitOne(0)
		return
	}
	workqueue.ParallelizeUntil(context.Background(), runtime.GOMAXPROCS(0), len(objects), visitOne)
}

func (t *Tally) add(s *source, f file) {
	t.Files++
	// Repositories keep other YAML and JSON beside their manifests.
	if s.inFolder && len(f.errs) > 0 && !f.hasObjects && !slices.ContainsFunc(f.errs, func(e *Error) bool { return !e.stray }) {
		t.Ignored = append(t.Ignored, s.name)
		return
	}
	for _, err := range f.errs {
		err.File = s.name
	}
	t.Errors = append(t.Errors, f.errs...)
}
