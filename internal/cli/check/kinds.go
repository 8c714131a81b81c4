package check

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	runtimeschema "k8s.io/apimachinery/pkg/runtime/schema"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/cli/manifest"
	"github.com/nodegate/nodegate/internal/karpenter"
	"github.com/nodegate/nodegate/internal/nodeclass"
	"github.com/nodegate/nodegate/internal/rules"
	"github.com/nodegate/nodegate/internal/rules/monitor"
	nodeclassrules "github.com/nodegate/nodegate/internal/rules/nodeclass"
	"github.com/nodegate/nodegate/internal/rules/schema"
)

type guardedKind struct {
	schema.Kind
	examine func(Options, *schema.Kind, *manifest.Document) (examined, error)
}

var guardedKinds = []guardedKind{
	{
		schema.Kind{GroupVersionKind: karpenter.AWSGroupVersion.WithKind("EC2NodeClass"), Foreign: true, SisterGroup: "karpenter.sh"},
		decoded(Options.examineEC2NodeClass),
	},
	{
		schema.Kind{GroupVersionKind: v1alpha1.GroupVersion.WithKind("LaunchClass")},
		decoded(Options.examineLaunchClass),
	},
	{
		schema.Kind{GroupVersionKind: clusterv1.GroupVersion.WithKind(clusterv1.ClusterKind), Foreign: true, Namespaced: true},
		decoded(Options.examineCluster),
	},
	{
		schema.Kind{GroupVersionKind: clusterv1.GroupVersion.WithKind(clusterv1.ClusterClassKind), Foreign: true, Namespaced: true},
		decoded(Options.examineClusterClass),
	},
	{
		schema.Kind{GroupVersionKind: v1alpha1.GroupVersion.WithKind("NodeGroupMonitor")},
		decoded(Options.examineMonitor),
	},
}

// Kinds names the kinds that Run checks.
func Kinds() []string {
	names := make([]string, len(guardedKinds))
	for i := range guardedKinds {
		names[i] = guardedKinds[i].Kind.Kind
	}
	return names
}

func (o Options) examine(document *manifest.Document) (examined, error) {
	written := runtimeschema.FromAPIVersionAndKind(document.APIVersion, document.Kind)
	for i := range guardedKinds {
		kind := &guardedKinds[i]
		if written == kind.GroupVersionKind {
			return kind.examine(o, &kind.Kind, document)
		}
		if miss, ok := kind.NearMiss(written); ok {
			return examined{result: newResult(document, rules.Result{Findings: []rules.Finding{miss}})}, nil
		}
	}
	if isTemplate(written) {
		return examineTemplate(document)
	}
	return examined{}, nil
}

// subject is a decoded object's text, and what was wrong with that.
type subject struct {
	document *manifest.Document
	faults   schema.Faults
}

func decoded[Spec any](examine func(Options, subject, *schema.Object[Spec]) examined) func(Options, *schema.Kind, *manifest.Document) (examined, error) {
	return func(o Options, kind *schema.Kind, document *manifest.Document) (examined, error) {
		object, faults, err := schema.Decode[Spec](kind, document.JSON())
		if err != nil {
			return examined{}, err
		}
		return examine(o, subject{document, faults}, object), nil
	}
}

// conclude joins the rules' findings to the schema's. As at admission, rules do not deny a restore.
func (s subject) conclude(result rules.Result, restored bool) *Result {
	result = s.faults.With(result.Soften(func(rules.Finding) bool { return restored }))
	for _, path := range s.document.Duplicates() {
		result.Findings = append(result.Findings, schema.DuplicateKey(path))
	}
	return newResult(s.document, result)
}

func (o Options) examineEC2NodeClass(s subject, object *schema.Object[v1alpha1.NodeClassSpec]) examined {
	return o.judgeNodeClass(s, &object.Metadata, &nodeclassrules.Input{Spec: &object.Spec})
}

func (o Options) examineLaunchClass(s subject, object *schema.Object[v1alpha1.LaunchClassSpec]) examined {
	return o.judgeNodeClass(s, &object.Metadata,
		&nodeclassrules.Input{Spec: &object.Spec.NodeClassSpec, SpecVersion: object.Spec.KubernetesVersion})
}

func (Options) examineMonitor(s subject, object *schema.Object[monitor.Spec]) examined {
	return examined{result: s.conclude(monitor.Rules.Check(&object.Spec), rules.Restored(&object.Metadata))}
}

func (o Options) judgeNodeClass(s subject, meta metav1.Object, in *nodeclassrules.Input) examined {
	nodeclass.Default(in.Spec)
	in.ClusterVersion = o.KubernetesVersion
	return examined{result: s.conclude(nodeclassrules.Rules.Check(in), rules.Restored(meta))}
}
