package nodeclass_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"

	"github.com/nodegate/nodegate/internal/rules/nodeclass"
)

func tags(items ...string) given { return spec("tags: {" + strings.Join(items, ", ") + "}") }

var _ = describeRule("tags.empty-key",
	Entry("accepts an empty value", tags(`reviewed: ""`)),
	Entry("reports an empty key", tags(`"": x`).admitted(),
		`deny spec.tags: A tag has an empty key, which AWS refuses. Name the tag or remove it.`),
)

func restricted(key string) TableEntry {
	return Entry("reports "+key, tags(`"`+key+`": x`).admitted(),
		`deny spec.tags[`+key+`]: Karpenter keeps this key to mark what it owns, and refuses a class that sets it. Remove the tag.`)
}

var _ = describeRule("tags.restricted-key",
	Entry("accepts lookalikes", tags(`Name: a, karpenter.sh/discovery: a, karpenter.sh/nodepools: a, "eks:cluster-name": a, Karpenter.sh/nodepool: a`)),
	restricted("karpenter.sh/nodepool"),
	restricted("karpenter.sh/nodeclaim"),
	restricted("karpenter.k8s.aws/ec2nodeclass"),
	restricted("eks:eks-cluster-name"),
	restricted("kubernetes.io/cluster/demo"),
	restricted("kubernetes.io/cluster-name"),
)

var _ = describeRule("tags.reserved-prefix",
	Entry("accepts aws elsewhere", tags(`aws: a, aws-team: a, "my:aws:team": "aws:x"`)),
	Entry("reports the prefix", tags(`"aws:team": a`),
		`deny spec.tags[aws:team]: AWS reserves the "aws:" prefix, so every launch would fail. Rename the key.`),
	Entry("warns of other letter cases", tags(`"AWS:team": a`),
		`warn spec.tags[AWS:team]: AWS reserves the "aws:" prefix, and may refuse it in any letter case. Rename the key.`),
)

var _ = describeRule("tags.key-too-long",
	Entry("counts characters, not bytes", tags(strings.Repeat("é", 128)+": a")),
	Entry("reports 129, and shortens the path", tags(strings.Repeat("k", 129)+": a"),
		`deny spec.tags[`+strings.Repeat("k", 80)+`…]: The key has 129 characters and AWS allows 128, so every launch would fail. Shorten it.`),
)

var _ = describeRule("tags.value-too-long",
	Entry("counts characters, not bytes", tags("note: "+strings.Repeat("東", 256))),
	Entry("reports 257", tags("note: "+strings.Repeat("東", 257)),
		`deny spec.tags[note]: The value has 257 characters and AWS allows 256, so every launch would fail. Shorten it.`),
)

var _ = describeRule("tags.too-many",
	Entry("accepts 44", tags(numbered("k%d: v", 44))),
	Entry("accepts 45 with Name", tags(numbered("k%d: v", 44), "Name: v")),
	Entry("warns at 45", tags(numbered("k%d: v", 45)),
		`warn spec.tags: With 45 tags a node launches, but Karpenter cannot then add karpenter.sh/nodeclaim and Name within AWS's limit of 50. Keep at most 44.`),
	Entry("warns at 46 with Name", tags(numbered("k%d: v", 45), "Name: v"),
		`warn spec.tags: With 46 tags a node launches, but Karpenter cannot then add karpenter.sh/nodeclaim within AWS's limit of 50. Keep at most 45.`),
	Entry("denies 47", tags(numbered("k%d: v", 47)),
		`deny spec.tags: 47 tags and Karpenter's own 4 pass AWS's limit of 50, so every launch would fail. Keep at most 44.`),
)

const iamFix = ` Use only letters, digits, spaces and _.:/=+-@, or set instanceProfile instead of role.`

var _ = describeRule("tags.iam-characters",
	Entry("accepts all that IAM does", tags(`"a/b c_d.e:f=g+h-i@j": "Größe\u00a0東 ½"`)),
	Entry("accepts anything with instanceProfile", spec(`{role: null, instanceProfile: nodes, tags: {team: "R&D, (EU)"}}`)),
	Entry("reports a value", tags(`team: "R&D, EU"`),
		`deny spec.tags[team]: IAM refuses "&" in a tag's value, so Karpenter cannot create the instance profile.`+iamFix),
	Entry("reports a key, escaped", tags(`"a\nb": x`),
		`deny spec.tags[a\nb]: IAM refuses "\n" in a tag's key, so Karpenter cannot create the instance profile.`+iamFix),
	Entry("points at a template variable", tags(`env: "${ENV}"`),
		`deny spec.tags[env]: IAM refuses "$" in a tag's value, so Karpenter cannot create the instance profile. Render the template variable before applying.`),
	Entry("warns once the profile exists", tags(`team: "R&D"`).with(func(in *nodeclass.Input) { in.ProfileExists = true }),
		`warn spec.tags[team]: IAM refuses "&" in a tag's value, so Karpenter will fail when it next has to create the instance profile.`+iamFix),
)
