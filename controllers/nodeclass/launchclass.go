package nodeclass

import (
	"context"
	"errors"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/controllers/conditions"
	"github.com/nodegate/nodegate/internal/nodeclass"
	"github.com/nodegate/nodegate/internal/policy"
	classrules "github.com/nodegate/nodegate/internal/rules/nodeclass"
)

type launchClassReconciler struct {
	*updater
}

func (r *launchClassReconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	stored := &v1alpha1.LaunchClass{}
	switch err := r.writer.Get(ctx, request.NamespacedName, stored); {
	case errors.Is(err, conditions.ErrStale):
		return reconcile.Result{}, nil
	case apierrors.IsNotFound(err):
		r.forget(request.Name)
		return reconcile.Result{}, nil
	case err != nil:
		return reconcile.Result{}, err
	}
	edited := stored.DeepCopy()
	return conditions.Retry(reconcile.Result{}, r.update(ctx, &subject{
		source:     stored,
		judged:     policy.LaunchClass(stored, &stored.Spec),
		request:    nodeclass.Request{Input: classrules.Input{Spec: &stored.Spec.NodeClassSpec, SpecVersion: stored.Spec.KubernetesVersion}},
		specEdited: stored.Generation != stored.Status.ObservedGeneration,
		stored:     stored, before: &stored.Status,
		edited: edited, after: &edited.Status,
	}))
}
