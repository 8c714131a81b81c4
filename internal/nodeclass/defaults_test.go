package nodeclass_test

import (
	"encoding/json"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/nodeclass"
)

var _ = DescribeTable("defaulting a spec, once and again",
	func(given, want string) {
		var spec v1alpha1.NodeClassSpec
		Expect(json.Unmarshal([]byte(given), &spec)).To(Succeed())
		for range 2 {
			nodeclass.Default(&spec)
			Expect(json.Marshal(spec)).To(MatchJSON(want))
		}
	},
	Entry("writes Karpenter's metadata options, and no family", `{"amiSelectorTerms":[{"alias":"al2023@latest"}]}`,
		`{"amiSelectorTerms":[{"alias":"al2023@latest"}],
		"metadataOptions":{"httpEndpoint":"enabled","httpProtocolIPv6":"disabled","httpPutResponseHopLimit":1,"httpTokens":"required"}}`),
	Entry("fills in around what is given", `{"metadataOptions":{"httpPutResponseHopLimit":2,"httpTokens":"optional"}}`,
		`{"metadataOptions":{"httpEndpoint":"enabled","httpProtocolIPv6":"disabled","httpPutResponseHopLimit":2,"httpTokens":"optional"}}`),
	Entry("leaves empty values for the rules to report", `{"metadataOptions":{"httpEndpoint":"","httpPutResponseHopLimit":0}}`,
		`{"metadataOptions":{"httpEndpoint":"","httpProtocolIPv6":"disabled","httpPutResponseHopLimit":0,"httpTokens":"required"}}`),
)
