package nodeclass_test

import (
	. "github.com/onsi/ginkgo/v2"
)

func alias(text string, changes ...string) given {
	return spec(append(changes, `amiSelectorTerms: [{alias: "`+text+`"}]`)...)
}

const (
	atAlias  = " spec.amiSelectorTerms[0].alias: "
	aliasFix = " Write it like al2023@v20250915 or bottlerocket@v1.49.0."
)

var _ = describeRule("ami.alias-malformed",
	Entry("reports no version", alias("al2023"), `deny`+atAlias+`"al2023" is not family@version.`+aliasFix),
	Entry("reports no family", alias("@latest"), `deny`+atAlias+`"@latest" is not family@version.`+aliasFix),
	Entry("reports an empty alias", alias(""), `deny`+atAlias+`"" is not family@version.`+aliasFix),
	Entry("reports a second @", alias("al2023@latest@1").admitted(),
		`deny`+atAlias+`"al2023@latest@1" has a second @, which makes the Karpenter process exit.`+aliasFix),
	Entry("reports 31 characters", alias("bottlerocket@v1.49.0-0123456789"),
		`deny`+atAlias+`The alias has 31 characters and Karpenter allows 30.`+aliasFix),
	Entry("leaves the length to the cluster's CRD", alias("bottlerocket@v1.49.0-0123456789").admitted()),
)

const datedFix = " Use the date of an EKS AMI release, such as v20250915, or latest."

var _ = describeRule("ami.alias-version",
	Entry("accepts Bottlerocket without a v", alias("bottlerocket@1.49.0")),
	Entry("accepts Bottlerocket with a commit", alias("bottlerocket@v1.49.0-5ed15786")),
	Entry("reports a missing v", alias("al2023@20250915").admitted(),
		`deny`+atAlias+`"20250915" is not a release of al2023, so no AMI would be found. Write al2023@v20250915.`),
	Entry("reports an OS version", alias("al2023@2023.6.20241212"),
		`deny`+atAlias+`"2023.6.20241212" is not a release of al2023, so no AMI would be found.`+datedFix),
	Entry("reports a day that does not exist", alias("al2@v20251509").on("1.32"),
		`deny`+atAlias+`"v20251509" is not a release of al2, so no AMI would be found.`+datedFix),
	Entry("reports a short Bottlerocket version", alias("bottlerocket@v1.49"),
		`deny`+atAlias+`"v1.49" is not a release of bottlerocket, so no AMI would be found. Use a version such as v1.49.0, or latest.`),
	Entry("reports a pinned Windows", alias("windows2022@v20250915"),
		`deny`+atAlias+`A Windows alias cannot be pinned. Write windows2022@latest, or select the image by id or name.`),
)

var _ = describeRule("ami.alias-not-alone",
	Entry("reports the alias", images(`{id: ami-0a1b2c3d}, {alias: al2023@v20250915}`).admitted(),
		`deny spec.amiSelectorTerms[1].alias: An alias must be the only term. Remove the other terms, or select every image by id, name, tags or ssmParameter.`),
)

const (
	familyList      = "AL2, AL2023, Bottlerocket, Custom, Windows2019, Windows2022 or Windows2025."
	aliasFamilyList = "al2, al2023, bottlerocket, windows2019, windows2022 or windows2025."
)

var _ = describeRule("ami.family-unknown",
	Entry("reports a family that is gone", spec(`amiFamily: Ubuntu`), `deny spec.amiFamily: "Ubuntu" is not an AMI family. Use `+familyList),
	Entry("reports the wrong letter case", spec(`amiFamily: al2023`), `deny spec.amiFamily: "al2023" is not an AMI family. Write "AL2023".`),
	Entry("reports a misspelling that the cluster took", alias("botlerocket@latest").admitted(),
		`deny`+atAlias+`"botlerocket" is not an alias family. Write "bottlerocket".`),
	Entry("reports an earlier version", alias("windows2016@latest"), `deny`+atAlias+`"windows2016" is not an alias family. Use `+aliasFamilyList),
	Entry("reports a far-off version", alias("al2203@latest"), `deny`+atAlias+`"al2203" is not an alias family. Use `+aliasFamilyList),
	Entry("warns of a later version", alias("al2027@v1"),
		`warn`+atAlias+`"al2027" is not an alias family that nodegate knows, though it may be a newer one. Check that your Karpenter supports it.`),
	Entry("does not judge what the cluster took", alias("flatcar@4152", "amiFamily: Flatcar").admitted(),
		`unchecked`+atAlias+`"flatcar" is not an alias family that nodegate knows, but the cluster's CRD accepts it.`,
		`unchecked spec.amiFamily: "Flatcar" is not an AMI family that nodegate knows, but the cluster's CRD accepts it.`),
)

var _ = describeRule("ami.family-missing",
	Entry("reports an id without a family", spec(`amiSelectorTerms: [{id: ami-0a1b2c3d}]`),
		`deny spec.amiFamily: Without an alias, nothing says how to bootstrap the node. Set amiFamily to `+familyList),
)

var _ = describeRule("ami.family-mismatch",
	Entry("accepts the alias's family", spec(`amiFamily: AL2023`)),
	Entry("accepts Custom", spec(`{amiFamily: Custom, userData: join}`)),
	Entry("reports another family", spec(`amiFamily: AL2`).admitted(),
		`deny spec.amiFamily: The alias selects al2023 images, which cannot be bootstrapped as AL2. Remove amiFamily so that it follows the alias, or change the alias.`),
	Entry("reports a later family too", spec(`amiFamily: AL2027`), "ami.family-unknown",
		`deny spec.amiFamily: The alias selects al2023 images, which cannot be bootstrapped as AL2027. Remove amiFamily so that it follows the alias, or change the alias.`),
)

const noAL2 = `deny` + atAlias + `Amazon Linux 2 has no AMIs for Kubernetes 1.33. Use al2023 or bottlerocket.`

var _ = describeRule("ami.family-unsupported",
	Entry("accepts al2 on 1.32", alias("al2@v20250915").on("1.32.9")),
	Entry("accepts an AL2 image of one's own", spec(`{amiFamily: AL2, amiSelectorTerms: [{id: ami-0a1b2c3d}]}`)),
	Entry("accepts windows2025 on 1.35", alias("windows2025@latest").on("1.35")),
	Entry("reports al2 on 1.33, and not that it floats", alias("al2@latest").on("1.33.1"), noAL2),
	Entry("prefers the spec's own version", alias("al2@v20250915").on("1.30").forVersion("1.33"), noAL2),
	Entry("reports windows2025 on 1.34", alias("windows2025@latest"),
		`deny`+atAlias+`Windows Server 2025 has no AMIs for Kubernetes 1.34. Use windows2022 until the cluster runs 1.35.`),
	Entry("needs no version for al2023", spec().on("")),
	Entry("says when the version is not known", alias("al2@v20250915").on(""),
		`unchecked`+atAlias+`Amazon Linux 2 has AMIs for some Kubernetes versions only, and the version is not known.`),
)

const (
	atOwner  = " spec.amiSelectorTerms[0].owner: "
	ownerFix = " Use one account id of 12 digits, in quotes, or self, amazon or aws-marketplace."
)

var _ = describeRule("ami.owner-malformed",
	Entry("accepts accounts and aliases", images(`{name: a, owner: "012345678901"}, {name: a, owner: aws-marketplace}`)),
	Entry("reports a lost leading zero", images(`{name: a, owner: "99720109477"}`), `deny`+atOwner+`"99720109477" is not an owner of images.`+ownerFix),
	Entry("reports a list", images(`{name: a, owner: "self,amazon"}`), `deny`+atOwner+`"self,amazon" is not an owner of images.`+ownerFix),
	Entry("reports a misspelling", images(`{name: a, owner: Amazon}`), `deny`+atOwner+`"Amazon" is not an owner of images. Write "amazon".`),
	Entry("warns of what may be a new alias", images(`{name: a, owner: aws-images}`),
		`warn`+atOwner+`"aws-images" is not an owner of images that nodegate knows.`+ownerFix),
)

func parameter(name string) given { return images(`{ssmParameter: "` + name + `"}`) }

func notAParameter(name string) TableEntry {
	return Entry("reports "+name, parameter(name), `deny spec.amiSelectorTerms[0].ssmParameter: "`+name+`" is not the name or ARN of an SSM parameter. `+
		`Use a name of letters, digits and _.-/ or an ARN such as arn:aws:ssm:eu-west-1:111122223333:parameter/name.`)
}

var _ = describeRule("ami.parameter-malformed",
	Entry("accepts a plain name", parameter("node_image-1.34")),
	Entry("accepts a version", parameter("/platform/image:12")),
	Entry("accepts an ARN with a label", parameter("arn:aws-us-gov:ssm:us-gov-west-1:111122223333:parameter/platform/image:stable")),
	Entry("accepts the ARN of a public parameter", parameter("arn:aws:ssm:eu-west-1::parameter/aws/service/x/image_id")),
	notAParameter("/platform/node image"),
	notAParameter("/platform/image:"),
	notAParameter("resolve:ssm:/platform/image"),
	notAParameter("arn:aws:ssm:eu-west-1:111122223333:document/image"),
	notAParameter("arn:aws:s3:eu-west-1:111122223333:parameter/image"),
	Entry("reports a hierarchy without its first slash", parameter("platform/image"),
		`deny spec.amiSelectorTerms[0].ssmParameter: "platform/image" is not the name or ARN of an SSM parameter. Start it with a slash.`),
)

var _ = describeRule("ami.floating",
	Entry("accepts Windows, which cannot be pinned", alias("windows2022@latest")),
	Entry("reports latest", alias("bottlerocket@latest"),
		`warn`+atAlias+`With @latest, each AMI release replaces every node, untested. Pin a release, and raise it when you choose.`),
	Entry("reports a wildcard", images(`{name: "node-1.3?", owner: self}`),
		`warn spec.amiSelectorTerms[0].name: The newest match wins, whatever Kubernetes version it is for, and each new one replaces every node. Name one image in full.`),
)

var _ = describeRule("ami.name-without-owner",
	Entry("reports a lone name", images(`{name: vendor-node}`),
		`warn`+atOwner+`Without an owner only this account's and Amazon's images are searched, so a shared image is not found. `+
			`Set owner to self, amazon or the publisher's account id.`),
)

const al2Image = `{name: amazon-eks-node-1.32-v20250915, owner: amazon}`

var _ = describeRule("ami.name-other-family",
	Entry("accepts the same family", images(`{name: amazon-eks-node-al2023-x86_64-standard-1.34-v20250915, owner: amazon}`)),
	Entry("accepts any image with Custom", spec(`{amiFamily: Custom, userData: join, amiSelectorTerms: [`+al2Image+`]}`)),
	Entry("reports another family", images(al2Image),
		`warn spec.amiSelectorTerms[0].name: This names AL2 images, which are unlikely to join when bootstrapped as AL2023. `+
			`Set amiFamily to AL2, or select other images.`),
)
