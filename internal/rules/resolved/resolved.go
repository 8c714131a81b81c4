// Package resolved turns a node class's status into findings, for a class that is resolved before it is applied.
package resolved

import (
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/rules"
)

// Input is a class and what AWS said of it.
type Input struct {
	Spec   *v1alpha1.NodeClassSpec
	Status *v1alpha1.NodeClassStatus
}

// Rules judge what a class selects in one AWS account.
var Rules = rules.Set[Input]{
	{
		ID: "status.not-found", Severity: rules.Deny, Check: notFound,
		Doc: "The account has no AMI, subnet, security group, role or instance profile for the class, so it would not be `Ready`.",
	},
	{
		ID: "status.check", Severity: rules.Deny, Check: failedChecks,
		Doc: "What the class selects does not fit together, such as a volume smaller than its snapshot or subnets in two VPCs. " +
			"It only warns where some nodes would still launch.",
	},
	{
		ID: "status.ami-deprecated", Severity: rules.Warn, Check: deprecated,
		Doc: "A selected AMI is deprecated, or soon will be. Nodes still launch from it.",
	},
}

var (
	spec     = field.NewPath("spec")
	amiTerms = spec.Child("amiSelectorTerms")
)

func finding(path *field.Path, message string) rules.Finding {
	return rules.Finding{Path: path, Problem: strings.TrimSuffix(message, ".")}
}

// Unanswered says why a lookup's condition tells nothing about the class. It is empty for any other condition.
func Unanswered(status *v1alpha1.NodeClassStatus, c *metav1.Condition) string {
	switch {
	case c.Type == v1alpha1.ConditionReady || !strings.HasSuffix(c.Type, v1alpha1.ConditionReady):
		return ""
	case c.Reason == v1alpha1.ReasonUnsupportedAlias && status.KubernetesVersion == "":
		return "an alias needs a Kubernetes version. Pass --kubernetes-version"
	case c.Status == metav1.ConditionUnknown:
		return c.Message
	default:
		return ""
	}
}

func notFound(in *Input) (found []rules.Finding) {
	identity := spec.Child("role")
	if in.Spec.InstanceProfile != nil {
		identity = spec.Child("instanceProfile")
	}
	for condition, path := range map[string]*field.Path{
		v1alpha1.ConditionAMIsReady:            amiTerms,
		v1alpha1.ConditionSubnetsReady:         spec.Child("subnetSelectorTerms"),
		v1alpha1.ConditionSecurityGroupsReady:  spec.Child("securityGroupSelectorTerms"),
		v1alpha1.ConditionInstanceProfileReady: identity,
	} {
		switch c := meta.FindStatusCondition(in.Status.Conditions, condition); {
		case Unanswered(in.Status, c) != "", c.Reason == v1alpha1.ReasonNotChecked,
			// Karpenter may follow what nodegate cannot, and other rules deny what is certainly wrong.
			c.Reason == v1alpha1.ReasonInvalidSelector, c.Reason == v1alpha1.ReasonUnsupportedAlias:
			found = append(found, rules.NotChecked(path, strings.TrimSuffix(c.Message, ".")))
		case c.Status == metav1.ConditionFalse:
			found = append(found, finding(path, c.Message))
		}
	}
	return found
}

func failedChecks(in *Input) (found []rules.Finding) {
	for _, check := range in.Status.Checks {
		f := finding(spec, check.Name+": "+check.Message)
		switch check.Result {
		case v1alpha1.CheckPassed:
			continue
		case v1alpha1.CheckWarning:
			f.Severity = rules.Warn
		case v1alpha1.CheckNotChecked:
			f = rules.NotChecked(f.Path, f.Problem)
		}
		found = append(found, f)
	}
	return found
}

func deprecated(in *Input) []rules.Finding {
	c := meta.FindStatusCondition(in.Status.Conditions, v1alpha1.ConditionAMIsDeprecated)
	if c.Status == metav1.ConditionTrue || c.Reason == v1alpha1.ReasonDeprecationApproaching {
		return []rules.Finding{finding(amiTerms, c.Message)}
	}
	return nil
}
