// Package conditions holds what every reconciler does with a status that it
// has worked out: write only changes, and announce transitions.
package conditions

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// ErrStale says that the cache has yet to show the Writer's last write. The watch
// event for that write is on its way, so a reconciler that watches the kind can just return.
var ErrStale = errors.New("the cache is behind the last write")

// Writer writes the status of one kind, and only when it has changed.
type Writer struct {
	cached client.Client
	live   client.Reader

	mu sync.Mutex
	// replaced holds the resource version that a write replaced, until the cache moves past it.
	replaced map[client.ObjectKey]string
}

// NewWriter takes a manager's GetClient and GetAPIReader.
func NewWriter(cached client.Client, live client.Reader) *Writer {
	return &Writer{cached: cached, live: live, replaced: map[client.ObjectKey]string{}}
}

// Get reads from the cache, or fails with ErrStale.
func (w *Writer) Get(ctx context.Context, key client.ObjectKey, object client.Object) error {
	w.mu.Lock()
	replaced, pending := w.replaced[key]
	w.mu.Unlock()

	err := w.cached.Get(ctx, key, object)
	if !pending {
		return err
	}
	if apierrors.IsNotFound(err) {
		// The object is either gone or too new for the cache. Only the server knows which.
		if err = w.live.Get(ctx, key, object); err == nil {
			return ErrStale
		}
	}
	if client.IgnoreNotFound(err) != nil {
		return err
	}
	if err == nil && object.GetResourceVersion() == replaced {
		return ErrStale
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	delete(w.replaced, key)
	return err
}

// Write stores the status of after, an edited copy of before, and reports whether anything
// was stored. Losing a race is no error: the winner's change triggers a new reconcile.
func (w *Writer) Write(ctx context.Context, before, after client.Object) (written bool, err error) {
	if equality.Semantic.DeepEqual(before, after) {
		return false, nil
	}
	err = w.cached.Status().Update(ctx, after)
	switch {
	case apierrors.IsConflict(err), apierrors.IsNotFound(err):
		return false, nil
	case err != nil:
		return false, fmt.Errorf("writing status: %w", err)
	case after.GetResourceVersion() == before.GetResourceVersion():
		// An older CRD pruned the whole change, so no watch event will come.
		return false, nil
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.replaced[client.ObjectKeyFromObject(after)] = before.GetResourceVersion()
	return true, nil
}
