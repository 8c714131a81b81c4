package webhooks

import (
	"context"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("with the manager stopped", Ordered, func() {
	const unreachable = "failed calling webhook"

	BeforeAll(func() {
		for _, manifest := range []string{
			nodeClass{name: "down"}.String(), nodeClass{kind: "LaunchClass", name: "down"}.String(), nodeClass{name: "urgent"}.String(),
			clusterClass("down", ""), cluster{name: "down"}.String(), cluster{name: "managed"}.String(),
		} {
			Expect(apply(manifest)).To(beAdmitted())
		}
		Expect(cp.ApplyRBAC(context.Background())).To(Succeed())
		for _, args := range [][]string{
			{"create", "clusterrole", "editor", "--verb=get,patch", "--resource=ec2nodeclasses"},
			{"create", "clusterrolebinding", "editors", "--clusterrole=editor", "--user=editor", "--user=on-call"},
			{"create", "clusterrolebinding", "on-call", "--clusterrole=nodegate-break-glass", "--user=on-call"},
			{"create", "clusterrolebinding", "gitops", "--clusterrole=cluster-admin", "--serviceaccount=default:gitops"},
		} {
			Expect(kubectl("", args...)).To(beAdmitted())
		}
		// The API server authorizes from caches. These two questions need the last binding and the last role.
		Eventually(kubectl).WithArguments("", "auth", "can-i", "*", "*", "--as=system:serviceaccount:default:gitops").Should(beAdmitted("yes"))
		Eventually(kubectl).WithArguments("", "auth", "can-i", "patch", "ec2nodeclasses", "--as=editor").Should(beAdmitted("yes"))
		Expect(manager.Stop()).To(Succeed())
		DeferCleanup(startManager)
	})

	DescribeTable("only a spec change waits", func(object, specChange, statusChange string) {
		Expect(patch(object, specChange)).To(beRefused(unreachable))
		Expect(patch(object, statusChange, "--subresource=status")).To(beAdmitted("patched\n"))
		Expect(patch(object, `{"metadata":{"labels":{"a":"b"},"finalizers":["example.com/hold"]}}`)).To(beAdmitted())
		Expect(kubectl("", "delete", object, "--wait=false")).To(beAdmitted())
		Expect(patch(object, specChange)).To(beRefused(unreachable))
		Expect(patch(object, `{"metadata":{"finalizers":null}}`)).To(beAdmitted())
		Expect(kubectl("", "get", object)).To(beRefused("NotFound"))
	},
		Entry(nil, "ec2nodeclass/down", `{"spec":{"role":"other"}}`, `{"status":{"instanceProfile":"p"}}`),
		Entry(nil, "launchclass/down", `{"spec":{"role":"other"}}`, `{"status":{"observedGeneration":9}}`),
		Entry(nil, "clusterclass/down", `{"spec":{"controlPlane":{"metadata":{"labels":{"a":"b"}}}}}`, `{"status":{"observedGeneration":9}}`),
		Entry(nil, "cluster/down", `{"spec":{"topology":{"version":"v1.34.2"}}}`, `{"status":{"observedGeneration":9}}`),
	)

	It("refuses a create", func() {
		Expect(apply(nodeClass{name: "new"}.String())).To(beRefused(unreachable))
	})

	It("lets controllers write to a Cluster outside its topology", func() {
		Expect(patch("cluster/managed", `{"spec":{"paused":true,"controlPlaneEndpoint":{"host":"api","port":443}}}`)).To(beAdmitted())
	})

	breakGlass := func(user, reason, role string) outcome {
		return patch("ec2nodeclass/urgent",
			`{"metadata":{"annotations":{"nodegate.io/break-glass":"`+reason+`"}},"spec":{"role":"`+role+`"}}`, "--as="+user)
	}

	DescribeTable("break-glass stays shut", func(user, reason string) {
		Expect(breakGlass(user, reason, "other")).To(beRefused(unreachable))
	},
		Entry("to a person without the verb", "editor", "incident 12"),
		Entry("to a service account, even an administrator", "system:serviceaccount:default:gitops", "incident 12"),
		Entry("to a blank reason", "on-call", " "),
	)

	It("break-glass opens to an entitled person, once for each reason", func() {
		Expect(breakGlass("on-call", "incident 12", "first")).To(beAdmitted())
		Expect(breakGlass("on-call", "incident 12", "second")).To(beRefused(unreachable))
		Expect(breakGlass("on-call", "incident 13", "second")).To(beAdmitted())
	})
})
