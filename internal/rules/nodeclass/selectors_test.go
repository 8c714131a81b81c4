package nodeclass_test

import (
	. "github.com/onsi/ginkgo/v2"
)

func images(terms string) given { return spec("amiFamily: AL2023", "amiSelectorTerms: ["+terms+"]") }

func subnets(terms string) given { return spec("subnetSelectorTerms: [" + terms + "]") }
func groups(terms string) given  { return spec("securityGroupSelectorTerms: [" + terms + "]") }
func reservations(terms string) given {
	return spec("capacityReservationSelectorTerms: [" + terms + "]")
}

var _ = describeRule("selector.missing",
	Entry("reports no AMI terms, and not the family too", spec(`amiSelectorTerms: []`).admitted(),
		`deny spec.amiSelectorTerms: No image is selected, so no node can be launched. Add a term, such as {alias: al2023@v20250915}.`),
	Entry("reports no subnet terms", subnets(""),
		`deny spec.subnetSelectorTerms: No subnet is selected, so no node can be launched. Add a term, such as {tags: {karpenter.sh/discovery: my-cluster}}.`),
)

var _ = describeRule("selector.too-large",
	Entry("accepts 30 terms", images(numbered("{id: ami-%08d}", 30))),
	Entry("reports 31 terms", images(numbered("{id: ami-%08d}", 31)),
		`deny spec.amiSelectorTerms: There are 31 terms and Karpenter allows 30. Remove 1.`),
	Entry("accepts 20 tags", images("{tags: {"+numbered("k%d: v", 20)+"}}")),
	Entry("reports 22 tags", images("{tags: {"+numbered("k%d: v", 22)+"}}"),
		`deny spec.amiSelectorTerms[0].tags: There are 22 tags and Karpenter allows 20. Remove 2.`),
	Entry("leaves the limit to the cluster's CRD", images(numbered("{id: ami-%08d}", 31)).admitted()),
)

var _ = describeRule("selector.empty-term",
	Entry("reports an owner alone", images(`{owner: self}`),
		`deny spec.amiSelectorTerms[0]: The term does not say which image to select. Give it alias, id, ssmParameter, name or tags.`),
	Entry("does not judge a newer field", spec(`amiSelectorTerms: [{}]`).admitted(),
		`unchecked spec.amiSelectorTerms[0]: The term has no field that nodegate knows, but the cluster's CRD accepts it.`),
	Entry("reports a reservation's owner alone", reservations(`{ownerID: "111122223333"}`),
		`deny spec.capacityReservationSelectorTerms[0]: The term does not say which capacity reservation to select. Give it id, tags or instanceMatchCriteria.`),
)

const anyPublisher = `: This is empty, so the term matches every public image, and the newest of any publisher would be launched. Fill it in, or remove the term.`

var _ = describeRule("selector.unfiltered",
	Entry("accepts an empty field beside a filter", images(`{name: "", tags: {a: b}}, {name: x, owner: self, tags: {}}`)),
	Entry("reports empty tags", images(`{tags: {}}`).admitted(), `deny spec.amiSelectorTerms[0].tags`+anyPublisher),
	Entry("reports an empty name", images(`{name: "", owner: ""}`), `deny spec.amiSelectorTerms[0].name`+anyPublisher),
	Entry("reports an empty parameter", images(`{ssmParameter: ""}`), `deny spec.amiSelectorTerms[0].ssmParameter`+anyPublisher),
	Entry("warns when an owner narrows it", images(`{owner: self, tags: {}}`),
		`warn spec.amiSelectorTerms[0].tags: This is empty, so the term matches every image of its owner. Fill it in, or remove the term.`),
	Entry("warns of all subnets", subnets(`{tags: {}}`),
		`warn spec.subnetSelectorTerms[0].tags: This is empty, so the term matches every subnet in the region. Fill it in, or remove the term.`),
	Entry("warns of no reservations", reservations(`{tags: {}}`),
		`warn spec.capacityReservationSelectorTerms[0].tags: This is empty, so the term matches no capacity reservation. Fill it in, or remove the term.`),
)

var _ = describeRule("selector.empty-tag",
	Entry("accepts reserved keys and wildcards", images(`{tags: {"aws:x": "*", karpenter.sh/nodepool: a}}`)),
	Entry("reports an empty key", images(`{tags: {"": ""}}`).admitted(),
		`deny spec.amiSelectorTerms[0].tags: A tag has an empty key, which matches nothing. Name the tag or remove it.`),
	Entry("reports an empty value", images(`{tags: {team: ""}}`),
		`deny spec.amiSelectorTerms[0].tags[team]: Karpenter does not select by an empty value. Give the value, or "*" to match any.`),
	Entry("leaves an empty value to the cluster's CRD", images(`{tags: {team: ""}}`).admitted()),
)

var _ = describeRule("selector.conflict",
	Entry("accepts name, owner and tags together", images(`{name: x, owner: self, tags: {a: b}}`)),
	Entry("accepts an empty parameter beside an id", images(`{id: ami-0a1b2c3d, ssmParameter: ""}`)),
	Entry("denies id with others, and does not judge what is ignored", images(`{id: ami-0a1b2c3d, name: "x*", tags: {}}`).admitted(),
		`deny spec.amiSelectorTerms[0]: The term mixes id with name and tags, and only id would be read. Remove either id or the rest.`),
	Entry("denies alias with id, once", images(`{alias: al2023@v20250915, id: ami-0a1b2c3d}`),
		`deny spec.amiSelectorTerms[0]: The term mixes alias with id, and only alias would be read. Remove either alias or the rest.`),
	Entry("warns of a parameter that loses", images(`{id: ami-0a1b2c3d, ssmParameter: "not valid"}`),
		`warn spec.amiSelectorTerms[0]: The term mixes id with ssmParameter, and only id would be read. Remove either id or the rest.`),
	Entry("warns of a parameter that wins", images(`{ssmParameter: /a/b, name: x}`),
		`warn spec.amiSelectorTerms[0]: The term mixes ssmParameter with name, and only ssmParameter would be read. Remove either ssmParameter or the rest.`),
	Entry("denies subnet terms that are all mixed", subnets(`{id: subnet-0a1b2c3d, tags: {a: b}}`),
		`deny spec.subnetSelectorTerms[0]: The term mixes id with tags, and only id would be read. Remove either id or the rest.`),
	Entry("warns of a mix among clean terms", groups(`{id: sg-0a1b2c3d}, {name: a, tags: {a: b}}`),
		`warn spec.securityGroupSelectorTerms[1]: The term mixes name with tags, and only name would be read. Remove either name or the rest.`),
	Entry("denies an empty name that the CRD counts", groups(`{name: "", tags: {a: b}}`),
		`deny spec.securityGroupSelectorTerms[0]: The term mixes name with tags, and Karpenter refuses that even with name empty. Remove either name or the rest.`),
	Entry("accepts an empty name that the CRD does not count", groups(`{name: "", tags: {a: b}}, {name: a}`)),
	Entry("denies a reservation's id with its owner", reservations(`{id: cr-0a1b2c3d, ownerID: "111122223333"}`),
		`deny spec.capacityReservationSelectorTerms[0]: The term mixes id with ownerID, and they would not narrow each other. Remove either id or the rest.`),
)

func notAnImage(id string) TableEntry {
	return Entry("reports "+id, images(`{id: "`+id+`"}`).admitted(),
		`deny spec.amiSelectorTerms[0].id: "`+id+`" is not the id of any image. Write ami- and 8 or 17 of the digits 0-9 and a-f.`)
}

var _ = describeRule("selector.id-malformed",
	Entry("accepts short and long ids", images(`{id: ami-0a1b2c3d}, {id: ami-0a1b2c3d4e5f60718}`)),
	notAnImage("ami-0a1b2c3d4e5f6071"),
	notAnImage("ami-0a1b2c3g"),
	notAnImage(" ami-0a1b2c3d"),
	notAnImage(""),
	Entry("reports a list", images(`{id: "ami-0a1b2c3d,ami-0a1b2c3e"}`),
		`deny spec.amiSelectorTerms[0].id: "ami-0a1b2c3d,ami-0a1b2c3e" is not the id of any image. Give one id at a time.`),
	Entry("points at a template variable", images(`{id: "${AMI_ID}"}`),
		`deny spec.amiSelectorTerms[0].id: "${AMI_ID}" is not the id of any image. Render the template variable before applying.`),
	Entry("reports a subnet id as a group's", groups(`{id: subnet-0a1b2c3d}`),
		`deny spec.securityGroupSelectorTerms[0].id: "subnet-0a1b2c3d" is not the id of any security group. Write sg- and 8 or 17 of the digits 0-9 and a-f.`),
	Entry("only warns of a short reservation id", reservations(`{id: cr-123}`),
		`warn spec.capacityReservationSelectorTerms[0].id: "cr-123" is not the id of any capacity reservation. Write cr- and 8 or 17 of the digits 0-9 and a-f.`),
)

var _ = describeRule("selector.unrendered",
	Entry("accepts a dollar sign", images(`{tags: {price: "$5 {net}"}}`)),
	Entry("reports a name", images(`{name: "node-{{ .Values.release }}", owner: self}`),
		`warn spec.amiSelectorTerms[0].name: "node-{{ .Values.release }}" holds a template variable, so it is unlikely to match any image. `+
			`Render the template variable before applying.`),
	Entry("reports a key and its value once", images(`{tags: {"a/${X}": "${Y}"}}`),
		`warn spec.amiSelectorTerms[0].tags[a/${X}]: "a/${X}" holds a template variable, so it is unlikely to match any image. `+
			`Render the template variable before applying.`),
)

var _ = describeRule("selector.id-as-name",
	Entry("accepts sg elsewhere in a name", groups(`{name: "eks-cluster-sg-demo (shared)"}, {tags: {Name: sg-nodes}}`)),
	Entry("reports an id", groups(`{name: sg-0a1b2c3d}`),
		`deny spec.securityGroupSelectorTerms[0].name: No security group's name starts with sg-, so "sg-0a1b2c3d" matches nothing. Write id in place of name.`),
	Entry("reports what may be a Name tag", groups(`{name: sg-nodes}`),
		`deny spec.securityGroupSelectorTerms[0].name: No security group's name starts with sg-, so "sg-nodes" matches nothing. `+
			`To select by the Name tag, write tags: {Name: ...}.`),
)

var _ = describeRule("selector.reservation-malformed",
	Entry("accepts owner, tags and criteria together", reservations(`{ownerID: "012345678901", tags: {a: b}, instanceMatchCriteria: open}`)),
	Entry("reports an empty list", reservations(""), `deny spec.capacityReservationSelectorTerms: Karpenter refuses an empty list here. Remove the field.`),
	Entry("reports both fields", reservations(`{ownerID: self, instanceMatchCriteria: Open}`),
		`deny spec.capacityReservationSelectorTerms[0].ownerID: "self" is not an account id. Write its 12 digits, in quotes.`,
		`deny spec.capacityReservationSelectorTerms[0].instanceMatchCriteria: "Open" is not a match criterion. Write "open".`),
)
