package plan_test

import (
	"bytes"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

const (
	workerRef   = "/spec/workers/machineDeployments/0/infrastructure/templateRef"
	machineSpec = "/spec/template/spec"
	bothUnknown = "cp none, web unknown/2, jobs unknown/1, spot none"
	bothRoll    = "cp none, web rollout 2, jobs rollout 1, spot none"
)

// renamed points the class at a new machine template.
func renamed(spec string) step {
	return func(w *world) {
		edit(worker, "/metadata", "{name: next, namespace: team}")(w)
		edit(worker, machineSpec, spec)(w)
		edit(class, workerRef+"/name", "next")(w)
	}
}

// copied gives the worker web its copy of the bootstrap template.
func copied(spec string) step {
	return func(w *world) {
		const name = "KubeadmConfigTemplate/shop-web"
		w.dump[name] = put(w.dump[join], "/metadata", `{name: shop-web, namespace: team, labels: {topology.cluster.x-k8s.io/owned: ""}}`)
		given(name, machineSpec, spec)(w)
	}
}

func inGroup(group string) step {
	return func(w *world) {
		for name, object := range w.dump {
			w.dump[name] = bytes.ReplaceAll(object, []byte("infrastructure.cluster.x-k8s.io"), []byte(group))
		}
	}
}

var (
	unedited   = given(worker, "/metadata/generation", "1")
	unrecorded = given(worker, "/metadata/annotations", "")
	labelled   = edit(cluster, web+"/metadata/labels/a", "b")
)

var _ = DescribeTable("the plan for a template",
	func(change []step, want, note string) {
		changes := rows(change...)
		Expect(effects(changes)).To(Equal(want))
		if notes := strings.Join(changes[1].Notes, "\n"); note == "" {
			Expect(notes).To(BeEmpty())
		} else {
			Expect(notes).To(ContainSubstring(note))
		}
	},
	Entry("a new name gets the defaults of the old", steps(unedited, renamed("{size: small}")), nothing, ""),
	Entry("unless an edit may have put them there", steps(renamed("{size: small}")), bothUnknown, "may be its provider's defaults"),
	Entry("a new name and another value", steps(unedited, renamed("{size: huge}")), bothRoll, ""),
	Entry("a field left out, with no record of the last manifest", steps(unrecorded, edit(worker, machineSpec, "{size: small}")), bothUnknown, "only leaves out fields"),
	Entry("a field left out that the last manifest set", steps(edit(worker, machineSpec, "{}")), bothRoll, ""),
	Entry("kubeadm's former defaults, spelt out", steps(edit(join, machineSpec+"/format", "cloud-config")),
		"cp none, web none, jobs none, spot in-place", ""),
	Entry("a provider in a group of its own", steps(inGroup("metal.example.com"), edit(worker, machineSpec+"/size", "huge")), bothRoll, ""),
	Entry("another kind", steps(renamed("{size: small}"), edit(worker, "/kind", "OtherTemplate"), edit(class, workerRef+"/kind", "OtherTemplate")),
		bothUnknown, "kind changes"),

	Entry("a copy with defaults is not behind", steps(copied("{verbosity: 1, format: cloud-config}"), labelled), "cp none, web in-place, jobs none, spot none", ""),
	Entry("a label sets off an edit that was waiting", steps(copied("{verbosity: 2}"), labelled), "cp none, web unknown/2, jobs none, spot none", "earlier change"),
	Entry("an edit that was waiting is undone", steps(copied("{verbosity: 4}"), t35), "cp none, web unknown/2, jobs rollout 1, spot in-place", "may only undo"),
	Entry("an edit that was waiting is overtaken", steps(copied("{verbosity: 2}"), t35), "cp none, web rollout 2, jobs rollout 1, spot in-place", ""),
	Entry("a worker that waits for an upgrade", steps(given("MachineDeployment/shop-web", machineSpec+"/version", "v1.32.0"), labelled),
		"cp none, web in-place, jobs none, spot none", "An earlier upgrade"),
)
