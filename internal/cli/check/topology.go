package check

import (
	"context"
	"path/filepath"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/nodegate/nodegate/internal/policy"
	"github.com/nodegate/nodegate/internal/rules"
	"github.com/nodegate/nodegate/internal/rules/schema"
	"github.com/nodegate/nodegate/internal/rules/topology"
)

// topologyObject is a Cluster, a ClusterClass or a template, which others may depend on.
type topologyObject struct {
	subject
	object metav1.Object
	input  topology.Input
}

func examineCluster(s subject, object *schema.Object[clusterv1.ClusterSpec]) (examined, error) {
	cluster := &clusterv1.Cluster{ObjectMeta: object.Metadata, Spec: object.Spec}
	return examined{topology: &topologyObject{s, cluster, topology.Input{Cluster: cluster}}}, nil
}

func examineClusterClass(s subject, object *schema.Object[clusterv1.ClusterClassSpec]) (examined, error) {
	class := &clusterv1.ClusterClass{ObjectMeta: object.Metadata, Spec: object.Spec}
	return examined{topology: &topologyObject{s, class, topology.Input{Class: class}}}, nil
}

// judgeTopologies pairs each Cluster with its class, then fills in the results that waited.
func (o *Options) judgeTopologies(ctx context.Context, all []examined) {
	objects := objectIndex{}
	for _, e := range all {
		if t := e.topology; t != nil && t.input.Cluster == nil {
			objects.add(t)
		}
	}
	users := map[*topologyObject][]*topologyObject{}
	for _, e := range all {
		if t := e.topology; t != nil && t.input.Cluster != nil {
			if class := objects.find(clusterv1.ClusterClassKind, topology.ClassOf(t.input.Cluster), t.document.File); class != nil {
				t.input.Class = class.input.Class
				class.input.Clusters = append(class.input.Clusters, t.input.Cluster)
				users[class] = append(users[class], t)
			}
		}
	}
	o.Progress.Stage("checking topologies", 0)
	renderPatches(ctx, objects, users)
	inParallel(len(all), func(i int) {
		if t := all[i].topology; t != nil {
			all[i].result = t.conclude(t.judge(ctx, objects), rules.Restored(t.object) || topology.Paused(t.object))
			o.Progress.Step()
		}
	})
}

func (t *topologyObject) judge(ctx context.Context, objects objectIndex) rules.Result {
	switch object := t.object.(type) {
	case *clusterv1.Cluster:
		return t.Policies.Judge(policy.Cluster(object), topology.Rules.Check(&t.input), t.Now)
	case *clusterv1.ClusterClass:
		t.input.Templates = t.namedTemplates(ctx, objects)
		return t.Policies.Judge(policy.ClusterClass(object), topology.Rules.Check(&t.input), t.Now)
	default:
		return topology.Rules.Check(&t.input)
	}
}

// objectIndex finds the class or template nearest to a file, since a repository often holds one of the same name per environment.
type objectIndex map[objectKey][]*topologyObject

type objectKey struct {
	kind string
	name types.NamespacedName
	// scope is a file or folder that holds the object, or empty for the whole input.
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

func (c objectIndex) add(t *topologyObject) {
	kind, name := t.document.Kind, types.NamespacedName{Namespace: t.object.GetNamespace(), Name: t.object.GetName()}
	for _, scope := range scopes(t.document.File) {
		c[objectKey{kind, name, scope}] = append(c[objectKey{kind, name, scope}], t)
	}
}

// find is nil where there is no such object, or the nearest are in several files.
func (c objectIndex) find(kind string, name types.NamespacedName, file string) *topologyObject {
	for _, scope := range scopes(file) {
		if found := c[objectKey{kind, name, scope}]; len(found) > 0 {
			// Within a file the last one stands, as after kubectl apply.
			if last := found[len(found)-1]; last.document.File == found[0].document.File {
				return last
			}
			break
		}
	}
	return nil
}
