//go:build e2e

package e2e

import (
	"io"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	coordinationv1 "k8s.io/api/coordination/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/test/controlplane"
)

// The manager's client has no rate limit, so a retry with no backoff would make hundreds.
const calmRequestsPerSecond = 30

func patchLease(spec string) {
	GinkgoHelper()
	lease := &coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{Namespace: controlplane.Namespace, Name: "nodegate"}}
	Expect(cluster.Client.Patch(ctx, lease, client.RawPatch(types.MergePatchType, []byte(`{"spec": `+spec+`}`)))).To(Succeed())
}

// keepsStatus returns the check that a new leader has got to work, and has not so much as rewritten a settled status.
func keepsStatus() (check func()) {
	GinkgoHelper()
	before := must(stored(veteran)())
	Expect(before).To(And(beReady(), HaveField("Status.AMIs", Not(BeEmpty()))))
	return func() {
		GinkgoHelper()
		replicas.leader()
		readyClass()
		Consistently(stored(veteran)).Should(Equal(before))
	}
}

var _ = Describe("With two replicas", func() {
	It("has both serve admission, while only one reconciles", func() {
		leader := replicas.leader()
		for _, p := range replicas.pods {
			// The API server may open a connection and then send the request on an older one.
			Eventually(func() (float64, error) {
				traffic.handshake()
				return p.metric("nodegate_admission_duration_seconds_count")()
			}).Should(BeNumerically(">", 0))
			if p != leader {
				Expect(p.metric("nodegate_nodeclass_condition")()).Error().To(MatchError("there is no metric nodegate_nodeclass_condition"))
			}
		}
		Eventually(leader.metric("nodegate_nodeclass_condition")).Should(BeNumerically(">", 0))
		traffic.expectNoFailure()
	})

	It("fails no request in a rolling restart", func() {
		check := keepsStatus()
		grace := time.Duration(*replicas.Spec.Template.Spec.TerminationGracePeriodSeconds) * time.Second
		for _, old := range slices.Clone(replicas.pods) {
			replicas.start().awaitReady()
			old.terminate()
			Eventually(func() error { return old.probe("/readyz") }).Should(MatchError(ContainSubstring("shutdown failed")))
			Eventually(old.metric("nodegate_leader")).Should(BeZero(), "it gives up the lease before it has drained")
			Eventually(old.Exited, grace).Should(BeClosed())
			Expect(old.ProcessState.ExitCode()).To(BeZero(), "%s", old.log.Contents())
			replicas.remove(old)
		}
		check()
		traffic.expectNoFailure()
	})

	It("has the other take over after kill -9 of the leader, with status intact", func() {
		check := keepsStatus()
		replicas.kill(replicas.leader())
		traffic.flows()
		check()
	})

	It("pauses the controllers and fails no request while another holds the lease", func() {
		check, leader := keepsStatus(), replicas.leader()
		patchLease(`{"holderIdentity": "another", "leaseDurationSeconds": 3600}`)
		Eventually(leader.metric("nodegate_leader")).Should(BeZero())

		waiting := newClass()
		Consistently(stored(waiting)).Should(HaveField("Status.Conditions", BeEmpty()))
		// Counted only now, since a reconcile that was under way may finish.
		reconciles := leader.metric("controller_runtime_reconcile_total")
		paused := must(reconciles())
		newClass()
		Consistently(reconciles).Should(Equal(paused))
		Expect(leader.metric("nodegate_nodeclass_condition")()).Error().To(HaveOccurred())
		traffic.expectNoFailure()

		By("resuming in the same process, with what changed meanwhile")
		replicas.kill(replicas.pods[1-slices.Index(replicas.pods, leader)])
		patchLease(`{"holderIdentity": ""}`)
		Eventually(stored(waiting)).Should(beReady())
		check()
	})

	It("stays up and ready while the API server is down for longer than the lease, retries calmly, and recovers", func() {
		check, leader, server := keepsStatus(), replicas.leader(), cluster.Env.ControlPlane.GetAPIServer()
		must(io.Copy(io.Discard, leader.log))
		requests := leader.metric("rest_client_requests_total")
		before, start := must(requests()), time.Now()
		Expect(server.Stop()).To(Succeed())
		Eventually(leader.log).Should(gbytes.Say("Lost the lease"))
		for _, p := range replicas.pods {
			Expect(p.probe("/healthz")).To(Succeed())
			Expect(p.probe("/readyz")).To(Succeed())
		}
		Expect(server.Start()).To(Succeed())
		traffic.flows()
		check()

		made := must(requests()) - before
		AddReportEntry("requests to the API server", made)
		Expect(made).To(And(BeNumerically(">", 0), BeNumerically("<", calmRequestsPerSecond*time.Since(start).Seconds())))
	})
})
