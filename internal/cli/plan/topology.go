package plan

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/internal/cli/manifest"
	"github.com/nodegate/nodegate/internal/impact"
	"github.com/nodegate/nodegate/internal/rules"
	"github.com/nodegate/nodegate/internal/topology/desired"
	"github.com/nodegate/nodegate/internal/topology/rollout"
)

// bearsOnTopology accepts a template of any group, since a provider may have its own.
func bearsOnTopology(document *manifest.Document) bool {
	kind := kindOf(document)
	if kind.Group == clusterv1.GroupVersion.Group {
		return slices.Contains([]string{clusterv1.ClusterKind, clusterv1.ClusterClassKind, impact.KindDeployment, impact.KindPool}, kind.Kind)
	}
	if !strings.HasSuffix(kind.Kind, clusterv1.TemplateSuffix) {
		return kind.Group == clusterv1.GroupVersionControlPlane.Group
	}
	// By Cluster API's contract it has spec.template, unlike a PodTemplate or Gatekeeper's ConstraintTemplate.
	var shape struct {
		Spec struct {
			Template *struct{} `json:"template"`
		} `json:"spec"`
	}
	return strings.HasSuffix(kind.Group, clusterv1.GroupVersion.Group) || (decode(document, &shape) == nil && shape.Spec.Template != nil)
}

type topologyPlanner struct {
	cluster   Cluster
	namespace string
	dumped    bool
	// newClass is whether the cluster would default a Cluster against a class that is about to change.
	newClass bool
}

func planTopologies(ctx context.Context, cluster Cluster, changed []*manifest.Document, namespace string, limits *limiter, report *Report) error {
	documents := slices.DeleteFunc(slices.Clone(changed), func(d *manifest.Document) bool { return !bearsOnTopology(d) })
	if len(documents) == 0 {
		return nil
	}
	const editsAtOnce, maxChildren = 8, 8
	p := topologyPlanner{cluster: cluster, namespace: namespace}
	_, p.dumped = cluster.(*Dump)
	p.newClass = slices.ContainsFunc(documents, func(d *manifest.Document) bool { return d.Kind == clusterv1.ClusterClassKind })

	edits, notes := make([]rollout.Edit, len(documents)), make([]string, len(documents))
	var group errgroup.Group
	group.SetLimit(editsAtOnce)
	for i, document := range documents {
		group.Go(func() (err error) {
			edits[i], notes[i], err = p.edit(ctx, document)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	report.Notes = append(report.Notes, slices.DeleteFunc(notes, func(note string) bool { return note == "" })...)
	var predicted []rollout.Edit
	for _, edit := range edits {
		if row, settled := p.outsideTopology(edit); settled {
			report.Changes = append(report.Changes, row)
		} else {
			predicted = append(predicted, edit)
		}
	}

	var reader client.Reader = cluster
	if live, ok := cluster.(*Live); ok {
		reader = &snapshot{live: live}
	}
	predictor := rollout.Predictor{Reader: reader, Renderer: desired.NewRenderer(min(runtime.GOMAXPROCS(0), maxChildren))}
	predictions, err := predictor.Predict(ctx, predicted, time.Now())
	if err != nil {
		return err
	}
	for _, prediction := range predictions {
		report.Changes = append(report.Changes, prediction.Changes...)
		for _, key := range prediction.BadKeys {
			report.Notes = append(report.Notes, prediction.Cluster.String()+": "+key.Finding().Message())
		}
	}
	if p.dumped && len(predictions) == 0 && len(predicted) > 0 {
		report.Notes = append(report.Notes, "No Cluster in the dump uses the changed classes or templates. Check the dump and --namespace")
	}
	return limits.judgeTopologies(ctx, reader, edits, predictions)
}

// outsideTopology gives the row of a Cluster or group that no existing topology accounts for.
func (p *topologyPlanner) outsideTopology(edit rollout.Edit) (impact.Change, bool) {
	object := edit.After
	group := impact.Group{Kind: object.GetKind(), Namespace: object.GetNamespace(), Name: object.GetName()}
	switch {
	case group.Kind == clusterv1.ClusterClassKind || strings.HasSuffix(group.Kind, clusterv1.TemplateSuffix):
		return impact.Change{}, false
	case edit.Before == nil && p.dumped:
		return group.Row(impact.Unknown, "The dump has no such object to compare with. If it is new, it replaces nothing"), true
	case edit.Before == nil:
		return group.Row(impact.Scale, "It is new"), true
	case group.Kind == clusterv1.ClusterKind || rollout.Owned(edit.Before):
		return impact.Change{}, false
	case edit.Changes():
		return group.Row(impact.Unknown, "It is not part of a topology, and only those are predicted"), true
	default:
		return group.Row(impact.None), true
	}
}

func (p *topologyPlanner) edit(ctx context.Context, document *manifest.Document) (edit rollout.Edit, note string, err error) {
	kind := kindOf(document)
	if err := checkVersion(document); err != nil {
		return edit, "", err
	}
	written, stored := &unstructured.Unstructured{}, &unstructured.Unstructured{}
	if err := decode(document, written); err != nil {
		return edit, "", err
	}
	written.SetNamespace(cmp.Or(document.Namespace, p.namespace))
	name := rules.Quote(kind.Kind + "/" + document.Name)

	stored.SetGroupVersionKind(kind)
	switch err := p.cluster.Get(ctx, client.ObjectKeyFromObject(written), stored); {
	case apierrors.IsNotFound(err):
		edit.After = written
		edit.After.SetResourceVersion("")
	case err != nil:
		return edit, "", fmt.Errorf("reading %s: %w", name, err)
	default:
		edit.Before = stored
		if edit.After, err = applied(stored, written); err != nil {
			return edit, "", unreadable(document, "cannot be merged into its stored version")
		}
	}
	if !edit.Changes() || (p.newClass && kind.Kind == clusterv1.ClusterKind) {
		return edit, "", nil
	}
	if dump, ok := p.cluster.(*Dump); ok && strings.HasSuffix(kind.Kind, clusterv1.TemplateSuffix) {
		dump.inferDefaults(edit, written)
	}
	if err := p.cluster.DryRun(ctx, edit.Before, edit.After); err != nil {
		note = name + " is planned as written, since the cluster refused a dry run: " + string(apierrors.ReasonForError(err))
	}
	return edit, note, nil
}

// checkVersion refuses Cluster API's own kinds at a version whose fields would be misread.
func checkVersion(document *manifest.Document) error {
	if kind := kindOf(document); kind.Group == clusterv1.GroupVersion.Group && kind.Version != clusterv1.GroupVersion.Version {
		return unreadable(document, "is not of "+clusterv1.GroupVersion.String()+", the only version that can be planned")
	}
	return nil
}
