package nodegroup_test

import (
	"encoding/json"
	"fmt"
	"os/exec"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/cli/status"
	"github.com/nodegate/nodegate/test/awssim"
	"github.com/nodegate/nodegate/test/controlplane"
)

func runStatus(args ...string) ([]byte, error) {
	cmd := exec.Command(binary, append([]string{"status", "--kubeconfig", cp.Kubeconfig}, args...)...)
	cmd.Env = controlplane.EnvWithAWS(aws.Env())
	return cmd.Output()
}

var _ = It("nodegate status puts problems first, in text and JSON", func() {
	join("a")
	putGroup(awssim.AutoScalingGroup{Name: "a-fine", Desired: 1}, "a")
	putGroup(awssim.AutoScalingGroup{Name: "z-empty", Desired: 2})
	apply(classManifest("nodegate.io/v1alpha1", "LaunchClass", "broken", awssim.ID("ami", "gone")))
	// The fleet trails its groups, and shows the same counts while one is still unknown.
	Eventually(fleetStatus).Should(And(HaveField("Groups.Total", BeEquivalentTo(2)), haveCondition("Ready", "False", "GroupsNotReady", "1 group in trouble: autoscalinggroup-z-empty")))
	Eventually(runStatus).Should(MatchRegexp(`^Fleet: 1/1 nodes ready \(0 in no group\), 1/2 groups ready

Needs attention:
  problem  AutoScalingGroup z-empty: NodesMissing
           0 of 2 nodes ready. 2 nodes missing, with no scale-up to explain it
  problem  LaunchClass broken: AMINotFound
           .*ami-.*

Node groups:
  ok   AutoScalingGroup   a-fine   1/1 nodes ready
$`))
	var report status.Report
	Expect(json.Unmarshal(must(runStatus("-o", "json")), &report)).To(Succeed())
	Expect(report.NodeGroups).To(HaveExactElements(HaveField("State", status.Problem), HaveField("State", status.OK)))
	Expect(report.Fleet).To(HaveField("Reason", v1alpha1.ReasonGroupsNotReady))
})

var _ = It("nodegate status shows an unready node in no group, and failed discovery, however many groups are in trouble", func() {
	aws.Inject(awssim.Fault{Kind: awssim.Denied, Action: "DescribeAutoScalingGroups"})
	join("stray")
	breakDown("stray")
	for i := range 8 {
		name := fmt.Sprint("down-", i)
		createPool("default", name)
		join(name)
		breakDown(name)
		claim(name, name, "")
	}
	Eventually(runStatus).Should(MatchRegexp(`^Fleet: 0/9 nodes ready \(1 in no group\), 0/8 groups ready

Needs attention:
  problem  FleetReport cluster: GroupsNotReady
           0 of this cluster's 9 nodes ready. 8 groups in trouble: .*. 9 nodes unready: stray, down-0, down-1 and 6 more
  warning  FleetReport cluster: AccessDenied
           Auto Scaling groups cannot be discovered: autoscaling:DescribeAutoScalingGroups was denied.*
(  problem  NodePool down-.: NodesUnready\n.*\n){6}  and 2 more; --all shows them
$`))
})
