package topology_test

import (
	. "github.com/onsi/ginkgo/v2"
)

const (
	deferUpgrade  = "topology.cluster.x-k8s.io/defer-upgrade"
	concurrency   = "topology.cluster.x-k8s.io/upgrade-concurrency"
	skipPreflight = "machineset.cluster.x-k8s.io/skip-preflight-checks"
	paused        = "cluster.x-k8s.io/paused"

	notSynced = "Cluster API does not copy labels with this prefix, so it stops at the Machine and never reaches the Node. "
	useSynced = "Use a key under node.cluster.x-k8s.io, or set it through the kubelet or --additional-sync-machine-labels."
)

var _ = describeRule("topology.misplaced-key",
	Entry("accepts switches where they are read", inCluster(
		annotations("before-upgrade.hook.cluster.x-k8s.io/backup: x"),
		controlPlane(annotations(`controlplane.cluster.x-k8s.io/skip-kube-proxy: ""`)),
		deployment(annotations(deferUpgrade+`: "", pre-drain.delete.hook.machine.cluster.x-k8s.io/mine: x, cluster.x-k8s.io/skip-remediation: ""`)),
		pool(labels("cluster.x-k8s.io/watch-filter: blue")))),
	Entry("warns of defer-upgrade as a label", inCluster(deployment(labels(deferUpgrade+`: ""`))),
		"warn "+atDeployment+".metadata.labels["+deferUpgrade+"]: This label has no effect: the key is read only in the annotations of a worker in the Cluster. Move it, or remove it."),
	Entry("warns of defer-upgrade in the class", inClass(deploymentClass(annotations(deferUpgrade+`: ""`))),
		"warn "+atDeploymentClass+".metadata.annotations["+deferUpgrade+"]: This annotation has no effect: the key is read only in the annotations of a worker in the Cluster. Move it, or remove it."),
	Entry("warns of upgrade-concurrency on a worker", inCluster(pool(annotations(concurrency+": x"))),
		"warn "+atPool+".metadata.annotations["+concurrency+"]: This annotation has no effect: the key is read only in the Cluster's own metadata.annotations. Move it, or remove it."),
)

var _ = describeRule("topology.misspelt-key",
	Entry("accepts keys that are unknown, or a provider's", inCluster(annotations(
		"cluster.x-k8s.io/managed-by: x, cluster.x-k8s.io/brand-new: x, aws.cluster.x-k8s.io/paused: x, example.com/paused: x"))),
	Entry("mends a name", inCluster(deployment(annotations(`topology.cluster.x-k8s.io/defer-upgrades: ""`))),
		"warn "+atDeployment+`.metadata.annotations[topology.cluster.x-k8s.io/defer-upgrades]: Cluster API does not know this key, so it has no effect. Write "`+deferUpgrade+`".`),
	Entry("mends a prefix", inCluster(deployment(annotations(`cluster.x-k8s.io/defer-upgrade: ""`))),
		"warn "+atDeployment+`.metadata.annotations[cluster.x-k8s.io/defer-upgrade]: Cluster API does not know this key, so it has no effect. Write "`+deferUpgrade+`".`),
)

var _ = describeRule("topology.paused",
	Entry("accepts a Cluster that is meant to pause", inCluster(annotations(paused+`: ""`))),
	Entry("warns of false on the Cluster", inCluster(annotations(paused+`: "False"`)),
		"warn metadata.annotations["+paused+"]: Whatever its value, this annotation pauses the Cluster. Remove it unless you mean to pause."),
	Entry("warns on a worker", inCluster(deployment(annotations(paused+`: "false"`))),
		"warn "+atDeployment+".metadata.annotations["+paused+"]: Whatever its value, this annotation pauses the MachineDeployment, "+
			"so no Machine is created or replaced. Remove it unless you mean to pause."),
)

var _ = describeRule("topology.skip-preflight-checks",
	Entry("accepts known names with spaces", inCluster(deployment(annotations(skipPreflight+`: "All, KubeadmVersionSkew"`)))),
	Entry("accepts an empty list", inCluster(deployment(annotations(skipPreflight+`: ""`)))),
	Entry("does not judge the value where nothing reads it", inCluster(pool(annotations(skipPreflight+": x"))), "topology.misplaced-key"),
	Entry("refuses an unknown name without echoing it", inCluster(deployment(annotations(skipPreflight+`: "All,all,"`))),
		"deny "+atDeployment+".metadata.annotations["+skipPreflight+"]: Item 2 of the list is not a preflight check, so Cluster API cannot write the MachineDeployment. "+
			"Separate with commas any of All, ControlPlaneIsStable, ControlPlaneVersionSkew, KubeadmVersionSkew, KubernetesVersionSkew."),
)

const notConcurrency = "deny metadata.annotations[" + concurrency + `]: The value is not a whole number of 1 or more. Set how many workers may upgrade at once, such as "2".`

var _ = describeRule("topology.upgrade-concurrency",
	Entry("accepts 1", inCluster(annotations(concurrency+`: "1"`))),
	Entry("refuses 0", inCluster(annotations(concurrency+`: "0"`)), notConcurrency),
	Entry("refuses a share", inCluster(annotations(concurrency+`: "50%"`)), notConcurrency),
)

var _ = describeRule("topology.node-label",
	Entry("accepts synced and ordinary labels", inCluster(deployment(labels(
		`node-role.kubernetes.io/web: "", a.node-restriction.kubernetes.io/b: c, node.cluster.x-k8s.io/a: b, app.kubernetes.io/name: web, nodepool: a`)))),
	Entry("accepts a synced annotation", inCluster(deployment(annotations("node.cluster.x-k8s.io/a: b")))),
	Entry("accepts a region on the Cluster itself", inCluster(labels("topology.kubernetes.io/region: eu"))),
	Entry("warns of Kubernetes' Node labels",
		inCluster(deployment(labels("node.kubernetes.io/a: b, topology.kubernetes.io/zone: a, x.node-role.kubernetes.io/a: b"))),
		"warn "+atDeployment+".metadata.labels[node.kubernetes.io/a]: "+notSynced+useSynced,
		"warn "+atDeployment+".metadata.labels[topology.kubernetes.io/zone]: "+notSynced+useSynced,
		"warn "+atDeployment+".metadata.labels[x.node-role.kubernetes.io/a]: "+notSynced+useSynced),
	Entry("mends a prefix", inCluster(pool(labels("node-roles.kubernetes.io/a: b"))),
		"warn "+atPool+".metadata.labels[node-roles.kubernetes.io/a]: "+notSynced+`Write the prefix as "node-role.kubernetes.io".`),
	Entry("warns of a role as an annotation", inCluster(pool(annotations("node-role.kubernetes.io/a: b"))),
		"warn "+atPool+".metadata.annotations[node-role.kubernetes.io/a]: Cluster API copies this key to Nodes only as a label. Move it to labels."),
	Entry("warns of a role on the Cluster itself", inCluster(labels("node-role.kubernetes.io/a: b")),
		"warn metadata.labels[node-role.kubernetes.io/a]: The Cluster's own labels never reach a Node. Move it to the metadata of a control plane or worker."),
)
