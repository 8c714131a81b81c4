package plan_test

import (
	"fmt"
	"maps"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

// twin gives the dump a second Cluster, "mall", which lacks the Machines of the first.
func twin(w *world) {
	for name, object := range maps.Clone(w.dump) {
		if strings.Contains(name, "/shop") {
			w.dump[name+"/twin"] = []byte(strings.ReplaceAll(string(object), `"shop`, `"mall`))
		}
	}
}

var _ = Describe("a dump", func() {
	It("keeps the members of two Clusters apart", func() {
		changes := rows(twin, given("MachineDeployment/shop-web/twin", "/status/replicas", "7"), t35)
		Expect(effects(changes)).To(Equal(
			"mall-cp none, mall-web rollout 7, mall-jobs rollout 1, mall-spot in-place, cp none, web rollout 2, jobs rollout 1, spot in-place"))
	})

	It("counts once a Machine that it holds twice", func() {
		again := func(w *world) { w.dump["again"] = w.dump["Machine/web-0"] }
		Expect(effects(rows(again, t35))).To(ContainSubstring("web rollout 2"))
	})

	It("does not count a Machine that is being deleted", func() {
		Expect(effects(rows(given("Machine/web-0", "/metadata/deletionTimestamp", lastSpring), t35))).To(ContainSubstring("web rollout 1"))
	})

	It("keeps what patches can read of a Cluster", func() {
		reading := given(class, imagePatch+"/valueFrom/template", `'{{ if and .builtin.cluster.uid .builtin.cluster.metadata.annotations.tier }}{{ .image }}{{ else }}fixed{{ end }}'`)
		Expect(effects(rows(reading, given(cluster, "/metadata/uid", "u1"), given(cluster, "/metadata/annotations", "{tier: gold}"),
			edit(cluster, "/spec/topology/variables/0/value", "edge")))).To(Equal(bothRoll))
	})

	It("minds a value of the wrong type only in an object that the plan reads", func() {
		stranger := func(w *world) {
			w.dump["stranger"] = []byte(`{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a", "labels": {"b": 1}}}`)
		}
		Expect(effects(rows(stranger, t34))).To(HavePrefix("cp rollout 3"))

		changes := rows(given(class, "/metadata/labels", "[s3cret]"), t34)
		Expect(effects(changes)).To(Equal(allUnknown))
		Expect(fmt.Sprint(changes)).To(And(ContainSubstring("a value of the wrong type"), Not(ContainSubstring("s3cret"))))
	})
})
