package impact

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/karpenter"
)

// Nodes counts the NodeClaims of one EC2NodeClass. Alike ones share an entry,
// so a question costs the same for ten nodes as for ten thousand. The zero value is empty.
type Nodes struct {
	alike map[node]int
	pools map[string]int
	total int
}

// node is all that Karpenter's drift checks can tell apart, as far as a NodeClaim shows it.
type node struct {
	pool, image, zone string
	reserved          bool
	imageLabels       [len(karpenter.ImageLabels)]string
}

// Tally is a number of nodes, and of the NodePools that they are in.
type Tally struct{ Nodes, NodePools int }

func (t Tally) String() string {
	return Plural(t.Nodes, "node") + " in " + Plural(t.NodePools, "NodePool")
}

// Add counts a NodeClaim in, or with a delta of -1, out. Karpenter replaces
// neither one that is already going nor one outside a NodePool, so those never count.
func (n *Nodes) Add(claim *karpenter.NodeClaim, delta int) {
	key := node{
		pool:     claim.Labels[karpenter.LabelNodePool],
		image:    claim.Status.ImageID,
		zone:     claim.Labels[corev1.LabelTopologyZone],
		reserved: claim.Labels[karpenter.LabelCapacityReservation] != "",
	}
	if key.pool == "" || claim.DeletionTimestamp != nil {
		return
	}
	for i, label := range karpenter.ImageLabels {
		key.imageLabels[i] = claim.Labels[label]
	}
	if n.alike == nil {
		n.alike, n.pools = map[node]int{}, map[string]int{}
	}
	adjust(n.alike, key, delta)
	adjust(n.pools, key.pool, delta)
	n.total += delta
}

func adjust[K comparable](counts map[K]int, key K, delta int) {
	if counts[key] += delta; counts[key] == 0 {
		delete(counts, key)
	}
}

// Clone is a copy that later calls of Add leave alone.
func (n *Nodes) Clone() *Nodes {
	return &Nodes{alike: maps.Clone(n.alike), pools: maps.Clone(n.pools), total: n.total}
}

// All counts every node.
func (n *Nodes) All() Tally { return Tally{Nodes: n.total, NodePools: len(n.pools)} }

// Leaving counts the nodes that Karpenter replaces once it has selected these AMIs.
func (n *Nodes) Leaving(amis []v1alpha1.AMI) Tally {
	return n.count(func(each node) bool { return each.leaves(amis) })
}

func (n *Nodes) count(match func(node) bool) Tally {
	nodes, pools := 0, map[string]struct{}{}
	for each, count := range n.alike {
		if match(each) {
			nodes += count
			pools[each.pool] = struct{}{}
		}
	}
	return Tally{Nodes: nodes, NodePools: len(pools)}
}

// leaves follows Karpenter: a node must run the first AMI that fits its instance type.
func (n node) leaves(amis []v1alpha1.AMI) bool {
	if n.image == "" || len(amis) == 0 {
		return false
	}
	fitting := slices.IndexFunc(amis, n.fits)
	return fitting < 0 || amis[fitting].ID != n.image
}

func (n node) fits(image v1alpha1.AMI) bool {
	for _, requirement := range image.Requirements {
		value := ""
		if i := slices.Index(karpenter.ImageLabels[:], requirement.Key); i >= 0 {
			value = n.imageLabels[i]
		}
		var met bool
		switch requirement.Operator {
		case corev1.NodeSelectorOpExists:
			met = value != ""
		case corev1.NodeSelectorOpDoesNotExist:
			met = value == ""
		default:
			// A node that lacks the label plainly fits the image that it runs.
			met = slices.Contains(requirement.Values, value) || (value == "" && image.ID == n.image)
		}
		if !met {
			return false
		}
	}
	return true
}
