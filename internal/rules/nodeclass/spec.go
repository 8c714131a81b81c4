package nodeclass

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/nodegate/nodegate/internal/rules"
)

var specPath = field.NewPath("spec")

var specMissing = rule{
	ID:       "spec.missing",
	Severity: rules.Deny,
	Doc:      "The object has no `spec`. Karpenter's CRD admits that, and the class never becomes ready.",
	Check: func(in *Input) []finding {
		if !in.blank() {
			return nil
		}
		return []finding{{
			Path:    specPath,
			Problem: "The spec is empty, so no node can be launched",
			Fix:     "Give amiSelectorTerms, subnetSelectorTerms, securityGroupSelectorTerms, and role or instanceProfile",
		}}
	},
}

var specKubernetesVersion = rule{
	ID:       "spec.kubernetes-version",
	Severity: rules.Deny,
	Doc: "A LaunchClass's `kubernetesVersion` is not a version such as `1.34`, so no alias can be resolved for it. " +
		"A leading `v` and a patch number are ignored.",
	Check: func(in *Input) []finding {
		if in.SpecVersion == "" || in.KubernetesVersion() != nil {
			return nil
		}
		return []finding{{
			Path:    specPath.Child("kubernetesVersion"),
			Problem: rules.Quote(in.SpecVersion) + " is not a Kubernetes version",
			Fix:     `Write major.minor, such as "1.34", or leave it out to use this cluster's version`,
			Subject: in.SpecVersion,
		}}
	},
}
