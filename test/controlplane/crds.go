package controlplane

import (
	"encoding/json"
	"os/exec"
	"path/filepath"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
)

// CRDSource loads a project's CRDs.
type CRDSource func() ([]*apiextensionsv1.CustomResourceDefinition, error)

// Nodegate loads the CRDs in config/crd.
func Nodegate() ([]*apiextensionsv1.CustomResourceDefinition, error) {
	return readCRDs(Path("config", "crd", "bases"))
}

// Karpenter loads EC2NodeClass, NodePool and NodeClaim as Karpenter releases them.
var Karpenter = FromModule("github.com/aws/karpenter-provider-aws",
	"pkg/apis/crds/karpenter.k8s.aws_ec2nodeclasses.yaml",
	"pkg/apis/crds/karpenter.sh_nodepools.yaml",
	"pkg/apis/crds/karpenter.sh_nodeclaims.yaml")

// ClusterAPI loads the CRDs of Cluster API's core.
var ClusterAPI = FromModule("sigs.k8s.io/cluster-api", "core/config/crd/bases")

// CertManager loads cert-manager's CRDs.
var CertManager = FromModule("github.com/cert-manager/cert-manager", "deploy/crds")

// FromModule loads CRD files or folders from a Go module, at the version that test/upstream uses.
func FromModule(module string, paths ...string) CRDSource {
	return func() ([]*apiextensionsv1.CustomResourceDefinition, error) {
		out, err := output(exec.Command("go", "-C", Path("test", "upstream"), "mod", "download", "-json", module))
		if err != nil {
			return nil, err
		}
		var downloaded struct{ Dir string }
		if err := json.Unmarshal([]byte(out), &downloaded); err != nil {
			return nil, err
		}
		absolute := make([]string, len(paths))
		for i, path := range paths {
			absolute[i] = filepath.Join(downloaded.Dir, path)
		}
		return readCRDs(absolute...)
	}
}

// WithoutCEL drops the CEL rules, so that a test can store what they refuse.
func WithoutCEL(source CRDSource) CRDSource {
	return func() ([]*apiextensionsv1.CustomResourceDefinition, error) {
		crds, err := source()
		for _, crd := range crds {
			for _, version := range crd.Spec.Versions {
				dropCEL(version.Schema.OpenAPIV3Schema)
			}
		}
		return crds, err
	}
}

func dropCEL(schema *apiextensionsv1.JSONSchemaProps) {
	schema.XValidations = nil
	for name, property := range schema.Properties {
		dropCEL(&property)
		schema.Properties[name] = property
	}
	if schema.Items != nil {
		dropCEL(schema.Items.Schema)
	}
}

// Install adds CRDs to the running cluster and waits until they are served.
func (cp *ControlPlane) Install(sources ...CRDSource) error {
	crds, err := load(sources)
	if err != nil {
		return err
	}
	_, err = envtest.InstallCRDs(cp.Config, envtest.CRDInstallOptions{CRDs: crds, MaxTime: patience})
	return err
}

// Uninstall starts the deletion of CRDs, and so of their objects.
func (cp *ControlPlane) Uninstall(sources ...CRDSource) error {
	crds, err := load(sources)
	if err != nil {
		return err
	}
	return envtest.UninstallCRDs(cp.Config, envtest.CRDInstallOptions{CRDs: crds})
}

func load(sources []CRDSource) ([]*apiextensionsv1.CustomResourceDefinition, error) {
	var all []*apiextensionsv1.CustomResourceDefinition
	for _, source := range sources {
		crds, err := source()
		if err != nil {
			return nil, err
		}
		all = append(all, crds...)
	}
	return all, nil
}

func readCRDs(paths ...string) ([]*apiextensionsv1.CustomResourceDefinition, error) {
	opts := envtest.CRDInstallOptions{Paths: paths, ErrorIfPathMissing: true}
	err := envtest.ReadCRDFiles(&opts)
	return opts.CRDs, err
}
