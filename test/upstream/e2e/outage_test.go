//go:build e2e

package e2e

import (
	"fmt"
	"sync"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/test/awssim"
)

// The classes and groups share no more than six queries. Each is asked every ten seconds at most, in three attempts.
const attemptsPerRound, round = 6 * 3, 10 * time.Second

var _ = DescribeTable("When AWS is",
	func(breakAWS func() (mend func())) {
		leader, before := replicas.leader(), must(stored(veteran)())
		attempts, start := must(leader.metric("nodegate_aws_calls_total")()), time.Now()
		mend := sync.OnceFunc(breakAWS())
		DeferCleanup(mend)
		recheck := fmt.Appendf(nil, `{"metadata": {"annotations": {%q: %q}}}`, v1alpha1.AnnotationRecheck, CurrentSpecReport().LeafNodeText)
		Expect(cluster.Client.Patch(ctx, before.DeepCopy(), client.RawPatch(types.MergePatchType, recheck))).To(Succeed())

		intact := And(
			HaveField("Status.AMIs", before.Status.AMIs), HaveField("Status.Subnets", before.Status.Subnets),
			HaveField("Status.SecurityGroups", before.Status.SecurityGroups), beReady(),
			HaveField("Status.Conditions", ContainElement(*meta.FindStatusCondition(before.Status.Conditions, v1alpha1.ConditionReady))),
		)
		By("starting a replica, which gets ready without AWS")
		extra := replicas.start()
		extra.awaitReady()

		Eventually(stored(veteran)).Should(have(v1alpha1.ConditionSynced, metav1.ConditionFalse))
		Consistently(stored(veteran)).Should(intact)
		Expect(leader.probe("/readyz")).To(Succeed())
		made := must(leader.metric("nodegate_aws_calls_total")()) - attempts
		AddReportEntry("AWS attempts", made)
		// Beside the whole rounds, there is the recheck and a part of a round at each end.
		Expect(made).To(And(BeNumerically(">", 0), BeNumerically("<=", attemptsPerRound*(3+int(time.Since(start)/round)))))

		mend()
		Eventually(stored(veteran)).Should(And(have(v1alpha1.ConditionSynced, metav1.ConditionTrue), intact))
		traffic.expectNoFailure()
		replicas.kill(extra)
	},
	Entry("down, status stays, retries are bounded and it recovers", func() func() {
		aws.disconnect()
		return aws.connect
	}),
	Entry("throttling, status stays, retries are bounded and it recovers", func() func() { return aws.Inject(awssim.Fault{Kind: awssim.Throttle}) }),
	Entry("hanging, status stays, retries are bounded and it recovers", func() func() { return aws.Inject(awssim.Fault{Kind: awssim.Hang}) }),
)
