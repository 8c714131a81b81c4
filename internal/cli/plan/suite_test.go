package plan_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"github.com/nodegate/nodegate/internal/cli/manifest"
	"github.com/nodegate/nodegate/internal/cli/plan"
	"github.com/nodegate/nodegate/internal/impact"
	"github.com/nodegate/nodegate/internal/policy"
)

func TestPlan(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Plan")
}

// world is a dump and a change to it, as JSON by kind/name.
type world struct {
	dump, change map[string][]byte
	policies     *policy.Set
}

type step func(*world)

func input(text string) manifest.Input {
	return manifest.Input{Paths: []string{"-"}, Stdin: strings.NewReader(text)}
}

func load(text string) []*manifest.Document {
	loaded := manifest.Load(input(text))
	Expect(loaded.Errors).To(BeEmpty())
	return loaded.Values
}

// The first control plane machine is older than the Cluster's initialisation, and web-1 is younger than its set.
func machines() string {
	var text strings.Builder
	add := func(kind, name, created, labels string) {
		fmt.Fprintf(&text, `---
apiVersion: cluster.x-k8s.io/v1beta2
kind: %s
metadata: {name: %s, namespace: team, creationTimestamp: "%sT00:00:00Z", labels: {%s}}
spec: {clusterName: shop}
`, kind, name, created, labels)
	}
	for i, created := range []string{"2024-01-01", "2024-01-03", "2024-09-01"} {
		add("Machine", fmt.Sprint("cp-", i), created, `cluster.x-k8s.io/control-plane: ""`)
	}
	for worker, ages := range map[string][]string{"web": {"2024-01-03", "2024-09-01"}, "jobs": {"2024-01-03"}} {
		add("MachineSet", worker, ages[0], "")
		for i, created := range ages {
			add("Machine", fmt.Sprint(worker, "-", i), created, "cluster.x-k8s.io/set-name: "+worker+", topology.cluster.x-k8s.io/deployment-name: "+worker)
		}
	}
	return text.String()
}

func planned(steps ...step) (*plan.Report, error) {
	settled, err := os.ReadFile("testdata/dump.yaml")
	Expect(err).NotTo(HaveOccurred())
	w := &world{dump: map[string][]byte{}, change: map[string][]byte{}}
	for _, document := range load(string(settled) + machines()) {
		w.dump[document.Kind+"/"+document.Name] = document.JSON()
	}
	for _, step := range steps {
		step(w)
	}
	stream := func(objects map[string][]byte) string {
		var text strings.Builder
		for _, object := range objects {
			fmt.Fprintf(&text, "---\n%s\n", object)
		}
		return text.String()
	}
	dump, errs := plan.LoadDump(input(stream(w.dump)), nil)
	Expect(errs).To(BeEmpty())
	return plan.Run(context.Background(), dump, load(stream(w.change)), plan.Options{Namespace: dump.Namespace(), Policies: w.policies})
}

func rows(steps ...step) []impact.Change {
	report, err := planned(steps...)
	Expect(err).NotTo(HaveOccurred())
	return report.Changes
}

// effects writes a plan as "cp rollout 3, web none", with the bound after a slash.
func effects(changes []impact.Change) string {
	var words []string
	for _, c := range changes {
		word := strings.TrimPrefix(c.Name, "shop-") + " " + string(c.Effect)
		if c.Replaced > 0 {
			word += fmt.Sprint(" ", c.Replaced)
		}
		if c.AtMost > 0 {
			word += fmt.Sprint("/", c.AtMost)
		}
		words = append(words, word)
	}
	return strings.Join(words, ", ")
}

// put sets the YAML value at a JSON pointer. An empty value removes it.
func put(object []byte, pointer, value string) []byte {
	operation := map[string]any{"op": "remove", "path": pointer}
	if value != "" {
		encoded, err := yaml.YAMLToJSON([]byte(value))
		Expect(err).NotTo(HaveOccurred())
		operation["op"], operation["value"] = "add", json.RawMessage(encoded)
	}
	encoded, err := json.Marshal([]any{operation})
	Expect(err).NotTo(HaveOccurred())
	patch, err := jsonpatch.DecodePatch(encoded)
	Expect(err).NotTo(HaveOccurred())
	options := jsonpatch.NewApplyOptions()
	options.EnsurePathExistsOnAdd = true
	object, err = patch.ApplyWithOptions(object, options)
	Expect(err).NotTo(HaveOccurred())
	return object
}

func edit(object, pointer, value string) step {
	return func(w *world) {
		if w.change[object] == nil {
			w.change[object] = w.dump[object]
		}
		w.change[object] = put(w.change[object], pointer, value)
	}
}

func given(object, pointer, value string) step {
	return func(w *world) { w.dump[object] = put(w.dump[object], pointer, value) }
}

func lacking(objects ...string) step {
	return func(w *world) {
		for _, object := range objects {
			Expect(w.dump).To(HaveKey(object))
			delete(w.dump, object)
		}
	}
}

const (
	cluster      = "Cluster/shop"
	class        = "ClusterClass/std"
	kubeadm      = "KubeadmControlPlaneTemplate/kubeadm"
	join         = "KubeadmConfigTemplate/join"
	worker       = "GenericInfrastructureMachineTemplate/worker"
	controlPlane = "/spec/topology/controlPlane"
	web          = "/spec/topology/workers/machineDeployments/0"
	jobs         = "/spec/topology/workers/machineDeployments/1"
	spot         = "/spec/topology/workers/machinePools/0"
	config       = "/spec/template/spec/kubeadmConfigSpec"
	imagePatch   = "/spec/patches/0/definitions/0/jsonPatches/0"
)
