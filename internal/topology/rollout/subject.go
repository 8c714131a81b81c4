package rollout

import (
	"cmp"
	"context"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/internal/impact"
	"github.com/nodegate/nodegate/internal/rules"
	topologyrules "github.com/nodegate/nodegate/internal/rules/topology"
	"github.com/nodegate/nodegate/internal/topology/desired"
)

// subject is one Cluster. With neither a job nor a problem, nothing that it is made from changes.
type subject struct {
	groups  []group
	job     *desired.Job
	problem string
}

func (c change) prepare(ctx context.Context, key client.ObjectKey) subject {
	before := &clusterv1.Cluster{}
	after, err := before, c.before.Get(ctx, key, before, client.UnsafeDisableDeepCopy)
	edit, named := c.byID[objectID{clusterKind, key}]
	if named && err == nil {
		after = &clusterv1.Cluster{}
		err = c.after.Get(ctx, key, after)
	}
	if err != nil {
		whole := desired.Group{Group: impact.Group{Kind: clusterv1.ClusterKind, Namespace: key.Namespace, Name: key.Name, Cluster: key.Name}}
		return subject{groups: []group{{Group: whole}}, problem: unread("The Cluster", err)}
	}
	switch managed, stays := before.Spec.Topology.IsDefined(), after.Spec.Topology.IsDefined(); {
	case !managed && !stays:
		return subject{}
	case managed != stays:
		return subject{groups: readGroups(ctx, c.before, before, ""), problem: "The Cluster gains or loses its topology, so there are no two desired states to compare"}
	}

	old, oldProblem := c.before.of(ctx, before).resolve()
	class := c.after.of(ctx, after)
	blueprint, problem := class.resolve()
	var apiVersion string
	if old != nil {
		apiVersion = old.ControlPlane.Template.GetAPIVersion()
	}
	s := subject{groups: readGroups(ctx, c.before, before, apiVersion)}
	if !class.changed && len(c.direct[key]) == 0 && (!named || !edit.Changes()) {
		return s
	}
	if s.problem = cmp.Or(halted(before, after), problem, oldProblem, s.takeDirect(c.direct[key])); s.problem != "" {
		return s
	}
	if !before.Spec.ControlPlaneRef.IsDefined() {
		s.problem = s.groups[0].problem
		return s
	}
	dated := len(c.direct[key]) > 0 || slices.ContainsFunc(after.Spec.Topology.Workers.MachineDeployments, func(w clusterv1.MachineDeploymentTopology) bool {
		return !w.Rollout.After.IsZero()
	})
	before.Status, after.Status = clusterv1.ClusterStatus{}, clusterv1.ClusterStatus{}
	s.job = &desired.Job{Before: desired.Source{Cluster: before, Blueprint: old}, After: desired.Source{Cluster: after, Blueprint: blueprint}}
	s.job.ReadGroups = func() []desired.Group {
		groups := make([]desired.Group, len(s.groups))
		for i := range groups {
			groups[i] = s.groups[i].Group
		}
		if dated {
			dateBySet(ctx, c.before, before, groups)
		}
		readCopies(ctx, c.before, before, old, groups)
		return groups
	}
	return s
}

func halted(before, after *clusterv1.Cluster) string {
	switch {
	case !before.DeletionTimestamp.IsZero():
		return "The Cluster is being deleted, so Cluster API no longer applies its topology"
	case topologyrules.Paused(after):
		return "The Cluster is paused, so the change waits until it is resumed"
	case topologyrules.Paused(before):
		return "The Cluster is resumed, which also applies whatever changed while it was paused"
	default:
		return ""
	}
}

// takeDirect accepts rollout.after on a group's own object. It returns a problem for any other direct edit.
func (s *subject) takeDirect(direct []Edit) string {
	for _, edit := range direct {
		i := slices.IndexFunc(s.groups, func(g group) bool { return g.Kind == edit.After.GetKind() && g.Name == edit.After.GetName() })
		after, _, _ := unstructured.NestedString(edit.After.Object, "spec", "rollout", "after")
		onlyThat := edit.Before.DeepCopy()
		err := unstructured.SetNestedField(onlyThat.Object, after, "spec", "rollout", "after")
		if i < 0 || err != nil || !reflect.DeepEqual(onlyThat.Object["spec"], edit.After.Object["spec"]) {
			return rules.Quote(edit.After.GetKind()+"/"+edit.After.GetName()) + " belongs to the topology, which may undo a direct edit. Only spec.rollout.after is predicted"
		}
		if !reflect.DeepEqual(edit.Before.Object["spec"], edit.After.Object["spec"]) {
			s.groups[i].RolloutAfter = after
		}
	}
	return ""
}

func (s *subject) rows(answer desired.Answer) []impact.Change {
	rows := make([]impact.Change, len(s.groups))
	for i := range s.groups {
		g := &s.groups[i]
		switch problem := cmp.Or(answer.Problem, g.problem); {
		case problem != "":
			rows[i] = g.Row(impact.Unknown, problem)
		case s.job == nil:
			rows[i] = g.Row(impact.None)
		default:
			rows[i] = answer.Changes[i]
			if g.note != "" && rows[i].Replaced+rows[i].Removed > 0 {
				rows[i].Notes = append(rows[i].Notes, g.note)
			}
		}
	}
	return append(rows, answer.Changes[min(len(rows), len(answer.Changes)):]...)
}
