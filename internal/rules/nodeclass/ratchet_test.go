package nodeclass_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/nodegate/nodegate/internal/rules"
)

var _ = DescribeTable("updating an object that is already denied",
	func(before, after given, denied ...string) {
		Expect(before.check().Verdict()).To(Equal(rules.Deny))
		Expect(after.check().Verdict()).To(Equal(rules.Deny))
		var got []string
		for _, f := range after.check().Ratchet(before.check()).Denials() {
			got = append(got, f.Rule+" "+f.Path.String())
		}
		Expect(got).To(ConsistOf(denied))
	},
	Entry("allows a new value under a bad key", tags(`"aws:a": x`), tags(`"aws:a": z, b: c`)),
	Entry("denies a second bad key", tags(`"aws:a": x`), tags(`"aws:a": x, "aws:b": x`), "tags.reserved-prefix spec.tags[aws:b]"),
	Entry("allows fewer tags", tags(numbered("k%d: v", 49)), tags(numbered("other%d: v", 48))),
	Entry("denies more tags", tags(numbered("k%d: v", 48)), tags(numbered("k%d: v", 49)), "tags.too-many spec.tags"),
	Entry("allows a shorter value", tags("a: "+strings.Repeat("v", 300)), tags("a: "+strings.Repeat("w", 299))),
	Entry("denies a longer value", tags("a: "+strings.Repeat("v", 300)), tags("a: "+strings.Repeat("v", 301)), "tags.value-too-long spec.tags[a]"),
	Entry("allows removing one of two bad characters", tags(`a: "b&c,d"`), tags(`a: "b+c,d"`)),
	Entry("denies a new role, which needs a new profile", tags(`a: "b&c"`), spec(`{role: other, tags: {a: "b&c"}}`), "tags.iam-characters spec.tags[a]"),
	Entry("allows reordered terms", images(`{id: ami-1}, {id: ami-0a1b2c3d}`), images(`{id: ami-0a1b2c3d}, {id: ami-1}`)),
	Entry("denies another bad id in the same place", images(`{id: ami-1}`), images(`{id: ami-2}`), "selector.id-malformed spec.amiSelectorTerms[0].id"),
	Entry("denies a copy of a bad term", images(`{tags: {}}`), images(`{tags: {}}, {tags: {}}`), "selector.unfiltered spec.amiSelectorTerms[1].tags"),
	Entry("allows removing one of two conflicts", images(`{id: ami-0a1b2c3d, name: a, owner: self}`), images(`{id: ami-0a1b2c3d, name: a}`)),
	Entry("allows another release of an unsupported family", alias("al2@v20250101"), alias("al2@v20250915")),
	Entry("denies another unsupported family", alias("al2@latest"), alias("windows2025@latest"), "ami.family-unsupported spec.amiSelectorTerms[0].alias"),
	Entry("allows shorter user data", userData(script(17000)), userData("date\n"+script(16500))),
	Entry("denies longer user data", userData(script(17000)), userData(script(17001)), "userdata.too-large spec.userData"),
	Entry("allows a broken setting to move", settings("max-pods = '9'"), settings("event-qps = 1\nmax-pods = '10'")),
	Entry("denies another broken setting", settings("max-pods = '9'"), settings("event-qps = '1'"), "userdata.setting-type spec.userData"),
	Entry("allows a bad volume to move", disks(disk("sdf", "volumeType: io1, "+small)), disks(disk("sdg", small)+", "+disk("sdf", "volumeType: io1, "+small))),
	Entry("allows IOPS nearer the limit", typed("gp3", "20Gi", "iops: 16000"), typed("gp3", "30Gi", "iops: 16000")),
	Entry("denies IOPS farther from it", typed("gp3", "20Gi", "iops: 16000"), typed("gp3", "10Gi", "iops: 16000"), "volume.iops spec.blockDeviceMappings[0].ebs.iops"),
)
