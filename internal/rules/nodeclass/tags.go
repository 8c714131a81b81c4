package nodeclass

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/nodegate/nodegate/internal/rules"
)

const (
	maxTags           = 50
	maxTagKeyLength   = 128
	maxTagValueLength = 256
	// Karpenter launches with tags for the cluster (two), the NodePool and the class.
	launchTags = 4

	reservedTagPrefix = "aws:"
	clusterTagPrefix  = "kubernetes.io/cluster"
	iamTagPunctuation = "_.:/=+-@"
)

var tagsPath = specPath.Child("tags")

func tagPath(key string) *field.Path {
	return rules.Key(tagsPath, key)
}

var tagsEmptyKey = rule{
	ID:       "tags.empty-key",
	Severity: rules.Deny,
	Doc:      "A tag's key is the empty string, which AWS refuses. A value may be empty.",
	Check: func(in *Input) []finding {
		if _, ok := in.Spec.Tags[""]; !ok {
			return nil
		}
		return []finding{{Path: tagsPath, Problem: "A tag has an empty key, which AWS refuses", Fix: "Name the tag or remove it"}}
	},
}

var tagsRestrictedKey = rule{
	ID:       "tags.restricted-key",
	Severity: rules.Deny,
	Doc: "The key is one that Karpenter sets itself: `karpenter.sh/nodepool`, `karpenter.sh/nodeclaim`, " +
		"`karpenter.k8s.aws/ec2nodeclass`, `eks:eks-cluster-name`, or any that starts with `kubernetes.io/cluster`. " +
		"Selectors may use these keys.",
	Check: func(in *Input) (found []finding) {
		for key := range in.Spec.Tags {
			if isRestrictedTag(key) {
				found = append(found, finding{
					Path:    tagPath(key),
					Problem: "Karpenter keeps this key to mark what it owns, and refuses a class that sets it",
					Fix:     "Remove the tag",
					Subject: key,
				})
			}
		}
		return found
	},
}

func isRestrictedTag(key string) bool {
	switch key {
	case "karpenter.sh/nodepool", "karpenter.sh/nodeclaim", "karpenter.k8s.aws/ec2nodeclass", "eks:eks-cluster-name":
		return true
	default:
		return strings.HasPrefix(key, clusterTagPrefix)
	}
}

var tagsReservedPrefix = rule{
	ID:       "tags.reserved-prefix",
	Severity: rules.Deny,
	Doc:      "The key starts with `aws:`, which AWS keeps for itself, so every launch fails. Other letter cases, such as `AWS:`, only warn.",
	Check: func(in *Input) (found []finding) {
		for key := range in.Spec.Tags {
			prefix := key[:min(len(key), len(reservedTagPrefix))]
			if !strings.EqualFold(prefix, reservedTagPrefix) {
				continue
			}
			f := finding{
				Path:    tagPath(key),
				Problem: `AWS reserves the "aws:" prefix, so every launch would fail`,
				Fix:     "Rename the key",
				Subject: key,
			}
			if prefix != reservedTagPrefix {
				f.Severity = rules.Warn
				f.Problem = `AWS reserves the "aws:" prefix, and may refuse it in any letter case`
			}
			found = append(found, f)
		}
		return found
	},
}

var tagsKeyTooLong = rule{
	ID:       "tags.key-too-long",
	Severity: rules.Deny,
	Doc:      "A key has more than 128 characters, so every launch fails. AWS counts characters, not bytes.",
	Check: func(in *Input) (found []finding) {
		for key := range in.Spec.Tags {
			found = appendIfTooLong(found, key, "key", key, maxTagKeyLength)
		}
		return found
	},
}

var tagsValueTooLong = rule{
	ID:       "tags.value-too-long",
	Severity: rules.Deny,
	Doc:      "A value has more than 256 characters, so every launch fails.",
	Check: func(in *Input) (found []finding) {
		for key, value := range in.Spec.Tags {
			found = appendIfTooLong(found, key, "value", value, maxTagValueLength)
		}
		return found
	},
}

func appendIfTooLong(found []finding, key, part, text string, limit int) []finding {
	if len(text) <= limit {
		return found
	}
	length := utf8.RuneCountInString(text)
	if length <= limit {
		return found
	}
	return append(found, finding{
		Path:    tagPath(key),
		Problem: fmt.Sprintf("The %s has %d characters and AWS allows %d, so every launch would fail", part, length, limit),
		Fix:     "Shorten it",
		Subject: key,
		Excess:  length - limit,
	})
}

var tagsTooMany = rule{
	ID:       "tags.too-many",
	Severity: rules.Deny,
	Doc: "AWS allows 50 tags on a resource. Karpenter adds 4 at launch, so 47 tags cannot launch. " +
		"It then adds `karpenter.sh/nodeclaim` and, unless you set it, `Name`; no room for those only warns. 44 tags always fit.",
	Check: func(in *Input) []finding {
		count := len(in.Spec.Tags)
		laterTags := []string{"karpenter.sh/nodeclaim", "Name"}
		if _, named := in.Spec.Tags["Name"]; named {
			laterTags = laterTags[:1]
		}
		room := maxTags - launchTags - len(laterTags)
		if count <= room {
			return nil
		}
		f := finding{
			Path:    tagsPath,
			Problem: fmt.Sprintf("%d tags and Karpenter's own %d pass AWS's limit of %d, so every launch would fail", count, launchTags, maxTags),
			Fix:     fmt.Sprintf("Keep at most %d", room),
			Excess:  count + launchTags - maxTags,
		}
		if f.Excess <= 0 {
			f.Severity, f.Excess = rules.Warn, 0
			f.Problem = fmt.Sprintf("With %d tags a node launches, but Karpenter cannot then add %s within AWS's limit of %d",
				count, series(laterTags, "and"), maxTags)
		}
		return []finding{f}
	},
}

var tagsIAMCharacters = rule{
	ID:       "tags.iam-characters",
	Severity: rules.Deny,
	Doc: "With `role`, Karpenter copies the tags to the instance profile that it creates, and IAM takes only letters, digits, spaces " +
		"and `_.:/=+-@`. Once that profile exists this only warns. With `instanceProfile` any character is fine.",
	Check: func(in *Input) (found []finding) {
		role := ptr.Deref(in.Spec.Role, "")
		if role == "" {
			return nil
		}
		for key, value := range in.Spec.Tags {
			part := "key"
			first, count := refusedByIAM(key)
			firstInValue, countInValue := refusedByIAM(value)
			if count == 0 {
				part, first = "value", firstInValue
			}
			if count += countInValue; count == 0 {
				continue
			}
			f := finding{
				Path:    tagPath(key),
				Problem: fmt.Sprintf("IAM refuses %s in a tag's %s, so ", rules.Quote(string(first)), part),
				Fix:     fixFor(key+value, "Use only letters, digits, spaces and "+iamTagPunctuation+", or set instanceProfile instead of role"),
				// Another role needs another profile, so the same tag is then a new fault.
				Subject: subject(role, key),
				Excess:  count,
			}
			if in.ProfileExists {
				f.Severity = rules.Warn
				f.Problem += "Karpenter will fail when it next has to create the instance profile"
			} else {
				f.Problem += "Karpenter cannot create the instance profile"
			}
			found = append(found, f)
		}
		return found
	},
}

var iamTagASCII = newAlphabet(alphanumericChars + " " + iamTagPunctuation)

func refusedByIAM(text string) (first rune, count int) {
	for _, r := range text {
		if r < utf8.RuneSelf && iamTagASCII[r] || unicode.In(r, unicode.L, unicode.Z, unicode.N) {
			continue
		}
		if count == 0 {
			first = r
		}
		count++
	}
	return first, count
}
