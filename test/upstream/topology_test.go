package upstream

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/impact"
)

var _ = Describe("a topology that Cluster API reconciles", Ordered, ContinueOnFailure, func() {
	var (
		b         beside
		manifests string
		round     int
		shop      = client.ObjectKey{Namespace: "default", Name: "shop"}
	)
	report := func() (*v1alpha1.TopologyReport, error) {
		report := &v1alpha1.TopologyReport{}
		return report, b.Client.Get(context.Background(), shop, report)
	}
	beInSync := Satisfy(func(r *v1alpha1.TopologyReport) bool {
		return meta.IsStatusConditionTrue(r.Status.Conditions, "MetadataInSync") && len(r.Status.Differences) == 0
	})

	// templates gives, by group, the names of the copies that its machines are made from.
	templates := func(ctx context.Context) map[string]string {
		planes := &unstructured.UnstructuredList{}
		planes.SetGroupVersionKind(clusterv1.GroupVersionControlPlane.WithKind("KubeadmControlPlaneList"))
		Expect(b.Client.List(ctx, planes)).To(Succeed())
		names := map[string]string{}
		for _, plane := range planes.Items {
			names[plane.GetName()], _, _ = unstructured.NestedString(plane.Object, "spec", "machineTemplate", "spec", "infrastructureRef", "name")
		}
		for _, d := range b.deployments(ctx) {
			names[d.Name] = d.Spec.Template.Spec.InfrastructureRef.Name + " " + d.Spec.Template.Spec.Bootstrap.ConfigRef.Name
		}
		return names
	}

	// settle waits for a reconcile that has seen the last apply. The pool is the last thing
	// that it writes, so a new label there shows that it has been through the other groups.
	settle := func(ctx context.Context) {
		Eventually(func(g Gomega) {
			stored, seen, key := &clusterv1.ClusterClass{}, &clusterv1.ClusterClass{}, client.ObjectKey{Namespace: shop.Namespace, Name: "std"}
			g.Expect(b.Client.Get(ctx, key, stored)).To(Succeed())
			g.Expect(b.seen.Get(ctx, key, seen)).To(Succeed())
			g.Expect(seen.Status.ObservedGeneration).To(Equal(stored.Generation))
		}).Should(Succeed())
		round++
		mark := fmt.Sprintf(`[{"op": "add", "path": "/spec/topology/workers/machinePools/0/metadata", "value": {"labels": {"round": "r%d"}}}]`, round)
		Expect(b.kubectl("", "patch", "cluster/shop", "--type=json", "-p", mark)).To(ContainSubstring("patched"))
		Eventually(b.kubectl).WithArguments("", "get", "machinepools", "-o", "name", "-l", fmt.Sprint("round=r", round)).Should(ContainSubstring("shop-spot"))
		Eventually(func(g Gomega) {
			cluster := &clusterv1.Cluster{}
			g.Expect(b.Client.Get(ctx, shop, cluster)).To(Succeed())
			g.Expect(meta.IsStatusConditionTrue(cluster.Status.Conditions, clusterv1.ClusterTopologyReconciledCondition)).To(BeTrue())
		}).Should(Succeed())
	}

	BeforeAll(func(ctx context.Context) {
		b, manifests = startBeside(ctx), shopManifests()
		Expect(b.kubectl(manifests, "apply", "-f", "-")).To(ContainSubstring("shop created"))
		settle(ctx)
		Eventually(func() (int, error) {
			var machines clusterv1.MachineList
			err := b.Client.List(ctx, &machines)
			return len(machines.Items), err
		}).Should(Equal(3))
	})

	It("has a clean audit", func() {
		Eventually(report).Should(beInSync)
	})

	It("has a tampered label reported", func(ctx context.Context) {
		// Cluster API does not watch its copies of templates, so this lasts until its next reconcile.
		Eventually(func(g Gomega) {
			g.Expect(b.kubectl("", "label", "genericinfrastructuremachinetemplates", "--overwrite", "outside=tampered",
				"-l", clusterv1.ClusterTopologyMachineDeploymentNameLabel+"=web")).To(ContainSubstring("labeled"))
			g.Expect(report()).To(HaveField("Status.Differences", ConsistOf(And(
				HaveField("Kind", "GenericInfrastructureMachineTemplate"), HaveField("Key", "outside"), HaveField("Wanted", "first"), HaveField("Found", "tampered")))))
		}).Should(Succeed())

		settle(ctx)
		Eventually(report).Should(beInSync)
	})

	DescribeTable("rotates the templates that the plan says",
		func(ctx context.Context, old, replacement string, rollouts int) {
			Expect(manifests).To(ContainSubstring(old))
			manifests = strings.Replace(manifests, old, replacement, 1)
			output, err := b.plan(manifests)
			Expect(err).NotTo(HaveOccurred())
			var plan struct {
				Changes []impact.Change
				Notes   []string
			}
			Expect(json.Unmarshal([]byte(output), &plan)).To(Succeed())
			Expect(plan.Notes).To(BeEmpty())
			Expect(plan.Changes).To(And(HaveLen(4), Not(ContainElement(HaveField("Effect", impact.Unknown)))))
			var predicted, rotated []string
			for _, change := range plan.Changes {
				if change.Effect == impact.Rollout {
					predicted = append(predicted, change.Name)
				}
			}

			before := templates(ctx)
			Expect(b.kubectl(manifests, "apply", "-f", "-")).To(ContainSubstring("configured"))
			settle(ctx)
			for group, names := range templates(ctx) {
				if names != before[group] {
					rotated = append(rotated, group)
				}
			}
			Expect(rotated).To(And(ConsistOf(predicted), HaveLen(rollouts)))
		},
		Entry("a label of the class", "tier: bronze", "tier: gold", 0),
		Entry("a label on a template", "outside: first", "outside: second", 0),
		Entry("a variable that feeds nothing", "value: retail", "value: wholesale", 0),
		Entry("a variable that one worker overrides", "value: stable", "value: edge", 1),
		Entry("the control plane's machine template", "size: medium", "size: huge", 1),
		Entry("a label inside a template", "inside: first", "inside: second", 2),
		Entry("a bootstrap template", "verbosity: 2", "verbosity: 4", 2),
		Entry("a patch", "{{ .image }}", "{{ .image }}-{{ .builtin.cluster.name }}", 2),
	)
})
