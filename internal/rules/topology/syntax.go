package topology

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/nodegate/nodegate/internal/rules"
)

const (
	// maxNameLength limits a label value, the name part of a key, and a worker's name.
	maxNameLength = content.LabelValueMaxLength
	useNameChars  = `Use letters, digits, "-", "_" and ".", with a letter or digit at each end`
)

var labelKey = rules.Rule[Input]{
	ID:       "topology.label-key",
	Severity: rules.Deny,
	Doc: "A label key that Kubernetes refuses: on the object itself, a control plane, a worker, a worker class or a variable. " +
		"A key is a name of up to 63 characters, after an optional lower-case DNS subdomain and `/`.",
	Check: eachEntryAnywhere(checkLabelKey),
}

func checkLabelKey(_ *Input, e entry) *rules.Finding {
	if !e.isLabel {
		return nil
	}
	return checkKey(e, e.key)
}

var annotationKey = rules.Rule[Input]{
	ID:       "topology.annotation-key",
	Severity: rules.Deny,
	Doc:      "An annotation key that Kubernetes refuses. The syntax is that of a label key, except that the prefix may have capitals.",
	Check:    eachEntryAnywhere(checkAnnotationKey),
}

func checkAnnotationKey(_ *Input, e entry) *rules.Finding {
	if e.isLabel {
		return nil
	}
	return checkKey(e, strings.ToLower(e.key))
}

// checkKey leaves the verdict to apimachinery, and only words the cause: its own text is mostly a regular expression.
func checkKey(e entry, key string) *rules.Finding {
	if len(content.IsLabelKey(key)) == 0 {
		return nil
	}
	prefix, name, prefixed := strings.Cut(key, "/")
	if !prefixed {
		name = key
	}
	the := "The " + e.noun() + " key " + rules.Quote(e.key)
	switch {
	case strings.Contains(name, "/"):
		return e.deny(the+` has more than one "/"`, `Keep one, as in "example.com/name"`)
	case prefixed && len(content.IsDNS1123Subdomain(prefix)) > 0:
		return e.deny(the+" has a prefix that is not a DNS subdomain",
			`Use up to 253 lower-case letters, digits, "-" and ".", as in "example.com/name"`)
	case name == "":
		return e.deny(the+" has no name", `Add one, as in "example.com/name"`)
	case len(name) > maxNameLength:
		return e.deny(fmt.Sprintf("%s has a name of %d bytes, and the limit is %d", the, len(name), maxNameLength), "Shorten it")
	default:
		return e.deny(the+" has a character that Kubernetes does not allow there", useNameChars)
	}
}

var labelValue = rules.Rule[Input]{
	ID:       "topology.label-value",
	Severity: rules.Deny,
	Doc: "A label value that Kubernetes refuses. A value is empty, or up to 63 letters, digits, `-`, `_` and `.`, " +
		"with a letter or digit at each end.",
	Check: eachEntryAnywhere(checkLabelValue),
}

func checkLabelValue(_ *Input, e entry) *rules.Finding {
	if !e.isLabel || len(content.IsLabelValue(e.value)) == 0 {
		return nil
	}
	const orMove = ", or make it an annotation"
	if len(e.value) <= maxNameLength {
		return e.deny("The label value "+rules.Quote(e.value)+" has a character that Kubernetes does not allow there", useNameChars+orMove)
	}
	f := e.deny(fmt.Sprintf("The label value has %d bytes, and the limit is %d", len(e.value), maxNameLength), "Shorten it"+orMove)
	f.Excess = len(e.value) - maxNameLength
	return f
}

var clusterName = rules.Rule[Input]{
	ID:       "topology.cluster-name",
	Severity: rules.Deny,
	Doc:      "A Cluster whose name cannot be a label value. Every object of the Cluster carries it in `cluster.x-k8s.io/cluster-name`.",
	Check: func(in *Input) []rules.Finding {
		if !managed(in.Cluster) || len(content.IsLabelValue(in.Cluster.Name)) == 0 {
			return nil
		}
		return []rules.Finding{{
			Path:    field.NewPath("metadata", "name"),
			Problem: "Cluster API labels every object with the Cluster's name, and " + rules.Quote(in.Cluster.Name) + " cannot be a label value",
			Fix:     useDNSName,
			Subject: in.Cluster.Name,
		}}
	},
}
