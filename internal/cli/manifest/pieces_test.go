package manifest_test

import (
	"encoding/json"
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"github.com/nodegate/nodegate/internal/cli/manifest"
)

var _ = DescribeTable("a List as kubectl prints it may pass the limit of a document",
	func(render func(any) ([]byte, error), opener string) {
		const itemBytes = 400 << 10
		items := make([]any, manifest.MaxDocumentBytes/itemBytes+2)
		for i := range items {
			items[i] = map[string]any{
				"apiVersion": "v1", "kind": "Thing", "metadata": map[string]string{"name": fmt.Sprint("n", i)},
				"data": strings.Repeat("x", itemBytes) + "\n\n- no item,\n",
			}
		}
		list, err := render(map[string]any{"apiVersion": "v1", "items": items, "kind": "List"})
		Expect(err).NotTo(HaveOccurred())
		var lines []int
		for i, line := range strings.Split(string(list), "\n") {
			if line == opener {
				lines = append(lines, i+1)
			}
		}

		out := load(string(list) + "\n---\n" + thing("next"))
		Expect(out.Errors).To(BeEmpty())
		Expect(out.Values).To(HaveLen(len(items) + 1))
		for i, line := range lines {
			Expect(out.Values[i]).To(And(HaveField("Name", fmt.Sprint("n", i)), HaveField("Line()", line)))
			Expect(string(out.Values[i].JSON())).To(ContainSubstring(`x\n\n- no item,\n"`))
		}
		Expect(lines).To(HaveLen(len(items)))
	},
	Entry("in YAML", yaml.Marshal, "- apiVersion: v1"),
	Entry("in JSON", func(list any) ([]byte, error) { return json.MarshalIndent(list, "", "    ") }, "        {"),
)

var _ = It("takes no other list of a long List for its items", func() {
	out := load("apiVersion: v1\nitems:\n- {apiVersion: v1, kind: Thing, data: " + strings.Repeat("x", 2<<20) + "}\nkind: List\nother:\n- a\n- b\n")
	Expect(out.Errors).To(BeEmpty())
	Expect(out.Values).To(HaveLen(1))
})
