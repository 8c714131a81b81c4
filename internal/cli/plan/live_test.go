package plan_test

import (
	"context"
	"fmt"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/nodegate/nodegate/internal/cli/plan"
	"github.com/nodegate/nodegate/test/capi"
	"github.com/nodegate/nodegate/test/controlplane"
)

var _ = Describe("a plan against an API server", Ordered, ContinueOnFailure, func() {
	// With more than eight Clusters, a kind is listed whole.
	const clusters, namespace = 10, "default"
	var (
		cp       *controlplane.ControlPlane
		admin    *plan.Live
		fleet    []*unstructured.Unstructured
		upgrades string
	)
	const template = `{apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: KubeadmConfigTemplate, metadata: {name: bootstrap}, spec: {template: {spec: {verbosity: 4}}}}`
	kubectl := func(args ...string) string {
		GinkgoHelper()
		output, err := cp.Kubectl(args...).Output()
		Expect(err).NotTo(HaveOccurred())
		return string(output)
	}
	run := func(ctx context.Context, cluster plan.Cluster, change string) (*plan.Report, error) {
		return plan.Run(ctx, cluster, load(change), plan.Options{Namespace: namespace})
	}
	// The API server's cache, and its view of roles, trail a write.
	soon := func(ctx context.Context, cluster plan.Cluster, change string) AsyncAssertion {
		return Eventually(run).WithArguments(ctx, cluster, change).WithTimeout(2 * time.Minute).WithPolling(time.Second)
	}
	replacing := func(machines int) OmegaMatcher {
		return WithTransform(func(report *plan.Report) (sum int) {
			for _, change := range report.Changes {
				sum += change.Replaced
			}
			return sum
		}, Equal(machines))
	}

	BeforeAll(func(ctx context.Context) {
		log.SetLogger(GinkgoLogr)
		var err error
		cp, err = controlplane.Start(controlplane.Options{CRDs: []controlplane.CRDSource{controlplane.ClusterAPI, controlplane.Providers}})
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(cp.Stop)
		for i := range clusters {
			objects := capi.Cluster{Namespace: namespace, Name: fmt.Sprint("shop", i), Workers: 1 + i%2}.Objects()
			manifest, err := objects[0].MarshalJSON()
			Expect(err).NotTo(HaveOccurred())
			fleet, upgrades = append(fleet, objects...), upgrades+string(put(manifest, "/spec/topology/version", "v1.35.0"))
		}
		Expect(capi.Create(ctx, cp.Client, slices.Concat(capi.Class(namespace), fleet)...)).To(Succeed())
		admin, err = plan.NewLive(cp.Config)
		Expect(err).NotTo(HaveOccurred())
	})

	It("is the same as one against kubectl's dump", func(ctx context.Context) {
		dump, errs := plan.LoadDump(input(kubectl("get", "--all-namespaces", "--output=yaml",
			"clusters,clusterclasses,machinedeployments,machinesets,machines,kubeadmcontrolplanes,kubeadmcontrolplanetemplates,kubeadmconfigtemplates,kubeadmconfigs,"+
				"genericinfrastructureclustertemplates,genericinfrastructuremachinetemplates,genericinfrastructuremachinepooltemplates")), nil)
		Expect(errs).To(BeEmpty())
		offline, err := run(ctx, dump, template)
		Expect(err).NotTo(HaveOccurred())
		Expect(offline).To(And(replacing(15), HaveField("Changes", And(HaveLen(2*clusters), HaveEach(HaveField("Notes", BeEmpty()))))))
		soon(ctx, admin, template).Should(Equal(offline))
	})

	It("covers the Clusters that a reader of one namespace names, and fails for those it cannot list", func(ctx context.Context) {
		kubectl("create", "role", "reader", "--verb=get,list",
			"--resource=*.cluster.x-k8s.io,*.infrastructure.cluster.x-k8s.io,*.bootstrap.cluster.x-k8s.io,*.controlplane.cluster.x-k8s.io")
		kubectl("create", "rolebinding", "reader", "--role=reader", "--user=reader")
		config := rest.CopyConfig(cp.Config)
		config.Impersonate.UserName = "reader"
		reader, err := plan.NewLive(config)
		Expect(err).NotTo(HaveOccurred())

		soon(ctx, reader, upgrades).Should(And(replacing(25), HaveField("Notes", HaveEach(HaveSuffix("refused a dry run: Forbidden")))))
		Expect(run(ctx, reader, template)).Error().To(MatchError(And(HavePrefix("listing the Clusters of all namespaces"), ContainSubstring("forbidden"))))
	})

	It("gets its dry run through though a status was written since the read, and stores nothing", func(ctx context.Context) {
		stored := fleet[0].DeepCopy()
		Expect(admin.Get(ctx, client.ObjectKeyFromObject(stored), stored)).To(Succeed())
		kubectl("patch", "cluster/shop0", "--subresource=status", "--type=merge", `--patch={"status": {"phase": "Provisioned"}}`)

		wanted := stored.DeepCopy()
		Expect(unstructured.SetNestedField(wanted.Object, "v1.35.0", "spec", "topology", "version")).To(Succeed())
		Expect(admin.DryRun(ctx, stored, wanted)).To(Succeed())
		Expect(wanted.Object).To(HaveKeyWithValue("spec", HaveKeyWithValue("topology", HaveKeyWithValue("version", "v1.35.0"))))
		Expect(kubectl("get", "cluster/shop0", "--output=jsonpath={.spec.topology.version}")).To(Equal("v1.34.0"))
	})
})
