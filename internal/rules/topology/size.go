package topology

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/nodegate/nodegate/internal/rules"
)

const (
	maxAnnotationBytes = apivalidation.TotalAnnotationSizeLimitB

	// The control plane and each infrastructure machine record their template's name, kind and group.
	clonedFromKeyBytes = len(clusterv1.TemplateClonedFromNameAnnotation + clusterv1.TemplateClonedFromGroupKindAnnotation)
	clonedFromMaxBytes = clonedFromKeyBytes + 253 + 63 + len(".") + 253
	// A MachineSet gets these four, here with their shortest values.
	machineSetMinBytes = len(clusterv1.RevisionAnnotation + "1" + clusterv1.DesiredReplicasAnnotation + "1" +
		clusterv1.MaxReplicasAnnotation + "1" + clusterv1.DisableMachineCreateAnnotation + "false")

	moveToConfigMap = "Move large values to a ConfigMap"

	annotationConversionData  = "cluster.x-k8s.io/conversion-data"
	annotationRevisionHistory = "machinedeployment.clusters.x-k8s.io/revision-history"
)

var annotationsSize = rules.Rule[Input]{
	ID:       "topology.annotations-size",
	Severity: rules.Deny,
	Doc: "Annotations over Kubernetes' limit of 256 KiB. Cluster API checks the Cluster's and the class's maps one at a time, " +
		"then merges them and adds keys of its own, so it admits annotations that no control plane, MachineDeployment or MachinePool can hold. " +
		"A warning where the outcome depends on the length of generated names.",
	Check: func(in *Input) []rules.Finding {
		findings := append(mergedSize.check(in), in.checkVariables(checkOwnSize)...)
		for s := range in.sites {
			if s.is(onObject) {
				return append(findings, checkOwnSize(s)...)
			}
		}
		return findings
	},
}

var mergedSize = mergeCheck[inheritedSize]{
	inherit:        func(class site) inheritedSize { return inheritedSize{class.Annotations, sizeOf(class)} },
	judge:          checkMergedSize,
	dependsOnClass: func(s site) bool { return len(s.Annotations) > 0 },
	question:       "the size of the merged annotations",
	classProblem:   "These annotations pass the limit of 256 KiB once merged with those of",
	classFix:       moveToConfigMap,
}

type inheritedSize struct {
	annotations map[string]string
	size
}

// size measures the annotations of one site.
type size struct {
	// written is the bytes in the manifest; copied, those that reach the generated object.
	written, copied int
	// replaced is whether Cluster API drops or overwrites some key further down,
	// so that its own keys may not add to the total.
	replaced bool
}

func sizeOf(s site) size {
	var total size
	for key, value := range s.Annotations {
		total.written += len(key) + len(value)
		total.copied += copiedBytes(s, key, value)
		switch key {
		case clusterv1.TemplateClonedFromNameAnnotation, clusterv1.TemplateClonedFromGroupKindAnnotation,
			clusterv1.RevisionAnnotation, clusterv1.DesiredReplicasAnnotation, clusterv1.MaxReplicasAnnotation,
			clusterv1.DisableMachineCreateAnnotation, corev1.LastAppliedConfigAnnotation,
			annotationConversionData, annotationRevisionHistory:
			total.replaced = true
		}
	}
	return total
}

func copiedBytes(s site, key, value string) int {
	if s.is(onWorkers) && (key == clusterv1.ClusterTopologyDeferUpgradeAnnotation || key == clusterv1.ClusterTopologyHoldUpgradeSequenceAnnotation) {
		return 0
	}
	return len(key) + len(value)
}

// bounds gives the least and the most that the largest map made from the annotations can come to.
func (z size) bounds(r role) (least, most int) {
	var addedLeast, addedMost int
	switch r {
	case onControlPlane:
		addedLeast, addedMost = clonedFromKeyBytes, clonedFromMaxBytes
	case onDeployment:
		addedLeast, addedMost = machineSetMinBytes, clonedFromMaxBytes
	}
	if z.replaced {
		addedLeast = 0
	}
	return max(z.written, z.copied+addedLeast), max(z.written, z.copied+addedMost)
}

func (z size) severity(r role) rules.Severity {
	switch least, most := z.bounds(r); {
	case least > maxAnnotationBytes:
		return rules.Deny
	case most > maxAnnotationBytes:
		return rules.Warn
	default:
		return rules.Allow
	}
}

func checkOwnSize(s site) []rules.Finding { return sizeOf(s).findings(s, "The annotations") }

func checkMergedSize(s site, class *inheritedSize) []rules.Finding {
	own := sizeOf(s)
	if class != nil {
		merged := size{copied: own.copied + class.copied, replaced: own.replaced || class.replaced}
		for key := range s.Annotations {
			if overridden, ok := class.annotations[key]; ok {
				merged.copied -= copiedBytes(s, key, overridden)
			}
		}
		if merged.severity(s.role) > max(own.severity(s.role), class.severity(s.role)) {
			findings := merged.findings(s, "Merged with the class's, the annotations")
			findings[0].CrossObject = true
			return findings
		}
	}
	return own.findings(s, "The annotations")
}

func (z size) findings(s site, these string) []rules.Finding {
	severity := z.severity(s.role)
	if severity == rules.Allow {
		return nil
	}
	least, _ := z.bounds(s.role)
	var problem string
	switch {
	case severity == rules.Warn:
		problem = fmt.Sprintf("%s come to %d bytes, so the keys that Cluster API adds may take them over the limit of %d",
			these, z.copied, maxAnnotationBytes)
	case z.written > maxAnnotationBytes:
		problem = fmt.Sprintf("%s come to %d bytes, and the limit is %d", these, z.written, maxAnnotationBytes)
	case z.copied > maxAnnotationBytes:
		problem = fmt.Sprintf("%s come to %d bytes, and the limit is %d, so Cluster API cannot write the %s",
			these, z.copied, maxAnnotationBytes, s.role.kind())
	default:
		problem = fmt.Sprintf("%s come to %d bytes and Cluster API adds at least %d, which passes the limit of %d, so it cannot make Machines",
			these, z.copied, least-z.copied, maxAnnotationBytes)
	}
	f := s.finding(s.annotationsPath(), problem, moveToConfigMap)
	f.Severity, f.Excess = severity, max(0, least-maxAnnotationBytes)
	return []rules.Finding{f}
}
