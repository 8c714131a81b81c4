package topology

import (
	"maps"
	"slices"
	"strings"

	controlplanev1 "sigs.k8s.io/cluster-api/api/controlplane/kubeadm/v1beta2"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/nodegate/nodegate/internal/rules"
	"github.com/nodegate/nodegate/internal/spelling"
)

// reach is where Cluster API reads a key.
type reach struct {
	roles role
	// clusterOnly keys are read from the Cluster itself, not from the merged metadata.
	clusterOnly bool
	isLabel     bool
	where       string
}

var (
	readOnCluster        = reach{roles: onCluster, where: "in the Cluster's own metadata.annotations"}
	readOnClusterWorkers = reach{roles: onWorkers, clusterOnly: true, where: "in the annotations of a worker in the Cluster"}
	readOnWorkers        = reach{roles: onWorkers, where: "in the annotations of a worker or worker class"}
	readOnDeployments    = reach{roles: onDeployment, where: "in the annotations of a MachineDeployment or its class"}
	readOnControlPlane   = reach{roles: onControlPlane, where: "in the annotations of the control plane"}
	readOnGroups         = reach{roles: onGroups, where: "in the annotations of a control plane, worker or worker class"}
	readAsAnnotation     = reach{roles: onObject | onGroups, where: "as an annotation"}
	readAsLabel          = reach{roles: onObject | onGroups, isLabel: true, where: "as a label"}
)

// switches are the keys that Cluster API offers to users.
var switches = map[string]reach{
	clusterv1.ClusterTopologyUpgradeConcurrencyAnnotation:    readOnCluster,
	clusterv1.ClusterTopologyUnsafeUpdateClassNameAnnotation: readOnCluster,
	clusterv1.ClusterTopologyUnsafeUpdateVersionAnnotation:   readOnCluster,
	clusterv1.ClusterTopologyDeferUpgradeAnnotation:          readOnClusterWorkers,
	clusterv1.ClusterTopologyHoldUpgradeSequenceAnnotation:   readOnClusterWorkers,
	clusterv1.AutoscalerMinSizeAnnotation:                    readOnWorkers,
	clusterv1.AutoscalerMaxSizeAnnotation:                    readOnWorkers,
	clusterv1.MachineSetSkipPreflightChecksAnnotation:        readOnDeployments,
	controlplanev1.SkipCoreDNSAnnotation:                     readOnControlPlane,
	controlplanev1.SkipKubeProxyAnnotation:                   readOnControlPlane,
	clusterv1.MachineCertificatesExpiryDateAnnotation:        readOnControlPlane,
	clusterv1.ExcludeNodeDrainingAnnotation:                  readOnGroups,
	clusterv1.ExcludeWaitForNodeVolumeDetachAnnotation:       readOnGroups,
	clusterv1.MachineSkipRemediationAnnotation:               readOnGroups,
	clusterv1.ReplicasManagedByAnnotation:                    readOnGroups,
	clusterv1.PausedAnnotation:                               readAsAnnotation,
	clusterv1.WatchLabel:                                     readAsLabel,
}

func reachOf(e entry) (reach, bool) {
	switch e.domain() {
	case clusterv1.BeforeClusterUpgradeHookAnnotationPrefix:
		return readOnCluster, true
	case clusterv1.PreDrainDeleteHookAnnotationPrefix, clusterv1.PreTerminateDeleteHookAnnotationPrefix:
		return readOnGroups, true
	default:
		read, ok := switches[e.key]
		return read, ok
	}
}

var misplacedKey = rules.Rule[Input]{
	ID:       "topology.misplaced-key",
	Severity: rules.Warn,
	Doc: "One of Cluster API's switches where nothing reads it: `defer-upgrade` as a label or in the class, " +
		"`upgrade-concurrency` on a worker, `skip-preflight-checks` on a pool, and so on. It is ignored without a message.",
	Check: eachEntry(func(_ *Input, e entry) *rules.Finding {
		read, known := reachOf(e)
		if !known || e.isLabel == read.isLabel && e.is(read.roles) && (!e.inClass || !read.clusterOnly) {
			return nil
		}
		return e.warn("This "+e.noun()+" has no effect: the key is read only "+read.where, "Move it, or remove it")
	}),
}

var misspeltKey = rules.Rule[Input]{
	ID:       "topology.misspelt-key",
	Severity: rules.Warn,
	Doc: "A key under one of Cluster API's own prefixes that is plainly a misspelling of a switch, " +
		"or has a switch's name under the wrong one of those prefixes. It is ignored without a message.",
	Check: eachEntry(func(_ *Input, e entry) *rules.Finding {
		if meant := meantSwitch(e); meant != "" {
			return e.warn("Cluster API does not know this key, so it has no effect", "Write "+rules.Quote(meant))
		}
		return nil
	}),
}

// meantSwitch returns the switch that an unknown key was meant to be, if any.
func meantSwitch(e entry) string {
	domain, name, _ := strings.Cut(e.key, "/")
	if !within(domain, clusterv1.GroupVersion.Group) || knownKey(e) {
		return ""
	}
	// Providers have prefixes of their own under cluster.x-k8s.io, and choose their names freely.
	var upstreamPrefix bool
	for key := range switches {
		switchDomain, _, _ := strings.Cut(key, "/")
		upstreamPrefix = upstreamPrefix || domain == switchDomain
	}
	if !upstreamPrefix {
		return ""
	}
	keys := make(map[string]string, len(switches))
	for key := range switches {
		_, switchName, _ := strings.Cut(key, "/")
		keys[switchName] = key
	}
	if nearest, ok := spelling.Nearest(name, slices.Sorted(maps.Keys(keys))); ok {
		return keys[nearest]
	}
	return keys[name]
}

func knownKey(e entry) bool {
	_, isSwitch := switches[e.key]
	return isSwitch || isBookkeeping(e) || labelOwner(e.key) != 0 ||
		e.key == clusterv1.ClusterNameLabel || e.key == clusterv1.ClusterTopologyOwnedLabel
}
