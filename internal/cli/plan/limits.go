package plan

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/impact"
	"github.com/nodegate/nodegate/internal/policy"
	"github.com/nodegate/nodegate/internal/rules"
	"github.com/nodegate/nodegate/internal/topology/rollout"
)

// Finding is a change that passes a policy's limit on replaced nodes.
type Finding struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
	v1alpha1.Finding
}

// Denied reports whether a policy forbids the change.
func (r *Report) Denied() bool {
	return slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Severity == rules.Deny.String() })
}

// limiter collects what the policies say, from any goroutine.
type limiter struct {
	policies *policy.Set
	now      time.Time

	mutex    sync.Mutex
	findings []Finding
}

func (l *limiter) judge(kind string, key client.ObjectKey, object policy.Object, change policy.Change) {
	result := l.policies.Limit(object, change, l.now)
	l.mutex.Lock()
	defer l.mutex.Unlock()
	for _, f := range slices.Concat(result.Findings, result.Audited) {
		l.findings = append(l.findings, Finding{kind, key.Namespace, key.Name, f.API()})
	}
}

func (l *limiter) addTo(report *Report) {
	slices.SortStableFunc(l.findings, func(a, b Finding) int {
		return strings.Compare(a.Kind+"/"+a.Namespace+"/"+a.Name, b.Kind+"/"+b.Namespace+"/"+b.Name)
	})
	report.Findings = l.findings
	uncounted := func(c impact.Change) bool {
		return c.Effect == impact.Unknown && c.AtMost == 0 && c.Kind != ec2NodeClassKind.Kind
	}
	if l.policies != nil && slices.ContainsFunc(report.Changes, uncounted) {
		report.Notes = append(report.Notes, "No limit was applied where the effect is unknown and no machines could be counted")
	}
}

// judgeClass counts as admission does, without AWS, so that both give one verdict and one acknowledgement.
func (l *limiter) judgeClass(written *unstructured.Unstructured, storedAnnotations map[string]string, edit *impact.NodeClassEdit, nodes int, uncounted bool) {
	if l.policies == nil {
		return
	}
	l.judge(written.GetKind(), client.ObjectKey{Name: written.GetName()}, policy.EC2NodeClass(written, &edit.After.NodeClassSpec), policy.Change{
		Nodes: nodes, Uncounted: uncounted, Digest: policy.Digest(written.GetName(), edit.Before, edit.After),
		Before: storedAnnotations, After: written.GetAnnotations(),
	})
}

// judgeTopologies holds each Cluster to the limit. One acknowledgement, on any object of the change, covers them all.
func (l *limiter) judgeTopologies(ctx context.Context, reader client.Reader, edits []rollout.Edit, predictions []rollout.Prediction) error {
	if l.policies == nil {
		return nil
	}
	change := topologyChange(edits)
	for _, prediction := range predictions {
		cluster := &clusterv1.Cluster{}
		if err := reader.Get(ctx, prediction.Cluster, cluster); err != nil {
			return fmt.Errorf("reading Cluster %s: %w", rules.Quote(prediction.Cluster.String()), err)
		}
		change.Nodes = 0
		for _, row := range prediction.Changes {
			change.Nodes += max(row.Replaced, row.AtMost)
		}
		l.judge(clusterv1.ClusterKind, prediction.Cluster, policy.Cluster(cluster), change)
	}
	return nil
}

func topologyChange(edits []rollout.Edit) (change policy.Change) {
	before, after := map[string]substance{}, map[string]substance{}
	for _, edit := range edits {
		if was, is := substanceOf(edit.Before), substanceOf(edit.After); !reflect.DeepEqual(was, is) {
			id := edit.After.GetKind() + "/" + client.ObjectKeyFromObject(edit.After).String()
			before[id], after[id] = was, is
		}
	}
	change.Digest = policy.Digest("topology", before, after)
	acknowledges := func(annotations map[string]string) bool {
		return annotations[v1alpha1.AnnotationAcknowledgeReplacement] == change.Digest
	}
	for _, edit := range edits {
		if acknowledges(edit.After.GetAnnotations()) {
			change.Before, change.After = nil, edit.After.GetAnnotations()
			if edit.Before != nil {
				change.Before = edit.Before.GetAnnotations()
			}
			if !acknowledges(change.Before) {
				break
			}
		}
	}
	return change
}

// substance is an object without what acknowledging or applying it writes.
type substance struct {
	Spec                any
	Labels, Annotations map[string]string
}

func substanceOf(object *unstructured.Unstructured) substance {
	s := substance{Labels: map[string]string{}, Annotations: map[string]string{}}
	if object != nil {
		s.Spec = object.Object["spec"]
		maps.Copy(s.Labels, object.GetLabels())
		maps.Copy(s.Annotations, object.GetAnnotations())
		delete(s.Annotations, v1alpha1.AnnotationAcknowledgeReplacement)
		delete(s.Annotations, corev1.LastAppliedConfigAnnotation)
	}
	return s
}
