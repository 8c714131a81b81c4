package nodeclass_test

import (
	. "github.com/onsi/ginkgo/v2"
)

var _ = describeRule("spec.unknown-value",
	Entry("accepts Karpenter's values", spec(`{instanceStorePolicy: RAID0, cpuOptions: {nestedVirtualization: enabled}, metadataOptions: {httpProtocolIPv6: enabled}}`)),
	Entry("reports each field", spec(`{instanceStorePolicy: raid0, cpuOptions: {nestedVirtualization: "on"}, metadataOptions: {httpTokens: ""}}`),
		`deny spec.instanceStorePolicy: "raid0" is not an instance store policy. Write "RAID0".`,
		`deny spec.cpuOptions.nestedVirtualization: "on" is not a value of this switch. Use enabled or disabled.`,
		`deny spec.metadataOptions.httpTokens: "" is not a token policy. Use required or optional.`),
	Entry("does not judge what the cluster took", spec(`instanceStorePolicy: RAID10`).admitted(),
		`unchecked spec.instanceStorePolicy: "RAID10" is not an instance store policy that nodegate knows, but the cluster's CRD accepts it.`),
)

var _ = describeRule("spec.out-of-range",
	Entry("accepts the bounds", spec(`{ipPrefixCount: 0, metadataOptions: {httpPutResponseHopLimit: 64}, connectionTracking: {udpTimeout: 30}}`)),
	Entry("reports one past them", spec(`{ipPrefixCount: -1, metadataOptions: {httpPutResponseHopLimit: 65}, connectionTracking: {udpTimeout: 29}}`),
		`deny spec.ipPrefixCount: -1 is out of range. Use 0 or more.`,
		`deny spec.metadataOptions.httpPutResponseHopLimit: 65 is out of range. Use 1 to 64.`,
		`deny spec.connectionTracking.udpTimeout: 29 is out of range. Use 30 to 60.`),
	Entry("leaves the range to the cluster's CRD", spec(`connectionTracking: {udpTimeout: 90}`).admitted()),
)

const (
	noMetadata = ` spec.metadataOptions.httpEndpoint: Without the metadata service a node gets no user data or credentials, so it cannot join`
	enableIt   = `. Enable it; a hop limit of 1 keeps pods away from it.`
)

var _ = describeRule("metadata.endpoint-disabled",
	Entry("denies it", spec(`metadataOptions: {httpEndpoint: disabled}`).admitted(), `deny`+noMetadata+enableIt),
	Entry("warns with Custom", spec(`{amiFamily: Custom, userData: join, metadataOptions: {httpEndpoint: disabled}}`),
		`warn`+noMetadata+` unless its image has another way`+enableIt),
)

var _ = describeRule("metadata.tokens-optional",
	Entry("accepts two hops with tokens", spec(`metadataOptions: {httpTokens: required, httpPutResponseHopLimit: 2}`)),
	Entry("warns of IMDSv1", spec(`metadataOptions: {httpTokens: optional}`),
		`warn spec.metadataOptions.httpTokens: This turns on IMDSv1, which hands out the node's credentials without a token. Write "required".`),
)
