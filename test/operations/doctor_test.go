package operations

import (
	"context"
	"encoding/json"
	"os/exec"
	"path/filepath"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/internal/cli/doctor"
	"github.com/nodegate/nodegate/test/awssim"
	"github.com/nodegate/nodegate/test/controlplane"
)

func runDoctor(args ...string) (output string, exitCode int) {
	cmd := exec.Command(binary, append([]string{"doctor", "--kubeconfig", cp.Kubeconfig}, args...)...)
	cmd.Env = controlplane.EnvWithAWS(aws.Env())
	out, _ := cmd.CombinedOutput() // The exit code tells.
	return string(out), cmd.ProcessState.ExitCode()
}

// diagnose also holds the exit code to the findings.
func diagnose(g Gomega, args ...string) []doctor.Finding {
	output, exitCode := runDoctor(append(args, "-o", "json")...)
	var report doctor.Report
	g.Expect(json.Unmarshal([]byte(output), &report)).To(Succeed(), output)
	g.Expect(exitCode).To(Equal(min(report.Count(doctor.Problem), 1)))
	return report.Findings
}

func finding(check string, state doctor.State, message, fix string) OmegaMatcher {
	return And(HaveField("Check", check), HaveField("State", state),
		HaveField("Message", ContainSubstring(message)), HaveField("Fix", ContainSubstring(fix)))
}

func find(matchers ...OmegaMatcher) OmegaMatcher { return ContainElements(matchers) }

func beHealthy() OmegaMatcher { return HaveEach(HaveField("State", doctor.OK)) }

// spoil edits an object until the test ends.
func spoil[T client.Object](ctx context.Context, object T, edit func(T)) {
	GinkgoHelper()
	Expect(cp.Client.Get(ctx, client.ObjectKeyFromObject(object), object)).To(Succeed())
	sound := object.DeepCopyObject().(T)
	edit(object)
	spoilt := object.DeepCopyObject().(T)
	Expect(cp.Client.Patch(ctx, object, client.MergeFrom(sound))).To(Succeed())
	DeferCleanup(func(ctx context.Context) error { return cp.Client.Patch(ctx, sound, client.MergeFrom(spoilt)) })
}

func kubeconfigWith(edit func(*clientcmdapi.Cluster, *clientcmdapi.AuthInfo)) string {
	GinkgoHelper()
	config, err := clientcmd.Load(cp.Env.KubeConfig)
	Expect(err).NotTo(HaveOccurred())
	current, path := config.Contexts[config.CurrentContext], filepath.Join(GinkgoT().TempDir(), "kubeconfig")
	edit(config.Clusters[current.Cluster], config.AuthInfos[current.AuthInfo])
	Expect(clientcmd.WriteToFile(*config, path)).To(Succeed())
	return path
}

func closedPort() string {
	GinkgoHelper()
	address, err := controlplane.FreeAddress()
	Expect(err).NotTo(HaveOccurred())
	return "https://" + address
}

var _ = Describe("doctor", func() {
	BeforeEach(func() { Eventually(diagnose).Should(beHealthy()) })

	It("passes a sound installation, and leaves nothing behind", func() {
		output, exitCode := runDoctor()
		Expect(exitCode).To(BeZero())
		Expect(output).To(MatchRegexp(`^ok +crds .*\nok +webhooks .*\nok +reachability .*\nok +ca-bundle .*\nok +certificate .*\n` +
			`ok +controllers .*\nok +iam .*\n\n0 problems, 0 warnings, 0 not checked.\n$`))
		Expect(kubectl("get", "nodegate", "-o", "name")).NotTo(ContainSubstring("doctor"))
	})

	It("blames nothing on the installation when its caller lacks rights", func() {
		nobody := kubeconfigWith(func(_ *clientcmdapi.Cluster, user *clientcmdapi.AuthInfo) {
			*user = clientcmdapi.AuthInfo{Token: tokenOf("nodegate-metrics-scraper")}
		})
		Expect(diagnose(Default, "--kubeconfig", nobody)).To(And(HaveEach(HaveField("State", doctor.NotChecked)),
			find(finding("reachability", doctor.NotChecked, "forbidden", "someone who may"))))
	})

	DescribeTable("exits 2 when the cluster cannot be asked",
		func(edit func(*clientcmdapi.Cluster, *clientcmdapi.AuthInfo)) {
			output, exitCode := runDoctor("--kubeconfig", kubeconfigWith(edit))
			Expect(output).To(HavePrefix("nodegate: reaching the cluster: "))
			Expect(exitCode).To(Equal(2))
		},
		Entry("it is down", func(cluster *clientcmdapi.Cluster, _ *clientcmdapi.AuthInfo) { cluster.Server = closedPort() }),
		Entry("the login has run out", func(_ *clientcmdapi.Cluster, user *clientcmdapi.AuthInfo) {
			*user = clientcmdapi.AuthInfo{Token: "old"}
		}),
	)

	It("finds a Lease that nobody renews", func() {
		kubectl("create", "-f", "testdata/stale-lease.yaml")
		Expect(diagnose(Default, "-n", "default")).To(find(finding("controllers", doctor.Problem, "status is stale", "kubectl -n default describe pods")))
	})

	Describe("on IAM", func() {
		AfterEach(func() { aws.ClearFaults() })

		It("names the actions that the manager is denied, from status", func(ctx SpecContext) {
			aws.Inject(awssim.Fault{Kind: awssim.Denied, Action: "DescribeSubnets", Mentioning: "asked"})
			aws.Inject(awssim.Fault{Kind: awssim.Denied, Action: "GetInstanceProfile", Mentioning: "asked"})
			class := workingClass.DeepCopy()
			class.Spec.SubnetSelectorTerms[0].Tags, class.Spec.InstanceProfile = map[string]string{"never": "asked"}, new("never-asked")
			Expect(cp.Client.Create(ctx, class)).To(Succeed())
			DeferCleanup(func(ctx context.Context) error { return cp.Client.Delete(ctx, class) })
			Eventually(diagnose).Should(find(
				finding("iam", doctor.Problem, "AWS denies the manager ec2:DescribeSubnets (LaunchClass "+class.Name, "config/iam/read-only.json"),
				finding("iam", doctor.Warning, "iam:GetInstanceProfile", "Allow iam:GetInstanceProfile")))
		})

		It("finds that AWS rejects the manager's credentials", func() {
			aws.Inject(awssim.Fault{Kind: awssim.BadCredentials, Action: "DescribeAutoScalingGroups"})
			Eventually(diagnose).Should(find(finding("iam", doctor.Problem, "AWS rejected the credentials", "Pod Identity or IRSA")))
		})

		It("tries the calls itself with --aws", func() {
			Expect(diagnose(Default, "--aws")).To(And(HaveLen(10), beHealthy()))
			aws.Inject(awssim.Fault{Kind: awssim.Denied, Action: "GetParameters"})
			aws.Inject(awssim.Fault{Kind: awssim.Denied, Action: "GetRole", Mentioning: "nodegate-doctor"})
			Expect(slices.DeleteFunc(diagnose(Default, "--aws"), func(f doctor.Finding) bool { return f.State == doctor.OK })).To(ConsistOf(
				finding("iam", doctor.Problem, "ssm:GetParameters was denied", "Allow ssm:GetParameters"),
				finding("iam", doctor.Warning, "iam:GetRole was denied", "Allow iam:GetRole")))
		})
	})
})
