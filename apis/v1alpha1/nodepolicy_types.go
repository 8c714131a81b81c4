package v1alpha1

import (
	"encoding/json"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// AnnotationAcknowledgeReplacement lifts maxReplacedNodes for the one change that its value names.
const AnnotationAcknowledgeReplacement = "nodegate.io/acknowledge-replacement"

// Mode is what a rule's findings do: deny, warn, audit or off.
// The schema leaves its type open, because YAML reads an unquoted off as false.
// +kubebuilder:validation:Type=""
// +kubebuilder:validation:XPreserveUnknownFields
type Mode string

// The modes, strictest first.
const (
	ModeDeny  Mode = "deny"
	ModeWarn  Mode = "warn"
	ModeAudit Mode = "audit"
	ModeOff   Mode = "off"
)

// UnmarshalJSON never fails, or one bad policy would keep all from being listed. The webhook refuses what is no mode.
func (m *Mode) UnmarshalJSON(raw []byte) error {
	if string(raw) == "false" {
		*m = ModeOff
	} else if json.Unmarshal(raw, (*string)(m)) != nil {
		*m = Mode(raw)
	}
	return nil
}

// GuardedKind is a kind that a policy can select.
// +kubebuilder:validation:Enum=EC2NodeClass;LaunchClass;Cluster;ClusterClass
type GuardedKind string

// The guarded kinds.
const (
	KindEC2NodeClass GuardedKind = "EC2NodeClass"
	KindLaunchClass  GuardedKind = "LaunchClass"
	KindCluster      GuardedKind = "Cluster"
	KindClusterClass GuardedKind = "ClusterClass"
)

// NodePolicySpec is an organisation's own rules, and its say on the built-in ones.
type NodePolicySpec struct {
	// Match selects the objects that the policy judges. Left out, it selects all.
	Match ObjectMatch `json:"match,omitempty,omitzero"`
	// Mode is that of the rules which this policy defines. Left out, it is deny.
	Mode Mode `json:"mode,omitempty"`

	// Tags governs a node class's spec.tags.
	Tags TagPolicy `json:"tags,omitempty,omitzero"`
	// AMIs governs the images that a node class selects.
	AMIs AMIPolicy `json:"amis,omitempty,omitzero"`
	// RequireEncryptedVolumes demands encrypted: true of every volume.
	RequireEncryptedVolumes bool `json:"requireEncryptedVolumes,omitempty"`
	// RequireIMDSv2 demands httpTokens: required.
	RequireIMDSv2 bool `json:"requireIMDSv2,omitempty"`
	// ForbidPublicAddresses demands associatePublicIPAddress: false.
	ForbidPublicAddresses bool `json:"forbidPublicAddresses,omitempty"`
	// RequiredTopologyLabels must be on a Cluster's control plane and on each of its workers.
	// They apply to a ClusterClass only if match.kinds names that kind.
	// +listType=atomic
	RequiredTopologyLabels []RequiredKey `json:"requiredTopologyLabels,omitempty"`
	// MaxReplacedNodes is the most nodes that one change may replace without an acknowledgement.
	MaxReplacedNodes *int32 `json:"maxReplacedNodes,omitempty"`
	// Custom rules are written in CEL.
	// +listType=atomic
	Custom []CustomRule `json:"custom,omitempty"`

	// Modes sets the mode of single rules, built-in ones too. A key is a rule id, a family such as tags.*, or *.
	Modes map[string]Mode `json:"modes,omitempty"`
	// Exceptions lift rules from some objects for a time.
	// +listType=atomic
	Exceptions []Exception `json:"exceptions,omitempty"`
}

// ObjectMatch selects an object that fits every list given. It has no labels, because an edit of labels skips admission.
type ObjectMatch struct {
	// Kinds are the kinds selected.
	// +listType=atomic
	Kinds []GuardedKind `json:"kinds,omitempty"`
	// Namespaces may hold * wildcards. Node classes have no namespace, so this leaves them out.
	// +listType=atomic
	Namespaces []string `json:"namespaces,omitempty"`
	// Names may hold * wildcards.
	// +listType=atomic
	Names []string `json:"names,omitempty"`
}

// TagPolicy governs tags. Keys and values are case-sensitive, as in EC2.
type TagPolicy struct {
	// Required tags must be present.
	// +listType=atomic
	Required []RequiredKey `json:"required,omitempty"`
	// Forbidden keys may hold * wildcards.
	// +listType=atomic
	Forbidden []string `json:"forbidden,omitempty"`
	// Defaults are added to a LaunchClass that lacks them, and never to an EC2NodeClass.
	Defaults map[string]string `json:"defaults,omitempty"`
}

// RequiredKey is a tag or label that must be present.
type RequiredKey struct {
	// Key is written in full.
	Key string `json:"key"`
	// Values are those allowed, and may hold * wildcards. Left out, any value but an empty one will do.
	// +listType=atomic
	Values []string `json:"values,omitempty"`
}

// AMIPolicy governs images.
type AMIPolicy struct {
	// Owners are account ids, self, amazon or aws-marketplace.
	// +listType=atomic
	Owners []string `json:"owners,omitempty"`
	// Families are values of amiFamily.
	// +listType=atomic
	Families []AMIFamily `json:"families,omitempty"`
	// RequirePinned forbids a term that can move to another image without an edit.
	RequirePinned bool `json:"requirePinned,omitempty"`
	// MinAgeDays holds a younger image back from a LaunchClass's status. For an EC2NodeClass it is reported.
	MinAgeDays int32 `json:"minAgeDays,omitempty"`
	// MaxAgeDays reports a selected image once it is older.
	MaxAgeDays int32 `json:"maxAgeDays,omitempty"`
}

// CustomRule is a rule in CEL.
type CustomRule struct {
	// Name makes the rule's id, custom.NAME.
	Name string `json:"name"`
	// Kinds narrows the policy's kinds for this rule.
	// +listType=atomic
	Kinds []GuardedKind `json:"kinds,omitempty"`
	// Expression is true for an object that complies. It reads object, and oldObject, which is null outside an update.
	Expression string `json:"expression"`
	// Message is one line that gives the cause and the fix.
	Message string `json:"message"`
	// FieldPath is the field at fault, such as spec.tags[team]. Left out, it is spec.
	FieldPath string `json:"fieldPath,omitempty"`
}

// Exception lifts rules from some of the objects that its policy selects.
type Exception struct {
	ObjectMatch `json:",inline"`

	// Rules are written like the keys of modes.
	// +listType=atomic
	Rules []string `json:"rules"`
	// Reason shows in the object's report.
	Reason string `json:"reason"`
	// Expires is a time such as 2027-03-01T17:00:00Z, or a date, which stands for the start of that day in UTC.
	Expires string `json:"expires"`
}

// NodePolicy holds an organisation's own rules, modes and exceptions.
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster,categories=nodegate
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name=Ready,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name=Mode,type=string,JSONPath=`.status.mode`
// +kubebuilder:printcolumn:name=Violations,type=integer,JSONPath=`.status.violations`
// +kubebuilder:printcolumn:name=Objects,type=integer,JSONPath=`.status.violatingObjects`
// +kubebuilder:printcolumn:name=Excepted,type=integer,JSONPath=`.status.excepted`
// +kubebuilder:printcolumn:name="Next Expiry",type=string,priority=1,JSONPath=`.status.nextExpiry`
// +kubebuilder:printcolumn:name=Age,type=date,priority=1,JSONPath=`.metadata.creationTimestamp`
type NodePolicy struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec NodePolicySpec `json:"spec"`
	// The default keeps Flux and Argo CD from taking a new object for a ready one.
	// +kubebuilder:default={"observedGeneration":0}
	Status NodePolicyStatus `json:"status,omitempty"`
}

// NodePolicyList is a list of NodePolicies.
// +kubebuilder:object:root=true
type NodePolicyList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []NodePolicy `json:"items"`
}
