package controlplane

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// ReadyNode is a Node as a kubelet reports it once it is ready.
func ReadyNode(name, providerID string) *corev1.Node {
	return &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Spec:       corev1.NodeSpec{ProviderID: providerID},
		Status: corev1.NodeStatus{Conditions: []corev1.NodeCondition{
			{Type: corev1.NodeReady, Status: corev1.ConditionTrue, LastTransitionTime: metav1.Now()},
		}},
	}
}

// JoinNode creates a Node, and lifts the taint that the API server gives it, as the node controller would.
func JoinNode(ctx context.Context, c client.Client, node *corev1.Node) error {
	if err := c.Create(ctx, node); err != nil {
		return err
	}
	return c.Patch(ctx, node, client.RawPatch(types.MergePatchType, []byte(`{"spec": {"taints": null}}`)))
}

// ReportNode sends a heartbeat. An unready one is dated an hour on, or a new Node would seem to be still starting.
func ReportNode(ctx context.Context, c client.Client, name string, ready bool) error {
	now, status := time.Now().UTC(), corev1.ConditionTrue
	since := now
	if !ready {
		status, since = corev1.ConditionFalse, now.Add(time.Hour)
	}
	// The message makes each heartbeat a change, however close together they come.
	patch := fmt.Appendf(nil, `{"status": {"conditions": [{"type": "Ready", "status": %q, "lastHeartbeatTime": %q, "lastTransitionTime": %q, "message": %q}]}}`,
		status, now.Format(time.RFC3339), since.Format(time.RFC3339), now.Format(time.RFC3339Nano))
	return c.Status().Patch(ctx, &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name}}, client.RawPatch(types.StrategicMergePatchType, patch))
}

// LaunchClaim creates a NodeClaim, and gives it an instance as Karpenter would.
func LaunchClaim(ctx context.Context, c client.Client, claim client.Object, providerID, image string) error {
	if err := c.Create(ctx, claim); err != nil {
		return err
	}
	return c.Status().Patch(ctx, claim, client.RawPatch(types.MergePatchType, fmt.Appendf(nil, `{"status": {"providerID": %q, "imageID": %q}}`, providerID, image)))
}
