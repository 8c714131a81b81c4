package webhooks

import (
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func ruleIDs(output string) []string {
	ids := []string{}
	for _, match := range regexp.MustCompile(`(?m)\((?:nodegate )?([a-z0-9-]+\.[a-z0-9-]+)\)$`).FindAllStringSubmatch(output, -1) {
		ids = append(ids, match[1])
	}
	return ids
}

var _ = DescribeTable("the webhook and check agree", func(verdict string, class nodeClass) {
	for _, kind := range []string{"LaunchClass", "EC2NodeClass"} {
		class.kind, class.name = kind, "agreed"
		checked := nodegate(class.String(), "check", "-f", "-", "--kubernetes-version=1.34")
		applied := apply(class.String(), dryRun)

		Expect(checked.Succeeded).To(Equal(verdict != "deny"), checked.Output)
		Expect(applied.Succeeded).To(Equal(checked.Succeeded), applied.Output)
		silent := len(ruleIDs(checked.Output)) == 0
		Expect(silent).To(Equal(verdict == "allow"), checked.Output)
		// Karpenter's CRD refuses some specs before any webhook sees them.
		if kind == "LaunchClass" || applied.Succeeded || strings.Contains(applied.Output, "(nodegate ") {
			Expect(ruleIDs(applied.Output)).To(ConsistOf(ruleIDs(checked.Output)), applied.Output)
		}
	}
},
	Entry("a plain class", "allow", nodeClass{}),
	Entry("a script", "allow", nodeClass{spec: `userData: "#!/bin/sh\necho hello\n"`}),
	Entry("a fast disk", "allow", nodeClass{spec: "blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: 100Gi, volumeType: gp3, iops: 6000, throughput: 500}}]"}),
	Entry("a floating alias", "warn", nodeClass{alias: "bottlerocket@latest"}),
	Entry("IMDSv1", "warn", nodeClass{spec: "metadataOptions: {httpTokens: optional}"}),
	Entry("the AL2 bootstrap script on AL2023", "warn", nodeClass{spec: `userData: "#!/bin/sh\n/etc/eks/bootstrap.sh prod\n"`}),
	Entry("a reserved tag prefix", "deny", nodeClass{spec: `tags: {"aws:team": web}`}),
	Entry("one of Karpenter's tags", "deny", nodeClass{spec: "tags: {karpenter.sh/nodepool: web}"}),
	Entry("a tag that IAM refuses", "deny", nodeClass{spec: `tags: {team: "R&D"}`}),
	Entry("a release without its v", "deny", nodeClass{alias: "al2023@20250915"}),
	Entry("a retired family", "deny", nodeClass{alias: "al2@v20250915"}),
	Entry("an alias against the family", "deny", nodeClass{spec: "amiFamily: Bottlerocket"}),
	Entry("a script for Bottlerocket", "deny", nodeClass{alias: "bottlerocket@v1.42.0", spec: `userData: "#!/bin/sh\necho hello\n"`}),
	Entry("bare cloud-config on AL2023", "deny", nodeClass{spec: `userData: "#cloud-config\npackages: [jq]\n"`}),
	Entry("throughput on gp2", "deny", nodeClass{spec: "blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: 50Gi, volumeType: gp2, throughput: 500}}]"}),
	Entry("a disk without ebs", "deny", nodeClass{spec: "blockDeviceMappings: [{deviceName: /dev/xvda}]"}),
	Entry("both role and profile", "deny", nodeClass{spec: "instanceProfile: nodes"}),
	Entry("a bad eviction signal", "deny", nodeClass{spec: "kubelet: {evictionHard: {memory.free: 5%}}"}),
	Entry("no metadata service", "deny", nodeClass{spec: "metadataOptions: {httpEndpoint: disabled}"}),
	Entry("a hop limit out of range", "deny", nodeClass{spec: "metadataOptions: {httpPutResponseHopLimit: 65}"}),
)
