package topology_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
)

const (
	badCharacter = ` has a character that Kubernetes does not allow there. Use letters, digits, "-", "_" and ".", with a letter or digit at each end`
	useDNSName   = `Use up to 63 lower-case letters, digits, "-" and ".", with a letter or digit at each end and around each ".".`
)

func variable(schema string) string {
	return "spec: {variables: [{name: size, schema: {openAPIV3Schema: " + schema + "}}]}"
}

var _ = describeRule("topology.label-key",
	Entry("accepts the longest key", inCluster(deployment(labels(strings.Repeat(letters(62)+".", 4)+"a/"+letters(63)+": x")))),
	Entry("refuses a space", inCluster(deployment(labels("cost centre: x"))),
		"deny "+atDeployment+`.metadata.labels[cost centre]: The label key "cost centre"`+badCharacter+"."),
	Entry("refuses two slashes in a class", inClass(classControlPlane(labels("a/b/c: x"))),
		"deny "+atClassControlPlane+`.labels[a/b/c]: The label key "a/b/c" has more than one "/". Keep one, as in "example.com/name".`),
	Entry("refuses capitals in the prefix", inCluster(pool(labels("Example.com/a: x"))),
		"deny "+atPool+`.metadata.labels[Example.com/a]: The label key "Example.com/a" has a prefix that is not a DNS subdomain. `+
			`Use up to 253 lower-case letters, digits, "-" and ".", as in "example.com/name".`),
	Entry("refuses a prefix alone", inCluster(labels("example.com/: x")),
		`deny metadata.labels[example.com/]: The label key "example.com/" has no name. Add one, as in "example.com/name".`),
	Entry("refuses a name of 64 bytes", inCluster(labels(letters(64)+": x")),
		"deny metadata.labels["+letters(64)+`]: The label key "`+letters(64)+`" has a name of 64 bytes, and the limit is 63. Shorten it.`),
	Entry("escapes control characters", inCluster(labels(`"a\n\e[2J": x`)),
		`deny metadata.labels[a\n\x1b[2J]: The label key "a\n\x1b[2J"`+badCharacter+"."),
	Entry("looks into a variable's schema", inClass(variable("{properties: {disks: {items: {x-metadata: {labels: {a b: x}}}}}}")),
		`deny spec.variables[0].schema.openAPIV3Schema.properties[disks].items.x-metadata.labels[a b]: The label key "a b"`+badCharacter+"."),
	Entry("looks into a variable's old metadata", inClass("spec: {variables: [{name: size, deprecatedV1Beta1Metadata: {labels: {a b: x}}}]}"),
		`deny spec.variables[0].deprecatedV1Beta1Metadata.labels[a b]: The label key "a b"`+badCharacter+"."),
	Entry("stops in a schema of great depth", inClass(variable(strings.Repeat("{items: ", 100)+"{}"+strings.Repeat("}", 100))),
		"unchecked spec.variables[0].schema.openAPIV3Schema"+strings.Repeat(".items", 63)+": The schema is nested too deeply to check its metadata."),
)

var _ = describeRule("topology.annotation-key",
	Entry("accepts capitals in the prefix, and any value", inCluster(deployment(annotations(`Example.com/Note: "free text: @ / ü"`)))),
	Entry("refuses a colon", inClass(deploymentClass(annotations(`"team:name": x`))),
		"deny "+atDeploymentClass+`.metadata.annotations[team:name]: The annotation key "team:name"`+badCharacter+"."),
	Entry("looks into a variable's schema", inClass(variable("{additionalProperties: {x-metadata: {annotations: {a b: x}}}}")),
		`deny spec.variables[0].schema.openAPIV3Schema.additionalProperties.x-metadata.annotations[a b]: The annotation key "a b"`+badCharacter+"."),
)

var _ = describeRule("topology.label-value",
	Entry("accepts none and 63 bytes", inCluster(controlPlane(labels(`a: "", b: `+letters(63))))),
	Entry("refuses 64 bytes", inCluster(controlPlane(labels("a: "+letters(64)))),
		"deny "+atControlPlane+".labels[a]: The label value has 64 bytes, and the limit is 63. Shorten it, or make it an annotation."),
	Entry("refuses an address on a pool", inCluster(pool(labels("owner: ops@example.com"))),
		"deny "+atPool+`.metadata.labels[owner]: The label value "ops@example.com"`+badCharacter+", or make it an annotation."),
)

var _ = describeRule("topology.cluster-name",
	Entry("accepts 63 bytes", inCluster("metadata: {name: "+letters(63)+"}")),
	Entry("accepts a name yet to be generated", inCluster(`metadata: {name: "", generateName: shop-}`)),
	Entry("refuses 64 bytes", inCluster("metadata: {name: "+letters(64)+"}"),
		`deny metadata.name: Cluster API labels every object with the Cluster's name, and "`+letters(64)+`" cannot be a label value. `+useDNSName),
)
