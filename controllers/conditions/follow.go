package conditions

import (
	"context"
	"errors"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/nodegate/nodegate/internal/kinds"
)

// No event says that a kind with no objects has been listed.
const unsyncedRetry = time.Second

// Pair is a report and the object of the same name that owns it.
type Pair struct {
	// Sources reads the Source.
	Sources client.Reader
	// Source and Report are empty objects to read into.
	Source, Report client.Object
	// Exempt, if set, tells whether the Source gets no report.
	Exempt func() bool
	// Forget, if set, is called when there is nothing to report on.
	Forget func()
	// Update is called once both exist. It may fail with kinds.ErrNotSynced to be called again soon.
	Update func() (reconcile.Result, error)
}

// Follow creates and deletes a report as its source comes and goes. It never writes to the source.
func (w *Writer) Follow(ctx context.Context, key client.ObjectKey, pair Pair) (reconcile.Result, error) {
	paired, err := w.pair(ctx, key, pair)
	var result reconcile.Result
	if paired {
		result, err = pair.Update()
	}
	return Retry(result, err)
}

// Retry ends a reconcile without an error where a cache is only behind.
func Retry(result reconcile.Result, err error) (reconcile.Result, error) {
	switch {
	case errors.Is(err, ErrStale):
		return reconcile.Result{}, nil
	case errors.Is(err, kinds.ErrNotSynced):
		return reconcile.Result{RequeueAfter: unsyncedRetry}, nil
	case err != nil:
		return reconcile.Result{}, err
	}
	return result, nil
}

func (w *Writer) pair(ctx context.Context, key client.ObjectKey, pair Pair) (paired bool, err error) {
	err = w.Get(ctx, key, pair.Report)
	if client.IgnoreNotFound(err) != nil {
		return false, err
	}
	reported := err == nil
	err = pair.Sources.Get(ctx, key, pair.Source)
	if client.IgnoreNotFound(err) != nil && !errors.Is(err, kinds.ErrNotInstalled) {
		return false, err
	}
	wanted := err == nil && (pair.Exempt == nil || !pair.Exempt())

	switch {
	case wanted && reported && metav1.IsControlledBy(pair.Report, pair.Source):
		return true, nil
	case wanted && !reported && pair.Source.GetDeletionTimestamp() == nil:
		// For a source that is being deleted, a new report would only fight the garbage collector.
		return w.create(ctx, pair)
	}
	if pair.Forget != nil {
		pair.Forget()
	}
	if !reported || pair.Report.GetDeletionTimestamp() != nil {
		return false, nil
	}
	// A report on an earlier object of this name goes too. Its deletion brings us back here.
	err = w.cached.Delete(ctx, pair.Report, client.Preconditions{UID: new(pair.Report.GetUID())})
	if err != nil && !apierrors.IsNotFound(err) && !apierrors.IsConflict(err) {
		return false, fmt.Errorf("deleting the report: %w", err)
	}
	return false, nil
}

func (w *Writer) create(ctx context.Context, pair Pair) (created bool, err error) {
	pair.Report.SetNamespace(pair.Source.GetNamespace())
	pair.Report.SetName(pair.Source.GetName())
	// nodegate must never hold up a delete.
	err = controllerutil.SetControllerReference(pair.Source, pair.Report, w.cached.Scheme(), controllerutil.WithBlockOwnerDeletion(false))
	if err == nil {
		err = w.cached.Create(ctx, pair.Report)
	}
	if client.IgnoreAlreadyExists(err) != nil {
		return false, fmt.Errorf("creating the report: %w", err)
	}
	return err == nil, nil
}
