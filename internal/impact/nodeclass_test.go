package impact_test

import (
	"github.com/go-json-experiment/json"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/ami"
	"github.com/nodegate/nodegate/internal/impact"
	"github.com/nodegate/nodegate/internal/karpenter"
)

func editOf(before, after string) *impact.NodeClassEdit {
	GinkgoHelper()
	spec := func(text string) (spec *impact.OpenSpec) {
		encoded, err := yaml.YAMLToJSON([]byte("{" + text + "}"))
		Expect(err).NotTo(HaveOccurred())
		Expect(json.Unmarshal(encoded, &spec)).To(Succeed())
		return spec
	}
	return &impact.NodeClassEdit{Before: spec(before), After: spec(after)}
}

func claim(pool, zone, image string, extraLabel string) *karpenter.NodeClaim {
	return &karpenter.NodeClaim{
		ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{
			karpenter.LabelNodePool: pool, "topology.kubernetes.io/zone": zone, "kubernetes.io/arch": "amd64", extraLabel: "1",
		}},
		Status: karpenter.NodeClaimStatus{ImageID: image},
	}
}

var _ = Describe("an edit of an EC2NodeClass", func() {
	nodes := &impact.Nodes{}
	nodes.Add(claim("web", "a", "ami-plain", ""), 4)
	nodes.Add(claim("web", "b", "ami-plain", karpenter.LabelCapacityReservation), 2)
	nodes.Add(claim("train", "b", "ami-gpu", "karpenter.k8s.aws/instance-gpu-count"), 1)

	replaces := func(paths string) string {
		return "this change replaces 7 nodes in 2 NodePools, because " + paths + " changed (nodegate)"
	}
	mayReplace := func(which, path string) string {
		return "this change may replace " + which + ", because " + path + " changed. `nodegate plan` asks AWS which will go (nodegate)"
	}
	const all = "7 nodes in 2 NodePools"

	DescribeTable("warns", func(before, after, want string) {
		Expect(editOf(before, after).Replaces(nodes).Warning(true)).To(Equal(want))
	},
		Entry("of a tag and user data, without their values", "tags: {a: b}", "tags: {a: c}, userData: secret", replaces("spec.tags, spec.userData")),
		Entry("of an empty map written out", "", "tags: {}", replaces("spec.tags")),
		Entry("of false written out", "", "detailedMonitoring: false", replaces("spec.detailedMonitoring")),
		Entry("of a size that would take minutes to parse", "blockDeviceMappings: [{}]", `blockDeviceMappings: [{ebs: {volumeSize: "1e-999999999"}}]`, replaces("spec.blockDeviceMappings")),
		Entry("of an alias of another family", "amiSelectorTerms: [{alias: al2@latest}]", "amiSelectorTerms: [{alias: al2023@latest}]", replaces("spec.amiFamily")),
		Entry("of another release", "amiSelectorTerms: [{alias: al2@v1}]", "amiSelectorTerms: [{alias: al2@v2}]", mayReplace(all, "spec.amiSelectorTerms")),
		Entry("of an added group", "securityGroupSelectorTerms: [{name: a}]", "securityGroupSelectorTerms: [{name: a}, {name: b}]", mayReplace(all, "spec.securityGroupSelectorTerms")),
		Entry("of a narrowed subnet term", "subnetSelectorTerms: [{tags: {a: b}}]", "subnetSelectorTerms: [{tags: {a: b, c: d}}]", mayReplace(all, "spec.subnetSelectorTerms")),
		Entry("of a dropped reservation, for the nodes in one", "capacityReservationSelectorTerms: [{id: cr-1}]", "", mayReplace("2 nodes in 1 NodePool", "spec.capacityReservationSelectorTerms")),
		Entry("of a field from a newer Karpenter", "", "enclaves: {enabled: true}", mayReplace(all, "spec.enclaves")),

		Entry("not of the family written out", "amiSelectorTerms: [{alias: al2@v1}]", "amiFamily: AL2, amiSelectorTerms: [{alias: al2@v1}]", ""),
		Entry("not of reordered terms", "amiSelectorTerms: [{id: a}, {id: b}]", "amiSelectorTerms: [{id: b}, {id: a}]", ""),
		Entry("not of reordered disks", "blockDeviceMappings: [{deviceName: a}, {deviceName: b}]", "blockDeviceMappings: [{deviceName: b}, {deviceName: a}]", ""),
		Entry("not of a size in another unit", "blockDeviceMappings: [{ebs: {volumeSize: 1Ti}}]", "blockDeviceMappings: [{ebs: {volumeSize: 1024Gi}}]", ""),
		Entry("not of an added subnet term", "subnetSelectorTerms: [{id: a}]", "subnetSelectorTerms: [{id: b}, {id: a}]", ""),
		Entry("not of a widened subnet term", "subnetSelectorTerms: [{tags: {a: b, c: d}}]", "subnetSelectorTerms: [{tags: {a: '*'}}]", ""),
		Entry("not of ipPrefixCount", "", "ipPrefixCount: 1", ""),
		Entry("not of an unchanged newer field", "enclaves: true", "enclaves: true", ""),
	)

	It("counts the order of clusterDNS only where Karpenter does", func() {
		edit := editOf("kubelet: {clusterDNS: [a, b]}", "kubelet: {clusterDNS: [b, a]}")
		Expect(edit.Hashed()).To(BeEmpty())
		edit.HashVersion = "v6"
		Expect(edit.Hashed()).To(ConsistOf("spec.kubelet"))
	})

	It("is silent with no nodes, and speaks of all while they are not counted", func() {
		replacement := editOf("", "role: a").Replaces(&impact.Nodes{})
		Expect(replacement.Warning(true)).To(BeEmpty())
		Expect(replacement.Warning(false)).To(HavePrefix("this change replaces every node of this class, because spec.role changed"))
	})

	It("leaves out nodes that are going, or in no NodePool", func() {
		going := claim("web", "a", "ami-plain", "")
		going.DeletionTimestamp = &metav1.Time{}
		few := &impact.Nodes{}
		few.Add(going, 1)
		few.Add(claim("", "a", "ami-plain", ""), 1)
		Expect(few.All()).To(BeZero())
	})

	images := func(plain, gpu string) impact.Selected {
		return impact.Selected{AMIs: []v1alpha1.AMI{
			{ID: "ami-arm", Requirements: ami.Standard.Requirements("arm64")},
			{ID: plain, Requirements: ami.Standard.Requirements("amd64")},
			{ID: gpu, Requirements: ami.NVIDIA.Requirements("amd64")},
		}}
	}
	subnets := func(ids ...string) (selected impact.Selected) {
		for _, id := range ids {
			selected.Subnets = append(selected.Subnets, v1alpha1.Subnet{ID: id, Zone: id[:1]})
		}
		return selected
	}
	group := func(id string) impact.Selected {
		return impact.Selected{SecurityGroups: []v1alpha1.SecurityGroup{{ID: id}}}
	}

	It("stays unknown for other images when no NodeClaim shows its own", func() {
		edit, blank := editOf("amiSelectorTerms: [{id: a}]", "amiSelectorTerms: [{id: b}]"), &impact.Nodes{}
		edit.SelectedAfter = images("ami-new", "ami-gpu")
		blank.Add(claim("web", "a", "", ""), 3)
		Expect(edit.Replaces(blank)).To(And(HaveField("Effect", impact.Unknown), HaveField("Possible.Nodes", 3)))
		blank.Add(claim("web", "a", "ami-plain", ""), 2)
		Expect(edit.Replaces(blank)).To(And(HaveField("Effect", impact.Rollout), HaveField("Certain.Nodes", 2)))
	})

	DescribeTable("is settled by AWS's answer", func(field string, before, after impact.Selected, effect impact.Effect, certain, possible int) {
		edit := editOf(field+": [{tags: {a: b}}]", field+": [{tags: {a: c}}]")
		edit.SelectedBefore, edit.SelectedAfter = before, after
		Expect(edit.Replaces(nodes)).To(And(
			HaveField("Effect", effect), HaveField("Certain.Nodes", certain), HaveField("Possible.Nodes", possible)))
	},
		Entry("the same images", "amiSelectorTerms", impact.Selected{}, images("ami-plain", "ami-gpu"), impact.None, 0, 0),
		Entry("a new GPU image", "amiSelectorTerms", impact.Selected{}, images("ami-plain", "ami-new"), impact.Rollout, 1, 1),
		Entry("no image", "amiSelectorTerms", impact.Selected{}, impact.Selected{}, impact.Unknown, 0, 7),
		Entry("the same group", "securityGroupSelectorTerms", group("sg-1"), group("sg-1"), impact.None, 0, 0),
		Entry("another group", "securityGroupSelectorTerms", group("sg-1"), group("sg-2"), impact.Rollout, 7, 7),
		Entry("more subnets", "subnetSelectorTerms", subnets("a1", "b1"), subnets("a1", "b1", "c1"), impact.None, 0, 0),
		Entry("a zone lost", "subnetSelectorTerms", subnets("a1", "b1"), subnets("a1"), impact.Rollout, 3, 3),
		Entry("one of a zone's subnets lost", "subnetSelectorTerms", subnets("a1", "a2", "b1"), subnets("a1", "b1"), impact.Unknown, 0, 4),
	)
})
