package nodeclass_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/nodegate/nodegate/internal/rules/nodeclass"
)

var typical = spec(`
tags: {Name: worker, team: platform, env: production, cost-center: "4711", karpenter.sh/discovery: demo}
blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: 100Gi, volumeType: gp3, iops: 3000, throughput: 125, encrypted: true}}]
metadataOptions: {httpEndpoint: enabled, httpProtocolIPv6: disabled, httpPutResponseHopLimit: 1, httpTokens: required}`).admitted()

var _ = It("checks a typical clean spec without allocating", func() {
	in := typical.input()
	Expect(nodeclass.Rules.Check(in)).To(BeZero())
	Expect(testing.AllocsPerRun(100, func() { nodeclass.Rules.Check(in) })).To(BeZero())
})

func BenchmarkRules(b *testing.B) {
	for _, bench := range []struct {
		name string
		given
	}{
		{"clean", typical},
		{"kubelet", kubelet(`maxPods: 110, kubeReserved: {cpu: 100m, memory: 1Gi}, evictionHard: {memory.available: 5%}`)},
		{"script", userData("#!/bin/bash\n" + script(14000))},
		{"mime", userData(archive(shellPart+script(13000), configPart+nodeConfig+"spec: {kubelet: {config: {maxPods: 110}}}"))},
		{"toml", settings("node-labels = {" + numbered("label-%d = 'some value'", 400) + "}")},
		{"denied", alias("al2@latest", `tags: {"aws:team": a}`)},
	} {
		in := bench.input()
		b.Run(bench.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				// A fresh copy has not parsed the user data yet.
				nodeclass.Rules.Check(new(*in))
			}
		})
	}
}
