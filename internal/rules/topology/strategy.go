package topology

import (
	"slices"

	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/nodegate/nodegate/internal/rules"
)

var strategyDiscarded = rules.Rule[Input]{
	ID:       "blueprint.strategy-discarded",
	Severity: rules.Warn,
	Doc: "A worker that sets `rollout.after` and no `rollout.strategy`, while its class has a strategy. Cluster API takes `rollout` whole from " +
		"the worker, so `OnDelete` turns into `RollingUpdate` and outdated machines are replaced at once, even if the time is years away.",
	Check: func(in *Input) []rules.Finding {
		if in.judgesClass() {
			return nil
		}
		var findings []rules.Finding
		for s := range in.groups {
			if s.role != onDeployment {
				continue
			}
			rollout := &in.Cluster.Spec.Topology.Workers.MachineDeployments[s.index].Rollout
			switch {
			case rollout.After.IsZero() || rollout.Strategy != clusterv1.MachineDeploymentTopologyRolloutStrategy{}:
			case in.Class == nil:
				findings = append(findings, in.needsClass(s.workerPath("rollout"), "that rollout.after discards no strategy"))
			case hasOwnStrategy(in.Class, s.workerClass):
				f := s.finding(s.workerPath("rollout").Child("after"),
					"Setting only rollout.after discards the strategy of worker class "+rules.Quote(s.workerClass)+", and the default RollingUpdate applies at once",
					"Repeat the class's rollout.strategy on this worker")
				f.CrossObject = true
				findings = append(findings, f)
			}
		}
		return findings
	},
}

// hasOwnStrategy reports whether a worker class asks for anything but the default.
func hasOwnStrategy(class *clusterv1.ClusterClass, name string) bool {
	return slices.ContainsFunc(class.Spec.Workers.MachineDeployments, func(worker clusterv1.MachineDeploymentClass) bool {
		strategy := worker.Rollout.Strategy
		surge, unavailable := strategy.RollingUpdate.MaxSurge, strategy.RollingUpdate.MaxUnavailable
		return worker.Class == name && (strategy.Type == clusterv1.OnDeleteMachineDeploymentStrategyType ||
			(surge != nil && surge.String() != "1") || (unavailable != nil && unavailable.String() != "0"))
	})
}
