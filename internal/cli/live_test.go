package cli

import (
	"encoding/json"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/nodegate/nodegate/internal/cli/check"
	"github.com/nodegate/nodegate/test/awssim"
	"github.com/nodegate/nodegate/test/controlplane"
)

// startAWS serves all that ec2NodeClass selects. Its images are ten days old.
func startAWS(kubernetes string) *awssim.Server {
	aws, err := awssim.Start(awssim.Options{})
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(aws.Close)
	aws.Setenv(GinkgoT().Setenv)
	aws.SeedAccount("prod", kubernetes)
	Expect(aws.PublishRelease(awssim.Release{
		Family: "al2023", KubernetesVersion: kubernetes, Version: "v20250915", Created: time.Now().AddDate(0, 0, -10),
	})).NotTo(BeEmpty())
	return aws
}

var _ = Describe("check --resolve", func() {
	var repo repository
	BeforeEach(func() {
		startAWS("1.34")
		repo = newRepository(map[string]string{
			"good.yaml": ec2NodeClass("good"), "lost.yaml": ec2NodeClass("lost", "Role-prod", "Role-gone"),
			"p.yaml": nodePolicy("amis: {maxAgeDays: 5}"),
		})
	})

	It("prints the status, for the version that EKS reports", func() {
		Expect(repo.sh("nodegate check good.yaml --resolve --cluster-name prod")).
			To(exitWith(0, "Status of EC2NodeClass good:\n  amiCount: ", "  - id: subnet-", `kubernetesVersion: "1.34"`, "1 clean"))
		var report check.Report
		Expect(json.Unmarshal([]byte(repo.sh("nodegate check good.yaml --resolve --cluster-name prod -o json").Stdout), &report)).To(Succeed())
		Expect(report.Results[0].Status.Conditions).To(ContainElement(And(HaveField("Type", "Ready"), HaveField("Status", BeEquivalentTo("True")))))
	})

	It("denies what the account lacks, and settles an AMI's age", func() {
		Expect(repo.sh("nodegate check lost.yaml --resolve --kubernetes-version 1.34")).
			To(exitWith(1, "lost.yaml:5:3: deny: EC2NodeClass lost: spec.role: ", "(status.not-found)", "reason: RoleNotFound"))
		Expect(repo.sh("nodegate check good.yaml --policy p.yaml --kubernetes-version 1.34")).To(exitWith(0, "not checked"))
		Expect(repo.sh("nodegate check good.yaml --policy p.yaml --kubernetes-version 1.34 --resolve")).To(exitWith(0, "warn: ", "has been over 5 days old"))
	})

	It("neither passes nor denies what it could not ask", func() {
		Expect(repo.sh("AWS_REGION= AWS_DEFAULT_REGION= nodegate check good.yaml --resolve --kubernetes-version 1.34")).
			To(exitWith(2, "good.yaml:1: cannot be resolved: ", "no AWS region is set", "0 denied"))
		Expect(repo.sh("nodegate check good.yaml --resolve")).To(exitWith(2, "Pass --kubernetes-version", "0 denied"))
	})
})

var _ = Describe("check --cluster", func() {
	var repo repository
	BeforeEach(func() {
		repo = newRepository(map[string]string{
			"stored.yaml": ec2NodeClass("good") + "---\n" + ec2NodeClass("bad", "team:", `"aws:team":`) + `---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata: {name: shop}
spec: {topology: {classRef: {name: std}, version: v1.34.0, controlPlane: {metadata: {labels: {"a b": c}}}}}
`,
			"p.yaml": nodePolicy(needsOwner), "lenient.yaml": nodePolicy("mode: audit, " + needsOwner),
		})
		Expect(repo.sh("kubectl apply -f stored.yaml")).To(exitWith(0))
		DeferCleanup(func() { Expect(repo.sh("kubectl delete -f stored.yaml")).To(exitWith(0)) })
	})

	It("applies the cluster's policies, unless one of the same name is given", func() {
		Expect(repo.sh("kubectl apply -f p.yaml")).To(exitWith(0))
		DeferCleanup(func() { Expect(repo.sh("kubectl delete -f p.yaml")).To(exitWith(0)) })
		Expect(repo.sh("nodegate check --cluster")).To(exitWith(1, "deny: EC2NodeClass good: "))
		Expect(repo.sh("nodegate check --cluster --policy lenient.yaml")).To(exitWith(1, "audit: EC2NodeClass good: "))
	})

	It("audits a cluster that has nothing of nodegate's, as a kubectl plugin, and agrees with a dump", func() {
		Expect(repo.sh("kubectl delete -k " + controlplane.Path("config", "crd"))).To(exitWith(0))
		DeferCleanup(cp.Install, controlplane.CRDSource(controlplane.Nodegate))
		const counts = ": 2 denied, 0 with warnings, 1 clean."
		Expect(repo.sh("kubectl nodegate check --cluster")).To(exitWith(1,
			"<cluster>: deny: EC2NodeClass bad: spec.tags[aws:team]: ", "<cluster>: deny: Cluster default/shop: ", "Checked 3 objects"+counts))
		for _, format := range []string{"yaml", "json"} {
			Expect(repo.sh("kubectl get ec2nodeclasses,clusters --show-managed-fields -o " + format + " | nodegate check -")).To(exitWith(1, counts))
		}
	})

	It("does not pass what it may not list", func() {
		Expect(repo.sh(`awk '1; /^  user:$/ {print "    as: nobody"}' "$KUBECONFIG" > config
			nodegate check --cluster --kubeconfig config`)).To(exitWith(2, "<cluster>: cannot list EC2NodeClass objects: ", "forbidden"))
	})
})
