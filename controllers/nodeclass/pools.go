package nodeclass

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/nodegate/nodegate/internal/karpenter"
	"github.com/nodegate/nodegate/internal/kinds"
)

// +kubebuilder:rbac:groups=karpenter.sh,resources=nodepools,verbs=get;list;watch

const poolsByClass = "ec2NodeClass"

func classOfPool(pool client.Object) string {
	return pool.(*karpenter.NodePool).Spec.Template.Spec.NodeClassRef.EC2NodeClass()
}

// watchPools wakes a class when one of its NodePools changes.
func watchPools(optional *kinds.Cache) (source.Source, error) {
	toClass := handler.EnqueueRequestsFromMapFunc(func(_ context.Context, pool client.Object) []reconcile.Request {
		if name := classOfPool(pool); name != "" {
			return []reconcile.Request{requestFor(name)}
		}
		return nil
	})
	return optional.Source(&karpenter.NodePool{}, toClass, predicate.GenerationChangedPredicate{}),
		optional.Index(&karpenter.NodePool{}, poolsByClass, func(pool client.Object) []string { return []string{classOfPool(pool)} })
}

// poolsOf lists a class's NodePools by name.
func (r *reportReconciler) poolsOf(ctx context.Context, class string) ([]karpenter.NodePool, error) {
	if !r.LaunchCheck {
		return nil, nil
	}
	var pools karpenter.NodePoolList
	err := r.Kinds.List(ctx, &pools, client.MatchingFields{poolsByClass: class})
	if errors.Is(err, kinds.ErrNotInstalled) {
		return nil, nil
	}
	slices.SortFunc(pools.Items, func(a, b karpenter.NodePool) int { return cmp.Compare(a.Name, b.Name) })
	return pools.Items, err
}
