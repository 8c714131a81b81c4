package nodeclass_test

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
)

func nic(card, device int, kind string) string {
	return fmt.Sprintf("{networkCardIndex: %d, deviceIndex: %d, interfaceType: %s}", card, device, kind)
}

func nics(items ...string) string { return "networkInterfaces: [" + strings.Join(items, ", ") + "]" }

var primary = nic(0, 0, "interface")

var _ = describeRule("network.interface-malformed",
	Entry("accepts none", spec(nics())),
	Entry("reports each field", spec(nics(primary, `{deviceIndex: -1, interfaceType: efa}`)),
		`deny spec.networkInterfaces[1].networkCardIndex: Karpenter requires this field. Set it.`,
		`deny spec.networkInterfaces[1].deviceIndex: -1 is out of range. Use 0 or more.`,
		`deny spec.networkInterfaces[1].interfaceType: "efa" is not an interface type. Use interface or efa-only.`),
	Entry("reports 151", spec(nics(numbered("{networkCardIndex: %d, deviceIndex: 0, interfaceType: interface}", 151))),
		`deny spec.networkInterfaces: There are 151 interfaces and Karpenter allows 150. Remove 1.`),
	Entry("leaves a new type to the cluster's CRD", spec(nics(nic(0, 0, "efa"))).admitted()),
)

var _ = describeRule("network.interface-layout",
	Entry("accepts one EFA on each card", spec(nics(primary, nic(0, 1, "efa-only"), nic(1, 0, "efa-only")))),
	Entry("reports no primary", spec(nics(nic(0, 0, "efa-only"))),
		`deny spec.networkInterfaces: The node has no primary interface. Give card 0, device 0 the interfaceType interface.`),
	Entry("reports a place used twice", spec(nics(primary, primary)),
		`deny spec.networkInterfaces[1]: Card 0, device 0 is taken already. Use another deviceIndex.`),
	Entry("reports two EFAs on a card", spec(nics(primary, nic(1, 0, "efa-only"), nic(1, 1, "efa-only"))),
		`deny spec.networkInterfaces[2]: Card 1 has an efa-only interface already. Keep one on each card.`),
)

var _ = describeRule("network.public-ip",
	Entry("accepts an EFA beside the primary", spec(`associatePublicIPAddress: true`, nics(primary, nic(0, 1, "efa-only")))),
	Entry("accepts two private interfaces", spec(`associatePublicIPAddress: false`, nics(primary, nic(0, 1, "interface")))),
	Entry("reports two interfaces", spec(`associatePublicIPAddress: true`, nics(primary, nic(0, 1, "interface"))).admitted(),
		`deny spec.associatePublicIPAddress: EC2 gives no public address to a node with 2 interfaces, so every launch would fail. `+
			`Remove this, or keep one interface of type interface.`),
)

var _ = describeRule("network.tracking-empty",
	Entry("reports no timeout", spec(`connectionTracking: {}`),
		`deny spec.connectionTracking: No timeout is set. Set tcpEstablishedTimeout, udpStreamTimeout or udpTimeout, or remove the field.`),
	Entry("does not judge a newer field", spec(`connectionTracking: {}`).admitted()),
)

const notOneGroup = `deny spec.placementGroupSelector: The selector does not name one placement group. Give either name or id.`

var _ = describeRule("network.placement-group",
	Entry("accepts a name", spec(`placementGroupSelector: {name: training}`)),
	Entry("accepts an id", spec(`placementGroupSelector: {id: pg-0a1b2c3d4e5f60718}`)),
	Entry("reports neither", spec(`placementGroupSelector: {}`), notOneGroup),
	Entry("reports both", spec(`placementGroupSelector: {name: a, id: pg-0a1b2c3d}`), notOneGroup),
	Entry("reports an empty name", spec(`placementGroupSelector: {name: ""}`), notOneGroup),
	Entry("reports a name as id", spec(`placementGroupSelector: {id: training}`),
		`deny spec.placementGroupSelector.id: "training" is not the id of any placement group. Write pg- and 8 or 17 of the digits 0-9 and a-f.`),
)
