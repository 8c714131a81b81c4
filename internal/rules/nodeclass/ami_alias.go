package nodeclass

import (
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/ami"
	"github.com/nodegate/nodegate/internal/rules"
)

const maxAliasLength = 30

// alias is a term's alias, split.
type alias struct {
	ami.Alias
	text  string
	index int
}

func (a *alias) path() *field.Path { return amiSelector.path().Index(a.index).Child("alias") }

func (a *alias) wellFormed() bool {
	return alphanumerics.spells(a.Name) && a.Version != "" && !strings.ContainsAny(a.Version, "@\n")
}

// release is the version as it goes into the SSM path.
func (a *alias) release() string {
	if a.Family == v1alpha1.AMIFamilyBottlerocket {
		return strings.TrimLeft(a.Version, "v")
	}
	return a.Version
}

// eachAlias makes a check of the whole spec from a check of one alias.
func eachAlias(check func(in *Input, a alias) []finding) func(*Input) []finding {
	return func(in *Input) (found []finding) {
		for index, t := range in.Spec.AMISelectorTerms {
			if t.Alias != nil {
				found = append(found, check(in, alias{Alias: ami.ParseAlias(*t.Alias), text: *t.Alias, index: index})...)
			}
		}
		return found
	}
}

var amiAliasMalformed = rule{
	ID:       "ami.alias-malformed",
	Severity: rules.Deny,
	Doc:      "An alias is not `family@version` in at most 30 characters. Karpenter's CRD admits a second `@`, and the Karpenter process exits on reading it.",
	Check: eachAlias(func(in *Input, a alias) []finding {
		f := finding{Subject: a.text}
		switch length := utf8.RuneCountInString(a.text); {
		case strings.Contains(a.Version, "@"):
			f.Problem = rules.Quote(a.text) + " has a second @, which makes the Karpenter process exit"
		case !a.wellFormed():
			f.Problem = rules.Quote(a.text) + " is not family@version"
		case length > maxAliasLength && !in.Admitted && releaseProblem(&a) == "":
			f.Problem = fmt.Sprintf("The alias has %d characters and Karpenter allows %d", length, maxAliasLength)
		default:
			return nil
		}
		f.Path, f.Fix = a.path(), fixFor(a.text, "Write it like al2023@v20250915 or bottlerocket@v1.49.0")
		return []finding{f}
	}),
}

var amiAliasVersion = rule{
	ID:       "ami.alias-version",
	Severity: rules.Deny,
	Doc: "The alias's version is not one that AWS could have published, so it resolves to nothing. Besides `latest`, " +
		"`al2` and `al2023` take `vYYYYMMDD` and `bottlerocket` takes `X.Y.Z` with or without a `v`. Windows takes only `latest`.",
	Check: eachAlias(func(_ *Input, a alias) []finding {
		problem := releaseProblem(&a)
		if problem == "" || !a.wellFormed() {
			return nil
		}
		return []finding{{Path: a.path(), Problem: problem, Fix: fixFor(a.text, releaseFix(&a)), Subject: a.text}}
	}),
}

func releaseProblem(a *alias) string {
	switch {
	case a.Family == "" || a.release() == ami.Latest:
		return ""
	case ami.IsWindows(a.Family):
		return "A Windows alias cannot be pinned"
	case a.Family == v1alpha1.AMIFamilyBottlerocket:
		if isBottlerocketRelease(a.release()) {
			return ""
		}
	case isDatedRelease(a.Version):
		return ""
	}
	return fmt.Sprintf("%s is not a release of %s, so no AMI would be found", rules.Quote(a.Version), a.Name)
}

func releaseFix(a *alias) string {
	switch {
	case ami.IsWindows(a.Family):
		return fmt.Sprintf("Write %s@latest, or select the image by id or name", a.Name)
	case a.Family == v1alpha1.AMIFamilyBottlerocket:
		return "Use a version such as v1.49.0, or latest"
	case isDatedRelease("v" + a.Version):
		return fmt.Sprintf("Write %s@v%s", a.Name, a.Version)
	default:
		return "Use the date of an EKS AMI release, such as v20250915, or latest"
	}
}

func isDatedRelease(text string) bool {
	_, err := time.Parse("v20060102", text)
	return err == nil
}

func isBottlerocketRelease(text string) bool {
	number, commit, suffixed := strings.Cut(text, "-")
	major, rest, _ := strings.Cut(number, ".")
	minor, patch, _ := strings.Cut(rest, ".")
	return digits.spells(major) && digits.spells(minor) && digits.spells(patch) && (!suffixed || alphanumerics.spells(commit))
}

var amiAliasNotAlone = rule{
	ID:       "ami.alias-not-alone",
	Severity: rules.Deny,
	Doc:      "An alias stands beside other terms. Karpenter requires it to be the only one.",
	Check: func(in *Input) []finding {
		others := len(in.Spec.AMISelectorTerms) - 1
		if others < 1 {
			return nil
		}
		for index := range amiSelector.count(in.Spec) {
			t := amiSelector.term(in.Spec, index)
			if t.filled.has(fieldAlias) {
				return []finding{{
					Path:    t.path().Child("alias"),
					Problem: "An alias must be the only term",
					Fix:     "Remove the other terms, or select every image by id, name, tags or ssmParameter",
					Excess:  others,
				}}
			}
		}
		return nil
	},
}
