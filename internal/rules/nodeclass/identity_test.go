package nodeclass_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
)

func role(name string) given    { return spec(`role: "` + name + `"`) }
func profile(name string) given { return spec(`{role: null, instanceProfile: "` + name + `"}`) }

var _ = describeRule("identity.role-or-profile",
	Entry("reports both", spec(`instanceProfile: nodes`), `deny spec.instanceProfile: Both role and instanceProfile are set. Remove one.`),
	Entry("reports neither", spec(`role: null`), `deny spec.role: The nodes have no IAM identity, so they cannot join. Set role or instanceProfile.`),
	Entry("does not judge what the cluster took", spec(`role: null`).admitted(),
		`unchecked spec.role: There is no role or instanceProfile, but the cluster's CRD accepts that.`),
)

const notAProfile = ` is not the name of an instance profile, so every launch would fail. `

var _ = describeRule("identity.profile-malformed",
	Entry("accepts 128 characters", profile("_+=,.@-"+strings.Repeat("p", 121))),
	Entry("reports 129", profile(strings.Repeat("p", 129)),
		`deny spec.instanceProfile: "`+strings.Repeat("p", 80)+`…"`+notAProfile+`Use 1 to 128 letters, digits and _+=,.@-.`),
	Entry("reports nothing", profile(""), `deny spec.instanceProfile: ""`+notAProfile+`Use 1 to 128 letters, digits and _+=,.@-.`),
	Entry("reports an ARN", profile("arn:aws:iam::111122223333:instance-profile/nodes").admitted(),
		`deny spec.instanceProfile: "arn:aws:iam::111122223333:instance-profile/nodes"`+notAProfile+`Give only the name, "nodes".`),
)

var _ = describeRule("identity.role-malformed",
	Entry("accepts 64 characters", role(strings.Repeat("r", 64))),
	Entry("reports 65", role(strings.Repeat("r", 65)),
		`deny spec.role: "`+strings.Repeat("r", 65)+`" is not the name of an IAM role. Use 1 to 64 letters, digits and _+=,.@-.`),
	Entry("reports a path with no name", role("team/"), `deny spec.role: "team/" is not the name of an IAM role. Use 1 to 64 letters, digits and _+=,.@-.`),
	Entry("points at a template variable", role("nodes-${ENV}"),
		`deny spec.role: "nodes-${ENV}" is not the name of an IAM role. Render the template variable before applying.`),
)

var _ = describeRule("identity.role-path",
	Entry("warns of an ARN, however long", role("arn:aws:iam::111122223333:role/"+strings.Repeat("team/", 20)+"nodes"),
		`warn spec.role: An ARN or a path never equals the attached role's name, so Karpenter keeps making new instance profiles. Give only the name, "nodes".`),
)
