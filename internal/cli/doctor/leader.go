package doctor

import (
	"context"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/internal/rules"
)

// A leader renews every few seconds. The rest allows for the caller's clock.
const leaseSlack = 2 * time.Minute

func (e examination) leader(ctx context.Context) Finding {
	key, lease := client.ObjectKey{Namespace: e.Namespace, Name: "nodegate"}, &coordinationv1.Lease{}
	err := e.api.Get(ctx, key, lease)
	holder, renewed := ptr.Deref(lease.Spec.HolderIdentity, ""), lease.Spec.RenewTime
	switch {
	case apierrors.IsNotFound(err):
		return notChecked("There is no Lease " + key.String() + ": the manager has never led, or runs without --leader-elect")
	case err != nil:
		return unread("Lease "+key.String(), err)
	case holder == "" || renewed == nil || e.now.Sub(renewed.Time) > leaseSlack:
		return problem("No replica holds Lease "+key.String()+", so status is stale", "See why none runs: "+e.onPods("describe pods"))
	default:
		return ok(rules.Quote(holder) + " leads")
	}
}

// onPods is a kubectl command for the manager's pods.
func (e examination) onPods(verb string) string {
	return "kubectl -n " + e.Namespace + " " + verb + " -l app.kubernetes.io/name=nodegate"
}
