package manifest_test

import (
	"encoding/json"
	"errors"
	"io"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"
)

// asKubectlReads is the pipeline of kubectl's resource builder.
func asKubectlReads(text string) (objects []string, err error) {
	add := func(object runtime.Object) error {
		encoded, err := json.Marshal(object)
		objects = append(objects, string(encoded))
		return err
	}
	for decoder := utilyaml.NewYAMLOrJSONDecoder(strings.NewReader(text), 4096); err == nil; {
		var raw runtime.RawExtension
		if err = decoder.Decode(&raw); err != nil || len(raw.Raw) == 0 {
			continue
		}
		var object runtime.Object
		object, _, err = unstructured.UnstructuredJSONScheme.Decode(raw.Raw, nil, nil)
		if list, ok := object.(*unstructured.UnstructuredList); ok {
			err = list.EachListItem(add)
		} else if err == nil {
			err = add(object)
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return objects, err
}

func drawObject(t *rapid.T) string {
	quoted, _ := json.Marshal(rapid.StringOf(rapid.RuneFrom([]rune("a1 -:#&*{\"\\\n\té😀"))).Draw(t, "text"))
	return thing("a") + rapid.SampledFrom(quirks).Draw(t, "quirk") + "z: " + string(quoted) + "\n" +
		rapid.SampledFrom([]string{"", "# end\n", "s: |+\n  x\n  ---\n\n", "s: >\n  x", "s: .nan\n", "s: [\n"}).Draw(t, "ending")
}

func drawStream(t *rapid.T) string {
	asJSON := rapid.Bool().Draw(t, "json")
	var text strings.Builder
	for range rapid.IntRange(0, 4).Draw(t, "documents") {
		document := drawObject(t)
		if rapid.Bool().Draw(t, "list") {
			document = "apiVersion: v1\nkind: ThingList\nitems:\n- metadata: {name: untyped}\n- " + strings.ReplaceAll(document, "\n", "\n  ")
		}
		if encoded, err := yaml.YAMLToJSON([]byte(document)); !asJSON {
			text.WriteString(rapid.SampledFrom([]string{"\n---\n", "\n--- # x\n", "\n---\n---\n", "\n---\n# x\n---  \n"}).Draw(t, "gap") + document)
		} else if err == nil {
			text.WriteString(`{"n": 1, "n": 3e3, ` + string(encoded[1:]) + rapid.SampledFrom([]string{"", "\n", " \t"}).Draw(t, "gap"))
		}
	}
	return strings.ReplaceAll(text.String(), "\n", rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "newline"))
}

var _ = It("gives the objects that kubectl's reader gives, and refuses what it refuses", func() {
	streams := rapid.Custom(drawStream)
	compared := 0
	for seed := range 1500 {
		text := streams.Example(seed)
		want, err := asKubectlReads(text)
		out := load(text)
		if err != nil {
			Expect(out.Errors).NotTo(BeEmpty(), text)
			continue
		}
		Expect(out.Errors).To(BeEmpty(), text)
		Expect(out.Values).To(HaveLen(len(want)), text)
		for i, document := range out.Values {
			Expect(document.JSON()).To(MatchJSON(want[i]), text)
			compared++
		}
	}
	Expect(compared).To(BeNumerically(">", 1000))
})
