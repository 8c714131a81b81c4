package upstream

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	karpenterv1 "github.com/aws/karpenter-provider-aws/pkg/apis/v1"
	"github.com/go-json-experiment/json"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"github.com/nodegate/nodegate/internal/ami"
	"github.com/nodegate/nodegate/internal/impact"
)

// spellings lists values for each field, some of which only look different. Empty leaves the field out.
var spellings = map[string][]string{
	"amiSelectorTerms":                 {"[{alias: al2023@latest}]", "[{alias: al2023@v20250915}]", "[{alias: bottlerocket@latest}]", "[{id: ami-1}]"},
	"amiFamily":                        {"", "AL2023", "Bottlerocket", "Custom"},
	"subnetSelectorTerms":              {"[{id: subnet-1}]", "[{tags: {a: b}}]"},
	"securityGroupSelectorTerms":       {"[{id: sg-1}]", "[{name: a}]"},
	"capacityReservationSelectorTerms": {"", "[{id: cr-1}]"},
	"placementGroupSelector":           {"", "{name: a}", "{id: pg-1}"},
	"associatePublicIPAddress":         {"", "false", "true"},
	"ipPrefixCount":                    {"", "0", "2"},
	"userData":                         {"", `""`, `"a"`, `"a\n"`},
	"role":                             {"", "a", "b"},
	"instanceProfile":                  {"", "a", "b"},
	"tags":                             {"", "{}", "{a: b}", "{b: a}", `{a: ""}`, "{a: b, c: d}", "{c: d, a: b}"},
	"kubelet": {
		"", "{}", "{maxPods: 0}", "{maxPods: 110}", "{cpuCFSQuota: false}", "{clusterDNS: []}", "{clusterDNS: [a, b]}", "{clusterDNS: [b, a]}",
		"{kubeReserved: {}}", "{kubeReserved: {memory: 1Gi}}", "{kubeReserved: {memory: 1024Mi}}",
		"{evictionSoftGracePeriod: {memory.available: 1m}}", "{evictionSoftGracePeriod: {memory.available: 60s}}",
	},
	"blockDeviceMappings": {
		"", "[]", "[{deviceName: a}]", "[{deviceName: a, rootVolume: false}]", "[{deviceName: a, rootVolume: true}]",
		"[{deviceName: a}, {deviceName: b}]", "[{deviceName: b}, {deviceName: a}]",
		"[{ebs: {volumeSize: 1Ti}}]", "[{ebs: {volumeSize: 1024Gi}}]", "[{ebs: {volumeSize: 1T}}]", "[{ebs: {volumeSize: 1000G}}]",
		"[{ebs: {volumeSize: 1T, iops: 0}}]", "[{ebs: {volumeSize: 1T, encrypted: false}}]",
	},
	"instanceStorePolicy": {"", "RAID0"},
	"networkInterfaces": {
		"", "[]",
		"[{networkCardIndex: 0, deviceIndex: 0, interfaceType: interface}, {networkCardIndex: 1, deviceIndex: 0, interfaceType: efa-only}]",
		"[{networkCardIndex: 1, deviceIndex: 0, interfaceType: efa-only}, {networkCardIndex: 0, deviceIndex: 0, interfaceType: interface}]",
	},
	"detailedMonitoring": {"", "false", "true"},
	"metadataOptions":    {"{httpTokens: required}", "{httpTokens: optional}", "{httpTokens: required, httpPutResponseHopLimit: 2}"},
	"connectionTracking": {"", "{udpTimeout: 30}", "{udpTimeout: 60}"},
	"context":            {"", `""`, "a"},
	"cpuOptions":         {"", "{}", "{nestedVirtualization: disabled}"},
}

// readBothWays gives a spec as nodegate reads it, and its hash as Karpenter computes it.
func readBothWays(g Gomega, fields map[string]string) (spec *impact.OpenSpec, hash string) {
	var text strings.Builder
	for name, value := range fields {
		if value != "" {
			text.WriteString(name + ": " + value + "\n")
		}
	}
	encoded, err := yaml.YAMLToJSON([]byte(text.String()))
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(json.Unmarshal(encoded, &spec)).To(Succeed())
	var theirs karpenterv1.EC2NodeClass
	g.Expect(yaml.UnmarshalStrict(encoded, &theirs.Spec)).To(Succeed())
	return spec, theirs.Hash(nil)
}

func TestHashedFieldsAgreeWithKarpenter(t *testing.T) {
	names := slices.Sorted(maps.Keys(spellings))
	for field := range reflect.TypeFor[karpenterv1.EC2NodeClassSpec]().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		NewWithT(t).Expect(names).To(ContainElement(name), "a field of Karpenter's is never varied")
	}
	rapid.Check(t, func(t *rapid.T) {
		g := NewWithT(t)
		fields := map[string]string{}
		for _, name := range names {
			fields[name] = rapid.SampledFrom(spellings[name]).Draw(t, name)
		}
		before, hashBefore := readBothWays(g, fields)
		for _, name := range rapid.Permutation(names).Draw(t, "edited")[:5] {
			for _, value := range spellings[name] {
				edited := maps.Clone(fields)
				edited[name] = value
				after, hashAfter := readBothWays(g, edited)
				// The CRD refuses a class with neither an alias nor a family.
				if ami.FamilyOf(&before.NodeClassSpec) == "" || ami.FamilyOf(&after.NodeClassSpec) == "" {
					continue
				}
				drifts := len((&impact.NodeClassEdit{Before: before, After: after}).Hashed()) > 0
				g.Expect(drifts).To(Equal(hashBefore != hashAfter), "%s from %s to %s", name, fields[name], value)
			}
		}
	})
}
