package ami

import corev1 "k8s.io/api/core/v1"

// The labels by which Karpenter tells instance types with accelerators from the rest.
const (
	labelGPUCount         = "karpenter.k8s.aws/instance-gpu-count"
	labelAcceleratorCount = "karpenter.k8s.aws/instance-accelerator-count"
)

// Variant is the kind of instance that an image is meant for, architecture apart.
type Variant int

// Only an alias says what its images are for. All other images are General.
const (
	General Variant = iota
	Standard
	NVIDIA
	Neuron
	Windows2019
	Windows2022
	Windows2025
)

// Accelerated reports whether the variant serves only instances with a GPU or Neuron device.
func (v Variant) Accelerated() bool { return v == NVIDIA || v == Neuron }

var windowsBuilds = map[Variant]string{
	Windows2019: "10.0.17763",
	Windows2022: "10.0.20348",
	Windows2025: "10.0.26100",
}

// Architecture turns EC2's word into Kubernetes'. It is empty for one that no node runs on.
func Architecture(ec2 string) string {
	switch ec2 {
	case "x86_64":
		return "amd64"
	case "arm64":
		return "arm64"
	default:
		return ""
	}
}

// Requirements are in Karpenter's order: the shorter key first.
func (v Variant) Requirements(architecture string) []corev1.NodeSelectorRequirement {
	arch := in(corev1.LabelArchStable, architecture)
	switch v {
	case General:
		return []corev1.NodeSelectorRequirement{arch}
	case Standard:
		return []corev1.NodeSelectorRequirement{
			arch,
			{Key: labelGPUCount, Operator: corev1.NodeSelectorOpDoesNotExist},
			{Key: labelAcceleratorCount, Operator: corev1.NodeSelectorOpDoesNotExist},
		}
	case NVIDIA:
		return []corev1.NodeSelectorRequirement{arch, {Key: labelGPUCount, Operator: corev1.NodeSelectorOpExists}}
	case Neuron:
		return []corev1.NodeSelectorRequirement{arch, {Key: labelAcceleratorCount, Operator: corev1.NodeSelectorOpExists}}
	default:
		return []corev1.NodeSelectorRequirement{
			in(corev1.LabelOSStable, string(corev1.Windows)), arch, in(corev1.LabelWindowsBuild, windowsBuilds[v]),
		}
	}
}

func in(key, value string) corev1.NodeSelectorRequirement {
	return corev1.NodeSelectorRequirement{Key: key, Operator: corev1.NodeSelectorOpIn, Values: []string{value}}
}
