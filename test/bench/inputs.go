package main

import (
	"fmt"
	"math/rand/v2"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/karpenter"
	"github.com/nodegate/nodegate/internal/nodeclass"
	"github.com/nodegate/nodegate/test/awssim"
)

// generator makes inputs that differ from one another, and are the same for the same seed.
type generator struct{ *rand.Rand }

// generator starts afresh, so that a case's inputs do not depend on which cases ran before.
func (b *bench) generator() generator { return generator{rand.New(rand.NewPCG(b.seed, 0))} }

// shape is the size of a generated node class.
type shape struct {
	name           string
	tags, amiTerms int
	userDataBytes  int
}

var (
	typical = shape{name: "typical", tags: 10, amiTerms: 2}
	large   = shape{name: "large", tags: 43, amiTerms: 30, userDataBytes: 12_000}
)

// class is a valid EC2NodeClass, defaulted as the API server would hand it to a webhook.
func (g generator) class(index int, size shape) *karpenter.EC2NodeClass {
	discovery := map[string]string{awssim.DiscoveryTag: clusterName}
	class := &karpenter.EC2NodeClass{
		TypeMeta:   metav1.TypeMeta{APIVersion: "karpenter.k8s.aws/v1", Kind: "EC2NodeClass"},
		ObjectMeta: g.meta(index, ""),
		Spec: v1alpha1.NodeClassSpec{
			AMIFamily:                  new(v1alpha1.AMIFamilyAL2023),
			InstanceProfile:            new("KarpenterNodeInstanceProfile-" + clusterName),
			SubnetSelectorTerms:        []v1alpha1.SubnetSelectorTerm{{Tags: discovery}},
			SecurityGroupSelectorTerms: []v1alpha1.SecurityGroupSelectorTerm{{Tags: discovery}},
			BlockDeviceMappings: []v1alpha1.BlockDeviceMapping{{
				DeviceName: new("/dev/xvda"),
				EBS: &v1alpha1.BlockDevice{
					VolumeSize: new(fmt.Sprintf("%dGi", 40+g.IntN(400))), VolumeType: new("gp3"), Encrypted: new(true),
				},
			}},
			Tags: map[string]string{},
		},
	}
	for len(class.Spec.Tags) < size.tags {
		class.Spec.Tags["example.com:"+g.word()] = g.word() + "-" + g.word() + "-" + g.word()
	}
	for range size.amiTerms {
		class.Spec.AMISelectorTerms = append(class.Spec.AMISelectorTerms, g.amiTerm())
	}
	if size.userDataBytes > 0 {
		class.Spec.UserData = new(g.userData(size.userDataBytes))
	}
	nodeclass.Default(&class.Spec)
	return class
}

func (g generator) amiTerm() v1alpha1.AMISelectorTerm {
	switch g.IntN(3) {
	case 0:
		return v1alpha1.AMISelectorTerm{ID: new(awssim.ID("ami", g.word()))}
	case 1:
		return v1alpha1.AMISelectorTerm{Name: new("node-" + g.word() + "-*"), Owner: new(awssim.AccountID)}
	default:
		return v1alpha1.AMISelectorTerm{Tags: map[string]string{"channel": g.word(), "team": g.word()}}
	}
}

// userData is what AL2023 users write: a MIME document of a NodeConfig and a long script.
func (g generator) userData(bytes int) string {
	var text strings.Builder
	fmt.Fprintf(&text, `MIME-Version: 1.0
Content-Type: multipart/mixed; boundary="//"

--//
Content-Type: application/node.eks.aws

apiVersion: node.eks.aws/v1alpha1
kind: NodeConfig
spec:
  kubelet:
    config:
      registryPullQPS: %d
      shutdownGracePeriod: %ds

--//
Content-Type: text/x-shellscript; charset="us-ascii"

#!/bin/bash
set -euo pipefail
`, 5+g.IntN(50), 30+g.IntN(90))
	for text.Len() < bytes {
		fmt.Fprintf(&text, "echo \"%s=%s\" >> /etc/%s.conf\n", g.word(), g.word(), g.word())
	}
	return text.String() + "\n--//--\n"
}

// spoil plants one fault that Karpenter's schema admits, and that every validator here must deny.
func (g generator) spoil(spec *v1alpha1.NodeClassSpec) {
	switch g.IntN(3) {
	case 0:
		spec.Tags["aws:"+g.word()] = g.word()
	case 1:
		spec.Tags[g.word()] = strings.Repeat(g.word(), 60)
	default:
		spec.AMISelectorTerms[0] = v1alpha1.AMISelectorTerm{ID: new(fmt.Sprintf("ami-%012x", g.Uint64N(1<<48)))}
	}
}

// word has 5 to 12 letters.
func (g generator) word() string {
	letters := make([]byte, 5+g.IntN(8))
	for i := range letters {
		letters[i] = byte('a' + g.IntN(26))
	}
	return string(letters)
}
