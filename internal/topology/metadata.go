package topology

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/exp/topology/scope"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/kinds"
	"github.com/nodegate/nodegate/internal/rules"
)

// AuditOptions tune the metadata audit.
type AuditOptions struct {
	// Exact also reports keys that nothing in the topology asks for.
	Exact bool
	// ProviderPrefixes start the keys to leave out on Machines, infrastructure machines, bootstrap configs and Nodes.
	ProviderPrefixes []string
	// NodeLabels holds the labels of the workload cluster's Nodes by name. Other Nodes are not audited.
	NodeLabels map[string]map[string]string
}

// Difference is metadata that has not arrived at this moment.
type Difference struct {
	v1alpha1.Difference
	// Held says that Cluster API leaves the object alone on purpose: it is paused, or waits for its turn.
	Held bool
	// InTemplate says that the value comes straight from a class's template, whose edits Cluster API does not watch.
	InTemplate bool
}

// AuditResult is in a fixed order.
type AuditResult struct {
	Differences []Difference
	NotChecked  []string
}

type auditor struct {
	AuditOptions
	*State
	ctx       context.Context
	reader    Reader
	blueprint *scope.ClusterBlueprint
	// base is the labels of every object that the topology owns.
	base layer

	result   AuditResult
	unsynced error
}

// Audit compares the metadata of every object of the Cluster with what Cluster API should have put there.
// Each object is held against the one that it is made from, so a fault shows where it starts.
// The only error is kinds.ErrNotSynced.
func (s *State) Audit(ctx context.Context, reader Reader, blueprint *scope.ClusterBlueprint, opts AuditOptions) (AuditResult, error) {
	a := &auditor{AuditOptions: opts, State: s, ctx: ctx, reader: reader, blueprint: blueprint}
	a.base = fixedLabels(map[string]string{clusterv1.ClusterNameLabel: s.cluster.Name, clusterv1.ClusterTopologyOwnedLabel: ""})

	a.auditObject(s.cluster.Spec.InfrastructureRef, blueprint.InfrastructureClusterTemplate, false, a.base)
	a.auditControlPlane()
	a.auditDeployments()
	a.auditPools()

	slices.SortFunc(a.result.Differences, func(x, y Difference) int {
		return cmp.Or(cmp.Compare(x.Kind, y.Kind), cmp.Compare(x.Name, y.Name), cmp.Compare(x.Field, y.Field), cmp.Compare(x.Key, y.Key))
	})
	a.result.Differences = slices.CompactFunc(a.result.Differences, func(x, y Difference) bool { return x.Difference == y.Difference })
	slices.Sort(a.result.NotChecked)
	return a.result, a.unsynced
}

// auditObject covers what is made straight from a template: the infrastructure cluster, and a pool's two objects.
func (a *auditor) auditObject(ref clusterv1.ContractVersionedObjectReference, template *unstructured.Unstructured, held bool, fixed ...layer) {
	if !ref.IsDefined() {
		a.notCreated(strings.TrimSuffix(template.GetKind(), clusterv1.TemplateSuffix), "")
		return
	}
	if object := (&metav1.PartialObjectMetadata{}); a.read(ref, object) {
		t := targetOf(ref.Kind, object, held)
		t.template = template
		a.compare(t, fieldMetadata, ownMetadata(object), slices.Concat(fixed, stack{clonedFromTemplate(template), templateLayer(template, fieldInner)})...)
	}
}

// auditCopy covers the Cluster's own copy of a template, and returns its inner metadata, or nil.
func (a *auditor) auditCopy(ref clusterv1.ContractVersionedObjectReference, template *unstructured.Unstructured, held bool, fixed ...layer) *layer {
	copied := &unstructured.Unstructured{}
	if !a.read(ref, copied) {
		return nil
	}
	t := targetOf(ref.Kind, copied, held)
	t.template = template
	outer := templateLayer(template, fieldMetadata).without(corev1.LastAppliedConfigAnnotation, annotationConversionData)
	a.compare(t, fieldMetadata, ownMetadata(copied), slices.Concat(fixed, stack{clonedFromTemplate(template), outer})...)
	return new(a.compare(t, fieldInner, metadataAt(copied, fieldInner), templateLayer(template, fieldInner)))
}

const annotationConversionData = "cluster.x-k8s.io/conversion-data"

// read reports whether there is an object to audit, and otherwise records why not.
func (a *auditor) read(ref clusterv1.ContractVersionedObjectReference, into client.Object) bool {
	if !ref.IsDefined() {
		return false
	}
	err := readReferenced(a.ctx, a.reader, a.cluster.Namespace, ref, into)
	if err != nil {
		a.unread(ref, err)
	}
	return err == nil && into.GetDeletionTimestamp() == nil
}

func (a *auditor) unread(ref clusterv1.ContractVersionedObjectReference, err error) {
	switch {
	case errors.Is(err, kinds.ErrNotSynced):
		a.unsynced = err
	case apierrors.IsNotFound(err):
		a.lacks(ref.Kind, ref.Name, v1alpha1.ProblemObjectMissing, false)
	default:
		a.skip(rules.Quote(ref.Kind) + " " + unreadable(err))
	}
}

// notCreated excuses the object while Cluster API says that it is waiting, as for a control plane to come up.
func (a *auditor) notCreated(kind, name string) {
	reconciled := meta.FindStatusCondition(a.cluster.Status.Conditions, clusterv1.ClusterTopologyReconciledCondition)
	waiting := reconciled != nil && reconciled.Status == metav1.ConditionFalse && reconciled.Reason != clusterv1.ClusterTopologyReconciledFailedReason
	a.lacks(kind, name, v1alpha1.ProblemObjectMissing, waiting)
}

func (a *auditor) lacks(kind, name string, problem v1alpha1.Problem, held bool) {
	a.result.Differences = append(a.result.Differences, Difference{Difference: v1alpha1.Difference{Kind: kind, Name: name, Problem: problem}, Held: held})
}

func (a *auditor) skip(note string) {
	if !slices.Contains(a.result.NotChecked, note) {
		a.result.NotChecked = append(a.result.NotChecked, note)
	}
}

// written is the layers that a user writes for a group: the Cluster's, then the class's.
func (a *auditor) written(path, classPath string, own, inherited clusterv1.ObjectMeta) stack {
	return stack{
		{ObjectMeta: own, source: describe(clusterv1.ClusterKind, a.cluster.Name, "spec.topology."+path+".metadata")},
		{ObjectMeta: inherited, source: describe(clusterv1.ClusterClassKind, a.blueprint.ClusterClass.Name, "spec."+classPath+".metadata")},
	}
}
