package nodeclass

import (
	"fmt"
	"math"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/rules"
)

var (
	metadataPath = specPath.Child("metadataOptions")
	trackingPath = specPath.Child("connectionTracking")

	switchStates  = &vocabulary{noun: "a value of this switch", words: []string{"enabled", "disabled"}}
	tokenPolicies = &vocabulary{noun: "a token policy", words: []string{"required", "optional"}}
	storePolicies = &vocabulary{noun: "an instance store policy", words: []string{"RAID0"}}

	cpuOptionsPath = specPath.Child("cpuOptions")
)

var specUnknownValue = rule{
	ID:       "spec.unknown-value",
	Severity: rules.Deny,
	Doc: "`instanceStorePolicy`, or a field of `metadataOptions` or `cpuOptions`, has a value that Karpenter does not list. " +
		"What the cluster's own CRD has accepted is denied only if it is plainly a misspelling.",
	Check: func(in *Input) (found []finding) {
		check := func(parent *field.Path, name string, value *string, v *vocabulary) {
			if value != nil && !v.knows(*value) {
				found = append(found, v.unknown(in, parent.Child(name), *value))
			}
		}
		metadata := ptr.Deref(in.Spec.MetadataOptions, v1alpha1.MetadataOptions{})
		check(metadataPath, "httpEndpoint", metadata.HTTPEndpoint, switchStates)
		check(metadataPath, "httpProtocolIPv6", metadata.HTTPProtocolIPv6, switchStates)
		check(metadataPath, "httpTokens", metadata.HTTPTokens, tokenPolicies)
		check(cpuOptionsPath, "nestedVirtualization", ptr.Deref(in.Spec.CPUOptions, v1alpha1.CPUOptions{}).NestedVirtualization, switchStates)
		check(specPath, "instanceStorePolicy", in.Spec.InstanceStorePolicy, storePolicies)
		return found
	},
}

// span is the numbers from least to most.
type span struct{ least, most int64 }

var nonNegative = span{0, math.MaxInt32}

func (s span) holds(number int64) bool { return s.least <= number && number <= s.most }

// excess is how far outside a number lies.
func (s span) excess(number int64) int {
	const farthest = 1 << 40
	number = min(max(number, -farthest), farthest)
	return int(max(s.least-number, number-s.most, 0))
}

// outside reports a number that the span does not hold.
func (s span) outside(path *field.Path, name string, number int64) finding {
	f := finding{
		Path:    path,
		Problem: fmt.Sprintf("%d is out of range", number),
		Fix:     fmt.Sprintf("Use %d to %d", s.least, s.most),
		Subject: name,
		Excess:  s.excess(number),
	}
	if s == nonNegative && number < 0 {
		f.Fix = "Use 0 or more"
	}
	return f
}

var specOutOfRange = rule{
	ID:       "spec.out-of-range",
	Severity: rules.Deny,
	Doc: "`httpPutResponseHopLimit` is outside 1 to 64, `ipPrefixCount` is negative, or a timeout of `connectionTracking` is outside EC2's range. " +
		"Where the cluster's own CRD has accepted the number, its range stands.",
	Check: func(in *Input) (found []finding) {
		if in.Admitted {
			return nil
		}
		check := func(parent *field.Path, name string, value *int64, allowed span) {
			if value != nil && !allowed.holds(*value) {
				found = append(found, allowed.outside(parent.Child(name), name, *value))
			}
		}
		metadata := ptr.Deref(in.Spec.MetadataOptions, v1alpha1.MetadataOptions{})
		tracking := ptr.Deref(in.Spec.ConnectionTracking, v1alpha1.ConnectionTracking{})
		check(metadataPath, "httpPutResponseHopLimit", metadata.HTTPPutResponseHopLimit, span{1, 64})
		check(trackingPath, "tcpEstablishedTimeout", tracking.TCPEstablishedTimeout, span{60, 432000})
		check(trackingPath, "udpStreamTimeout", tracking.UDPStreamTimeout, span{60, 180})
		check(trackingPath, "udpTimeout", tracking.UDPTimeout, span{30, 60})
		check(specPath, "ipPrefixCount", in.Spec.IPPrefixCount, nonNegative)
		return found
	},
}

var metadataEndpointDisabled = rule{
	ID:       "metadata.endpoint-disabled",
	Severity: rules.Deny,
	Doc: "`httpEndpoint` is `disabled`. A node gets its user data and credentials from the metadata service, so it never joins. " +
		"With the `Custom` family this only warns.",
	Check: func(in *Input) []finding {
		if options := in.Spec.MetadataOptions; options == nil || ptr.Deref(options.HTTPEndpoint, "") != "disabled" {
			return nil
		}
		f := finding{
			Path:    metadataPath.Child("httpEndpoint"),
			Problem: "Without the metadata service a node gets no user data or credentials, so it cannot join",
			Fix:     "Enable it; a hop limit of 1 keeps pods away from it",
		}
		if ptr.Deref(in.Spec.AMIFamily, "") == v1alpha1.AMIFamilyCustom {
			f.Severity = rules.Warn
			f.Problem += " unless its image has another way"
		}
		return []finding{f}
	},
}

var metadataTokensOptional = rule{
	ID:       "metadata.tokens-optional",
	Severity: rules.Warn,
	Doc:      "`httpTokens` is `optional`, which turns IMDSv1 on: a forged GET request is then enough to read the node's credentials.",
	Check: func(in *Input) []finding {
		if options := in.Spec.MetadataOptions; options == nil || ptr.Deref(options.HTTPTokens, "") != "optional" {
			return nil
		}
		return []finding{{
			Path:    metadataPath.Child("httpTokens"),
			Problem: "This turns on IMDSv1, which hands out the node's credentials without a token",
			Fix:     `Write "required"`,
		}}
	},
}
