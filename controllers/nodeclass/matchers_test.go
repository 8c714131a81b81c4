package nodeclass_test

import (
	"fmt"
	"strings"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/condition"
)

// have matches a status with a condition written as "Type=Status Reason", and a message that passes the matchers.
func have(summary string, message ...types.GomegaMatcher) types.GomegaMatcher {
	conditionType, _, _ := strings.Cut(summary, "=")
	return WithTransform(func(status *v1alpha1.NodeClassStatus) []string {
		c := condition.Get(status.Conditions, conditionType)
		return []string{fmt.Sprintf("%s=%s %s", c.Type, c.Status, c.Reason), c.Message}
	}, HaveExactElements(summary, And(message...)))
}

func beReady() types.GomegaMatcher { return have("Ready=True Ready") }

// listAMIs matches status.amis, each written as "id requirements" and, if it is so, " deprecated".
func listAMIs(entries types.GomegaMatcher) types.GomegaMatcher {
	return WithTransform(func(status *v1alpha1.NodeClassStatus) (lines []string) {
		for _, image := range status.AMIs {
			line := image.ID
			for _, r := range image.Requirements {
				line += fmt.Sprintf(" %s %s %v", r.Key, r.Operator, r.Values)
			}
			if image.Deprecated {
				line += " deprecated"
			}
			lines = append(lines, line)
		}
		return lines
	}, entries)
}

func arch(a string) string { return " kubernetes.io/arch In [" + a + "]" }

func std(a string) string {
	return arch(a) + " karpenter.k8s.aws/instance-gpu-count DoesNotExist [] karpenter.k8s.aws/instance-accelerator-count DoesNotExist []"
}

func gpu(a string) string { return arch(a) + " karpenter.k8s.aws/instance-gpu-count Exists []" }

var neuron = arch("amd64") + " karpenter.k8s.aws/instance-accelerator-count Exists []"

func win(build string) string {
	return " kubernetes.io/os In [windows]" + arch("amd64") + " node.kubernetes.io/windows-build In [" + build + "]"
}
