package groups

import (
	"context"
	"errors"
	"math"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/condition"
	"github.com/nodegate/nodegate/internal/health"
	"github.com/nodegate/nodegate/internal/karpenter"
	"github.com/nodegate/nodegate/internal/kinds"
)

const (
	// Karpenter gives this reason to a step that it has not tried yet.
	reasonNotTried = "AwaitingReconciliation"
	maxReasonBytes = 96
)

// +kubebuilder:rbac:groups=karpenter.sh,resources=nodepools;nodeclaims,verbs=get;list;watch

// nodePools reads Karpenter's NodePools. A pool's instances are its NodeClaims.
type nodePools struct {
	cache   *kinds.Cache
	nodes   Nodes
	dropped *droppedClaims
}

// NodePools is the source of that kind.
func NodePools(optional *kinds.Cache, nodes Nodes) (Source, error) {
	return nodePools{optional, nodes, &droppedClaims{byPool: map[string][]health.Dropped{}}}, errors.Join(
		optional.Want(&karpenter.NodePool{}),
		optional.Index(&karpenter.NodeClaim{}, byNodePool, func(claim client.Object) []string {
			return unlessEmpty(claim.GetLabels()[karpenter.LabelNodePool])
		}),
		optional.Index(&karpenter.NodeClaim{}, byInstance, func(claim client.Object) []string {
			return identitiesOf(claim.(*karpenter.NodeClaim))
		}),
	)
}

func identitiesOf(claim *karpenter.NodeClaim) []string {
	return unlessEmpty(instanceOf(claim.Status.ProviderID), hostIdentity(claim.Status.NodeName))
}

func poolsOf(member client.Object) []Ref {
	if name := member.GetLabels()[karpenter.LabelNodePool]; name != "" {
		return []Ref{{Kind: v1alpha1.SourceNodePool, Name: name}}
	}
	return nil
}

func (p nodePools) Watch(_ context.Context, changed func(Ref)) error {
	return errors.Join(
		onChange(p.cache, &karpenter.NodePool{}, func(pool *karpenter.NodePool, _ bool) {
			changed(Ref{Kind: v1alpha1.SourceNodePool, Name: pool.Name})
		}),
		onChange(p.cache, &karpenter.NodeClaim{}, func(claim *karpenter.NodeClaim, gone bool) {
			for _, ref := range poolsOf(claim) {
				p.dropped.note(ref.Name, claim, gone)
				changed(ref)
			}
		}),
	)
}

func (p nodePools) GroupsOf(ctx context.Context, node *corev1.Node) []Ref {
	refs := poolsOf(node)
	// Karpenter may not have labelled the Node yet. Claims that cannot be listed now will each cause an event.
	var claims karpenter.NodeClaimList
	if p.cache.List(ctx, &claims, matching(byInstance, identity(node))) == nil {
		for i := range claims.Items {
			refs = append(refs, poolsOf(&claims.Items[i])...)
		}
	}
	return refs
}

func (p nodePools) Observe(ctx context.Context, ref Ref) (*Snapshot, error) {
	var (
		pool   karpenter.NodePool
		claims karpenter.NodeClaimList
	)
	if err := p.cache.Get(ctx, client.ObjectKey{Name: ref.Name}, &pool); err != nil {
		if apierrors.IsNotFound(err) {
			p.dropped.forget(ref.Name)
		}
		return nil, readError(ref, err)
	}
	if err := p.cache.List(ctx, &claims, matching(byNodePool, ref.Name)); err != nil {
		return nil, readError(ref, err)
	}
	s := &Snapshot{Discoverable: true, Class: ClassRef{KindEC2NodeClass, pool.Spec.Template.Spec.NodeClassRef.EC2NodeClass()}}
	s.Created, s.Deleting = pool.CreationTimestamp.Time, pool.DeletionTimestamp != nil
	s.DropsFailures, s.Dropped = true, p.dropped.since(ref.Name, s.Created)

	claimed := sets.New[string]()
	for i := range claims.Items {
		node, err := p.nodes.find(ctx, identitiesOf(&claims.Items[i])...)
		if err != nil {
			return nil, err
		}
		instance := claimInstance(&claims.Items[i], node)
		s.Instances = append(s.Instances, instance)
		if node != nil {
			claimed.Insert(node.Name)
		}
		if !instance.Leaving {
			s.Target++
		}
	}
	labelled, err := p.nodes.list(ctx, byNodePool, ref.Name)
	for i := range labelled {
		if node := health.NodeOf(&labelled[i]); !claimed.Has(node.Name) {
			s.Instances = append(s.Instances, health.Instance{ID: node.Name, Node: &node, Leaving: node.Deleting})
		}
	}
	if static := pool.Spec.Replicas; static != nil {
		s.Target = int32(min(*static, math.MaxInt32))
	}
	return s, err
}

func claimInstance(claim *karpenter.NodeClaim, node *health.Node) health.Instance {
	status := &claim.Status
	instance := health.Instance{
		ID: claim.Name, Image: status.ImageID, Node: node, Created: claim.CreationTimestamp.Time, NeverJoined: status.NodeName == "",
		// A disrupted node's replacement is claimed before its own claim is deleted.
		Leaving: claim.DeletionTimestamp != nil || (node != nil && node.Deleting),
	}
	if node != nil {
		if _, waiting := status.Awaits(karpenter.ConditionInitialized); waiting {
			node.Ready, node.Starting = false, true
		}
		return instance
	}
	if !instance.NeverJoined {
		instance.Reason = health.ReasonNodeDeleted
		return instance
	}
	reason, unlaunched := status.Awaits(karpenter.ConditionLaunched)
	if !unlaunched {
		reason, _ = status.Awaits(karpenter.ConditionRegistered)
	}
	if reason != reasonNotTried {
		instance.Reason, instance.LaunchFailed = condition.Clip(reason, maxReasonBytes), unlaunched && reason != ""
	}
	return instance
}
