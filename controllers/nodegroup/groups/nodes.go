package groups

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/nodegate/nodegate/internal/health"
	"github.com/nodegate/nodegate/internal/karpenter"
)

const (
	byInstance = "nodegate.io/instance"
	byNodePool = "nodegate.io/nodepool"
	byNotPlain = "nodegate.io/not-plain"
)

// +kubebuilder:rbac:groups="",resources=nodes,verbs=get;list;watch

// Nodes finds this cluster's Nodes, at a cost that follows the answer's size.
type Nodes struct{ cache client.Reader }

// NewNodes adds its indexes to the manager's cache.
func NewNodes(mgr manager.Manager) (Nodes, error) {
	index := func(name string, key func(*corev1.Node) string) error {
		return mgr.GetFieldIndexer().IndexField(context.Background(), &corev1.Node{}, name, func(object client.Object) []string {
			return unlessEmpty(key(object.(*corev1.Node)))
		})
	}
	return Nodes{mgr.GetCache()}, errors.Join(
		index(byInstance, identity),
		index(byNodePool, func(node *corev1.Node) string { return node.Labels[karpenter.LabelNodePool] }),
		index(byNotPlain, func(node *corev1.Node) string {
			if health.NodeOf(node).Plain() {
				return ""
			}
			return "true"
		}),
	)
}

// StripNode keeps of a Node only what says which group it is in, and how it is.
func StripNode(node *corev1.Node) {
	taints, conditions := health.Trim(node)
	var labels map[string]string
	if pool := node.Labels[karpenter.LabelNodePool]; pool != "" {
		labels = map[string]string{karpenter.LabelNodePool: pool}
	}
	node.ObjectMeta = metav1.ObjectMeta{
		Name: node.Name, ResourceVersion: node.ResourceVersion, Labels: labels,
		CreationTimestamp: node.CreationTimestamp, DeletionTimestamp: node.DeletionTimestamp,
	}
	node.Spec = corev1.NodeSpec{ProviderID: node.Spec.ProviderID, Taints: taints}
	node.Status = corev1.NodeStatus{Conditions: conditions}
}

// NodeChanged reports whether an update can change any status. A heartbeat cannot.
func NodeChanged(before, after *corev1.Node) bool {
	return health.NodeOf(before) != health.NodeOf(after) || before.Spec.ProviderID != after.Spec.ProviderID ||
		before.Labels[karpenter.LabelNodePool] != after.Labels[karpenter.LabelNodePool]
}

// NotPlain lists the nodes that are unready, or may be leaving. Only its group knows that a Node's instance is leaving.
func (n Nodes) NotPlain(ctx context.Context, sources Sources) ([]health.Node, error) {
	found, err := n.list(ctx, byNotPlain, "true")
	refs, leaving := sets.New[Ref](), sets.New[string]()
	for i := range found {
		refs.Insert(sources.GroupsOf(ctx, &found[i])...)
	}
	for ref := range refs {
		// Of a group that cannot be seen, the Nodes speak for themselves.
		if snapshot, unseen := sources[ref.Kind].Observe(ctx, ref); unseen == nil {
			for _, instance := range snapshot.Instances {
				if instance.Leaving && instance.Node != nil {
					leaving.Insert(instance.Node.Name)
				}
			}
		}
	}
	nodes := make([]health.Node, len(found))
	for i := range found {
		nodes[i] = health.NodeOf(&found[i])
		nodes[i].Deleting = nodes[i].Deleting || leaving.Has(nodes[i].Name)
	}
	return nodes, err
}

// find returns the Node of the first identity that has one, or nil. An instance that registered twice is its newer Node.
func (n Nodes) find(ctx context.Context, identities ...string) (*health.Node, error) {
	for _, id := range identities {
		found, err := n.list(ctx, byInstance, id)
		if err != nil {
			return nil, err
		}
		if len(found) > 0 {
			return new(health.NodeOf(new(slices.MaxFunc(found, func(a, b corev1.Node) int {
				return cmp.Or(a.CreationTimestamp.Compare(b.CreationTimestamp.Time), cmp.Compare(a.Name, b.Name))
			})))), nil
		}
	}
	return nil, nil
}

func (n Nodes) list(ctx context.Context, index, value string) ([]corev1.Node, error) {
	var nodes corev1.NodeList
	err := n.cache.List(ctx, &nodes, matching(index, value))
	return nodes.Items, err
}

// identity ties a Node to its instance. Without a provider id it is the
// Node's name, cut to the instance id if that is what EC2 named the host after.
func identity(node *corev1.Node) string {
	if node.Spec.ProviderID != "" {
		return instanceOf(node.Spec.ProviderID)
	}
	return hostIdentity(node.Name)
}

func hostIdentity(nodeName string) string {
	if host, _, _ := strings.Cut(nodeName, "."); strings.HasPrefix(host, "i-") {
		return host
	}
	return nodeName
}

// instanceOf cuts AWS's provider id to the instance id, since the zone in it is optional.
func instanceOf(providerID string) string {
	if strings.HasPrefix(providerID, "aws://") {
		return path.Base(providerID)
	}
	return providerID
}

func unlessEmpty(values ...string) []string {
	return slices.DeleteFunc(values, func(value string) bool { return value == "" })
}
