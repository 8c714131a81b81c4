package check

import (
	"path/filepath"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/nodegate/nodegate/internal/rules"
	"github.com/nodegate/nodegate/internal/rules/schema"
	"github.com/nodegate/nodegate/internal/rules/topology"
)

// topologyObject is a Cluster or a ClusterClass, whose verdict depends on the other.
type topologyObject struct {
	subject
	object metav1.Object
	input  topology.Input
}

func (Options) examineCluster(s subject, object *schema.Object[clusterv1.ClusterSpec]) examined {
	cluster := &clusterv1.Cluster{ObjectMeta: object.Metadata, Spec: object.Spec}
	return examined{topology: &topologyObject{s, cluster, topology.Input{Cluster: cluster}}}
}

func (Options) examineClusterClass(s subject, object *schema.Object[clusterv1.ClusterClassSpec]) examined {
	class := &clusterv1.ClusterClass{ObjectMeta: object.Metadata, Spec: object.Spec}
	return examined{topology: &topologyObject{s, class, topology.Input{Class: class}}}
}

// judgeTopologies pairs each Cluster with its class, then fills in the results that waited.
func judgeTopologies(all []examined) {
	classes := classIndex{}
	for _, e := range all {
		if t := e.topology; t != nil && t.input.Cluster == nil {
			classes.add(t)
		}
	}
	for _, e := range all {
		if t := e.topology; t != nil && t.input.Cluster != nil {
			if class := classes.find(t); class != nil {
				t.input.Class = class.input.Class
				class.input.Clusters = append(class.input.Clusters, t.input.Cluster)
			}
		}
	}
	inParallel(len(all), func(i int) {
		if t := all[i].topology; t != nil {
			all[i].result = t.conclude(topology.Rules.Check(&t.input), rules.Restored(t.object) || topology.Paused(t.object))
		}
	})
}

// classIndex finds the class nearest to a Cluster, since a repository often holds one of the same name per environment.
type classIndex map[classKey][]*topologyObject

type classKey struct {
	name types.NamespacedName
	// scope is a file or folder that holds the class, or empty for the whole input.
	scope string
}

// scopes lists the file, each folder above it, and the whole input.
func scopes(file string) []string {
	var found []string
	for at := filepath.Clean(file); at != filepath.Dir(at); at = filepath.Dir(at) {
		found = append(found, at)
	}
	return append(found, "")
}

func (c classIndex) add(class *topologyObject) {
	name := types.NamespacedName{Namespace: class.object.GetNamespace(), Name: class.object.GetName()}
	for _, scope := range scopes(class.document.File) {
		c[classKey{name, scope}] = append(c[classKey{name, scope}], class)
	}
}

// find is nil where there is no such class, or the nearest are in several files.
func (c classIndex) find(cluster *topologyObject) *topologyObject {
	name := topology.ClassOf(cluster.input.Cluster)
	for _, scope := range scopes(cluster.document.File) {
		if found := c[classKey{name, scope}]; len(found) > 0 {
			// Within a file the last one stands, as after kubectl apply.
			if last := found[len(found)-1]; last.document.File == found[0].document.File {
				return last
			}
			break
		}
	}
	return nil
}
