package cloud_test

import (
	"encoding/json"
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/nodegate/nodegate/internal/cloud"
)

const policyFolder = "../../config/iam"

// granted lists the actions that the policy files allow.
func granted(files ...string) []string {
	GinkgoHelper()
	actions := sets.New[string]()
	for _, file := range files {
		text, err := os.ReadFile(filepath.Join(policyFolder, file))
		Expect(err).NotTo(HaveOccurred())
		var policy struct {
			Statement []struct {
				Effect string
				Action []string
			}
		}
		Expect(json.Unmarshal(text, &policy)).To(Succeed())
		for _, statement := range policy.Statement {
			Expect(statement.Effect).To(Equal("Allow"))
			Expect(statement.Action).NotTo(BeEmpty())
			actions.Insert(statement.Action...)
		}
	}
	return sets.List(actions)
}

// used lists the actions that the simulator's requests needed, of the launch role or of nodegate itself.
func used(asLaunchRole bool) []string {
	actions := sets.New[string]()
	for _, request := range sim.Requests() {
		if asLaunchRole != (request.AccessKeyID == launchRole.AccessKeyID()) {
			continue
		}
		actions.Insert(request.Service + ":" + request.Action)
		// EC2 authorizes these two on the side.
		if request.Params.Has("TagSpecification.1.ResourceType") {
			actions.Insert("ec2:CreateTags")
		}
		if request.Params.Has("IamInstanceProfile.Name") {
			actions.Insert("iam:PassRole")
		}
	}
	return sets.List(actions)
}

var _ = Describe("the shipped IAM policies", func() {
	It("grant the lookups exactly what they use, which is only to read", func(ctx SpecContext) {
		for _, lookup := range lookups {
			Expect(lookup(ctx)).To(Succeed())
		}
		Expect(granted("read-only.json")).To(And(Equal(used(false)), HaveEach(MatchRegexp(`:(Describe|Get)\w+$`))))
	})

	It("grant the launch check exactly what it uses", func(ctx SpecContext) {
		client = cloud.New(cloud.Options{LaunchRoleARN: launchRole.ARN()})
		Expect(client.CheckLaunch(ctx, seedLaunch())).To(Equal(allowed))
		Expect(client.InstanceTypes(ctx).Err).To(Succeed())
		Expect(granted("launch-check.json")).To(Equal(used(true)))
		Expect(granted("assume-launch-role.json")).To(Equal(used(false)))
	})

	It("leave out no call that the client can make", func() {
		Expect(granted("read-only.json", "launch-check.json", "assume-launch-role.json")).
			To(ConsistOf(append(cloud.PermittedActions(), "ec2:CreateTags", "iam:PassRole")))
	})
})
