package topology

import (
	"context"
	"errors"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/kinds"
	"github.com/nodegate/nodegate/internal/rules"
)

// Reference is one place where a class names a template.
type Reference struct {
	clusterv1.ClusterClassTemplateReference
	Path        *field.Path
	Role        v1alpha1.TemplateRole
	WorkerClass string
}

// References lists a class's references in the order of its spec, with the required ones even if unset.
func References(class *clusterv1.ClusterClass) []Reference {
	var references []Reference
	add := func(ref clusterv1.ClusterClassTemplateReference, holder *field.Path, role v1alpha1.TemplateRole, workerClass string) {
		references = append(references, Reference{ref, holder.Child("templateRef"), role, workerClass})
	}
	spec, path := &class.Spec, field.NewPath("spec")
	add(spec.Infrastructure.TemplateRef, path.Child("infrastructure"), v1alpha1.RoleInfrastructureCluster, "")
	add(spec.ControlPlane.TemplateRef, path.Child("controlPlane"), v1alpha1.RoleControlPlane, "")
	if ref := spec.ControlPlane.MachineInfrastructure.TemplateRef; ref.IsDefined() {
		add(ref, path.Child("controlPlane", "machineInfrastructure"), v1alpha1.RoleControlPlaneMachine, "")
	}
	for i, worker := range spec.Workers.MachineDeployments {
		at := path.Child("workers", "machineDeployments").Index(i)
		add(worker.Bootstrap.TemplateRef, at.Child("bootstrap"), v1alpha1.RoleDeploymentBootstrap, worker.Class)
		add(worker.Infrastructure.TemplateRef, at.Child("infrastructure"), v1alpha1.RoleDeploymentMachine, worker.Class)
	}
	for i, worker := range spec.Workers.MachinePools {
		at := path.Child("workers", "machinePools").Index(i)
		add(worker.Bootstrap.TemplateRef, at.Child("bootstrap"), v1alpha1.RolePoolBootstrap, worker.Class)
		add(worker.Infrastructure.TemplateRef, at.Child("infrastructure"), v1alpha1.RolePoolInfrastructure, worker.Class)
	}
	return references
}

// Template is a reference and what it leads to: an Object, or else a Reason.
type Template struct {
	Reference
	Object *unstructured.Unstructured
	Reason string
	Err    error
}

// ResolveTemplates fetches each template from the class's namespace, and goes on past failures.
func ResolveTemplates(ctx context.Context, reader client.Reader, class *clusterv1.ClusterClass) []Template {
	references := References(class)
	templates := make([]Template, len(references))
	fetched := map[clusterv1.ClusterClassTemplateReference]Template{}
	for i, reference := range references {
		template, known := fetched[reference.ClusterClassTemplateReference]
		if !known {
			template = fetchTemplate(ctx, reader, class.Namespace, reference)
			fetched[reference.ClusterClassTemplateReference] = template
		}
		template.Reference = reference
		templates[i] = template
	}
	return templates
}

func fetchTemplate(ctx context.Context, reader client.Reader, namespace string, ref Reference) Template {
	if ref.Name == "" || ref.Kind == "" {
		return Template{Reason: v1alpha1.ReasonTemplateNotSet}
	}
	version, err := schema.ParseGroupVersion(ref.APIVersion)
	if err != nil || version.Version == "" {
		return Template{Reason: v1alpha1.ReasonUnknownKind, Err: err}
	}
	object := &unstructured.Unstructured{}
	object.SetGroupVersionKind(version.WithKind(ref.Kind))
	if err := reader.Get(ctx, client.ObjectKey{Namespace: namespace, Name: ref.Name}, object, client.UnsafeDisableDeepCopy); err != nil {
		return Template{Reason: readFailure(err), Err: err}
	}
	return Template{Object: object}
}

func readFailure(err error) string {
	switch {
	case errors.Is(err, kinds.ErrNotInstalled), meta.IsNoMatchError(err):
		return v1alpha1.ReasonUnknownKind
	case errors.Is(err, kinds.ErrNotSynced):
		return v1alpha1.ReasonNotListed
	case apierrors.IsNotFound(err):
		return v1alpha1.ReasonTemplateNotFound
	case apierrors.IsForbidden(err):
		return v1alpha1.ReasonForbidden
	default:
		return v1alpha1.ReasonReadFailed
	}
}

// Missing reports whether the template is certainly absent, rather than out of nodegate's sight.
func (t Template) Missing() bool {
	return t.Reason == v1alpha1.ReasonTemplateNotSet || t.Reason == v1alpha1.ReasonTemplateNotFound || t.Reason == v1alpha1.ReasonUnknownKind
}

// Problem says why there is no Object, in a sentence without the final stop.
func (t Template) Problem() string {
	template := "template " + rules.Quote(t.Kind+"/"+t.Name)
	switch t.Reason {
	case v1alpha1.ReasonTemplateNotSet:
		return "no template is named"
	case v1alpha1.ReasonTemplateNotFound:
		return template + " does not exist"
	case v1alpha1.ReasonUnknownKind:
		return template + " is of a kind that the cluster does not serve at " + rules.Quote(t.APIVersion)
	default:
		return template + " " + unreadable(t.Err)
	}
}

func unreadable(err error) string {
	switch readFailure(err) {
	case v1alpha1.ReasonForbidden:
		return "cannot be read without get, list and watch on its kind"
	case v1alpha1.ReasonNotListed:
		return "cannot be read until its kind has been listed"
	case v1alpha1.ReasonUnknownKind:
		return "cannot be read, as the cluster does not serve its kind"
	default:
		return "cannot be read: " + rules.Quote(err.Error())
	}
}
