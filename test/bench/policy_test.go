package main

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/test/controlplane"
)

// The CRD's own CEL is left out, since it would refuse some of these faults first.
var _ = It("has a ValidatingAdmissionPolicy that makes all eight checks", func(ctx SpecContext) {
	cp, err := controlplane.Start(controlplane.Options{CRDs: []controlplane.CRDSource{controlplane.WithoutCEL(controlplane.Karpenter)}})
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(cp.Stop)
	Expect((&cluster{ControlPlane: cp}).store(ctx, admissionPolicy)).To(Succeed())

	type term = v1alpha1.AMISelectorTerm
	create := func(tags map[string]string, terms ...term) error {
		class := (&bench{}).generator().class(0, typical)
		class.Labels[gateLabel], class.Spec.Tags, class.Spec.AMISelectorTerms = policyGate, tags, terms
		return cp.Client.Create(ctx, class, client.DryRunAll)
	}
	says := func(text string) OmegaMatcher { return MatchError(HaveSuffix("denied request: " + text)) }
	alias, id, many := term{Alias: new("al2023@v20250915")}, new("ami-0123456789abcdef0"), map[string]string{}
	for i := range 51 {
		many[fmt.Sprint(i)] = "x"
	}

	Eventually(create, "1m").WithArguments(many, alias).Should(says("EC2 takes 50 tags at most"))
	Expect(create(nil, alias)).To(Succeed())
	Expect(create(map[string]string{"karpenter.sh/nodepool": "x"}, alias)).To(says("Karpenter or EKS sets this tag"))
	Expect(create(map[string]string{strings.Repeat("k", 129): "x"}, alias)).To(says("A tag is too long for EC2"))
	Expect(create(map[string]string{"AWS:team": "x"}, alias)).To(says("AWS keeps its own prefix"))
	Expect(create(nil, term{ID: new("ami-012345678")})).To(says("No image can have this id"))
	Expect(create(nil, alias, term{ID: id})).To(says("These selectors do not combine"))
	Expect(create(nil, term{ID: id, Owner: new("self")})).To(says("These selectors do not combine"))
	Expect(create(nil, term{Name: new("node-*")})).To(says("Say who owns the named image"))
	Expect(create(nil, term{Alias: new("windows2022@v1")})).To(says("No release has this alias"))
})
