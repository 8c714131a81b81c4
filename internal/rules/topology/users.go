package topology

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/nodegate/nodegate/internal/rules"
)

// groupID tells the groups of one object apart. The control plane's name is empty.
type groupID struct {
	role role
	name string
}

func compareGroupIDs(a, b groupID) int {
	return cmp.Or(cmp.Compare(a.role, b.role), cmp.Compare(a.name, b.name))
}

// classID identifies the group of the class that this one is built from.
func (s site) classID() groupID { return groupID{s.role, s.workerClass} }

// needsClass leaves a question about a Cluster open.
func (in *Input) needsClass(path *field.Path, question string) rules.Finding {
	name := rules.Quote(in.Cluster.Spec.Topology.ClassRef.Name)
	return rules.NotChecked(path, "ClusterClass "+name+" is needed to check "+question)
}

// eachUse visits every group of every Cluster that uses the judged class.
func (in *Input) eachUse(visit func(*clusterv1.Cluster, site)) {
	for _, cluster := range in.Clusters {
		if managed(cluster) {
			clusterGroups(cluster, func(s site) bool {
				visit(cluster, s)
				return true
			})
		}
	}
}

// clustersByGroup collects the Clusters that each group of a class would break.
type clustersByGroup map[groupID][]*clusterv1.Cluster

func (c *clustersByGroup) add(id groupID, cluster *clusterv1.Cluster) {
	if *c == nil {
		*c = clustersByGroup{}
	}
	// A Cluster's workers are visited in a row, so a repeat can only be the last.
	if known := (*c)[id]; len(known) == 0 || known[len(known)-1] != cluster {
		(*c)[id] = append(known, cluster)
	}
}

// blame ends the problem of a finding with the group's Clusters.
func (c clustersByGroup) blame(id groupID, f rules.Finding) rules.Finding {
	names := make([]string, len(c[id]))
	for i, cluster := range c[id] {
		names[i] = strings.TrimPrefix(clip(cluster.Namespace)+"/"+clip(cluster.Name), "/")
	}
	noun := " Clusters "
	if len(names) == 1 {
		noun = " Cluster "
	}
	f.Problem += noun + listed(names)
	f.Excess, f.CrossObject = len(names), true
	return f
}

// listed sorts the names, quotes the first few and counts the rest.
func listed(names []string) string {
	const maxListed = 3
	slices.Sort(names)
	quoted := make([]string, min(len(names), maxListed))
	for i := range quoted {
		quoted[i] = rules.Quote(names[i])
	}
	list := strings.Join(quoted, ", ")
	if rest := len(names) - len(quoted); rest > 0 {
		return fmt.Sprintf("%s and %d more", list, rest)
	}
	return list
}
