// Package status gathers what `nodegate status` shows.
package status

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/apis/v1alpha1"
)

// State says how much attention an object needs.
type State string

// The states.
const (
	Problem  State = "problem"
	Unknown  State = "unknown"
	Warning  State = "warning"
	Changing State = "changing"
	OK       State = "ok"
)

var worstFirst = []State{Problem, Unknown, Warning, Changing, OK}

// Row is one object.
type Row struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
	State     State  `json:"state"`
	// Summary gives the main figures.
	Summary string `json:"summary"`
	// Reason and Message say why the state is not ok.
	Reason  string `json:"reason,omitempty"`
	Message string `json:"message,omitempty"`
}

// Report holds each section's rows, worst first.
type Report struct {
	// Fleet is nil until the manager has run.
	Fleet *Row `json:"fleet"`
	// Discovery is set while Auto Scaling groups cannot be searched for.
	Discovery  *Row  `json:"discovery,omitempty"`
	Classes    []Row `json:"classes"`
	Topologies []Row `json:"topologies"`
	NodeGroups []Row `json:"nodeGroups"`

	// fleetRepeatsGroups says that the fleet's row has nothing to add to those of the groups.
	fleetRepeatsGroups bool
}

// Read lists nodegate's own kinds, and nothing else.
func Read(ctx context.Context, cluster client.Reader) (*Report, error) {
	var (
		launchClasses v1alpha1.LaunchClassList
		classReports  v1alpha1.NodeClassReportList
		blueprints    v1alpha1.BlueprintReportList
		topologies    v1alpha1.TopologyReportList
		monitors      v1alpha1.NodeGroupMonitorList
		fleets        v1alpha1.FleetReportList
	)
	lists, ctx := errgroup.WithContext(ctx)
	for _, list := range []client.ObjectList{&launchClasses, &classReports, &blueprints, &topologies, &monitors, &fleets} {
		lists.Go(func() error { return cluster.List(ctx, list) })
	}
	if err := lists.Wait(); meta.IsNoMatchError(err) {
		return nil, errors.New("nodegate's CRDs are not all installed in this cluster")
	} else if err != nil {
		return nil, fmt.Errorf("reading the cluster: %w", err)
	}

	report := &Report{
		Classes:    sorted(rows(launchClasses.Items, launchClassRow), rows(classReports.Items, classReportRow)),
		Topologies: sorted(rows(blueprints.Items, blueprintRow), rows(topologies.Items, topologyRow)),
		NodeGroups: sorted(rows(monitors.Items, groupRow)),
	}
	if len(fleets.Items) > 0 {
		fleet := &fleets.Items[0]
		report.Fleet, report.Discovery, report.fleetRepeatsGroups = new(fleetRow(fleet)), discoveryRow(fleet), repeatsGroups(&fleet.Status)
	}
	return report, nil
}

func rows[T any](items []T, row func(*T) Row) []Row {
	all := make([]Row, len(items))
	for i := range items {
		all[i] = row(&items[i])
	}
	return all
}

func sorted(parts ...[]Row) []Row {
	all := slices.Concat(parts...)
	slices.SortFunc(all, func(a, b Row) int {
		return cmp.Or(cmp.Compare(slices.Index(worstFirst, a.State), slices.Index(worstFirst, b.State)),
			cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
	return all
}
