package webhooks

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"syscall"
	"testing"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/policy"
)

// numbered repeats a format whose verbs all take the count.
func numbered(format string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, 100+i)
	}
	return text.String()
}

// sizedClass has the shape of the classes that test/bench sends. Each group is three AMI terms, of which one floats.
func sizedClass(tags, termGroups, scriptLines int) string {
	userData := ""
	if scriptLines > 0 {
		userData = "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=\"//\"\n\n--//\nContent-Type: application/node.eks.aws\n\n" +
			"apiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\nspec:\n  kubelet:\n    config:\n      registryPullQPS: 10\n      shutdownGracePeriod: 30s\n\n" +
			"--//\nContent-Type: text/x-shellscript; charset=\"us-ascii\"\n\n#!/bin/bash\n" +
			numbered("echo \"setting%[1]d=value%[1]d\" >> /etc/service.conf\n", scriptLines) + "\n--//--\n"
	}
	return fmt.Sprintf(`{metadata: {name: a, labels: {team: web}}, spec: {amiFamily: AL2023, instanceProfile: nodes, tags: {%s}, amiSelectorTerms: [%s], userData: %q,
		subnetSelectorTerms: [{tags: {karpenter.sh/discovery: a}}], securityGroupSelectorTerms: [{tags: {karpenter.sh/discovery: a}}],
		blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: 100Gi, volumeType: gp3, encrypted: true}}],
		metadataOptions: {httpEndpoint: enabled, httpProtocolIPv6: disabled, httpPutResponseHopLimit: 1, httpTokens: required}}}`,
		numbered(`"example.com:owner%[1]d": platform-engineering-%[1]d, `, tags),
		numbered(`{id: ami-0123456789abcd%[1]d}, {name: "node-image%[1]d-*", owner: "111122223333"}, {tags: {channel: stable%[1]d, team: web%[1]d}}, `, termGroups), userData)
}

func policiesWithCEL(count int) *policy.Set {
	var all []*policy.Policy
	for i := range count {
		source := &v1alpha1.NodePolicy{Spec: v1alpha1.NodePolicySpec{
			Match: v1alpha1.ObjectMatch{Kinds: []v1alpha1.GuardedKind{v1alpha1.KindEC2NodeClass}}, RequireEncryptedVolumes: true, RequireIMDSv2: true,
			Custom: []v1alpha1.CustomRule{{Name: "disk-size", Message: "The disk is too large", Expression: fmt.Sprintf(
				"object.spec.blockDeviceMappings.all(m, quantity(m.ebs.volumeSize).isLessThan(quantity('%dGi')))", 1000+i)}},
		}}
		source.Name = fmt.Sprint("policy-", i)
		all = append(all, policy.Compile(source))
	}
	return policy.NewSet(all...)
}

// rewound is a request's body that can be sent again without allocating.
type rewound struct{ strings.Reader }

func (*rewound) Close() error { return nil }

// BenchmarkCreate gives the CPU time too, which counts the collector and varies less on a shared machine.
func BenchmarkCreate(b *testing.B) {
	for _, bench := range []struct {
		name, class string
		policies    *policy.Set
	}{
		{"typical", sizedClass(10, 1, 0), nil},
		{"large", sizedClass(43, 10, 250), nil},
		{"100-policies", sizedClass(10, 1, 0), policiesWithCEL(100)},
	} {
		b.Run(bench.name, func(b *testing.B) {
			kubernetes := version.MajorMinor(1, 34)
			webhook := newMeter(nil).measure("/w", validateEC2NodeClass(nil, Options{
				KubernetesVersion: func() *version.Version { return kubernetes },
				Policies:          func(context.Context) (*policy.Set, error) { return bench.policies, nil },
			}))
			text, body, answer := nodeClassReview("CREATE", bench.class), &rewound{}, httptest.NewRecorder()
			sent := httptest.NewRequest(http.MethodPost, "/", body)
			b.ReportAllocs()
			before := cpuNanoseconds(b)
			for b.Loop() {
				body.Reset(text)
				answer.Body.Reset()
				webhook.ServeHTTP(answer, sent)
			}
			b.ReportMetric(float64(cpuNanoseconds(b)-before)/float64(b.N), "cpu-ns/op")
			if !strings.Contains(answer.Body.String(), `"allowed":true`) {
				b.Fatal(answer.Body)
			}
		})
	}
}

func cpuNanoseconds(b *testing.B) int64 {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return usage.Utime.Nano() + usage.Stime.Nano()
}
