package nodeclass

import (
	"context"
	"sync"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/ami"
	"github.com/nodegate/nodegate/internal/cloud"
)

// evidence is all that AWS says about a class: what it selects, and what that is checked against.
type evidence struct {
	*Resolution
	request *Request

	// noCluster says why the cluster was not asked for, if it was not.
	noCluster string
	cluster   cloud.Answer[*cloud.Cluster]
	keys      []key
	// associations holds, by id, the answer for each group that some subnet's VPC does not own.
	associations map[string]cloud.Answer[*cloud.Associations]
	// latest is what a pinned alias would select at @latest, else empty.
	latest AMIs
}

func (r *Resolver) resolveAll(ctx context.Context, request *Request) *evidence {
	found := &evidence{request: request}
	var lookups sync.WaitGroup
	switch {
	case r.ClusterName == "":
		found.noCluster = "no cluster name was given"
	case request.SpecVersion != "":
		found.noCluster = "spec.kubernetesVersion says that the class may serve another cluster"
	default:
		lookups.Go(func() { found.cluster = r.describeCluster(ctx, request) })
	}
	found.keys = keysOf(request.Spec)
	for i := range found.keys {
		lookups.Go(func() { found.keys[i].answer = r.Cloud.Key(ctx, request.FreshAfter, found.keys[i].id) })
	}
	if alias, aliased := ami.AliasOf(request.Spec); aliased && alias.Version != ami.Latest {
		floating := *request
		floating.hold = hold{}
		floating.Spec = &v1alpha1.NodeClassSpec{AMISelectorTerms: []v1alpha1.AMISelectorTerm{{Alias: new(alias.Name + "@" + ami.Latest)}}}
		lookups.Go(func() { found.latest = r.amis(ctx, &floating) })
	}
	found.Resolution = r.Resolve(ctx, request)
	found.associations = r.associations(ctx, request, found.Resolution)
	lookups.Wait()
	return found
}

// describeCluster stops asking once it has an answer: a cluster's VPC and CIDR never change.
func (r *Resolver) describeCluster(ctx context.Context, request *Request) cloud.Answer[*cloud.Cluster] {
	if known := r.cluster.Load(); known != nil && request.FreshAfter.IsZero() {
		return cloud.Answer[*cloud.Cluster]{Value: known}
	}
	answer := r.Cloud.Cluster(ctx, request.FreshAfter, r.ClusterName)
	if answer.Value != nil && serviceCIDR(answer.Value) != "" {
		r.cluster.Store(answer.Value)
	}
	return answer
}
