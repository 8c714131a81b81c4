package topology_test

import (
	. "github.com/onsi/ginkgo/v2"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/nodegate/nodegate/internal/rules/topology"
)

func template(kind, inner string) *unstructured.Unstructured {
	return overlay[unstructured.Unstructured]("{kind: " + kind + ", metadata: {name: a}, spec: {template: {" + inner + "}}}")
}

func inTemplate(kind, inner string) *topology.Input {
	return &topology.Input{Template: template(kind, inner)}
}

func naming(template topology.NamedTemplate) *topology.Input {
	template.Path = field.NewPath("spec", "infrastructure", "templateRef")
	return &topology.Input{Class: class(), Templates: []topology.NamedTemplate{template}}
}

func patching(extra, operation string) *topology.Input {
	return inClass("spec: {patches: [{name: p, " + extra + " definitions: [{selector: {matchResources: {controlPlane: true}}, jsonPatches: [{op: add, " + operation + "}]}]}]}")
}

func rendered(outcome topology.Rendered) *topology.Input {
	in := inCluster()
	in.Rendered = &outcome
	return in
}

func namedBy(text string) *clusterv1.ClusterClass {
	return class(deploymentClass("naming: {template: '" + text + "'}"))
}

const (
	atOperation = "spec.patches[0].definitions[0].jsonPatches[0]: "
	mendPatch   = `Write a valid key and a string value, for a label up to 63 letters, digits, "-", "_" and ".".`
	after2099   = `rollout: {after: "2099-01-01T00:00:00Z"`
	atSecond    = "spec.topology.workers.machineDeployments[1].name: "
	notRun      = "The naming.template of the worker's class is too involved to run here."
)

var twoWorkers = workers("machineDeployments: [{class: general, name: web-a}, {class: general, name: web-b}]")

var _ = describeRule("blueprint.template-missing",
	Entry("accepts a template that exists", naming(topology.NamedTemplate{Object: template("DevClusterTemplate", "")})),
	Entry("warns of one that does not", naming(topology.NamedTemplate{Missing: true, Problem: `template "T/a" does not exist`}),
		`warn* spec.infrastructure.templateRef: Cluster API reconciles no Cluster of this class while template "T/a" does not exist. Apply the template, or correct the reference.`),
	Entry("leaves open one that is out of sight", naming(topology.NamedTemplate{Problem: `template "T/a" cannot be read`}),
		`unchecked spec.infrastructure.templateRef: The template "T/a" cannot be read.`),
)

var _ = describeRule("blueprint.template-metadata",
	Entry("accepts the longest value", inTemplate("DevMachineTemplate", labels("a: "+letters(63)))),
	Entry("denies a longer one", inTemplate("DevMachineTemplate", labels("a: "+letters(64))),
		"deny spec.template.metadata.labels[a]: The label value has 64 bytes, and the limit is 63. Shorten it, or make it an annotation."),
	Entry("finds it through the class", naming(topology.NamedTemplate{Object: template("DevMachineTemplate", annotations("a/b/c: d"))}),
		`deny* spec.infrastructure.templateRef: In template "DevMachineTemplate/a", at spec.template.metadata.annotations[a/b/c]: `+
			`The annotation key "a/b/c" has more than one "/". Keep one, as in "example.com/name".`),
	Entry("denies the annotation that replaces a control plane without end",
		inTemplate("KubeadmControlPlaneTemplate", "spec: {machineTemplate: {"+annotations("cluster.x-k8s.io/cloned-from-name: a")+"}}"),
		"deny spec.template.spec.machineTemplate.metadata.annotations[cluster.x-k8s.io/cloned-from-name]: This annotation overwrites "+
			"the mark that shows a control plane Machine to be current, so Machines are replaced without end. Remove the annotation."),
)

var _ = describeRule("blueprint.template-node-label",
	Entry("accepts a label of your own", inTemplate("DevMachineTemplate", labels("team: web"))),
	Entry("accepts a role for control plane Machines", inTemplate("KubeadmControlPlaneTemplate", "spec: {machineTemplate: {"+labels("node-role.kubernetes.io/a: ''")+"}}")),
	Entry("warns of a role", inTemplate("DevMachineTemplate", labels("node-role.kubernetes.io/a: ''")),
		"warn spec.template.metadata.labels[node-role.kubernetes.io/a]: A template's labels reach only the object made from it, never a Machine or Node. "+
			"Set Node labels in the metadata of a control plane or worker."),
)

var _ = describeRule("blueprint.patch-metadata",
	Entry("accepts a valid label", patching("", "path: /spec/template/metadata/labels/example.com~1a, value: b")),
	Entry("leaves a conditional one to rendering", patching("enabledIf: 'false',", "path: /spec/template/metadata/labels/a, value: b c")),
	Entry("denies an invalid value", patching("", "path: /spec/template/metadata/labels/example.com~1a, value: b c"),
		"deny "+atOperation+`The patch writes an invalid label "example.com/a", so Cluster API cannot build what it patches. `+mendPatch),
	Entry("denies a number inside a whole object", patching("", "path: /spec/template, value: {metadata: {annotations: {a: 1}}}"),
		"deny "+atOperation+`The patch writes an invalid annotation "a", so Cluster API cannot build what it patches. `+mendPatch),
	Entry("only warns of a placeholder that a later operation fills",
		patching("", "path: /spec/template/metadata, value: {labels: {example.com/a: <unset>}}}, {op: replace, path: /spec/template/metadata/labels/example.com~1a, valueFrom: {variable: a}"),
		"warn "+atOperation+`The patch writes an invalid label "example.com/a", so Cluster API cannot build what it patches unless a later patch always replaces it. `+mendPatch),
	Entry("or removes", patching("", "path: /spec/template/metadata/labels/a, value: b c}, {op: remove, path: /spec/template/metadata/labels"),
		"warn "+atOperation+`The patch writes an invalid label "a", so Cluster API cannot build what it patches unless a later patch always replaces it. `+mendPatch),
	Entry("denies one whose neighbour is written later", patching("", "path: /spec/template/metadata/labels/a, value: b c}, {op: add, path: /spec/template/metadata/labels/ab, value: c"),
		"deny "+atOperation+`The patch writes an invalid label "a", so Cluster API cannot build what it patches. `+mendPatch),
	Entry("denies what rendering found", rendered(topology.Rendered{BadKeys: []topology.PatchedKey{{Kind: "T", Noun: "label", Key: "a"}}}),
		`deny* spec.topology: The class's patches give the "T" an invalid label "a", so Cluster API cannot build it. `+mendPatch),
	Entry("says when rendering failed", rendered(topology.Rendered{Problem: "It failed"}), "unchecked spec.topology: It failed."),
)

var _ = describeRule("blueprint.patch-dropped",
	Entry("accepts a neighbouring field", patching("", "path: /spec/template/spec/machineTemplate/metadataOptions, value: {}")),
	Entry("warns", patching("", "path: /spec/template/spec/machineTemplate/metadata/labels, value: {a: b}"),
		"warn "+atOperation+"Cluster API drops patches to the control plane's machineTemplate.metadata. Set it in the controlPlane.metadata of the class or the Cluster."),
)

var _ = describeRule("blueprint.worker-names-collide",
	Entry("accepts the worker's name", beside(namedBy("{{ .machineDeployment.topologyName }}"), twoWorkers)),
	Entry("accepts a random part", beside(namedBy("a-{{ .random }}"), twoWorkers)),
	Entry("accepts a name so long that it gets one", beside(namedBy(letters(64)), twoWorkers)),
	Entry("accepts a fixed name for one worker", beside(namedBy("fixed"), deployment())),
	Entry("denies a name cut short", beside(namedBy(`{{ printf "%.3s" .machineDeployment.topologyName }}`), twoWorkers),
		"deny* "+atSecond+`Workers "web-a" and "web-b" both get the MachineDeployment name "web", and overwrite each other without end. `+
			"Use the worker's topologyName or {{ .random }} in the naming.template of its class."),
	Entry("warns across Clusters", usedBy(namedBy("fixed"), cluster(deployment()), cluster(deployment(), "metadata: {name: other}")),
		`warn* spec.workers.machineDeployments[0].naming.template: The template gives a name that another worker also gets, to a worker of Cluster "team/other". `+
			"Use {{ .random }}, or the names of both the Cluster and the worker."),
	Entry("runs no loop", beside(namedBy("{{ range 1000000000000 }}{{ end }}"), deployment()), "unchecked "+atDeployment+".name: "+notRun),
	Entry("pads nothing huge", beside(namedBy(`{{ printf "%999999d" 1 }}`), deployment()), "unchecked "+atDeployment+".name: "+notRun),
)

var _ = describeRule("blueprint.strategy-discarded",
	Entry("accepts a class with the default", inCluster(deployment(after2099+"}"))),
	Entry("accepts a repeated strategy", beside(class(deploymentClass("rollout: {strategy: {type: OnDelete}}")), deployment(after2099+", strategy: {type: OnDelete}}"))),
	Entry("warns", beside(class(deploymentClass("rollout: {strategy: {type: OnDelete}}")), deployment(after2099+"}")),
		"warn* "+atDeployment+`.rollout.after: Setting only rollout.after discards the strategy of worker class "general", and the default RollingUpdate applies at once. `+
			"Repeat the class's rollout.strategy on this worker."),
	Entry("needs the class", alone(deployment(after2099+"}")),
		"unchecked "+atDeployment+`.rollout: ClusterClass "std" is needed to check that rollout.after discards no strategy.`),
)
