package webhooks

import (
	"context"
	"fmt"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	admissionv1 "k8s.io/api/admission/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/version"
	"pgregory.net/rapid"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/policy"
	"github.com/nodegate/nodegate/test/controlplane"
)

// some draws one option of each list, and joins those that are not empty as flow YAML.
func some(t *rapid.T, lists ...[]string) string {
	var fields []string
	for _, options := range lists {
		if field := rapid.SampledFrom(options).Draw(t, "field"); field != "" {
			fields = append(fields, field)
		}
	}
	return strings.Join(fields, ", ")
}

var anyPolicySpec = rapid.Custom(func(t *rapid.T) string {
	return some(t,
		[]string{"", "mode: warn", "mode: audit", "mode: deny"},
		[]string{`match: {names: ["drawn-*"]}`, `match: {names: ["drawn-1*", "drawn-*2"]}`},
		[]string{"tags: {required: [{key: team, values: [web]}]}", `tags: {forbidden: ["tmp*"]}`, ""},
		[]string{"amis: {owners: [self]}", "amis: {families: [AL2023]}", "amis: {requirePinned: true}", ""},
		[]string{"requireEncryptedVolumes: true", "requireIMDSv2: true", "forbidPublicAddresses: true"},
		[]string{"requiredTopologyLabels: [{key: team}]", ""},
		[]string{"", `custom: [{name: hops, kinds: [EC2NodeClass, LaunchClass], message: m, expression: "object.spec.metadataOptions.httpPutResponseHopLimit > 1"}]`,
			`custom: [{name: fails, message: m, expression: "object.metadata.labels.absent == ''"}]`,
			`custom: [{name: workers, kinds: [Cluster, ClusterClass], message: m, expression: "object.metadata.namespace != 'default'"}]`},
		[]string{"", "modes: {ami.floating: deny}", `modes: {"tags.*": warn, metadata.tokens-optional: off}`, `modes: {"ami.*": audit}`},
		[]string{"", `exceptions: [{names: ["*3", "*4"], rules: ["*"], reason: r, expires: "2999-01-01"}]`, `exceptions: [{names: ["*"], rules: ["*"], reason: r, expires: "2001-01-01"}]`},
	)
})

func anyObject(name string) *rapid.Generator[string] {
	return rapid.Custom(func(t *rapid.T) string {
		kind := rapid.SampledFrom([]string{"EC2NodeClass", "LaunchClass", "Cluster", "EC2NodeClass", "LaunchClass", "ClusterClass"}).Draw(t, "kind")
		switch kind {
		case "Cluster":
			return cluster{name: name}.String()
		case "ClusterClass":
			return clusterClass(name, "")
		}
		return nodeClass{kind: kind, name: name, alias: some(t, []string{"al2023@v20250915", "al2023@latest", "bottlerocket@v1.49.0"}), spec: some(t,
			[]string{"", "tags: {team: web}", "tags: {team: data, tmp: x}", `tags: {"aws:team": web}`},
			[]string{"", "metadataOptions: {httpTokens: optional}", "metadataOptions: {httpPutResponseHopLimit: 2}"},
			[]string{"", "associatePublicIPAddress: false", "associatePublicIPAddress: true"},
			[]string{"", "blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: 50Gi}}]",
				"blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: 50Gi, volumeType: gp2, throughput: 500, encrypted: true}}]"},
		)}.String()
	})
}

// said words findings as admission does. The rules on blueprints read other objects, and are left out.
func said(findings []v1alpha1.Finding) (lines []string) {
	for _, f := range findings {
		if (f.Severity == "deny" || f.Severity == "warn") && !strings.HasPrefix(f.Rule, "blueprint.") {
			lines = append(lines, fmt.Sprintf("%s %s: %s (nodegate %s)", f.Severity, f.Field, f.Message, f.Rule))
		}
	}
	return lines
}

// saidAtAdmission sends the object as the API server stored it, as a create.
func saidAtAdmission(set *policy.Set, object *unstructured.Unstructured) (lines []string) {
	gvk := object.GroupVersionKind()
	path := strings.ToLower("/validate-" + strings.ReplaceAll(gvk.Group, ".", "-") + "-" + gvk.Version + "-" + gvk.Kind)
	webhook := handlers(fake.NewClientBuilder().WithScheme(cp.Scheme).Build(), Options{
		KubernetesVersion: func() *version.Version { return version.MajorMinor(1, 34) },
		Policies:          func(context.Context) (*policy.Set, error) { return set, nil },
	})[path]
	var answer admissionv1.AdmissionReview
	Expect(json.Unmarshal(post(webhook, review(gvk.Group, gvk.Version, gvk.Kind, "CREATE", string(mustMarshal(object.Object)))).Body.Bytes(), &answer)).To(Succeed())
	for _, warning := range answer.Response.Warnings {
		lines = append(lines, "warn "+warning)
	}
	if !answer.Response.Allowed {
		for _, cause := range answer.Response.Result.Details.Causes {
			lines = append(lines, "deny "+cause.Field+": "+strings.TrimPrefix(cause.Message, "Forbidden: "))
		}
	}
	return slices.DeleteFunc(lines, func(line string) bool { return strings.Contains(line, "(nodegate blueprint.") })
}

func saidInReport(ctx context.Context, object *unstructured.Unstructured) ([]string, error) {
	report := &unstructured.Unstructured{}
	report.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind(map[string]string{
		"EC2NodeClass": "NodeClassReport", "LaunchClass": "LaunchClass", "Cluster": "TopologyReport", "ClusterClass": "BlueprintReport",
	}[object.GetKind()]))
	if err := cp.Client.Get(ctx, client.ObjectKeyFromObject(object), report); err != nil {
		return nil, err
	}
	var audit v1alpha1.Audit
	err := json.Unmarshal(mustMarshal(report.Object["status"]), &audit)
	return said(audit.Findings), err
}

var _ = It("under any NodePolicies, the webhook, the audit and check say the same of any object", func(ctx context.Context) {
	var objects []*unstructured.Unstructured
	var manifests []string
	for seed := range 24 {
		manifests = append(manifests, anyObject(fmt.Sprint("drawn-", seed)).Example(seed))
		parsed, err := controlplane.Objects(manifests[seed])
		Expect(err).NotTo(HaveOccurred())
		object := parsed[0]
		object.SetNamespace("default")
		// A restore gets past the built-in rules, so that the audit has their denials to show.
		object.SetLabels(map[string]string{"velero.io/restore-name": "test"})
		Expect(cp.Client.Create(ctx, object)).To(Succeed())
		DeferCleanup(func(ctx context.Context) error { return cp.Client.Delete(ctx, object) })
		Expect(cp.Client.Patch(ctx, object, client.RawPatch(types.MergePatchType, []byte(`{"metadata":{"labels":null}}`)))).To(Succeed())
		objects = append(objects, object)
	}
	DeferCleanup(repealAll)

	exercised := sets.New[string]()
	for round := range 12 {
		var written []string
		var compiled []*policy.Policy
		for i, name := range []string{"first", "second"} {
			written = append(written, nodePolicy(name, anyPolicySpec.Example(2*round+i)))
			source := &v1alpha1.NodePolicy{}
			Expect(json.Unmarshal(asJSON(written[i]), source)).To(Succeed())
			compiled = append(compiled, policy.Compile(source))
		}
		policies := strings.Join(written, "---\n")
		Expect(apply(policies)).To(beAdmitted())
		var checked struct {
			Results []v1alpha1.Audit `json:"results"`
		}
		output := checkUnder(policies, strings.Join(manifests, "---\n"), "-o", "json").Output
		Expect(json.Unmarshal([]byte(output), &checked)).To(Succeed(), output)
		Expect(checked.Results).To(HaveLen(len(objects)))

		for i, object := range objects {
			want := said(checked.Results[i].Findings)
			Expect(saidAtAdmission(policy.NewSet(compiled...), object)).To(ConsistOf(want), policies+manifests[i])
			Eventually(saidInReport).WithArguments(ctx, object).Should(ConsistOf(want), policies+manifests[i])
			for _, f := range checked.Results[i].Findings {
				exercised.Insert(f.Rule)
			}
		}
	}
	Expect(sets.List(exercised)).To(ContainElements("policy.required-tags", "policy.forbidden-tags", "policy.ami-owner", "policy.ami-family", "policy.ami-pinned",
		"policy.encrypted-volumes", "policy.imdsv2", "policy.public-addresses", "policy.topology-labels", "custom.hops", "custom.fails", "custom.workers", "tags.reserved-prefix"))
})
