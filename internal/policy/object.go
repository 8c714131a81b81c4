package policy

import (
	"cmp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/nodegate/nodegate/apis/v1alpha1"
)

type kinds = []v1alpha1.GuardedKind

var (
	nodeClassKinds = kinds{v1alpha1.KindEC2NodeClass, v1alpha1.KindLaunchClass}
	topologyKinds  = kinds{v1alpha1.KindCluster, v1alpha1.KindClusterClass}
	allKinds       = slices.Concat(nodeClassKinds, topologyKinds)
)

// Object is a guarded object. The zero value is one that no policy selects.
type Object struct {
	// Old is the object before an update, else nil.
	Old *Object
	// AMIs are the images that a node class is known to select.
	AMIs []v1alpha1.AMI
	// Admitting spares the rules in audit mode, whose findings admission would not show.
	Admitting bool

	kind                v1alpha1.GuardedKind
	namespace, name     string
	labels, annotations map[string]string
	// spec points at the kind's own spec type.
	spec      any
	nodeClass *v1alpha1.NodeClassSpec
}

// EC2NodeClass takes a spec that has its defaults.
func EC2NodeClass(meta metav1.Object, spec *v1alpha1.NodeClassSpec) Object {
	return newObject(v1alpha1.KindEC2NodeClass, meta, spec, spec)
}

// LaunchClass takes a spec that has its defaults.
func LaunchClass(meta metav1.Object, spec *v1alpha1.LaunchClassSpec) Object {
	return newObject(v1alpha1.KindLaunchClass, meta, spec, &spec.NodeClassSpec)
}

// Cluster gives the zero Object for one without a topology, which admission never sees.
func Cluster(cluster *clusterv1.Cluster) Object {
	if cluster.Spec.Topology.ClassRef.Name == "" {
		return Object{}
	}
	return newObject(v1alpha1.KindCluster, cluster, &cluster.Spec, nil)
}

// ClusterClass takes the class as it is stored.
func ClusterClass(class *clusterv1.ClusterClass) Object {
	return newObject(v1alpha1.KindClusterClass, class, &class.Spec, nil)
}

func newObject(kind v1alpha1.GuardedKind, meta metav1.Object, spec any, nodeClass *v1alpha1.NodeClassSpec) Object {
	o := Object{kind: kind, name: meta.GetName(), labels: meta.GetLabels(), annotations: meta.GetAnnotations(), spec: spec, nodeClass: nodeClass}
	if nodeClass == nil {
		o.namespace = cmp.Or(meta.GetNamespace(), metav1.NamespaceDefault)
	}
	return o
}

func (o *Object) fits(match *v1alpha1.ObjectMatch) bool {
	return fits(match, o.kind, o.namespace, o.name)
}

func fits(match *v1alpha1.ObjectMatch, kind v1alpha1.GuardedKind, namespace, name string) bool {
	return kind != "" && reaches(match, kind) &&
		(len(match.Namespaces) == 0 || matchesAny(match.Namespaces, namespace)) &&
		(len(match.Names) == 0 || matchesAny(match.Names, name))
}

// reaches reports whether the match can select any object of the kind.
func reaches(match *v1alpha1.ObjectMatch, kind v1alpha1.GuardedKind) bool {
	return (len(match.Kinds) == 0 || slices.Contains(match.Kinds, kind)) &&
		(len(match.Namespaces) == 0 || slices.Contains(topologyKinds, kind))
}

func reached(match *v1alpha1.ObjectMatch, among kinds) kinds {
	return slices.DeleteFunc(slices.Clone(among), func(kind v1alpha1.GuardedKind) bool { return !reaches(match, kind) })
}

func matchesAny(patterns []string, text string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return matches(pattern, text) })
}

// matches lets * stand for any text. path.Match would stop at a slash, which tags and labels are full of.
func matches(pattern, text string) bool {
	literal, pattern, wild := strings.Cut(pattern, "*")
	if !wild {
		return literal == text
	}
	text, ok := strings.CutPrefix(text, literal)
	for ok {
		if literal, pattern, wild = strings.Cut(pattern, "*"); !wild {
			return strings.HasSuffix(text, literal)
		}
		_, text, ok = strings.Cut(text, literal)
	}
	return false
}
