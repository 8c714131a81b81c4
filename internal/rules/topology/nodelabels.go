package topology

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/nodegate/nodegate/internal/rules"
	"github.com/nodegate/nodegate/internal/spelling"
)

var syncedDomains = []string{clusterv1.NodeRoleLabelPrefix, clusterv1.NodeRestrictionLabelDomain, clusterv1.ManagedNodeLabelDomain}

var nodeLabel = rules.Rule[Input]{
	ID:       "topology.node-label",
	Severity: rules.Warn,
	Doc: "A key that is plainly meant for Nodes and never reaches one. Cluster API copies from a Machine only labels under " +
		"`node-role.kubernetes.io`, and under `node-restriction.kubernetes.io`, `node.cluster.x-k8s.io` and their subdomains. " +
		"Its flag `--additional-sync-machine-labels` can add more, and a manifest does not show it, hence a warning.",
	Check: eachEntry(checkNodeLabel),
}

func checkNodeLabel(_ *Input, e entry) *rules.Finding {
	domain := e.domain()
	switch {
	case synced(domain) && e.is(onObject):
		return e.warn("The "+e.role.kind()+"'s own "+e.noun()+"s never reach a Node", "Move it to the metadata of a control plane or worker")
	case synced(domain) && !e.isLabel && !within(domain, clusterv1.ManagedNodeAnnotationDomain):
		return e.warn("Cluster API copies this key to Nodes only as a label", "Move it to labels")
	case synced(domain) || !e.isLabel || e.is(onObject):
		return nil
	case meantForNodes(e.key, domain):
		return e.warn(notSynced, "Use a key under "+clusterv1.ManagedNodeLabelDomain+", or set it through the kubelet or --additional-sync-machine-labels")
	case strings.HasPrefix(domain, "node"):
		if meant, ok := spelling.Nearest(domain, syncedDomains); ok {
			return e.warn(notSynced, "Write the prefix as "+rules.Quote(meant))
		}
	}
	return nil
}

const notSynced = "Cluster API does not copy labels with this prefix, so it stops at the Machine and never reaches the Node"

// synced reports whether Cluster API copies labels of the domain from a Machine to its Node.
func synced(domain string) bool {
	return domain == clusterv1.NodeRoleLabelPrefix ||
		within(domain, clusterv1.NodeRestrictionLabelDomain) || within(domain, clusterv1.ManagedNodeLabelDomain)
}

// meantForNodes reports whether Kubernetes defines the label for Nodes. Others, such as app.kubernetes.io, suit any object.
func meantForNodes(key, domain string) bool {
	switch key {
	case corev1.LabelHostname, corev1.LabelOSStable, corev1.LabelArchStable, "kubernetes.io/role":
		return true
	}
	return within(domain, corev1.LabelNamespaceSuffixNode) || within(domain, corev1.LabelNamespaceSuffixKubelet) ||
		within(domain, clusterv1.NodeRoleLabelPrefix) || domain == "topology.kubernetes.io" ||
		domain == "failure-domain.beta.kubernetes.io" || domain == "beta.kubernetes.io"
}
