package nodeclass

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/ami"
	"github.com/nodegate/nodegate/internal/rules"
)

var (
	amiFamilyPath = specPath.Child("amiFamily")

	amiFamilies, aliasFamilies = familyVocabularies()
)

func familyVocabularies() (inField, inAlias *vocabulary) {
	inField = &vocabulary{noun: "an AMI family", words: []string{string(v1alpha1.AMIFamilyCustom)}, versioned: true}
	inAlias = &vocabulary{noun: "an alias family", versioned: true}
	for _, family := range ami.Families {
		inField.words = append(inField.words, string(family))
		inAlias.words = append(inAlias.words, strings.ToLower(string(family)))
	}
	slices.Sort(inField.words)
	return inField, inAlias
}

var amiFamilyUnknown = rule{
	ID:       "ami.family-unknown",
	Severity: rules.Deny,
	Doc: "`amiFamily`, or the family in an alias, is not one that Karpenter has. What looks like a later version, such as `al2027`, only warns. " +
		"What the cluster's own CRD has accepted is denied only if it is plainly a misspelling.",
	Check: func(in *Input) []finding {
		found := unknownAliasFamilies(in)
		if family := in.Spec.AMIFamily; family != nil && !amiFamilies.knows(string(*family)) {
			found = append(found, amiFamilies.unknown(in, amiFamilyPath, string(*family)))
		}
		return found
	},
}

var unknownAliasFamilies = eachAlias(func(in *Input, a alias) []finding {
	if a.Family != "" || !a.wellFormed() {
		return nil
	}
	return []finding{aliasFamilies.unknown(in, a.path(), a.Name)}
})

var amiFamilyMissing = rule{
	ID:       "ami.family-missing",
	Severity: rules.Deny,
	Doc:      "There is neither an alias nor `amiFamily`, so nothing says how to bootstrap the node.",
	Check: func(in *Input) []finding {
		if in.Spec.AMIFamily != nil || len(in.Spec.AMISelectorTerms) == 0 {
			return nil
		}
		for index := range amiSelector.count(in.Spec) {
			t := amiSelector.term(in.Spec, index)
			// A term that nodegate cannot read may name the family in some other way.
			if t.present.has(fieldAlias) || t.present == 0 {
				return nil
			}
		}
		return []finding{{
			Path:    amiFamilyPath,
			Problem: "Without an alias, nothing says how to bootstrap the node",
			Fix:     "Set amiFamily to " + series(amiFamilies.words, "or"),
		}}
	},
}

var amiFamilyMismatch = rule{
	ID:       "ami.family-mismatch",
	Severity: rules.Deny,
	Doc:      "`amiFamily` is neither the alias's family nor `Custom`, so the image would get user data that it cannot read.",
	Check: eachAlias(func(in *Input, a alias) []finding {
		if in.Spec.AMIFamily == nil || *in.Spec.AMIFamily == v1alpha1.AMIFamilyCustom {
			return nil
		}
		family := string(*in.Spec.AMIFamily)
		if strings.EqualFold(family, a.Name) || !isPlausible(in, amiFamilies, family) || !isPlausible(in, aliasFamilies, a.Name) {
			return nil
		}
		return []finding{{
			Path:    amiFamilyPath,
			Problem: fmt.Sprintf("The alias selects %s images, which cannot be bootstrapped as %s", a.Name, family),
			Fix:     "Remove amiFamily so that it follows the alias, or change the alias",
			Subject: subject(family, a.Name),
		}}
	}),
}

// isPlausible holds for a word that is neither reported as unknown nor left to the cluster's CRD.
func isPlausible(in *Input, v *vocabulary, word string) bool {
	return v.knows(word) || !in.Admitted && v.expects(word)
}

var amiFamilyUnsupported = rule{
	ID:       "ami.family-unsupported",
	Severity: rules.Deny,
	Doc: "AWS publishes no images of the alias's family for the Kubernetes version: `al2` ends with 1.32, and `windows2025` starts with 1.35. " +
		"`amiFamily: AL2` with an image of your own is fine.",
	Check: eachAlias(func(in *Input, a alias) []finding {
		var title, fix string
		switch a.Family {
		case v1alpha1.AMIFamilyAL2:
			title, fix = "Amazon Linux 2", "Use al2023 or bottlerocket"
		case v1alpha1.AMIFamilyWindows2025:
			title, fix = "Windows Server 2025", "Use windows2022 until the cluster runs 1.35"
		default:
			return nil
		}
		kubernetes := in.KubernetesVersion()
		if kubernetes == nil {
			return []finding{rules.NotChecked(a.path(), title+" has AMIs for some Kubernetes versions only, and the version is not known")}
		}
		if ami.PublishedFor(a.Family, kubernetes) {
			return nil
		}
		return []finding{{
			Path:    a.path(),
			Problem: fmt.Sprintf("%s has no AMIs for Kubernetes %s", title, version.MajorMinor(kubernetes.Major(), kubernetes.Minor())),
			Fix:     fix,
			Subject: a.Name,
		}}
	}),
}

var amiNameOtherFamily = rule{
	ID:       "ami.name-other-family",
	Severity: rules.Warn,
	Doc:      "A term's `name` is that of another family's images. `amiFamily` filters nothing: it only picks the format of the user data.",
	Check: eachTerm(func(in *Input, t term) []finding {
		if !t.uses(fieldName) {
			return nil
		}
		named, family := ami.FamilyOfName(t.name), ami.FamilyOf(in.Spec)
		if named == "" || named == family || !slices.Contains(ami.Families, family) {
			return nil
		}
		return []finding{{
			Path:    t.path().Child("name"),
			Problem: fmt.Sprintf("This names %s images, which are unlikely to join when bootstrapped as %s", named, family),
			Fix:     fmt.Sprintf("Set amiFamily to %s, or select other images", named),
			Subject: t.name,
		}}
	}, amiSelector),
}
