package webhooks

import (
	"context"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/nodegate/nodegate/internal/policies"
)

// nodePolicy takes its spec in flow YAML.
func nodePolicy(name, spec string) string {
	return fmt.Sprintf("apiVersion: nodegate.io/v1alpha1\nkind: NodePolicy\nmetadata: {name: %s}\nspec: {%s}\n", name, spec)
}

// enact stores a policy until the spec ends, and waits until the manager has compiled it.
func enact(name, spec string) {
	GinkgoHelper()
	Expect(apply(nodePolicy(name, spec))).To(beAdmitted())
	DeferCleanup(func() { Expect(kubectl("", "delete", "--ignore-not-found", "nodepolicy", name)).To(beAdmitted()) })
	awaitPolicies()
}

// awaitPolicies returns once every stored policy is in force as it is now written.
func awaitPolicies() {
	GinkgoHelper()
	Expect(kubectl("", "wait", "--for=condition=Ready", "nodepolicies", "--all", "--timeout=1m")).To(beAdmitted())
}

// repealAll returns once no policy is in force. A deleted one has no status to wait for,
// but the manager takes changes in order, so it is gone when a later one is ready.
func repealAll() {
	GinkgoHelper()
	Expect(kubectl("", "delete", "nodepolicies", "--all")).To(beAdmitted())
	Expect(apply(nodePolicy("inert", ""))).To(beAdmitted())
	awaitPolicies()
	Expect(kubectl("", "delete", "nodepolicy/inert")).To(beAdmitted())
}

func read(object, template string) func() string {
	return func() string { return strings.TrimSpace(kubectl("", "get", object, "-o=jsonpath="+template).Output) }
}

func policyFindings(report, policy string) func() string {
	return read(report, `{range .status.findings[?(@.policy=="`+policy+`")]}{.severity} {.rule} {end}`)
}

var _ = Describe("a NodePolicy", func() {
	It("takes a rule through audit, warn and deny, with an exception that expires", func() {
		const rule = `match: {names: ["staged-*"]}, tags: {required: [{key: team}]}, `
		counts := read("nodepolicy/staged", "{.status.violations} {.status.excepted} {.status.objects}")
		findings := policyFindings("nodeclassreport/staged-old", "staged")
		create := func(name string) outcome { return apply(nodeClass{name: name}.String(), dryRun) }
		Expect(apply(nodeClass{name: "staged-old"}.String())).To(beAdmittedSilently())

		enact("staged", rule+"mode: audit")
		Expect(create("staged-new")).To(beAdmittedSilently())
		Eventually(findings).Should(Equal("audit policy.required-tags"))
		Eventually(counts).Should(Equal(`1 0 ["EC2NodeClass/staged-old"]`))

		const words = `NodePolicy "staged": The tag "team" is required. Add it. (nodegate policy.required-tags)`
		enact("staged", rule+"mode: warn")
		Expect(create("staged-new")).To(beAdmitted("Warning: spec.tags[team]: " + words))
		Eventually(findings).Should(Equal("warn policy.required-tags"))

		enact("staged", rule+"mode: deny")
		Expect(create("staged-new")).To(beRefused("spec.tags[team]: Forbidden: " + words))
		Expect(create("unselected")).To(beAdmittedSilently())
		Expect(apply(nodeClass{name: "staged-new", metadata: "labels: {velero.io/restore-name: a}"}.String(), dryRun)).To(beRefused(words))
		Expect(patch("ec2nodeclass/staged-old", `{"spec":{"detailedMonitoring":true}}`)).To(beAdmitted("Warning", words))
		Eventually(findings).Should(Equal("deny policy.required-tags"))

		except := func(until time.Time) {
			enact("staged", rule+`exceptions: [{names: [staged-old, staged-new], rules: [policy.required-tags], reason: moving, expires: "`+until.Format(time.RFC3339)+`"}]`)
		}
		except(time.Now().Add(time.Hour))
		Expect(create("staged-new")).To(beAdmittedSilently())
		Expect(create("staged-other")).To(beRefused(words))
		Eventually(findings).Should(Equal("excepted policy.required-tags"))
		Eventually(counts).Should(Equal("0 1"))

		// Nothing is written after this, so only a timer can bring the finding back.
		except(time.Now().Add(5 * time.Second))
		Eventually(findings).Should(Equal("deny policy.required-tags"))
		Eventually(counts).Should(Equal(`1 0 ["EC2NodeClass/staged-old"]`))
		Eventually(read("nodepolicy/staged", "{.status.expiredExceptions}")).Should(Equal("1"))
		Expect(create("staged-new")).To(beRefused(`"team" is required. Add it. Its exception ended at `))

		Expect(kubectl("", "delete", "nodepolicy/staged")).To(beAdmitted())
		Eventually(findings).Should(BeEmpty())
	})

	It("sets the mode of a built-in rule, with off unquoted", func() {
		enact("modes", "match: {names: [moded]}, modes: {ami.floating: deny, metadata.tokens-optional: off}")
		Expect(apply(nodeClass{name: "moded", alias: "al2023@latest"}.String(), dryRun)).To(beRefused(`NodePolicy "modes"`, "(nodegate ami.floating)"))
		Expect(apply(nodeClass{name: "moded", spec: "metadataOptions: {httpTokens: optional}"}.String(), dryRun)).To(beAdmittedSilently())
	})

	It("gives default tags to a LaunchClass, and to no EC2NodeClass", func() {
		enact("defaults", "match: {names: [tagged-by-default]}, tags: {defaults: {team: platform, example.com/env: prod}}")
		tags := func(kind string) string {
			return apply(nodeClass{kind: kind, name: "tagged-by-default", spec: "tags: {team: web}"}.String(), dryRun, "-o=jsonpath={.spec.tags}").Output
		}
		Expect(tags("LaunchClass")).To(MatchJSON(`{"team":"web","example.com/env":"prod"}`))
		Expect(tags("EC2NodeClass")).To(MatchJSON(`{"team":"web"}`))
	})

	It("limits replacements, unless that one change is acknowledged", func() {
		retag := func(team, acknowledgement string, flags ...string) outcome {
			return patch("ec2nodeclass/limited", fmt.Sprintf(
				`{"metadata":{"annotations":{"nodegate.io/acknowledge-replacement":%q}},"spec":{"tags":{"team":%q}}}`, acknowledgement, team), flags...)
		}
		Expect(apply(nodeClass{name: "limited", spec: "tags: {team: a}"}.String() + nodeClaim("l1", "web", "limited") + nodeClaim("l2", "web", "limited"))).To(beAdmitted())
		enact("limit", "match: {names: [limited]}, maxReplacedNodes: 2")
		Eventually(retag).WithArguments("b", "", dryRun).Should(beAdmitted("replaces 2 nodes"))

		enact("limit", "match: {names: [limited]}, maxReplacedNodes: 1")
		refusal := retag("b", "")
		Expect(refusal).To(beRefused("This change may replace 2 nodes, and the limit is 1", "(nodegate policy.max-replaced-nodes)"))
		acknowledgement := regexp.MustCompile(`change-\w{16}`).FindString(refusal.Output)
		Expect(retag("c", acknowledgement)).To(beRefused("the limit is 1"))
		Expect(retag("b", acknowledgement)).To(beAdmitted("replaces 2 nodes"))
		Expect(retag("a", acknowledgement)).To(beRefused("the limit is 1"))
		Expect(patch("ec2nodeclass/limited", `{"spec":{"amiSelectorTerms":[{"alias":"al2023@v20251001"}]}}`)).To(beRefused("the limit is 1"))
	})

	It("never excuses a rule that compares with the old object", func() {
		enact("grow", `match: {kinds: [LaunchClass], names: [kept]},
			custom: [{name: role, message: The role is fixed, expression: "oldObject == null || object.spec.role == oldObject.spec.role"}]`)
		Expect(apply(nodeClass{kind: "LaunchClass", name: "kept"}.String())).To(beAdmittedSilently())
		Expect(patch("launchclass/kept", `{"spec":{"role":"other"}}`)).To(beRefused("The role is fixed. (nodegate custom.role)"))
	})

	It("is refused with all its faults at once", func() {
		Expect(apply(nodePolicy("bad", `modes: {ami.flaoting: deny}, mode: 3, tags: {required: [{key: a}], forbidden: [a]}, custom: [{name: x, message: m, expression: "1 +"}]`))).
			To(beRefused(`Write "ami.floating"`, `"3" is not a mode`, "and forbids it", "spec.custom[0].expression: Forbidden: The expression does not compile"))
	})

	It("that was stored broken lets nothing through in silence, and can be mended step by step", func() {
		broken := func(first, second string) string {
			return nodePolicy(`broken, annotations: {nodegate.io/break-glass: test}`, fmt.Sprintf(
				`match: {names: [unlucky]}, custom: [{name: a, message: m, expression: %q}, {name: b, message: m, expression: %q}]`, first, second))
		}
		ready := read("nodepolicy/broken", "{.status.conditions[0].reason}")
		Expect(apply(broken("nope", "1 +"))).To(beAdmitted())
		DeferCleanup(func() { Expect(kubectl("", "delete", "nodepolicy/broken")).To(beAdmitted()) })
		Eventually(ready).Should(Equal("InvalidPolicy"))
		Expect(apply(nodeClass{name: "unlucky"}.String(), dryRun)).To(beRefused("it does not compile", "(nodegate custom.a)", "The policy has faults"))

		Expect(apply(broken("true", "1 +"))).To(beAdmitted("Warning: spec.custom[1].expression"))
		Expect(apply(broken("true", "true"))).To(beAdmittedSilently())
		Eventually(ready).Should(Equal("Ready"))
		Expect(apply(nodeClass{name: "unlucky"}.String(), dryRun)).To(beAdmittedSilently())
	})

	It("that is not listed yet keeps a replica from judging anything but policies", func(ctx context.Context) {
		unlisted := &policies.Cache{}
		all := handlers(nil, Options{Policies: unlisted.Current})
		Expect(post(all[ec2NodeClassPath], nodeClassReview("CREATE", nodeClass{name: "early"}.String()))).
			To(And(HaveHTTPStatus(http.StatusServiceUnavailable), HaveHTTPBody(ContainSubstring("not listed the NodePolicies"))))
		Expect(post(all["/validate-nodegate-io-v1alpha1-nodepolicy"], review("nodegate.io", "v1alpha1", "NodePolicy", "CREATE", nodePolicy("a", "")))).
			To(HaveHTTPBody(ContainSubstring(`"allowed":true`)))
		Expect(unlisted.Ready((&http.Request{}).WithContext(ctx))).To(MatchError(ContainSubstring("not been listed")))
	})
})
