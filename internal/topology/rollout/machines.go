package rollout

import (
	"cmp"
	"context"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/util/labels/format"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/internal/impact"
	"github.com/nodegate/nodegate/internal/topology"
	"github.com/nodegate/nodegate/internal/topology/desired"
)

// count gives the group its Machines, and stand-ins of unknown age for those that it reports beyond them.
func (c *census) count(g *group, owner machineOwner, reported int32) {
	const maxMachines = 100_000
	for _, machine := range c.machines[owner] {
		if machine.DeletionTimestamp.IsZero() {
			g.Machines = append(g.Machines, impact.Machine{
				Set: machine.Labels[clusterv1.MachineSetNameLabel], Created: machine.CreationTimestamp.Time,
				CertificatesExpire: machine.Status.CertificatesExpiryDate.Time,
				Outdated:           meta.IsStatusConditionFalse(machine.Status.Conditions, clusterv1.MachineUpToDateCondition),
			})
		}
	}
	if missing := min(int(reported), maxMachines) - len(c.machines[owner]); missing > 0 {
		g.Machines = append(g.Machines, make([]impact.Machine, missing)...)
		// Many pools have no Machine objects at all.
		if owner.kind != impact.KindPool {
			g.note = cmp.Or(c.unlisted, "Not every Machine was found") + ", so the count is from its replicas"
		}
	}
}

// dateBySet makes each worker machine as old as its MachineSet, which is what rollout.after looks at.
func dateBySet(ctx context.Context, reader client.Reader, cluster *clusterv1.Cluster, groups []desired.Group) {
	var sets clusterv1.MachineSetList
	created := map[string]time.Time{}
	// Without its set, a machine's age is unknown, and the prediction says so.
	if reader.List(ctx, &sets, topology.OfCluster(cluster)...) == nil {
		for i := range sets.Items {
			created[format.MustFormatValue(sets.Items[i].Name)] = sets.Items[i].CreationTimestamp.Time
		}
	}
	for _, g := range groups {
		for i := 0; g.Kind == impact.KindDeployment && i < len(g.Machines); i++ {
			g.Machines[i].Created = created[g.Machines[i].Set]
		}
	}
}
