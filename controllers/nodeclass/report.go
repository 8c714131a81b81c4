package nodeclass

import (
	"context"
	"errors"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/controllers/conditions"
	"github.com/nodegate/nodegate/internal/karpenter"
	"github.com/nodegate/nodegate/internal/kinds"
	"github.com/nodegate/nodegate/internal/nodeclass"
	classrules "github.com/nodegate/nodegate/internal/rules/nodeclass"
)

// No event tells a report whose class is gone that the classes have now been listed.
const unsyncedRetry = 2 * time.Second

// reportReconciler never writes to an EC2NodeClass.
type reportReconciler struct {
	*updater
	client client.Client
}

func (r *reportReconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	report := &v1alpha1.NodeClassReport{}
	switch err := r.writer.Get(ctx, request.NamespacedName, report); {
	case errors.Is(err, conditions.ErrStale):
		return reconcile.Result{}, nil
	case apierrors.IsNotFound(err):
		report = nil
	case err != nil:
		return reconcile.Result{}, err
	}

	class := &karpenter.EC2NodeClass{}
	switch err := r.Kinds.Get(ctx, request.NamespacedName, class); {
	case errors.Is(err, kinds.ErrNotSynced):
		return reconcile.Result{RequeueAfter: unsyncedRetry}, nil
	case apierrors.IsNotFound(err), errors.Is(err, kinds.ErrNotInstalled):
		class = nil
	case err != nil:
		return reconcile.Result{}, err
	}

	switch {
	case class == nil, report != nil && !metav1.IsControlledBy(report, class):
		// A report on an earlier class of this name goes too. Its deletion brings us back here.
		r.forget(request.Name)
		return reconcile.Result{}, r.remove(ctx, report)
	case report == nil && class.DeletionTimestamp != nil:
		// A new report would only fight the garbage collector.
		r.forget(request.Name)
		return reconcile.Result{}, nil
	case report == nil:
		report = newReport(class)
		if err := r.client.Create(ctx, report); err != nil {
			return reconcile.Result{}, client.IgnoreAlreadyExists(fmt.Errorf("creating the report: %w", err))
		}
	}

	pools, err := r.poolsOf(ctx, class.Name)
	if err != nil {
		return reconcile.Result{}, err
	}
	edited := report.DeepCopy()
	edited.Status.SourceGeneration, edited.Status.KarpenterAMIs = class.Generation, amiIDs(class.Status.AMIs)
	return reconcile.Result{}, r.update(ctx, &subject{
		source: class, pools: pools,
		request: nodeclass.Request{
			Input:     classrules.Input{Spec: &class.Spec, Admitted: true, ProfileExists: class.Status.InstanceProfile != ""},
			Karpenter: class.Status,
		},
		specEdited: class.Generation != report.Status.SourceGeneration,
		stored:     report, before: &report.Status.NodeClassStatus,
		edited: edited, after: &edited.Status.NodeClassStatus,
	})
}

// newReport leaves blockOwnerDeletion off: nodegate must never hold up a delete.
func newReport(class *karpenter.EC2NodeClass) *v1alpha1.NodeClassReport {
	return &v1alpha1.NodeClassReport{ObjectMeta: metav1.ObjectMeta{
		Name: class.Name,
		OwnerReferences: []metav1.OwnerReference{{
			APIVersion: karpenter.AWSGroupVersion.String(), Kind: kindEC2NodeClass,
			Name: class.Name, UID: class.UID, Controller: new(true),
		}},
	}}
}

func (r *reportReconciler) remove(ctx context.Context, report *v1alpha1.NodeClassReport) error {
	if report == nil || report.DeletionTimestamp != nil {
		return nil
	}
	err := r.client.Delete(ctx, report, client.Preconditions{UID: &report.UID})
	if err != nil && !apierrors.IsNotFound(err) && !apierrors.IsConflict(err) {
		return fmt.Errorf("deleting the report: %w", err)
	}
	return nil
}
