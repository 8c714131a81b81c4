package topology

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/nodegate/nodegate/internal/rules"
)

// NamedTemplate is what a reference of the judged class leads to.
type NamedTemplate struct {
	Path *field.Path
	// Object is nil if the template was not read. Problem then says why, and Missing whether it is certainly absent.
	Object  *unstructured.Unstructured
	Problem string
	Missing bool
}

var templateMissing = rules.Rule[Input]{
	ID:       "blueprint.template-missing",
	Severity: rules.Warn,
	Doc: "A ClusterClass that names a template which does not exist, even in a worker class that nothing uses. " +
		"Every Cluster of the class stops reconciling, scaling included. A warning, since GitOps tools apply in any order.",
	Check: func(in *Input) []rules.Finding {
		var findings []rules.Finding
		for _, template := range in.Templates {
			switch {
			case template.Missing:
				findings = append(findings, rules.Finding{
					Path:    template.Path,
					Problem: "Cluster API reconciles no Cluster of this class while " + template.Problem,
					Fix:     "Apply the template, or correct the reference",
					Subject: template.Problem, CrossObject: true,
				})
			case template.Object == nil:
				findings = append(findings, rules.NotChecked(template.Path, "The "+template.Problem))
			}
		}
		return findings
	},
}

var templateMetadata = rules.Rule[Input]{
	ID:       "blueprint.template-metadata",
	Severity: rules.Deny,
	Doc: "A label or annotation inside a provider's template that Kubernetes refuses, so that nothing can be made from the template, " +
		"or a reserved annotation in a kubeadm control plane's `machineTemplate`. Only some providers check these. " +
		"`nodegate check` gives the finding on the template; in a cluster it is a warning on the class.",
	Check: eachTemplateEntry(checkLabelKey, checkLabelValue, checkAnnotationKey, checkReservedAnnotation),
}

var templateNodeLabel = rules.Rule[Input]{
	ID:       "blueprint.template-node-label",
	Severity: rules.Warn,
	Doc: "A label that is plainly meant for Nodes, inside a template. It reaches the infrastructure machine or bootstrap config " +
		"that is made from the template, and never the Machine or its Node.",
	Check: eachTemplateEntry(func(in *Input, e entry) *rules.Finding {
		if e.role != onTemplate {
			return checkNodeLabel(in, e)
		}
		if !e.isLabel || (!synced(e.domain()) && !meantForNodes(e.key, e.domain())) {
			return nil
		}
		return e.warn("A template's labels reach only the object made from it, never a Machine or Node",
			"Set Node labels in the metadata of a control plane or worker")
	}),
}

// eachTemplateEntry runs checks inside the judged template, or inside the judged class's templates.
func eachTemplateEntry(checks ...entryCheck) func(*Input) []rules.Finding {
	inside := func(template *unstructured.Unstructured) (findings []rules.Finding) {
		// The checks learn the control plane's provider from a class.
		owner := &Input{Class: &clusterv1.ClusterClass{}}
		owner.Class.Spec.ControlPlane.TemplateRef.Kind = template.GetKind()
		for _, s := range templateSites(template) {
			for _, check := range checks {
				findings = append(findings, check.onSite(owner, s)...)
			}
		}
		return findings
	}
	return func(in *Input) []rules.Finding {
		if in.Template != nil {
			return inside(in.Template)
		}
		var findings []rules.Finding
		seen := map[*unstructured.Unstructured]bool{nil: true}
		for _, template := range in.Templates {
			if seen[template.Object] {
				continue
			}
			seen[template.Object] = true
			name := rules.Quote(template.Object.GetKind() + "/" + template.Object.GetName())
			for _, f := range inside(template.Object) {
				f.Problem = "In template " + name + ", at " + f.Path.String() + ": " + f.Problem
				f.Path, f.Subject, f.CrossObject = template.Path, name+f.Subject, true
				findings = append(findings, f)
			}
		}
		return findings
	}
}

func templateSites(template *unstructured.Unstructured) []site {
	at := func(r role, steps ...string) site {
		s := site{role: r, inClass: true, path: field.NewPath(steps[0], steps[1:]...)}
		s.Labels, _, _ = unstructured.NestedStringMap(template.Object, append(slices.Clip(steps), "labels")...)
		s.Annotations, _, _ = unstructured.NestedStringMap(template.Object, append(slices.Clip(steps), "annotations")...)
		return s
	}
	sites := []site{at(onTemplate, "spec", "template", "metadata")}
	if strings.HasSuffix(template.GetKind(), "ControlPlane"+clusterv1.TemplateSuffix) {
		sites = append(sites, at(onControlPlane, "spec", "template", "spec", "machineTemplate", "metadata"))
	}
	return sites
}
