package nodeclass

import (
	"context"
	"errors"

	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/controllers/conditions"
	"github.com/nodegate/nodegate/internal/karpenter"
	"github.com/nodegate/nodegate/internal/kinds"
	"github.com/nodegate/nodegate/internal/nodeclass"
	"github.com/nodegate/nodegate/internal/policy"
	classrules "github.com/nodegate/nodegate/internal/rules/nodeclass"
)

// reportReconciler never writes to an EC2NodeClass.
type reportReconciler struct {
	*updater
}

func (r *reportReconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	class, report := &karpenter.EC2NodeClass{}, &v1alpha1.NodeClassReport{}
	return r.writer.Follow(ctx, request.NamespacedName, conditions.Pair{
		Sources: r.Kinds, Source: class, Report: report,
		Forget: func() { r.forget(request.Name) },
		Update: func() (reconcile.Result, error) { return reconcile.Result{}, r.updateReport(ctx, class, report) },
	})
}

func (r *reportReconciler) updateReport(ctx context.Context, class *karpenter.EC2NodeClass, report *v1alpha1.NodeClassReport) error {
	pools, errPools := r.poolsOf(ctx, class.Name)
	poolsPending := errors.Is(errPools, kinds.ErrNotSynced)
	if errPools != nil && !poolsPending {
		return errPools
	}
	edited := report.DeepCopy()
	edited.Status.SourceGeneration, edited.Status.KarpenterAMIs = class.Generation, amiIDs(class.Status.AMIs)
	err := r.update(ctx, &subject{
		source: class, pools: pools, poolsPending: poolsPending, judged: policy.EC2NodeClass(class, &class.Spec),
		request: nodeclass.Request{
			Input:     classrules.Input{Spec: &class.Spec, Admitted: true, ProfileExists: class.Status.InstanceProfile != ""},
			Karpenter: class.Status,
		},
		specEdited: class.Generation != report.Status.SourceGeneration,
		stored:     report, before: &report.Status.NodeClassStatus,
		edited: edited, after: &edited.Status.NodeClassStatus,
	})
	// No event tells that an empty list has arrived, so pending pools ask for another try.
	return errors.Join(err, errPools)
}
