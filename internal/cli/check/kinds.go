package check

import (
	"regexp"
	"strings"

	runtimeschema "k8s.io/apimachinery/pkg/runtime/schema"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/cli/manifest"
	"github.com/nodegate/nodegate/internal/karpenter"
	"github.com/nodegate/nodegate/internal/rules"
	"github.com/nodegate/nodegate/internal/rules/monitor"
	"github.com/nodegate/nodegate/internal/rules/schema"
)

type examiner func(*Options, *schema.Kind, *manifest.Document) (examined, error)

type guardedKind struct {
	schema.Kind
	examine examiner
	// examineOlder reads olderVersion, for a kind that can be converted from it.
	examineOlder examiner
}

var policyKind = schema.Kind{GroupVersionKind: v1alpha1.GroupVersion.WithKind("NodePolicy")}

var guardedKinds = []guardedKind{
	{
		Kind:    schema.Kind{GroupVersionKind: karpenter.AWSGroupVersion.WithKind("EC2NodeClass"), Foreign: true, SisterGroup: "karpenter.sh"},
		examine: decoded(examineEC2NodeClass),
	},
	{Kind: schema.Kind{GroupVersionKind: v1alpha1.GroupVersion.WithKind("LaunchClass")}, examine: decoded(examineLaunchClass)},
	{
		Kind:    schema.Kind{GroupVersionKind: clusterv1.GroupVersion.WithKind(clusterv1.ClusterKind), Foreign: true, Namespaced: true},
		examine: decoded(examineCluster), examineOlder: decoded(convertCluster),
	},
	{
		Kind:    schema.Kind{GroupVersionKind: clusterv1.GroupVersion.WithKind(clusterv1.ClusterClassKind), Foreign: true, Namespaced: true},
		examine: decoded(examineClusterClass), examineOlder: decoded(convertClusterClass),
	},
	{Kind: schema.Kind{GroupVersionKind: v1alpha1.GroupVersion.WithKind("NodeGroupMonitor")}, examine: decoded(examineMonitor)},
	{Kind: policyKind, examine: decoded(examinePolicy)},
}

// Kinds names the kinds that Run checks.
func Kinds() []string {
	names := make([]string, len(guardedKinds))
	for i := range guardedKinds {
		names[i] = guardedKinds[i].Kind.Kind
	}
	return names
}

// NamesKind tells whether text that cannot be parsed was meant to hold a kind that Run checks.
func NamesKind() func(text []byte) bool {
	return regexp.MustCompile(`(?i)\bkind\W+(` + strings.Join(Kinds(), "|") + `)\b`).Match
}

func kindOf(document *manifest.Document) runtimeschema.GroupVersionKind {
	return runtimeschema.FromAPIVersionAndKind(document.APIVersion, document.Kind)
}

func (o *Options) examine(document *manifest.Document) (examined, error) {
	o.Progress.Step()
	written := kindOf(document)
	for i := range guardedKinds {
		switch kind := &guardedKinds[i]; {
		case written == kind.GroupVersionKind:
			return kind.examine(o, &kind.Kind, document)
		case kind.examineOlder != nil && written == kind.GroupKind().WithVersion(olderVersion):
			return kind.examineOlder(o, &kind.Kind, document)
		}
	}
	for i := range guardedKinds {
		if miss, ok := guardedKinds[i].NearMiss(written); ok {
			return examined{result: subject{document: document}.report(rules.Result{Findings: []rules.Finding{miss}})}, nil
		}
	}
	if isTemplate(written) {
		return examineTemplate(o, document)
	}
	return examined{}, nil
}

// subject is a decoded object's text, and what was wrong with that.
type subject struct {
	*Options
	document  *manifest.Document
	faults    schema.Faults
	converted bool
}

func decoded[Spec any](examine func(subject, *schema.Object[Spec]) (examined, error)) examiner {
	return func(o *Options, kind *schema.Kind, document *manifest.Document) (examined, error) {
		object, faults, err := schema.Decode[Spec](kind, document.JSON())
		if err != nil {
			return examined{}, err
		}
		if o.storedIn != nil {
			faults = faults.Excused()
		}
		return examine(subject{Options: o, document: document, faults: faults}, object)
	}
}

// conclude joins the rules' findings to the schema's. As at admission, only a policy denies a restore.
func (s subject) conclude(result rules.Result, restored bool) *Result {
	if restored && s.storedIn == nil {
		result = result.AsRestore()
	}
	result = s.faults.With(result)
	if s.converted && s.storedIn == nil {
		result.Findings = append(result.Findings, schema.Converted(s.document.APIVersion, clusterv1.GroupVersion.String()))
	}
	for _, path := range s.document.Duplicates() {
		result.Findings = append(result.Findings, schema.DuplicateKey(path))
	}
	return s.report(result)
}

func examineMonitor(s subject, object *schema.Object[monitor.Spec]) (examined, error) {
	return examined{result: s.conclude(monitor.Rules.Check(&object.Spec), rules.Restored(&object.Metadata))}, nil
}
