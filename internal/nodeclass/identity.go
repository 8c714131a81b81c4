package nodeclass

import (
	"context"
	"fmt"

	"k8s.io/utils/ptr"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/cloud"
	"github.com/nodegate/nodegate/internal/rules"
)

// identity looks up the role where there is one, since Karpenter makes the profile for it.
func (r *Resolver) identity(ctx context.Context, request *Request) Identity {
	role, profile := ptr.Deref(request.Spec.Role, ""), ptr.Deref(request.Spec.InstanceProfile, "")
	var result Identity
	switch {
	case role != "":
		answer := r.Cloud.Role(ctx, request.FreshAfter, role)
		result.Outcome = judgeIdentity(answer, "role "+rules.Quote(role)+" (spec.role)", v1alpha1.ReasonRoleNotFound)
		profile = request.Karpenter.InstanceProfile
	case profile != "":
		answer := r.Cloud.InstanceProfile(ctx, request.FreshAfter, profile)
		subject := "instance profile " + rules.Quote(profile) + " (spec.instanceProfile)"
		result.Outcome = judgeIdentity(answer, subject, v1alpha1.ReasonInstanceProfileNotFound)
		if answer.Value != nil && len(answer.Value.Roles) == 0 {
			result.Message = "The " + subject + " holds no role, so nodes will get no AWS credentials from it"
		}
	default:
		result.Reason, result.Message = v1alpha1.ReasonInstanceProfileNotFound, "Neither spec.role nor spec.instanceProfile is set"
	}
	result.Question = Digest(request.Spec.Role, request.Spec.InstanceProfile)
	if result.Ready {
		result.InstanceProfile = profile
	}
	return result
}

func judgeIdentity[T any](answer cloud.Answer[*T], subject, notFoundReason string) Outcome {
	outcome := Outcome{Expires: answer.Expires}
	switch {
	case answer.Value != nil:
		outcome.Ready = true
	case answer.Err == nil:
		outcome.Reason, outcome.Message = notFoundReason, "IAM has no "+subject
	case cloud.KindOf(answer.Err) == cloud.InvalidRequest:
		outcome.Reason, outcome.Message = notFoundReason, fmt.Sprintf("IAM can have no %s: %v", subject, answer.Err)
	case cloud.KindOf(answer.Err) == cloud.Denied:
		outcome.Ready, outcome.Reason = true, v1alpha1.ReasonNotChecked
		outcome.Message = fmt.Sprintf("The %s was not checked: %v", subject, answer.Err)
	default:
		outcome.Err = answer.Err
	}
	return outcome
}
