package nodegroup_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/nodegate/nodegate/test/awssim"
)

var _ = Describe("a user's monitor", func() {
	It("takes over from the discovered one with its memory, and hands back", func() {
		putGroup(awssim.AutoScalingGroup{Name: "tuned", Desired: 1, Activities: []awssim.Activity{awssim.LaunchFailed("No", time.Now())}})
		Eventually(statusOf("autoscalinggroup-tuned")).Should(HaveField("ScaleUp.Backoff", Not(BeNil())))
		putGroup(awssim.AutoScalingGroup{Name: "tuned"})
		Eventually(statusOf("autoscalinggroup-tuned")).Should(HaveField("Target", HaveValue(BeZero())))
		apply(monitorManifest("mine", "source: {kind: AutoScalingGroup, name: tuned}, thresholds: {toleratedUnready: 0}"))
		awaitGone("autoscalinggroup-tuned")
		Expect(statusOf("mine")()).To(HaveField("ScaleUp.Failures", ConsistOf(HaveField("Reason", "LaunchFailed"))))
		must(kubectl("", "delete", "nodegroupmonitor", "mine"))
		Eventually(statusOf("autoscalinggroup-tuned")).Should(haveCondition("Ready", "True", "ScaledToZero"))
	})

	It("reaches a group without the tag, and outlives it", func() {
		putGroup(awssim.AutoScalingGroup{Name: "untagged", Tags: map[string]string{"kubernetes.io/cluster/other": "owned"}})
		apply(monitorManifest("mine", "source: {kind: AutoScalingGroup, name: untagged}"))
		Eventually(statusOf("mine")).Should(haveCondition("Ready", "True", "ScaledToZero"))
		aws.RemoveAutoScalingGroup("untagged")
		Eventually(statusOf("mine")).Should(And(HaveField("Nodes", BeNil()),
			haveCondition("Healthy", "False", "SourceNotFound", "no such Auto Scaling group in us-west-2")))
	})

	It("does not keep a discovered group from a monitor by holding its name", func() {
		apply(monitorManifest("nodepool-squatted", "source: {kind: NodePool, name: elsewhere}"))
		createPool("default", "squatted")
		putGroup(awssim.AutoScalingGroup{Name: "Web Tier/EU_1"})
		Eventually(kubectl).WithArguments("", "get", "nodegroupmonitors").Should(And(
			MatchRegexp(`nodepool-squatted-[0-9a-f]{8} +True`), MatchRegexp(`autoscalinggroup-web-tier-eu-1-[0-9a-f]{8} +True`),
			MatchRegexp(`nodepool-squatted +False +False +SourceNotFound`)))
	})

	It("gets defaults that fit what it sets, and keeps its source", func() {
		apply(monitorManifest("mine", "source: {kind: NodePool, name: a}, thresholds: {toleratedUnready: 0, initialBackoff: 1h}"))
		Expect(kubectl("", "get", "nodegroupmonitor", "mine", "-o", "jsonpath={.spec.thresholds}")).To(MatchJSON(`{
			"toleratedUnready": 0, "maxUnreadyPercent": 45, "provisioningTimeout": "15m0s", "startupTimeout": "15m0s",
			"initialBackoff": "1h", "maxBackoff": "1h0m0s", "backoffReset": "3h0m0s"}`))
		output, err := kubectl(monitorManifest("mine", "source: {kind: NodePool, name: b}"), "apply", "-f", "-")
		Expect(err).To(HaveOccurred())
		Expect(output).To(ContainSubstring("the source cannot be changed"))
	})

	DescribeTable("is refused",
		func(spec, words string) {
			output, err := kubectl(monitorManifest("bad", spec), "apply", "-f", "-")
			Expect(err).To(HaveOccurred())
			Expect(output).To(ContainSubstring(words))
		},
		Entry("without a namespace", "source: {kind: MachinePool, name: a}", "A MachinePool lives in a namespace. Name it. (nodegate monitor.source)"),
		Entry("with a needless namespace", "source: {kind: NodePool, namespace: a, name: a}", "No NodePool has a namespace"),
		Entry("with an impossible name", "source: {kind: NodePool, name: A_b}", `No NodePool can be named "A_b"`),
		Entry("with an ARN", "source: {kind: AutoScalingGroup, name: 'arn:aws:autoscaling'}", "This is an ARN"),
		Entry("with a class for a NodePool", "source: {kind: NodePool, name: a}, launchClass: b", "(nodegate monitor.launch-class)"),
		Entry("with no time", "source: {kind: NodePool, name: a}, thresholds: {startupTimeout: 0s}", "0s would run out at once"),
		Entry("with backoffs out of order", "source: {kind: NodePool, name: a}, thresholds: {initialBackoff: 2m, maxBackoff: 1m}", "1m0s is less than initialBackoff, 2m0s"),
		Entry("with a duration that Go cannot read", "source: {kind: NodePool, name: a}, thresholds: {maxBackoff: 1d}", "spec.thresholds.maxBackoff"),
	)
})
