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

// Map calls visit for each object, on all cores, and keeps only what it returns.
// An error from visit is reported at the object's line. No error stops the rest.
func Map[T any](in Input, visit func(*Document) (T, error)) Output[T] {
	const queueLength = 256
	jobs := make(chan job[T], queueLength)
	// A parsed document is many times its text, so the text in flight is bounded.
	inFlight := semaphore.NewWeighted(MaxDocumentBytes)
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for j := range jobs {
				j.run(in.Relevant, visit)
				inFlight.Release(int64(len(j.chunk.text)))
			}
		})
	}

	var files []*file[T]
	splitter := newSplitter()
	in.sources(func(s source) {
		f := &file[T]{source: s}
		files = append(files, f)
		f.err = s.split(splitter, func(c chunk) {
			_ = inFlight.Acquire(context.Background(), int64(len(c.text))) // Only a context's end can fail it.
			j := job[T]{file: s.name, chunk: c, outcomes: new([]outcome[T])}
			f.chunks = append(f.chunks, j.outcomes)
			jobs <- j
		})
	})
	close(jobs)
	workers.Wait()

	out := Output[T]{Files: len(files)}
	for _, f := range files {
		f.addTo(&out)
	}
	return out
}

type file[T any] struct {
	source source
	chunks []*[]outcome[T]
	// err is why reading stopped early.
	err *Error
}

type job[T any] struct {
	file     string
	chunk    chunk
	outcomes *[]outcome[T]
}

type outcome[T any] struct {
	value T
	err   *Error
}

func (j job[T]) run(relevant func([]byte) bool, visit func(*Document) (T, error)) {
	objects := objectsIn(j.chunk)
	unreadable := func(f found) bool { return f.err != nil }
	if relevant != nil && slices.ContainsFunc(objects, unreadable) && !relevant(j.chunk.text) {
		objects = slices.DeleteFunc(objects, unreadable)
	}
	*j.outcomes = make([]outcome[T], len(objects))
	visitOne := func(i int) {
		out, document := &(*j.outcomes)[i], objects[i].document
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

func (f *file[T]) addTo(out *Output[T]) {
	var errs []*Error
	valuesBefore := len(out.Values)
	for _, outcomes := range f.chunks {
		for _, o := range *outcomes {
			if o.err != nil {
				errs = append(errs, o.err)
			} else {
				out.Values = append(out.Values, o.value)
			}
		}
	}
	if f.err != nil {
		errs = append(errs, f.err)
	}
	// Repositories keep other YAML and JSON beside their manifests.
	if f.source.inFolder && len(errs) > 0 && len(out.Values) == valuesBefore &&
		!slices.ContainsFunc(errs, func(e *Error) bool { return !e.stray }) {
		out.Ignored = append(out.Ignored, f.source.name)
		return
	}
	for _, err := range errs {
		err.File = f.source.name
	}
	out.Errors = append(out.Errors, errs...)
}
