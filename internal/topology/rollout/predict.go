// Package rollout predicts what a change to Clusters, ClusterClasses and templates replaces.
// It compares the desired state before the change with the one after, so that providers'
// defaults cancel out, and takes names, counts, ages and signs of unfinished work from the live objects.
package rollout

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/util/workqueue"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/internal/impact"
	topologyrules "github.com/nodegate/nodegate/internal/rules/topology"
	"github.com/nodegate/nodegate/internal/topology/desired"
)

// Predictor works on the cluster as Reader shows it, which must serve topology.OfCluster.
type Predictor struct {
	Reader   client.Reader
	Renderer *desired.Renderer
}

// Prediction is what a change does to one Cluster.
type Prediction struct {
	Cluster client.ObjectKey
	Changes []impact.Change
	BadKeys []topologyrules.PatchedKey
}

// Predict covers every existing Cluster that the edits bear on. What is not worked out
// when the context ends is unknown, with its machines as the upper bound.
func (p Predictor) Predict(ctx context.Context, all []Edit, now time.Time) ([]Prediction, error) {
	e := index(all)
	side := func(pick func(Edit) *unstructured.Unstructured) *classes {
		return &classes{view: view{p.Reader, e, pick}, known: map[client.ObjectKey]*class{}}
	}
	c := change{
		edits:  e,
		before: side(func(edit Edit) *unstructured.Unstructured { return edit.Before }),
		after:  side(func(edit Edit) *unstructured.Unstructured { return edit.After }),
	}
	keys, err := c.concerned(ctx)
	if err != nil {
		return nil, err
	}

	const readsAtOnce = 8
	subjects := make([]subject, len(keys))
	// The upper bound needs every Cluster, so this part is not cut short.
	workqueue.ParallelizeUntil(context.WithoutCancel(ctx), readsAtOnce, len(keys), func(i int) { subjects[i] = c.prepare(ctx, keys[i]) })
	var jobs []*desired.Job
	for i := range subjects {
		if job := subjects[i].job; job != nil {
			job.Now, jobs = now, append(jobs, job)
		}
	}
	answers := p.Renderer.Run(ctx, jobs)

	predictions := make([]Prediction, len(subjects))
	for i, s := range subjects {
		answer := desired.Answer{Problem: s.problem}
		if s.job != nil {
			answer, answers = answers[0], answers[1:]
		}
		predictions[i] = Prediction{Cluster: keys[i], Changes: s.rows(answer), BadKeys: answer.BadKeys}
	}
	return predictions, nil
}

type change struct {
	*edits
	before, after *classes
}

func (c change) concerned(ctx context.Context) ([]client.ObjectKey, error) {
	keys := map[client.ObjectKey]bool{}
	for _, key := range c.clusters {
		keys[key] = true
	}
	if c.shared {
		var clusters clusterv1.ClusterList
		if err := c.before.List(ctx, &clusters, client.UnsafeDisableDeepCopy); err != nil {
			return nil, fmt.Errorf("listing the Clusters of all namespaces, any of which may use the class: %w", err)
		}
		for i := range clusters.Items {
			if cluster := &clusters.Items[i]; cluster.GetClassKey().Name != "" && c.after.of(ctx, cluster).named {
				keys[client.ObjectKeyFromObject(cluster)] = true
			}
		}
	}
	return slices.SortedFunc(maps.Keys(keys), func(a, b client.ObjectKey) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	}), nil
}
