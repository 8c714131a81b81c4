package plan

import (
	"context"
	"fmt"
	"sync"

	"github.com/go-json-experiment/json"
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
	cluster  Cluster
	limits   *limiter
	nodes    map[string]*impact.Nodes
	resolver func() *nodeclass.Resolver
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
	var claims karpenter.NodeClaimList
	if err := cluster.List(ctx, &claims); err != nil {
		return nil, fmt.Errorf("listing NodeClaims: %w", err)
	}
	planner := nodeClassPlanner{cluster: cluster, limits: limits, nodes: map[string]*impact.Nodes{}, resolver: sync.OnceValue(func() *nodeclass.Resolver {
		return &nodeclass.Resolver{Cloud: cloud.New(cloud.Options{})}
	})}
	for i := range claims.Items {
		class := claims.Items[i].Spec.NodeClassRef.EC2NodeClass()
		if planner.nodes[class] == nil {
			planner.nodes[class] = &impact.Nodes{}
		}
		planner.nodes[class].Add(&claims.Items[i], 1)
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

func (p *nodeClassPlanner) plan(ctx context.Context, document *manifest.Document) (impact.Change, error) {
	change := impact.Change{Kind: document.Kind, Name: document.Name, Effect: impact.None}
	written := &unstructured.Unstructured{}
	if err := decode(document, written); err != nil {
		return change, err
	}
	dropNulls(written.Object)
	if document.Name == "" || written.Object["spec"] == nil {
		return change, unreadable(document, "needs metadata.name and a whole spec to be planned")
	}
	nodes := p.nodes[document.Name]
	if nodes == nil {
		nodes = &impact.Nodes{}
	}
	_, dumped := p.cluster.(*Dump)

	stored := &unstructured.Unstructured{}
	stored.SetGroupVersionKind(ec2NodeClassKind)
	switch err := p.cluster.Get(ctx, client.ObjectKey{Name: document.Name}, stored); {
	case apierrors.IsNotFound(err) && (dumped || nodes.All().Nodes > 0):
		change.Effect, change.AtMost = impact.Unknown, nodes.All().Nodes
		change.Notes = []string{"There is no such class to compare with. If it is new, it replaces nothing"}
		if after, err := asNodeClass(written); err == nil {
			p.limits.judgeClass(written, nil, &impact.NodeClassEdit{After: &after.Spec}, change.AtMost, len(p.nodes) == 0)
		}
		return change, nil
	case apierrors.IsNotFound(err):
		change.Notes = []string{"The class is new"}
		return change, nil
	case err != nil:
		return change, fmt.Errorf("reading an EC2NodeClass: %w", err)
	}

	wanted := stored.DeepCopy()
	wanted.Object["spec"] = written.Object["spec"]
	if err := p.cluster.DryRun(ctx, wanted); err != nil {
		change.Notes = append(change.Notes, "Planned as written, since the cluster refused a dry run: "+string(apierrors.ReasonForError(err)))
	}
	before, errBefore := asNodeClass(stored)
	after, errAfter := asNodeClass(wanted)
	if errBefore != nil || errAfter != nil {
		return change, unreadable(document, "or its stored version has a value of the wrong type. `nodegate check` finds it")
	}

	edit := &impact.NodeClassEdit{Before: &before.Spec, After: &after.Spec, HashVersion: stored.GetAnnotations()[impact.AnnotationHashVersion]}
	replacement := edit.Replaces(nodes)
	p.limits.judgeClass(written, stored.GetAnnotations(), edit, replacement.Possible.Nodes, dumped && len(p.nodes) == 0 && replacement.Effect != impact.None)
	if replacement.Effect == impact.Unknown {
		change.Notes = append(change.Notes, p.askAWS(ctx, edit, before.Status)...)
		// With no node to count, AWS's answer would read as "none" whatever it was.
		if !dumped || len(p.nodes) > 0 {
			replacement = edit.Replaces(nodes)
		}
	}
	if dumped && len(p.nodes) == 0 && replacement.Effect != impact.None {
		change.Notes = append(change.Notes, "The dump holds no NodeClaims, so no nodes are counted")
	}
	change.Effect, change.Because = replacement.Effect, replacement.Because
	change.Replaced, change.NodePools = replacement.Certain.Nodes, replacement.Possible.NodePools
	if change.Effect == impact.Unknown {
		change.AtMost = replacement.Possible.Nodes
	}
	return change, nil
}

// dropNulls does as the API server would, so that what a template left blank is no change.
func dropNulls(value any) {
	switch value := value.(type) {
	case map[string]any:
		for key, member := range value {
			if member == nil {
				delete(value, key)
			}
			dropNulls(member)
		}
	case []any:
		for _, item := range value {
			dropNulls(item)
		}
	}
}

type nodeClass struct {
	Spec   impact.OpenSpec              `json:"spec"`
	Status karpenter.EC2NodeClassStatus `json:"status"`
}

func asNodeClass(object *unstructured.Unstructured) (*nodeClass, error) {
	encoded, err := object.MarshalJSON()
	if err != nil {
		return nil, err
	}
	class := &nodeClass{}
	if err := json.Unmarshal(encoded, class); err != nil {
		return nil, err
	}
	nodeclass.Default(&class.Spec.NodeClassSpec)
	return class, nil
}
