package topology_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/nodegate/nodegate/internal/rules"
	"github.com/nodegate/nodegate/internal/rules/topology"
)

const (
	badWorker  = "{class: general, name: bad, metadata: {labels: {a b: c}}}"
	goodWorker = "{class: general, name: good}"
)

var _ = DescribeTable("an update of a bad Cluster",
	func(before, after string, want rules.Severity) {
		old := topology.Rules.Check(inCluster(before))
		Expect(old.Verdict()).To(Equal(rules.Deny))
		Expect(topology.Rules.Check(inCluster(after)).Ratchet(old).Verdict()).To(Equal(want))
	},
	Entry("may move the bad worker",
		workers("machinePools: ["+badWorker+"]"), workers("machinePools: ["+goodWorker+", "+badWorker+"]"), rules.Warn),
	Entry("may not move the fault to another worker", workers("machinePools: ["+badWorker+"]"), pool(labels("a b: c")), rules.Deny),
	Entry("may not add a bad key", pool(labels("a b: c")), pool(labels("a b: c, d e: f")), rules.Deny),
	Entry("may shrink an excess", pool(sized("a", limit+9)), pool(sized("a", limit+1)), rules.Warn),
	Entry("may not grow an excess", pool(sized("a", limit+1)), pool(sized("a", limit+9)), rules.Deny),
	Entry("may not add a third of one name",
		workers("machinePools: ["+goodWorker+", "+goodWorker+"]"), workers("machinePools: ["+goodWorker+", "+goodWorker+", "+goodWorker+"]"), rules.Deny),
)

var _ = It("denies exactly the syntax that Cluster API's own validation refuses", func() {
	text := rapid.OneOf(rapid.StringMatching(`([aB1.-]{0,4}/)?[aB1._ -]{0,3}`), rapid.StringMatching(`a{62,64}`), rapid.StringN(0, 4, -1))
	metadata := rapid.MapOfN(text, text, 0, 1)
	for seed := range 1000 {
		in := inCluster()
		own := &in.Cluster.Spec.Topology.ControlPlane.Metadata
		own.Labels, own.Annotations = metadata.Example(2*seed), metadata.Example(2*seed+1)
		denied := topology.Rules.Check(in).Verdict() == rules.Deny
		Expect(denied).To(Equal(len(own.Validate(nil)) > 0), "%q", *own)
	}
})
