package impact

import (
	"errors"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	bootstrapv1 "sigs.k8s.io/cluster-api/api/bootstrap/kubeadm/v1beta2"
	controlplanev1 "sigs.k8s.io/cluster-api/api/controlplane/kubeadm/v1beta2"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	kubeadm "sigs.k8s.io/cluster-api/controlplane/kubeadm/pkg"
	kubeadmstate "sigs.k8s.io/cluster-api/controlplane/kubeadm/pkg/desiredstate"
)

func (e *GroupEdit) judgeControlPlane(o *outcome, changed []string) {
	o.replace(everyMachine, under(changed, "spec.version")...)
	o.rotate(e.Before.Infrastructure, e.After.Infrastructure, e.InfrastructureCopy)
	e.judgeRolloutAfter(o, changed)

	// The contract between Cluster API and every control plane provider settles these.
	own := without(under(changed, "spec"), "spec.version", "spec.replicas", "spec.machineTemplate", "spec.rollout.after")
	if len(own) > 0 && e.judgeKubeadm(o, own) != nil {
		o.suspect("The control plane's provider decides whether this replaces machines", own...)
	}
}

// kubeadmPlane is a control plane and the configs that it gives its first machine and the others.
type kubeadmPlane struct {
	controlplanev1.KubeadmControlPlane
	init, join *bootstrapv1.KubeadmConfig
}

// asKubeadm fails for another provider, and for a field that the linked Cluster API does not know.
func asKubeadm(object *unstructured.Unstructured) (*kubeadmPlane, error) {
	if object.GroupVersionKind() != controlplanev1.GroupVersion.WithKind("KubeadmControlPlane") {
		return nil, errors.New("not a KubeadmControlPlane")
	}
	plane := &kubeadmPlane{}
	if err := runtime.DefaultUnstructuredConverter.FromUnstructuredWithValidation(object.Object, &plane.KubeadmControlPlane, true); err != nil {
		return nil, err
	}
	var errInit, errJoin error
	plane.init, errInit = kubeadmstate.ComputeDesiredKubeadmConfig(&plane.KubeadmControlPlane, &clusterv1.Cluster{}, false, "", nil)
	plane.join, errJoin = kubeadmstate.ComputeDesiredKubeadmConfig(&plane.KubeadmControlPlane, &clusterv1.Cluster{}, true, "", nil)
	return plane, errors.Join(errInit, errJoin)
}

func (e *GroupEdit) judgeKubeadm(o *outcome, changed []string) error {
	before, errBefore := asKubeadm(e.Before.Object)
	after, errAfter := asKubeadm(e.After.Object)
	if err := errors.Join(errBefore, errAfter); err != nil {
		return err
	}
	joined, errJoined := configDifferences(before.join, after.join, true)
	first, errFirst := configDifferences(before.init, after.init, false)
	firstAsJoined, errAsJoined := configDifferences(before.init, after.join, true)
	if err := errors.Join(errJoined, errFirst, errAsJoined); err != nil {
		return err
	}
	o.replace(func(m Machine) bool { return !m.First }, joined...)
	// The first machine stays if it matches either config.
	if len(firstAsJoined) > 0 {
		o.replace(func(m Machine) bool { return m.First }, first...)
	}
	if days := after.Spec.Rollout.Before.CertificatesExpiryDays; days > 0 {
		horizon := e.Now.Add(time.Duration(days) * 24 * time.Hour)
		o.replace(func(m Machine) bool { return !m.CertificatesExpire.IsZero() && m.CertificatesExpire.Before(horizon) },
			under(changed, "spec.rollout.before")...)
	}
	return nil
}

// configDifferences leaves out what the kubeadm controller ignores.
func configDifferences(current, desired *bootstrapv1.KubeadmConfig, asJoin bool) ([]string, error) {
	desired, current = kubeadm.PrepareKubeadmConfigsForDiff(desired, current, asJoin)
	a, errA := runtime.DefaultUnstructuredConverter.ToUnstructured(&current.Spec)
	b, errB := runtime.DefaultUnstructuredConverter.ToUnstructured(&desired.Spec)
	return differences(field.NewPath("spec", "kubeadmConfigSpec"), a, b), errors.Join(errA, errB)
}
