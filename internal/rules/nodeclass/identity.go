package nodeclass

import (
	"fmt"
	"strings"

	"k8s.io/utils/ptr"

	"github.com/nodegate/nodegate/internal/rules"
)

const (
	maxRoleLength    = 64
	maxProfileLength = 128
	iamPunctuation   = "_+=,.@-"
)

var (
	rolePath    = specPath.Child("role")
	profilePath = specPath.Child("instanceProfile")

	iamNameAlphabet = newAlphabet(alphanumericChars + iamPunctuation)
)

func isIAMName(text string, limit int) bool {
	return len(text) <= limit && iamNameAlphabet.spells(text)
}

func iamNameFix(text string, limit int) string {
	return fixFor(text, fmt.Sprintf("Use 1 to %d letters, digits and %s", limit, iamPunctuation))
}

func lastSegment(text string) string {
	return text[strings.LastIndexByte(text, '/')+1:]
}

var identityAmbiguous = rule{
	ID:       "identity.role-or-profile",
	Severity: rules.Deny,
	Doc:      "The class has both `role` and `instanceProfile`, or neither. Karpenter needs exactly one.",
	Check: func(in *Input) []finding {
		hasRole, hasProfile := in.Spec.Role != nil, in.Spec.InstanceProfile != nil
		switch {
		case hasRole != hasProfile || in.blank():
			return nil
		case hasRole:
			return []finding{{Path: profilePath, Subject: "both", Problem: "Both role and instanceProfile are set", Fix: "Remove one"}}
		case in.Admitted:
			return []finding{rules.NotChecked(rolePath, "There is no role or instanceProfile, but the cluster's CRD accepts that")}
		default:
			return []finding{{Path: rolePath, Problem: "The nodes have no IAM identity, so they cannot join", Fix: "Set role or instanceProfile"}}
		}
	},
}

var identityProfileMalformed = rule{
	ID:       "identity.profile-malformed",
	Severity: rules.Deny,
	Doc:      "`instanceProfile` is not a name of 1 to 128 letters, digits and `_+=,.@-`. An ARN fails at launch, while Karpenter shows the profile as ready.",
	Check: func(in *Input) []finding {
		profile := ptr.Deref(in.Spec.InstanceProfile, "")
		if in.Spec.InstanceProfile == nil || isIAMName(profile, maxProfileLength) {
			return nil
		}
		fix := iamNameFix(profile, maxProfileLength)
		if name := lastSegment(profile); isIAMName(name, maxProfileLength) {
			fix = "Give only the name, " + rules.Quote(name)
		}
		return []finding{{
			Path:    profilePath,
			Problem: rules.Quote(profile) + " is not the name of an instance profile, so every launch would fail",
			Fix:     fix,
			Subject: profile,
		}}
	},
}

var identityRoleMalformed = rule{
	ID:       "identity.role-malformed",
	Severity: rules.Deny,
	Doc:      "`role`, after its last slash, is not 1 to 64 letters, digits and `_+=,.@-`, so IAM refuses it. A template variable left in is the usual cause.",
	Check: func(in *Input) []finding {
		role := ptr.Deref(in.Spec.Role, "")
		if in.Spec.Role == nil || isIAMName(lastSegment(role), maxRoleLength) {
			return nil
		}
		return []finding{{
			Path:    rolePath,
			Problem: rules.Quote(role) + " is not the name of an IAM role",
			Fix:     iamNameFix(role, maxRoleLength),
			Subject: role,
		}}
	},
}

var identityRolePath = rule{
	ID:       "identity.role-path",
	Severity: rules.Warn,
	Doc: "`role` is an ARN or has a path. Nodes launch, as Karpenter attaches the last segment, " +
		"but the text never equals the attached role's name, so Karpenter keeps making new instance profiles.",
	Check: func(in *Input) []finding {
		role := ptr.Deref(in.Spec.Role, "")
		name := lastSegment(role)
		if name == role || !isIAMName(name, maxRoleLength) {
			return nil
		}
		return []finding{{
			Path:    rolePath,
			Problem: "An ARN or a path never equals the attached role's name, so Karpenter keeps making new instance profiles",
			Fix:     "Give only the name, " + rules.Quote(name),
			Subject: role,
		}}
	},
}
