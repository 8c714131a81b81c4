package topology_test

import (
	. "github.com/onsi/ginkgo/v2"
)

const (
	controlPlaneLabel = "cluster.x-k8s.io/control-plane"
	clonedFromName    = "cluster.x-k8s.io/cloned-from-name"
	clonedFromKind    = "cluster.x-k8s.io/cloned-from-groupkind"
	inRemediation     = "controlplane.cluster.x-k8s.io/remediation-in-progress"
	expiry            = "machine.cluster.x-k8s.io/certificates-expiry"

	stops = "this label makes workers count as control plane Machines, so the control plane controller stops " +
		"and the cluster never initialises. Remove the label."
	endless = "This annotation overwrites the mark that shows a control plane Machine to be current, " +
		"so Machines are replaced without end. Remove the annotation."
	bookkeeping = "Cluster API keeps its own state in this annotation, so your value is overwritten or misleads a controller. Remove the annotation."
	oneMachine  = ". Remove it here, and annotate the one Machine."
	ownKey      = ". Remove the label, or use a key of your own."
)

var _ = describeRule("topology.reserved-label",
	Entry("accepts the control plane's label on the control plane", inCluster(controlPlane(labels(controlPlaneLabel+`: ""`)))),
	Entry("accepts a lookalike, and the key as an annotation",
		inCluster(deployment(labels("example.com/control-plane: x")), pool(annotations(controlPlaneLabel+": x")))),
	Entry("refuses it on a deployment, even as false", inCluster(deployment(labels(controlPlaneLabel+`: "false"`))),
		"deny "+atDeployment+".metadata.labels["+controlPlaneLabel+"]: Whatever its value, "+stops),
	Entry("refuses it on a deployment class", inClass(deploymentClass(labels(controlPlaneLabel+`: ""`))),
		"deny "+atDeploymentClass+".metadata.labels["+controlPlaneLabel+"]: Whatever its value, "+stops),
	Entry("warns on a pool", inCluster(pool(labels(controlPlaneLabel+`: ""`))),
		"warn "+atPool+".metadata.labels["+controlPlaneLabel+"]: If the provider gives the pool Machines, "+stops),
	Entry("warns of a deployment's label on the control plane", inCluster(controlPlane(labels("cluster.x-k8s.io/set-name: x"))),
		"warn "+atControlPlane+".labels[cluster.x-k8s.io/set-name]: Cluster API finds the Machines of a MachineDeployment by this label, "+
			"so it may count those of this control plane among them. Remove the label."),
)

var _ = describeRule("topology.overwritten-label",
	Entry("accepts the values that Cluster API would give", inCluster(
		labels(`cluster.x-k8s.io/cluster-name: shop, topology.cluster.x-k8s.io/owned: ""`),
		deployment(labels("cluster.x-k8s.io/cluster-name: shop, topology.cluster.x-k8s.io/deployment-name: web")),
		pool(labels("topology.cluster.x-k8s.io/pool-name: batch")))),
	Entry("leaves a class's own labels alone", inClass(labels("cluster.x-k8s.io/cluster-name: shop"))),
	Entry("warns of another Cluster's name", inCluster(deployment(labels("cluster.x-k8s.io/cluster-name: till"))),
		"warn "+atDeployment+".metadata.labels[cluster.x-k8s.io/cluster-name]: Cluster API replaces the value of this label with the Cluster's name"+ownKey),
	Entry("warns of a value for owned", inClass(classControlPlane(labels(`topology.cluster.x-k8s.io/owned: "true"`))),
		"warn "+atClassControlPlane+".labels[topology.cluster.x-k8s.io/owned]: Cluster API replaces the value of this label with the empty string"+ownKey),
	Entry("warns of a worker's name in a class", inClass(deploymentClass(labels("topology.cluster.x-k8s.io/deployment-name: general"))),
		"warn "+atDeploymentClass+".metadata.labels[topology.cluster.x-k8s.io/deployment-name]: Cluster API replaces the value of this label with the worker's name"+ownKey),
	Entry("warns of a deployment's name", inCluster(deployment(labels("cluster.x-k8s.io/deployment-name: web"))),
		"warn "+atDeployment+".metadata.labels[cluster.x-k8s.io/deployment-name]: Cluster API replaces the value of this label with a generated one on every Machine"+ownKey),
)

var _ = describeRule("topology.reserved-annotation",
	Entry("leaves the Cluster's own annotations to its controllers",
		inCluster(annotations("runtime.cluster.x-k8s.io/pending-hooks: x, topology.internal.cluster.x-k8s.io/upgrade-step: x"))),
	Entry("refuses cloned-from-name on the control plane", inCluster(controlPlane(annotations(clonedFromName+": x"))),
		"deny "+atControlPlane+".annotations["+clonedFromName+"]: "+endless),
	Entry("refuses it without the class", alone(controlPlane(annotations(clonedFromName+": x"))),
		"deny "+atControlPlane+".annotations["+clonedFromName+"]: "+endless),
	Entry("refuses it in a class", inClass(classControlPlane(annotations(clonedFromName+": x"))),
		"deny "+atClassControlPlane+".annotations["+clonedFromName+"]: "+endless),
	Entry("only warns for another provider",
		beside(class(classControlPlane("templateRef: {kind: AWSManagedControlPlaneTemplate}")), controlPlane(annotations(clonedFromName+": x"))),
		"warn "+atControlPlane+".annotations["+clonedFromName+"]: "+bookkeeping),
	Entry("only warns on a worker", inCluster(deployment(annotations(clonedFromName+": x"))),
		"warn "+atDeployment+".metadata.annotations["+clonedFromName+"]: "+bookkeeping),
	Entry("only warns of the right kind", inCluster(controlPlane(annotations(clonedFromKind+": DevMachineTemplate.infrastructure.cluster.x-k8s.io"))),
		"warn "+atControlPlane+".annotations["+clonedFromKind+"]: "+bookkeeping),
	Entry("refuses a kind that the class does not use", inCluster(controlPlane(annotations(clonedFromKind+": OtherTemplate.example.com"))),
		"deny* "+atControlPlane+".annotations["+clonedFromKind+"]: "+endless),
	Entry("only warns of a possible kind without the class", alone(controlPlane(annotations(clonedFromKind+": OtherTemplate.example.com"))),
		"warn "+atControlPlane+".annotations["+clonedFromKind+"]: "+bookkeeping),
	Entry("refuses what is no template's kind", alone(controlPlane(annotations(clonedFromKind+": x"))),
		"deny "+atControlPlane+".annotations["+clonedFromKind+"]: "+endless),
	Entry("refuses remediation state that is not JSON", inCluster(controlPlane(annotations(inRemediation+": x"))),
		"deny "+atControlPlane+".annotations["+inRemediation+"]: The control plane controller keeps a JSON object in this annotation, and stops at anything else. Remove the annotation."),
	Entry("refuses remediation state that is JSON but no object", inCluster(controlPlane(annotations(inRemediation+`: "true"`))),
		"deny "+atControlPlane+".annotations["+inRemediation+"]: The control plane controller keeps a JSON object in this annotation, and stops at anything else. Remove the annotation."),
	Entry("only warns of remediation state that parses", inCluster(controlPlane(annotations(inRemediation+`: "{}"`))),
		"warn "+atControlPlane+".annotations["+inRemediation+"]: "+bookkeeping),
	Entry("warns of an expiry that is no time", inCluster(controlPlane(annotations(expiry+": soon"))),
		"warn "+atControlPlane+".annotations["+expiry+"]: The value is not an RFC 3339 time, so every reconcile of a control plane Machine ends in an error"+oneMachine),
	Entry("warns of one expiry for all Machines", inCluster(controlPlane(annotations(expiry+`: "2030-01-01T00:00:00Z"`))),
		"warn "+atControlPlane+".annotations["+expiry+"]: Every control plane Machine gets this expiry date, new ones too, so rollout.before would replace them without end"+oneMachine),
	Entry("warns of keys for one Machine", inCluster(deployment(annotations("cluster.x-k8s.io/remediate-machine: x, cluster.x-k8s.io/delete-machine: x"))),
		"warn "+atDeployment+".metadata.annotations[cluster.x-k8s.io/remediate-machine]: Every Machine gets this annotation, new ones too, so a health check would replace them without end"+oneMachine,
		"warn "+atDeployment+".metadata.annotations[cluster.x-k8s.io/delete-machine]: Every Machine gets this annotation, so it picks none to delete first"+oneMachine),
	Entry("warns of the control plane's hook on a worker", inCluster(deployment(annotations("pre-terminate.delete.hook.machine.cluster.x-k8s.io/kcp-cleanup: x"))),
		"warn "+atDeployment+".metadata.annotations[pre-terminate.delete.hook.machine.cluster.x-k8s.io/kcp-cleanup]: "+
			"Only the control plane controller removes this hook, so a worker Machine would never finish deleting. Remove the annotation."),
)
