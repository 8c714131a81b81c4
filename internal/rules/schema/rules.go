// Package schema stands in for the API server where there is none. It decodes
// a manifest and reports what a cluster would refuse before any webhook is called.
package schema

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/nodegate/nodegate/internal/rules"
)

// Rules describes every finding of this package, in the order of the manual.
var Rules = []rules.Description{unknownField, wrongType, duplicateKey, metadata, unknownKind, apiVersion}

var (
	unknownField = rules.Description{
		ID: "schema.unknown-field", Severity: rules.Deny,
		Doc: "A field is not in the kind's schema, so kubectl refuses the object or the API server drops the field. " +
			"In the spec of a Karpenter or Cluster API kind it only warns, since the cluster's CRD may be newer, " +
			"unless it is plainly misspelt or indented one level off.",
	}
	wrongType = rules.Description{
		ID: "schema.wrong-type", Severity: rules.Deny,
		Doc: "A value has the wrong type. In YAML, an unquoted `123`, `true`, `yes` or `on` is not a string.",
	}
	duplicateKey = rules.Description{
		ID: "schema.duplicate-key", Severity: rules.Warn,
		Doc: "A key is written twice in one map. kubectl keeps the last value and drops the other without a word.",
	}
	metadata = rules.Description{
		ID: "schema.metadata", Severity: rules.Deny,
		Doc: "The object has no name, or the API server refuses its name, namespace, labels or annotations.",
	}
	unknownKind = rules.Description{
		ID: "schema.kind", Severity: rules.Deny,
		Doc: "The kind or its API group is a misspelling of one that nodegate guards, so no cluster serves it.",
	}
	apiVersion = rules.Description{
		ID: "schema.api-version", Severity: rules.Warn,
		Doc: "A guarded kind is written in a deprecated, retired or unknown API version. Cluster API's `v1beta1` is converted and checked. " +
			"No rule is run on any other.",
	}
)

func finding(rule rules.Description, path *field.Path, problem, fix string) rules.Finding {
	return rules.Finding{Rule: rule.ID, Severity: rule.Severity, Path: path, Problem: problem, Fix: fix}
}

// DuplicateKey reports a key that the manifest's text holds twice.
func DuplicateKey(path *field.Path) rules.Finding {
	return finding(duplicateKey, path, "This key is written twice, and only the last value counts", "Remove one, or merge the two")
}

// Converted reports an object that was checked after conversion from a deprecated version.
func Converted(from, to string) rules.Finding {
	return finding(apiVersion, field.NewPath("apiVersion"),
		from+" is deprecated. The object was converted, and findings name the fields of "+to, "Write it as "+to)
}
