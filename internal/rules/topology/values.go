package topology

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/nodegate/nodegate/internal/rules"
)

// eachAnnotation runs a check on one annotation, wherever it stands in one of the roles.
func eachAnnotation(key string, roles role, check func(entry) *rules.Finding) func(*Input) []rules.Finding {
	return func(in *Input) []rules.Finding {
		var findings []rules.Finding
		for s := range in.sites {
			if value, ok := s.Annotations[key]; ok && s.is(roles) {
				if f := check(entry{site: s, key: key, value: value}); f != nil {
					findings = append(findings, *f)
				}
			}
		}
		return findings
	}
}

var pausedAnnotation = rules.Rule[Input]{
	ID:       "topology.paused",
	Severity: rules.Warn,
	Doc: "`cluster.x-k8s.io/paused` on a control plane or worker, or set to `false` on the Cluster or ClusterClass itself. " +
		"The annotation pauses whatever its value, so no Machine is created or replaced.",
	Check: eachAnnotation(clusterv1.PausedAnnotation, onObject|onGroups, func(e entry) *rules.Finding {
		if e.is(onObject) && !strings.EqualFold(e.value, "false") {
			return nil
		}
		problem := "Whatever its value, this annotation pauses the " + e.role.kind()
		if e.is(onGroups) {
			problem += ", so no Machine is created or replaced"
		}
		return e.warn(problem, "Remove it unless you mean to pause")
	}),
}

var preflightChecks = []string{
	string(clusterv1.MachineSetPreflightCheckAll),
	string(clusterv1.MachineSetPreflightCheckControlPlaneIsStable),
	string(clusterv1.MachineSetPreflightCheckControlPlaneVersionSkew),
	string(clusterv1.MachineSetPreflightCheckKubeadmVersionSkew),
	string(clusterv1.MachineSetPreflightCheckKubernetesVersionSkew),
}

var skipPreflightChecks = rules.Rule[Input]{
	ID:       "topology.skip-preflight-checks",
	Severity: rules.Deny,
	Doc: "An unknown name in `machineset.cluster.x-k8s.io/skip-preflight-checks` on a deployment. " +
		"Cluster API admits the Cluster, then its own webhook refuses the MachineDeployment.",
	Check: eachAnnotation(clusterv1.MachineSetSkipPreflightChecksAnnotation, onDeployment, func(e entry) *rules.Finding {
		if e.value == "" {
			return nil
		}
		var position, first, unknown int
		for name := range strings.SplitSeq(e.value, ",") {
			position++
			if !slices.Contains(preflightChecks, strings.TrimSpace(name)) {
				first = cmp.Or(first, position)
				unknown++
			}
		}
		if unknown == 0 {
			return nil
		}
		f := e.deny(fmt.Sprintf("Item %d of the list is not a preflight check, so Cluster API cannot write the MachineDeployment", first),
			"Separate with commas any of "+strings.Join(preflightChecks, ", "))
		f.Excess = unknown
		return f
	}),
}

var upgradeConcurrency = rules.Rule[Input]{
	ID:       "topology.upgrade-concurrency",
	Severity: rules.Deny,
	Doc:      "`topology.cluster.x-k8s.io/upgrade-concurrency` on a Cluster that is not a whole number of 1 or more. Cluster API refuses it.",
	Check: eachAnnotation(clusterv1.ClusterTopologyUpgradeConcurrencyAnnotation, onCluster, func(e entry) *rules.Finding {
		if workers, err := strconv.Atoi(e.value); err == nil && workers >= 1 {
			return nil
		}
		return e.deny("The value is not a whole number of 1 or more", `Set how many workers may upgrade at once, such as "2"`)
	}),
}
