package policy

import (
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/rules"
)

func custom(expression string) string {
	return `match: {kinds: [LaunchClass]}, custom: [{name: x, message: "No.", fieldPath: "spec.tags[a]", expression: "` + expression + `"}]`
}

// disks is a class with one AMI term, which encrypts the devices.
func disks(term string, devices ...string) string {
	var mappings []string
	for _, device := range devices {
		mappings = append(mappings, "{deviceName: "+device+", ebs: {encrypted: true}}")
	}
	return "amiSelectorTerms: [{" + term + "}], blockDeviceMappings: [" + strings.Join(mappings, ", ") + "]"
}

const pinned, owners = "amis: {requirePinned: true}", `amis: {owners: [amazon, "111122223333"]}`

var _ = DescribeTable("a rule", func(policy, object string, want ...string) {
	Expect(setOf(policy).Judge(class(object), rules.Result{}, now)).To(say(want...))
},
	Entry("tags", `tags: {required: [{key: a}, {key: b}, {key: c, values: [x1, "y*"]}, {key: d, values: ["y*"]}], forbidden: ["*/tmp"]}`, `tags: {b: "", c: z, d: yz, a/b/tmp: x}`,
		`deny spec.tags[a]: NodePolicy "a": The tag "a" is required. Add it.`, `"b" is empty`, `may not be "z". Set it to "x1" or "y*".`, `"a/b/tmp" is forbidden`),
	Entry("pinned terms", pinned, `amiSelectorTerms: [{alias: al2023@v20250915}, {id: ami-1}, {name: a}, {ssmParameter: "/a:3"},
		{ssmParameter: /aws/service/bottlerocket/aws-k8s-1.34/x86_64/1.49.0/image_id}]`),
	Entry("floating terms", pinned, `amiSelectorTerms: [{alias: windows2022@latest}, {name: "a-?"}, {tags: {a: b}}, {ssmParameter: /a},
		{ssmParameter: /aws/service/eks/optimized-ami/1.34/amazon-linux-2023/x86_64/standard/recommended/image_id}]`,
		"[0].alias", "[1].name", "[2].tags", "[3].ssmParameter", "[4].ssmParameter"),
	Entry("owners", owners, `amiSelectorTerms: [{alias: al2023@latest}, {name: a, owner: "111122223333"}, {name: b}, {tags: {a: b}, owner: "999999999999"}]`,
		`[2]: NodePolicy "a": This term selects images of "self"`, `images of "999999999999"`),
	Entry("the owner of an id", owners, "amiSelectorTerms: [{id: ami-1}]", "open: Only AWS knows who owns"),
	Entry("the alias behind Custom", "amis: {families: [Custom]}", "amiFamily: Custom, amiSelectorTerms: [{alias: al2@latest}]", `"al2" is not allowed`),
	Entry("one family, said once", "amis: {families: [AL2023]}", "amiFamily: AL2, amiSelectorTerms: [{alias: al2@latest}]", "spec.amiFamily"),
	Entry("default disks", "requireEncryptedVolumes: true", "amiFamily: AL2023"),
	Entry("the image's disks", "requireEncryptedVolumes: true", "amiFamily: Custom", "leaves that to the image"),
	Entry("a plain disk", "requireEncryptedVolumes: true", "blockDeviceMappings: [{deviceName: sda1, ebs: {encrypted: true}}, {ebs: {}}]", "[1].ebs.encrypted"),
	Entry("a boot disk that a mapping displaces", "requireEncryptedVolumes: true", disks("alias: al2023@latest", "/dev/xvdb"), `deny spec.blockDeviceMappings: NodePolicy "a": Volumes must be encrypted, and /dev/xvda is left`),
	Entry("Bottlerocket's data disk", "requireEncryptedVolumes: true", disks("alias: bottlerocket@latest", "/dev/xvda"), "/dev/xvdb is left to the image"),
	Entry("both its disks", "requireEncryptedVolumes: true", disks("alias: bottlerocket@latest", "xvda", "/dev/xvdb")),
	Entry("Windows' disk", "requireEncryptedVolumes: true", disks("alias: windows2022@latest", "/dev/sda1")),
	Entry("an alias behind Custom", "requireEncryptedVolumes: true", "amiFamily: Custom, "+disks("alias: al2023@latest"), "/dev/xvda is left to the image"),
	Entry("the boot disk of an unknown image", "requireEncryptedVolumes: true", disks("id: ami-1", "/dev/xvdb"), `warn spec.blockDeviceMappings: NodePolicy "a": Volumes must be encrypted, and the boot disk seems`),
	Entry("IMDSv1", "requireIMDSv2: true", "metadataOptions: {httpTokens: optional}", "Only IMDSv2"),
	Entry("the subnet's setting", "forbidPublicAddresses: true", "", "a public subnet would give them one"),
	Entry("CEL that holds", custom("object.spec.kubelet.maxPods < 100 && object.metadata.name == 'web'"), "kubelet: {maxPods: 50}"),
	Entry("CEL that does not", custom("has(object.spec.role)"), "", `deny spec.tags[a]: NodePolicy "a": No.`),
	Entry("an absent field", custom("object.spec.role == 'a'"), "", `counts as broken: it reads "role", which is absent`),
	Entry("a key taken from user data", custom("object.spec.tags[object.spec.userData] == ''"), "tags: {a: b}, userData: hunter2", "it reads a key that is absent here. Ask"),
	Entry("an error that quotes user data", custom("'a'.matches(object.spec.userData)"), `userData: "hunter2("`, "a value has a type or form that it cannot work with. Ask"),
	Entry("a result of another type", custom("object.spec.kubelet.maxPods"), "kubelet: {maxPods: 50}", "not true or false"),
	Entry("too much work", custom("lists.range(100).all(i, !object.spec.userData.contains('b'))"), "userData: "+strings.Repeat("a", 200_000), "it passed the cost limit"),
	Entry("oldObject behind ?", custom("oldObject.?spec.?role.orValue('a') == 'a'"), ""),
	Entry("oldObject behind has()", custom("!has(oldObject.spec) || oldObject.spec == object.spec"), ""),
	Entry("a message in prose", `custom: [{name: x, expression: "false", message: "Ask \U0001F469\u200d\U0001F4BB about 5\u00a0GiB!"}]`, "", "about 5\u00a0GiB!"),
	Entry("an exception that ended", "requireIMDSv2: true, "+exception("*", "2027-02-01"), "metadataOptions: {httpTokens: optional}",
		`deny spec.metadataOptions.httpTokens: NodePolicy "a": Only IMDSv2 is allowed. Write "required". Its exception ended at 2027-02-01T00:00:00Z.`),
	Entry("the calls whose work is forecast", custom("'aba'.replace('a', 'c') == 'cbc' && 'aba'.replace('a', 'c', 1) == 'cba' && ['a', 'b'].join() + ['a', 'b'].join('-') == 'aba-b' && "+
		"'%s'.format([{'a': 'b'}['a']]) == 'b' && [[1], [1, 2]].flatten().distinct() == [1, 2] && [[[1]]].flatten(2) == [1] && "+
		"sets.contains([1, 2], [1]) && sets.equivalent([1], [1, 1]) && !sets.intersects([1], [2])"), ""),
	Entry("such a call on the wrong type", custom("object.spec.kubelet.maxPods.distinct() == []"), "kubelet: {maxPods: 50}", "a type or form that it cannot work with"),
)

var _ = DescribeTable("one call that would take gigabytes or minutes never starts", func(call string) {
	policy := custom(strings.ReplaceAll(call, "DATA", "object.spec.userData") + " || true")
	Expect(setOf(policy).Judge(class("userData: "+strings.Repeat("a", 200_000)), rules.Result{}, now)).To(say("it passed the cost limit"))
},
	Entry(nil, "DATA.replace('', DATA) == ''"),
	Entry(nil, "DATA.split('').join(DATA) == ''"),
	Entry(nil, "'%s'.format([lists.range(999).map(i, {'a': DATA})]) == ''"),
	Entry(nil, "[lists.range(500000)].all(l, lists.range(999).map(i, l).flatten() == [])"),
	Entry(nil, "lists.range(200000).distinct() == []"),
	Entry(nil, "sets.contains(lists.range(200000), lists.range(200000))"),
	Entry(nil, "sets.equivalent(lists.range(200000), lists.range(200000))"),
	Entry(nil, "sets.intersects(DATA.split(''), dyn(lists.range(200000)))"),
)

var _ = It("adds no stop to a message that has its own", func() {
	result := setOf(`custom: [{name: x, expression: "false", message: "Why not?"}]`).Judge(class(""), rules.Result{}, now)
	Expect(lines(result)).To(ConsistOf(`deny spec: NodePolicy "a": Why not?`))
})

var _ = It("judges the images that AWS found, and says when that changes", func() {
	day := func(offset int) *metav1.Time { return &metav1.Time{Time: now.AddDate(0, 0, offset)} }
	object := class("amiSelectorTerms: [{tags: {a: b}}]")
	object.AMIs = []v1alpha1.AMI{
		{ID: "ami-new", OwnerID: "602401143452", OwnerAlias: "amazon", CreationTime: day(-6)},
		{ID: "ami-aged", OwnerID: "999999999999", CreationTime: day(-7)},
		{ID: "ami-old", OwnerID: "111122223333", CreationTime: day(-30)},
	}
	set := setOf(owners, "amis: {minAgeDays: 7, maxAgeDays: 30}", "mode: warn, amis: {minAgeDays: 1}")
	Expect(set.Judge(object, rules.Result{}, now)).To(say(`ami-aged ("") belongs to "999999999999"`,
		`warn spec.amiSelectorTerms: NodePolicy "b": ami-new ("") is less than 7 days old until 2027-03-02T00:00:00Z`, "over 30 days old since 2027-03-01"))
	Expect(set.Birthdays(object, now)).To(ConsistOf(day(1).Time, day(23).Time, day(24).Time))
	Expect(set.Hold(object, now)).To(Equal(7 * 24 * time.Hour))
	Expect(setOf("mode: audit, amis: {minAgeDays: 7}").Hold(object, now)).To(BeZero())
})

var _ = It("asks a class for topology labels only by name", func() {
	object := ClusterClass(parse[clusterv1.ClusterClass]("spec: {controlPlane: {metadata: {labels: {team: a}}}, workers: {machinePools: [{class: a}]}}"))
	const labels = "requiredTopologyLabels: [{key: team}]"
	Expect(setOf(labels, "match: {kinds: [ClusterClass], namespaces: [default]}, "+labels).Judge(object, rules.Result{}, now)).
		To(say(`spec.workers.machinePools[0].metadata.labels[team]: NodePolicy "b"`))
})
