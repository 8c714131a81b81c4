package doctor

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/config"
)

type crd = apiextensionsv1.CustomResourceDefinition

func shippedCRDs() []crd {
	files, err := fs.Glob(config.CRDs, "crd/bases/*")
	runtime.Must(err)
	all := make([]crd, len(files))
	for i, file := range files {
		text, err := config.CRDs.ReadFile(file)
		runtime.Must(err)
		runtime.Must(yaml.Unmarshal(text, &all[i]))
	}
	return all
}

func (e examination) crds(ctx context.Context) []Finding {
	var (
		findings []Finding
		missing  []string
	)
	shipped := shippedCRDs()
	for i := range shipped {
		want, got := &shipped[i], &crd{}
		switch err := e.api.Get(ctx, client.ObjectKeyFromObject(want), got); {
		case apierrors.IsNotFound(err):
			missing = append(missing, want.Name)
		case err != nil:
			return append(findings, unread("the CRDs", err))
		default:
			findings = append(findings, compareCRD(want, got)...)
		}
	}
	if len(missing) > 0 {
		findings = append(findings, problem("Not installed: "+some(missing), reinstall))
	}
	return orElse(findings, ok(fmt.Sprintf("All %d are served, with every field of this version", len(shipped))))
}

func compareCRD(want, got *crd) []Finding {
	version := v1alpha1.GroupVersion.Version
	switch {
	case got.DeletionTimestamp != nil:
		return []Finding{problem(got.Name+" is being deleted", "Remove the finalizers that hold its objects, then install it again")}
	case !apihelpers.IsCRDConditionTrue(got, apiextensionsv1.Established):
		return []Finding{problem(got.Name+" is not established", "Read its conditions: kubectl describe crd "+got.Name)}
	case !apihelpers.HasServedCRDVersion(got, version):
		return []Finding{problem(got.Name+" does not serve "+version, reinstall)}
	}
	// Both have the version, and a v1 CRD has a schema for each.
	wanted, _ := apihelpers.GetSchemaForVersion(want, version)
	installed, _ := apihelpers.GetSchemaForVersion(got, version)
	if lacks := lacking("", wanted.OpenAPIV3Schema, installed.OpenAPIV3Schema); len(lacks) > 0 {
		return []Finding{problem(got.Name+" is out of date, so the API server drops "+some(lacks), reinstall)}
	}
	return nil
}

// lacking lists the fields that want has and got has not.
func lacking(path string, want, got *apiextensionsv1.JSONSchemaProps) []string {
	if want.Items != nil && got.Items != nil {
		return lacking(path+"[]", want.Items.Schema, got.Items.Schema)
	}
	var paths []string
	for _, name := range slices.Sorted(maps.Keys(want.Properties)) {
		field := strings.TrimPrefix(path+"."+name, ".")
		if installed, has := got.Properties[name]; has {
			paths = append(paths, lacking(field, new(want.Properties[name]), &installed)...)
		} else {
			paths = append(paths, field)
		}
	}
	return paths
}
