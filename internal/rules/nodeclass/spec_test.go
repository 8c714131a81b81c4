package nodeclass_test

import (
	. "github.com/onsi/ginkgo/v2"
)

const (
	nothing   = `{amiSelectorTerms: null, subnetSelectorTerms: null, securityGroupSelectorTerms: null, role: null}`
	emptySpec = `deny spec: The spec is empty, so no node can be launched. ` +
		`Give amiSelectorTerms, subnetSelectorTerms, securityGroupSelectorTerms, and role or instanceProfile.`
)

var _ = describeRule("spec.missing",
	Entry("accepts the smallest spec", spec()),
	Entry("reports no spec, once", spec(nothing).admitted(), emptySpec),
	Entry("reports a spec that holds only defaults", spec(nothing, `metadataOptions: {httpTokens: required}`), emptySpec),
)

func notAVersion(text string) string {
	return `deny spec.kubernetesVersion: "` + text + `" is not a Kubernetes version. ` +
		`Write major.minor, such as "1.34", or leave it out to use this cluster's version.`
}

var _ = describeRule("spec.kubernetes-version",
	Entry("accepts major.minor", spec().forVersion("1.30")),
	Entry("accepts a v and a patch", spec().forVersion("v1.34.2")),
	Entry("accepts what an EKS server reports", spec().forVersion("v1.34.1-eks-3cfe0ce")),
	Entry("reports a word", spec().forVersion("latest"), notAVersion("latest")),
	Entry("reports a lone number", spec().forVersion("134"), notAVersion("134")),
	Entry("reports trailing text", spec().forVersion("1.3x"), notAVersion("1.3x")),
	Entry("reports another major", spec().forVersion("13.4"), notAVersion("13.4")),
)
