package manifest_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"golang.org/x/text/encoding/unicode"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/nodegate/nodegate/internal/cli/manifest"
)

const (
	header     = "apiVersion: v1\nkind: Thing\n"
	unrendered = "this looks like an unrendered template. Check the rendered output, as in `helm template . | nodegate check -f -`"
)

func thing(name string) string { return header + "metadata: {name: " + name + "}\n" }

func load(text string) manifest.Output[*manifest.Document] {
	return manifest.Load(manifest.Input{Paths: []string{"-"}, Stdin: strings.NewReader(text)})
}

// outline gives each object as name@line, then each error.
func outline(out manifest.Output[*manifest.Document]) (lines []string) {
	for _, d := range out.Values {
		lines = append(lines, fmt.Sprintf("%s@%d", d.Name, d.Line()))
	}
	for _, err := range out.Errors {
		lines = append(lines, strings.TrimPrefix(err.Error(), manifest.StdinName+":"))
	}
	return lines
}

func utf16(text string) string {
	encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

func aliasBomb() string {
	text := header + "l0: &l0 [" + strings.Repeat("x", 1000) + "]\n"
	for i := 1; i < 9; i++ {
		text += fmt.Sprintf("l%d: &l%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*l%d,", i-1), 10))
	}
	return text
}

var _ = DescribeTable("reading a stream",
	func(text string, want ...string) { Expect(outline(load(text))).To(HaveExactElements(want)) },
	Entry("an empty file", ""),
	Entry("comments and empty documents", "---\n# a\n---\n\n--- # b\n"+thing("a")+"---\n"+thing("b"), "a@6", "b@10"),
	Entry("CRLF and a BOM", "\ufeff"+strings.ReplaceAll(thing("a")+"---\n"+thing("b"), "\n", "\r\n"), "a@1", "b@5"),
	Entry("UTF-16, as PowerShell redirects", utf16(thing("a")+"---\n"+thing("b")), "a@1", "b@5"),
	Entry("a stream of JSON", `{"apiVersion":"v1","kind":"T","metadata":{"name":"a"}}`+"\n\t"+
		`{"apiVersion":"v1","kind":"T","metadata":{"name":"b\/c"}}`, "a@1", "b/c@2"),
	Entry("a typed list", "apiVersion: v1\nkind: ThingList\nitems:\n- metadata: {name: a}\n- metadata: {name: b}\n", "a@4", "b@5"),
	Entry("a broken document among good ones", thing("a")+"---\nx: 1\ny: z: 2\n---\n"+thing("b"),
		"a@1", "b@8", "6: invalid YAML: mapping values are not allowed in this context"),
	Entry("an open quote", header+"a: \"x\nb: 1\n", "3: invalid YAML: found unexpected end of stream (noticed on line 4)"),
	Entry("broken JSON", "{\"kind\":\n\"T\"\n\"a\": 1}",
		"3: invalid JSON: unexpected character. Look for a missing or extra comma, quote or bracket"),
	Entry("a template", header+"a: {{ .Values.a }}\n",
		"3: "+unrendered),
	Entry("a password that reads as an alias", header+"a: *hunter2\n",
		`3: invalid YAML: an alias refers to no anchor above it in this document. Put a value that starts with "*" in quotes`),
	Entry("a Helm condition", "{{- if .Values.on }}\n"+thing("a")+"{{- end }}\n", "1: invalid YAML: "+unrendered),
	Entry("helm template", "---\n# Source: c/templates/a.yaml\n"+thing("a")+"---\n# Source: c/templates/off.yaml\n", "a@3"),
	Entry("a List within a List", "apiVersion: v1\nkind: List\nitems:\n- apiVersion: v1\n  kind: ThingList\n  items:\n  - metadata: {name: a}\n", "a@7"),
	Entry("an empty List", "apiVersion: v1\nkind: List\nitems: []\n"),
	Entry("text that kubectl would drop", thing("a")+"...\nspec: {}\n",
		`5: invalid YAML: text follows the end of the document, and kubectl would ignore it. Mend the indentation, or put a "---" line before it`),
	Entry("a number that JSON lacks", header+"a: .inf\n", "3: this value has no form in JSON, or does not fit its tag. Put it in quotes"),
	Entry("an alias in its own anchor", header+"a: &x [*x]\n", "3: this alias is inside the value that it refers to"),
	Entry("JSON nested past the limit", strings.Repeat(`{"a":`, 20000), "1: the document is nested past the limit of 500 levels"),
	Entry("entries past the limit", header+"a: ["+strings.Repeat("1,", manifest.MaxEntries)+"]\n",
		"1: the document is over the limit of 500000 lines and entries. Split it"),
	Entry("a Markdown fence", "```yaml\n"+thing("a")+"```\n", "1: invalid YAML: this is a Markdown code fence. Remove the lines of backticks"),
	Entry("a no-break space from a web page", "apiVersion:\u00a0v1\nkind: Thing\n",
		"1: invalid YAML: a no-break space follows the colon, as in text copied from a web page. Type a plain space"),
	Entry("no kind", "apiVersion: v1\nspec: {}\n", "1: not a Kubernetes object: kind is missing"),
	Entry("aliases past the limit", aliasBomb(), "7: aliases expand the document past the limit of 4 MiB"),
	Entry("nesting past the limit", header+"a: "+strings.Repeat("[", 600)+strings.Repeat("]", 600),
		"1: the document is nested past the limit of 500 levels"),
)

var _ = It("locates a field, or the nearest parent of one that is absent", func() {
	document := load("---\n" + header + "spec:\n  terms:\n  - a: 1\n  - tags:\n      k8s.io/x: y\n").Values[0]
	term := field.NewPath("spec", "terms").Index(1)
	Expect(document.Locate(term.Child("tags").Key("k8s.io/x").String())).To(Equal(manifest.Position{Line: 8, Column: 7}))
	Expect(document.Locate(term.Child("id").String())).To(Equal(manifest.Position{Line: 7, Column: 5}))
})

var _ = It("reads a folder's manifests once each, and goes on past a file that it cannot read", func() {
	folder := GinkgoT().TempDir()
	for name, text := range map[string]string{
		"a.yaml": thing("a"), "bad.yaml": "a: b: c\n", "sub/b.YML": thing("b"),
		"values.yaml": "replicas: 1\n", "notes.txt": thing("c"), ".git/d.yaml": thing("d"),
	} {
		path := filepath.Join(folder, name)
		Expect(os.MkdirAll(filepath.Dir(path), 0o700)).To(Succeed())
		Expect(os.WriteFile(path, []byte(text), 0o600)).To(Succeed())
	}
	out := manifest.Load(manifest.Input{Paths: []string{folder + "/gone.yaml", folder, folder + "/a.yaml"}})
	Expect(outline(out)).To(HaveExactElements("a@1", "b@1",
		folder+"/gone.yaml: cannot be read: no such file or directory",
		folder+"/bad.yaml:1: invalid YAML: mapping values are not allowed in this context"))
	Expect(out.Ignored).To(ConsistOf(folder + "/values.yaml"))
})

var _ = It("locates a field of JSON, of a List's item, and one that came through a merge", func() {
	json := load(" {\"apiVersion\": \"v1\", \"kind\": \"T\", \"a\": \"\\ud83d\\ude00\",\n\t\"b\": {\"c\": 1}}").Values[0]
	Expect(json.Locate("kind")).To(Equal(manifest.Position{Line: 1, Column: 23}))
	Expect(json.Locate("b.c")).To(Equal(manifest.Position{Line: 2, Column: 8}))

	item := load("apiVersion: v1\nkind: TList\nitems:\n- spec: &s {a: 1}\n- spec: {<<: *s, b: 1, b: 2}\n").Values[1]
	Expect(item.Locate("spec.a")).To(Equal(manifest.Position{Line: 4, Column: 13}))
	Expect(item.Duplicates()).To(ConsistOf(field.NewPath("spec", "b")))
})

var _ = It("refuses a file of too many documents before it reads one", func() {
	path := filepath.Join(GinkgoT().TempDir(), "many.yaml")
	Expect(os.WriteFile(path, []byte(thing("a")+strings.Repeat("---\n", manifest.MaxDocumentsPerFile+10)), 0o600)).To(Succeed())
	Expect(outline(manifest.Load(manifest.Input{Paths: []string{path}}))).
		To(ConsistOf(path + ": the file is over the limit of 200000 documents. Split it"))
})
