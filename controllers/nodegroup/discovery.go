package nodegroup

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/controllers/nodegroup/groups"
)

// errNameTaken says that the cache has yet to show who has a name.
var errNameTaken = errors.New("the monitor's name is taken")

// discover gives the group a monitor if it has none, and removes a discovered one that
// is no longer wanted. It returns the names of those that stay. Doubt removes nothing.
func (r *reconciler) discover(ctx context.Context, ref groups.Ref, seen sighting, monitors []v1alpha1.NodeGroupMonitor) (staying []string, err error) {
	if len(monitors) == 0 && seen.snapshot != nil && seen.snapshot.Discoverable {
		return nil, r.create(ctx, ref)
	}
	unwanted := seen.missing != nil || (seen.snapshot != nil && !seen.snapshot.Discoverable) ||
		// A user's monitor takes over once it has inherited the status.
		slices.ContainsFunc(monitors, func(m v1alpha1.NodeGroupMonitor) bool { return !m.Discovered() && m.Status.ObservedGeneration > 0 })
	for i := range monitors {
		if monitor := &monitors[i]; unwanted && monitor.Discovered() {
			err = errors.Join(err, r.remove(ctx, monitor))
		} else {
			staying = append(staying, monitor.Name)
		}
	}
	return staying, err
}

func (r *reconciler) create(ctx context.Context, ref groups.Ref) error {
	name, fallback := monitorNames(ref)
	var holder v1alpha1.NodeGroupMonitor
	if r.client.Get(ctx, client.ObjectKey{Name: name}, &holder) == nil && holder.Spec.Source != ref {
		name = fallback
	}
	err := r.client.Create(ctx, &v1alpha1.NodeGroupMonitor{
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{v1alpha1.LabelDiscovered: "true"}},
		Spec:       v1alpha1.NodeGroupMonitorSpec{Source: ref},
	})
	switch {
	case apierrors.IsAlreadyExists(err):
		return errNameTaken
	case err != nil:
		return fmt.Errorf("creating the monitor: %w", err)
	}
	return nil
}

// remove spares a monitor that has changed since it was read: a user may have adopted it.
func (r *reconciler) remove(ctx context.Context, monitor *v1alpha1.NodeGroupMonitor) error {
	if monitor.DeletionTimestamp != nil {
		return nil
	}
	err := r.client.Delete(ctx, &v1alpha1.NodeGroupMonitor{ObjectMeta: metav1.ObjectMeta{Name: monitor.Name}},
		client.Preconditions{UID: &monitor.UID, ResourceVersion: &monitor.ResourceVersion})
	if err != nil && !apierrors.IsNotFound(err) && !apierrors.IsConflict(err) {
		return fmt.Errorf("deleting the monitor: %w", err)
	}
	return nil
}

var unfitForName = regexp.MustCompile(`[^a-z0-9]+`)

// monitorNames gives the name of a discovered monitor, and one for when that is taken.
// No namespace has a dot, and a name that had to be changed gets a digest, so no two groups share either.
func monitorNames(ref groups.Ref) (name, fallback string) {
	name = strings.ToLower(string(ref.Kind)) + "-" + ref.Name
	if ref.Namespace != "" {
		name = strings.ToLower(string(ref.Kind)) + "-" + ref.Namespace + "." + ref.Name
	}
	digest := sha256.Sum256([]byte(sourceKey(ref)))
	suffix := fmt.Sprintf("-%x", digest[:4])
	stem := unfitForName.ReplaceAllString(strings.ToLower(name), "-")
	fallback = strings.TrimRight(stem[:min(len(stem), validation.DNS1123SubdomainMaxLength-len(suffix))], "-") + suffix
	if len(validation.IsDNS1123Subdomain(name)) > 0 {
		name = fallback
	}
	return name, fallback
}
