package nodeclass

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	strictjson "sigs.k8s.io/json"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/ami"
	"github.com/nodegate/nodegate/internal/rules"
	"github.com/nodegate/nodegate/internal/spelling"
)

const ownedKubeletField = "registerWithTaints"

// These fields hold quantities, which parse themselves as they are decoded.
var kubeletQuantityFields = []string{"reservedMemory", "logging"}

// decodeKubeletField decodes as Karpenter does, into the kubelet's own type.
func decodeKubeletField(name string, raw []byte) (unknownFields []error, ok bool) {
	if slices.Contains(kubeletQuantityFields, name) && costlyNumber.Match(raw) {
		return nil, false
	}
	unknownFields, err := strictjson.UnmarshalStrict(raw, reflect.New(kubeletTypes[name]).Interface(), strictjson.DisallowUnknownFields)
	return unknownFields, err == nil
}

var kubeletUnknownField = rule{
	ID:       "kubelet.unknown-field",
	Severity: rules.Deny,
	Doc:      "A field is a misspelling of one in the kubelet's configuration. Any other unknown field only warns, as the kubelet may be newer than nodegate.",
	Check: eachKubeletField(func(_ *Input, name string, raw []byte) (found []finding) {
		fieldType, known := kubeletTypes[name]
		if !known {
			return []finding{unknownKubeletField(name, name, name, kubeletNames)}
		}
		if structWithin(fieldType) == nil {
			return nil
		}
		unknownFields, _ := decodeKubeletField(name, raw)
		for _, err := range unknownFields {
			if located, ok := errors.AsType[strictjson.FieldError](err); ok {
				leaf, siblings := siblingsOf(fieldType, located.FieldPath())
				found = append(found, unknownKubeletField(name, subject(name, leaf), leaf, siblings))
			}
		}
		return found
	}),
}

func unknownKubeletField(topLevel, identity, name string, known []string) finding {
	f := finding{Path: kubeletFieldPath(topLevel), Problem: "The kubelet has no field " + rules.Quote(name), Subject: identity}
	if nearest, misspelt := spelling.Nearest(name, known); misspelt {
		f.Fix = fmt.Sprintf("Write %q", nearest)
		return f
	}
	f.Severity = rules.Warn
	f.Problem += " that nodegate knows, and Karpenter refuses one that it does not know"
	f.Fix = "Check that your Karpenter and kubelet support it"
	return f
}

// structWithin looks through pointers and lists.
func structWithin(t reflect.Type) reflect.Type {
	for t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct {
		return nil
	}
	return t
}

// siblingsOf follows a path such as [0].limits.x for as long as the type knows it.
func siblingsOf(t reflect.Type, path string) (leaf string, siblings []string) {
	for segment := range strings.SplitSeq(path, ".") {
		if leaf, _, _ = strings.Cut(segment, "["); leaf == "" {
			continue
		}
		if t = structWithin(t); t == nil {
			return leaf, nil
		}
		known := jsonFields(t)
		if t = known[leaf]; t == nil {
			return leaf, slices.Sorted(maps.Keys(known))
		}
	}
	return leaf, nil
}

var kubeletWrongType = rule{
	ID:       "kubelet.wrong-type",
	Severity: rules.Deny,
	Doc:      "A field's value is not of the type that the kubelet's configuration gives it. Reserved amounts and thresholds are strings, so `cpu: 1` needs quotes.",
	Check: eachKubeletField(func(in *Input, name string, raw []byte) []finding {
		fieldType, known := kubeletTypes[name]
		if isExpression := name == maxPodsField && raw[0] == '"'; !known || isExpression || name == ownedKubeletField {
			return nil
		}
		if _, ok := decodeKubeletField(name, raw); ok && (name != dnsField || !hasNullDNS(in)) {
			return nil
		}
		return []finding{{Path: kubeletFieldPath(name), Problem: "The kubelet cannot read this value", Fix: "Give " + describeType(fieldType), Subject: name}}
	}),
}

// The decoder takes null for an empty string, but the CRD refuses it.
func hasNullDNS(in *Input) bool {
	servers, _ := kubeletValue[[]*string](in, dnsField)
	return slices.Contains(servers, nil)
}

func describeType(t reflect.Type) string {
	switch {
	case t.Kind() == reflect.Pointer:
		return describeType(t.Elem())
	case t == reflect.TypeFor[metav1.Duration]():
		return `a duration such as "90s"`
	case t == reflect.TypeFor[map[string]string]():
		return "a map of strings, with any number in quotes"
	case t == reflect.TypeFor[[]string]():
		return "a list of strings"
	case t.Kind() == reflect.String:
		return "a string"
	case t.Kind() == reflect.Bool:
		return "true or false, without quotes"
	case t.Kind() == reflect.Int32, t.Kind() == reflect.Int64:
		return fmt.Sprintf("a whole number of %d bits, without quotes", t.Bits())
	default:
		return "it the form that the KubeletConfiguration reference shows"
	}
}

var kubeletOwnedField = rule{
	ID:       "kubelet.owned-field",
	Severity: rules.Deny,
	Doc:      "`registerWithTaints` is set. Karpenter writes it from the NodePool, and refuses a class that does.",
	Check: func(in *Input) []finding {
		if kubeletField(in, ownedKubeletField) == nil {
			return nil
		}
		return []finding{{
			Path:    kubeletFieldPath(ownedKubeletField),
			Problem: "Karpenter sets this itself, and refuses a class that does",
			Fix:     "Put the taints on the NodePool",
		}}
	},
}

// mappedKubeletFields are those that Karpenter can render for any family.
var mappedKubeletFields = []string{
	dnsField, maxPodsField, "podsPerCore", "systemReserved", "kubeReserved", "evictionHard", softField, graceField,
	"evictionMaxPodGracePeriod", gcHighField, gcLowField, "cpuCFSQuota",
}

var kubeletUnsupported = rule{
	ID:       "kubelet.unsupported",
	Severity: rules.Warn,
	Doc: "On AL2, Bottlerocket or Windows, a field is not among the 12 that Karpenter renders, or `clusterDNS` has several entries; " +
		"on Bottlerocket, `podsPerCore` is set. Karpenter v1.14 ignores the setting, and later versions refuse the class.",
	Check: eachKubeletField(func(in *Input, name string, _ []byte) []finding {
		if kubeletTypes[name] == nil || name == ownedKubeletField {
			return nil
		}
		family := ami.FamilyOf(in.Spec)
		if family == v1alpha1.AMIFamilyAL2023 || !slices.Contains(ami.Families, family) {
			return nil
		}
		what, fix := "this field", "Remove it, or set it in userData"
		switch {
		case name == dnsField:
			if servers, _ := kubeletValue[[]string](in, name); len(servers) < 2 {
				return nil
			}
			what, fix = "more than the first address", "Keep one"
		case name == "podsPerCore" && family == v1alpha1.AMIFamilyBottlerocket:
			fix = "Use maxPods"
		case slices.Contains(mappedKubeletFields, name):
			return nil
		}
		problem := fmt.Sprintf("Karpenter cannot apply %s on %s: v1.14 ignores it, and later versions refuse the class", what, family)
		return []finding{{Path: kubeletFieldPath(name), Problem: problem, Fix: fix, Subject: name}}
	}),
}
