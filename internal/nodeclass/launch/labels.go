package launch

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	corev1 "k8s.io/api/core/v1"

	"github.com/nodegate/nodegate/internal/ami"
	"github.com/nodegate/nodegate/internal/cloud"
)

const (
	instance     = "karpenter.k8s.aws/instance-"
	labelTenancy = instance + "tenancy"
)

// labels are those that Karpenter would give a node. An empty value is a label that the node
// lacks. A missing key is one that nodegate cannot tell, such as the zone, and rules nothing out.
type labels map[string]string

func labelsOf(t cloud.InstanceType) labels {
	family, size, _ := strings.Cut(t.Name, ".")
	rest := strings.TrimLeftFunc(family, unicode.IsLetter)
	node := labels{
		corev1.LabelInstanceTypeStable: t.Name,
		corev1.LabelArchStable:         "",
		instance + "family":            family,
		instance + "size":              size,
		instance + "category":          strings.TrimSuffix(family, rest),
		instance + "generation":        strings.TrimSuffix(rest, strings.TrimLeftFunc(rest, unicode.IsDigit)),
		instance + "cpu":               count(int64(t.VCPUs)),
		instance + "memory":            count(t.MemoryMiB),
		instance + "hypervisor":        t.Hypervisor,
		instance + "cpu-manufacturer":  kebab(t.CPUManufacturer),
		instance + "gpu-name":          kebab(t.GPUName),
		instance + "gpu-manufacturer":  kebab(t.GPUManufacturer),
		instance + "gpu-count":         count(int64(t.GPUs)),
		instance + "accelerator-count": count(int64(t.Accelerators)),
	}
	if t.Accelerators == 0 {
		node[instance+"accelerator-name"], node[instance+"accelerator-manufacturer"] = "", ""
	}
	for _, architecture := range t.Architectures {
		if known := ami.Architecture(architecture); known != "" {
			node[corev1.LabelArchStable] = known
		}
	}
	return node
}

func count(n int64) string {
	if n == 0 {
		return ""
	}
	return strconv.FormatInt(n, 10)
}

func kebab(text string) string {
	return strings.ToLower(strings.ReplaceAll(text, " ", "-"))
}

func (l labels) satisfy(requirements []corev1.NodeSelectorRequirement) bool {
	return !slices.ContainsFunc(requirements, func(r corev1.NodeSelectorRequirement) bool {
		value, known := l[r.Key]
		return known && !allows(r, value)
	})
}

// allows has Karpenter's Gte and Lte, which Kubernetes' own selectors lack.
func allows(r corev1.NodeSelectorRequirement, value string) bool {
	switch r.Operator {
	case corev1.NodeSelectorOpIn:
		return slices.Contains(r.Values, value)
	case corev1.NodeSelectorOpNotIn:
		return !slices.Contains(r.Values, value)
	case corev1.NodeSelectorOpExists:
		return value != ""
	case corev1.NodeSelectorOpDoesNotExist:
		return value == ""
	}
	have, err := strconv.Atoi(value)
	bound, boundErr := strconv.Atoi(strings.Join(r.Values, ","))
	if err != nil || boundErr != nil {
		return false
	}
	switch r.Operator {
	case corev1.NodeSelectorOpGt:
		return have > bound
	case corev1.NodeSelectorOpLt:
		return have < bound
	case "Gte":
		return have >= bound
	case "Lte":
		return have <= bound
	default:
		return false
	}
}
