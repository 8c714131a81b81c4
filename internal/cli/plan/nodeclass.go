package plan

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/internal/cli/manifest"
	"github.com/nodegate/nodegate/internal/cloud"
	"github.com/nodegate/nodegate/internal/impact"
	"github.com/nodegate/nodegate/internal/karpenter"
	"github.com/nodegate/nodegate/internal/nodeclass"
)

var ec2NodeClassKind = karpenter.AWSGroupVersion.WithKind("EC2NodeClass")

// Classes are planned side by side, so that their AWS lookups share calls.
const classesAtOnce = 32

type nodeClassPlanner struct {
	cluster Cluster
	dumped  bool
	limits  *limiter
	nodes   map[string]*impact.Nodes
	// uncounted is whether the dump lacks NodeClaims, which says nothing of the cluster's.
	uncounted bool
	resolver  func() *nodeclass.Resolver
}

func nodeClassChanges(ctx context.Context, cluster Cluster, changed []*manifest.Document, limits *limiter) ([]impact.Change, error) {
	var documents []*manifest.Document
	for _, document := range changed {
		if kind := kindOf(document); kind == ec2NodeClassKind {
			documents = append(documents, document)
		} else if kind.Kind == ec2NodeClassKind.Kind {
			return nil, unreadable(document, "is not of "+karpenter.AWSGroupVersion.String()+", the only version that can be planned")
		}
	}
	if len(documents) == 0 {
		return nil, nil
	}
	planner, err := newNodeClassPlanner(ctx, cluster, limits)
	if err != nil {
		return nil, err
	}
	changes := make([]impact.Change, len(documents))
	var group errgroup.Group
	group.SetLimit(classesAtOnce)
	for i, document := range documents {
		group.Go(func() (err error) {
			changes[i], err = planner.plan(ctx, document)
			return err
		})
	}
	return changes, group.Wait()
}

func newNodeClassPlanner(ctx context.Context, cluster Cluster, limits *limiter) (*nodeClassPlanner, error) {
	var claims karpenter.NodeClaimList
	if err := cluster.List(ctx, &claims); err != nil {
		return nil, fmt.Errorf("listing NodeClaims: %w", err)
	}
	_, dumped := cluster.(*Dump)
	p := &nodeClassPlanner{
		cluster: cluster, dumped: dumped, limits: limits, nodes: map[string]*impact.Nodes{}, uncounted: dumped && len(claims.Items) == 0,
		resolver: sync.OnceValue(func() *nodeclass.Resolver { return &nodeclass.Resolver{Cloud: cloud.New(cloud.Options{})} }),
	}
	for i := range claims.Items {
		class := claims.Items[i].Spec.NodeClassRef.EC2NodeClass()
		p.nodes[class] = p.nodesOf(class)
		p.nodes[class].Add(&claims.Items[i], 1)
	}
	return p, nil
}

func (p *nodeClassPlanner) nodesOf(class string) *impact.Nodes {
	return cmp.Or(p.nodes[class], &impact.Nodes{})
}

func (p *nodeClassPlanner) plan(ctx context.Context, document *manifest.Document) (impact.Change, error) {
	written, err := writtenClass(document)
	if err != nil {
		return impact.Change{}, err
	}
	stored := &unstructured.Unstructured{}
	stored.SetGroupVersionKind(ec2NodeClassKind)
	switch err := p.cluster.Get(ctx, client.ObjectKey{Name: document.Name}, stored); {
	case apierrors.IsNotFound(err):
		return p.planAbsent(written), nil
	case err != nil:
		return impact.Change{}, fmt.Errorf("reading an EC2NodeClass: %w", err)
	}

	var notes []string
	wanted := stored.DeepCopy()
	wanted.Object["spec"] = written.Object["spec"]
	if err := p.cluster.DryRun(ctx, stored, wanted); err != nil {
		notes = []string{"Planned as written, since the cluster refused a dry run: " + string(apierrors.ReasonForError(err))}
	}
	before, errBefore := asNodeClass(stored)
	after, errAfter := asNodeClass(wanted)
	if errBefore != nil || errAfter != nil {
		return impact.Change{}, unreadable(document, "or its stored version has a value of the wrong type. `nodegate check` finds it")
	}
	change := p.planEdit(ctx, written, stored.GetAnnotations(), before, after)
	change.Notes = append(notes, change.Notes...)
	return change, nil
}

// planAbsent takes a class for new only where the live cluster has neither it nor a node of it.
func (p *nodeClassPlanner) planAbsent(written *unstructured.Unstructured) impact.Change {
	change := impact.Change{Kind: written.GetKind(), Name: written.GetName(), AtMost: p.nodesOf(written.GetName()).All().Nodes}
	if !p.dumped && change.AtMost == 0 {
		change.Effect, change.Notes = impact.None, []string{"The class is new"}
		return change
	}
	change.Effect, change.Notes = impact.Unknown, []string{"There is no such class to compare with. If it is new, it replaces nothing"}
	if after, err := asNodeClass(written); err == nil {
		p.limits.judgeClass(written, nil, &impact.NodeClassEdit{After: &after.Spec}, change.AtMost, p.uncounted)
	}
	return change
}

func (p *nodeClassPlanner) planEdit(ctx context.Context, written *unstructured.Unstructured, storedAnnotations map[string]string, before, after *nodeClass) impact.Change {
	change, nodes := impact.Change{Kind: written.GetKind(), Name: written.GetName()}, p.nodesOf(written.GetName())
	edit := &impact.NodeClassEdit{Before: &before.Spec, After: &after.Spec, HashVersion: storedAnnotations[impact.AnnotationHashVersion]}
	replacement := edit.Replaces(nodes)
	uncounted := p.uncounted && replacement.Effect != impact.None
	p.limits.judgeClass(written, storedAnnotations, edit, replacement.Possible.Nodes, uncounted)
	switch {
	case uncounted:
		// With no node to count, AWS's answer would read as "none" whatever it was.
		change.Notes = []string{"The dump holds no NodeClaims, so no nodes are counted"}
	case replacement.Effect == impact.Unknown:
		change.Notes = p.askAWS(ctx, edit, before.Status)
		replacement = edit.Replaces(nodes)
	}
	change.Effect, change.Because = replacement.Effect, replacement.Because
	change.Replaced, change.NodePools = replacement.Certain.Nodes, replacement.Possible.NodePools
	if change.Effect == impact.Unknown {
		change.AtMost = replacement.Possible.Nodes
	}
	return change
}
