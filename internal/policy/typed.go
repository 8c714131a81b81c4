package policy

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/rules"
)

const (
	ruleInvalid        = "policy.invalid"
	ruleDefaultTags    = "policy.default-tags"
	ruleMinAge         = "policy.ami-min-age"
	ruleMaxAge         = "policy.ami-max-age"
	ruleTopologyLabels = "policy.topology-labels"
	ruleMaxReplaced    = "policy.max-replaced-nodes"
)

var specPath = field.NewPath("spec")

type spec = v1alpha1.NodePolicySpec

// typedRule is a rule that a field of the policy turns on.
type typedRule struct {
	id, field, doc string
	kinds          kinds
	on             func(*spec) bool
	check          func(*spec, *run) []rules.Finding
}

var typedRules = []typedRule{
	{"policy.required-tags", "tags.required", "A required tag is missing, or has a value that is not allowed.",
		nodeClassKinds, func(s *spec) bool { return len(s.Tags.Required) > 0 }, requiredTags},
	{"policy.forbidden-tags", "tags.forbidden", "A tag's key is forbidden.",
		nodeClassKinds, func(s *spec) bool { return len(s.Tags.Forbidden) > 0 }, forbiddenTags},
	{ruleDefaultTags, "tags.defaults", "A `LaunchClass` gets the default tags that it lacks, in the modes deny and warn. This gives no findings.",
		kinds{v1alpha1.KindLaunchClass}, func(s *spec) bool { return len(s.Tags.Defaults) > 0 }, nil},
	{"policy.ami-owner", "amis.owners", "An AMI term has an owner that is not allowed. Where a term names no owner, the report checks the images found.",
		nodeClassKinds, func(s *spec) bool { return len(s.AMIs.Owners) > 0 }, amiOwners},
	{"policy.ami-family", "amis.families", "`amiFamily`, or the family of the alias, is not allowed.",
		nodeClassKinds, func(s *spec) bool { return len(s.AMIs.Families) > 0 }, amiFamilies},
	{"policy.ami-pinned", "amis.requirePinned", "An AMI term can move to another image without an edit.",
		nodeClassKinds, func(s *spec) bool { return s.AMIs.RequirePinned }, amisPinned},
	{ruleMinAge, "amis.minAgeDays", "A selected AMI is too new. This only warns, in reports. In deny mode, a `LaunchClass`'s status holds the AMI back.",
		nodeClassKinds, func(s *spec) bool { return s.AMIs.MinAgeDays > 0 }, amisTooNew},
	{ruleMaxAge, "amis.maxAgeDays", "A selected AMI is too old. This only warns, in reports.",
		nodeClassKinds, func(s *spec) bool { return s.AMIs.MaxAgeDays > 0 }, amisTooOld},
	{"policy.encrypted-volumes", "requireEncryptedVolumes", "A volume lacks `encrypted: true`, or a disk is left to the image: by the `Custom` family, or by mappings that leave it out.",
		nodeClassKinds, func(s *spec) bool { return s.RequireEncryptedVolumes }, encryptedVolumes},
	{"policy.imdsv2", "requireIMDSv2", "`httpTokens` is not `required`.",
		nodeClassKinds, func(s *spec) bool { return s.RequireIMDSv2 }, imdsV2},
	{"policy.public-addresses", "forbidPublicAddresses", "`associatePublicIPAddress` is not `false`. Left out, it follows the subnet.",
		nodeClassKinds, func(s *spec) bool { return s.ForbidPublicAddresses }, publicAddresses},
	{ruleTopologyLabels, "requiredTopologyLabels", "The control plane or a worker lacks a required label, or has a value that is not allowed.",
		topologyKinds, func(s *spec) bool { return len(s.RequiredTopologyLabels) > 0 }, topologyLabels},
	{ruleMaxReplaced, "maxReplacedNodes", "One change may replace more nodes than allowed, and is not acknowledged. For topologies, only `nodegate plan --policy` applies this.",
		kinds{v1alpha1.KindEC2NodeClass, v1alpha1.KindCluster}, func(s *spec) bool { return s.MaxReplacedNodes != nil }, nil},
}

// Rules describes the rules that a policy's fields turn on, and the one that judges policies.
func Rules() []rules.Description {
	var all []rules.Description
	for _, r := range typedRules {
		severity := rules.Deny
		if r.id == ruleMinAge || r.id == ruleMaxAge {
			severity = rules.Warn
		}
		all = append(all, rules.Description{ID: r.id, Severity: severity, Doc: r.doc + " A `NodePolicy` turns it on with `spec." + r.field + "`."})
	}
	return append(all, rules.Description{
		ID: ruleInvalid, Severity: rules.Deny,
		Doc: "A `NodePolicy` has bad CEL, an unknown rule id or a contradiction. If it is stored all the same, each object that it selects gets this as a warning.",
	})
}

func (t *typedRule) compile(s *spec) rule {
	compiled := rule{id: t.id, kinds: reached(&s.Match, t.kinds)}
	// Labels such as a team's belong on a Cluster, and a class that many teams share could never have them.
	if t.id == ruleTopologyLabels && !slices.Contains(s.Match.Kinds, v1alpha1.KindClusterClass) {
		compiled.kinds = reached(&s.Match, kinds{v1alpha1.KindCluster})
	}
	if t.check != nil {
		compiled.check = func(r *run) []rules.Finding { return t.check(s, r) }
	}
	return compiled
}
