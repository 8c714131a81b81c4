package topology_test

import (
	"errors"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/exp/topology/scope"

	"github.com/nodegate/nodegate/internal/kinds"
	"github.com/nodegate/nodegate/internal/topology"
)

const (
	standard             = "ClusterClass/standard"
	networkTemplate      = "GenericInfrastructureClusterTemplate/network"
	controlPlaneTemplate = "KubeadmControlPlaneTemplate/control-plane"
	machineTemplate      = "GenericInfrastructureMachineTemplate/machine"
	bootstrapTemplate    = "KubeadmConfigTemplate/bootstrap"
	poolTemplate         = "GenericInfrastructureMachinePoolTemplate/pool"

	noWorkers       = "spec: {workers: null}"
	bare            = "spec: {workers: null, controlPlane: {machineInfrastructure: null}}"
	onlyDeployments = "spec: {workers: {machinePools: null}, controlPlane: {machineInfrastructure: null}}"
	onlyPools       = "spec: {workers: {machineDeployments: null}, controlPlane: {machineInfrastructure: null}}"
)

var forbidden = apierrors.NewForbidden(schema.GroupResource{}, "", errors.New("no"))

var _ = Describe("resolving a class", func() {
	var f *fixture
	BeforeEach(func() { f = newFixture() })
	resolve := func() (*scope.ClusterBlueprint, error) { return topology.ResolveBlueprint(ctx, f.reader(), f.class()) }
	absent := func(holder, template string) string {
		return "spec." + holder + `.templateRef: template "` + template + `" does not exist`
	}

	DescribeTable("fails, with no partial result",
		func(patch string, removed []string, want string) {
			f.edit(standard, patch).remove(removed...)
			blueprint, err := resolve()
			Expect(err).To(MatchError(want))
			Expect(blueprint).To(BeNil())
		},
		Entry("B1", "spec: {infrastructure: null}", nil, "spec.infrastructure.templateRef: no template is named"),
		Entry("B2", bare, []string{networkTemplate}, absent("infrastructure", networkTemplate)),
		Entry("B3", "spec: {controlPlane: null}", nil, "spec.controlPlane.templateRef: no template is named"),
		Entry("B4", bare, []string{controlPlaneTemplate}, absent("controlPlane", controlPlaneTemplate)),
		Entry("B7", noWorkers, []string{machineTemplate}, absent("controlPlane.machineInfrastructure", machineTemplate)),
		Entry("B9", onlyDeployments, []string{bootstrapTemplate}, absent("workers.machineDeployments[0].bootstrap", bootstrapTemplate)),
		Entry("B10", onlyDeployments, []string{machineTemplate}, absent("workers.machineDeployments[0].infrastructure", machineTemplate)),
		Entry("B13", onlyPools, []string{bootstrapTemplate}, absent("workers.machinePools[0].bootstrap", bootstrapTemplate)),
		Entry("B14", onlyPools, []string{poolTemplate}, absent("workers.machinePools[0].infrastructure", poolTemplate)),
		Entry("naming every missing reference", "{}", []string{networkTemplate, bootstrapTemplate},
			absent("infrastructure", networkTemplate)+"; "+absent("workers.machineDeployments[0].bootstrap", bootstrapTemplate)+"; "+
				absent("workers.machinePools[0].bootstrap", bootstrapTemplate)),
		Entry("for a malformed apiVersion", "spec: {infrastructure: {templateRef: {apiVersion: a/b/c}}}", nil,
			`spec.infrastructure.templateRef: template "`+networkTemplate+`" is of a kind that the cluster does not serve at "a/b/c"`),
	)

	DescribeTable("tells what is absent from what it cannot see",
		func(refusal error, reason string, missing bool) {
			f.refusals["KubeadmControlPlaneTemplate"] = refusal
			template := topology.ResolveTemplates(ctx, f.reader(), f.class())[1]
			Expect(template.Reason).To(Equal(reason))
			Expect(template.Missing()).To(Equal(missing))
			Expect(resolve()).Error().To(MatchError(refusal))
		},
		Entry(nil, kinds.ErrNotInstalled, "UnknownKind", true),
		Entry(nil, kinds.ErrNotSynced, "NotListed", false),
		Entry(nil, forbidden, "Forbidden", false),
		Entry(nil, errors.New("connection reset"), "ReadFailed", false),
	)

	DescribeTable("succeeds",
		func(patch string, complete func(*scope.ClusterBlueprint)) {
			f.edit(standard, patch)
			got := must(resolve())
			want := &scope.ClusterBlueprint{
				ClusterClass:                  f.class(),
				InfrastructureClusterTemplate: f.find(networkTemplate),
				ControlPlane:                  &scope.ControlPlaneBlueprint{Template: f.find(controlPlaneTemplate)},
				MachineDeployments:            map[string]*scope.MachineDeploymentBlueprint{},
				MachinePools:                  map[string]*scope.MachinePoolBlueprint{},
			}
			complete(want)
			Expect(got).To(Equal(want))
		},
		Entry("B5", bare, func(*scope.ClusterBlueprint) {}),
		Entry("B6", noWorkers, func(b *scope.ClusterBlueprint) {
			b.ControlPlane.InfrastructureMachineTemplate = f.find(machineTemplate)
		}),
		Entry("B8", onlyDeployments, func(b *scope.ClusterBlueprint) {
			general := &scope.MachineDeploymentBlueprint{
				Metadata: classMetadata, BootstrapTemplate: f.find(bootstrapTemplate), InfrastructureMachineTemplate: f.find(machineTemplate),
			}
			general.HealthCheck.Checks.NodeStartupTimeoutSeconds = new(int32(600))
			b.MachineDeployments["general"] = general
		}),
		Entry("B11", "spec: {workers: null, controlPlane: {healthCheck: {checks: {nodeStartupTimeoutSeconds: 90}}}}", func(b *scope.ClusterBlueprint) {
			b.ControlPlane.InfrastructureMachineTemplate = f.find(machineTemplate)
			b.ControlPlane.HealthCheck.Checks.NodeStartupTimeoutSeconds = new(int32(90))
		}),
		Entry("B12", onlyPools, func(b *scope.ClusterBlueprint) {
			b.MachinePools["elastic"] = &scope.MachinePoolBlueprint{
				Metadata: classMetadata, BootstrapTemplate: f.find(bootstrapTemplate), InfrastructureMachinePoolTemplate: f.find(poolTemplate),
			}
		}),
	)
})

var classMetadata = clusterv1.ObjectMeta{
	Labels:      map[string]string{"class": "a", "from": "class"},
	Annotations: map[string]string{"class": "a", "from": "class"},
}
