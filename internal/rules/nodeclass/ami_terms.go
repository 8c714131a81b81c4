package nodeclass

import (
	"fmt"
	"slices"
	"strings"

	"github.com/nodegate/nodegate/internal/ami"
	"github.com/nodegate/nodegate/internal/rules"
	"github.com/nodegate/nodegate/internal/spelling"
)

var (
	ownerAliases  = []string{"self", "amazon", "aws-marketplace", "aws-backup-vault", "microsoft"}
	ownerAlphabet = newAlphabet(lowerChars + "-")
)

var amiOwnerMalformed = rule{
	ID:       "ami.owner-malformed",
	Severity: rules.Deny,
	Doc: "`owner` is neither an account id of 12 digits nor an alias such as `self`, `amazon` or `aws-marketplace`, so no image is found. " +
		"An unknown alias that starts with `aws-` only warns.",
	Check: eachTerm(func(_ *Input, t term) []finding {
		if !t.uses(fieldOwner) || isAccountID(t.owner) || slices.Contains(ownerAliases, t.owner) {
			return nil
		}
		f := finding{
			Path:    t.path().Child("owner"),
			Problem: rules.Quote(t.owner) + " is not an owner of images",
			Fix:     fixFor(t.owner, "Use one account id of 12 digits, in quotes, or self, amazon or aws-marketplace"),
			Subject: t.owner,
		}
		if nearest, misspelt := spelling.Nearest(t.owner, ownerAliases); misspelt {
			f.Fix = fmt.Sprintf("Write %q", nearest)
		} else if strings.HasPrefix(t.owner, "aws-") && ownerAlphabet.spells(t.owner) {
			f.Severity = rules.Warn
			f.Problem += " that nodegate knows"
		}
		return []finding{f}
	}, amiSelector),
}

const maxParameterLength = 2048

var (
	parameterAlphabet = newAlphabet(alphanumericChars + "_.-/")
	labelAlphabet     = newAlphabet(alphanumericChars + "_.-")
)

var amiParameterMalformed = rule{
	ID:       "ami.parameter-malformed",
	Severity: rules.Deny,
	Doc: "`ssmParameter` is neither a parameter's name nor its ARN, so SSM refuses the lookup and no term resolves. " +
		"Either may end in `:version` or `:label`.",
	Check: eachTerm(func(_ *Input, t term) []finding {
		if !t.uses(fieldSSMParameter) || isParameter(t.ssmParameter) {
			return nil
		}
		fix := "Use a name of letters, digits and _.-/ or an ARN such as arn:aws:ssm:eu-west-1:111122223333:parameter/name"
		if isParameter("/" + t.ssmParameter) {
			fix = "Start it with a slash"
		}
		return []finding{{
			Path:    t.path().Child("ssmParameter"),
			Problem: rules.Quote(t.ssmParameter) + " is not the name or ARN of an SSM parameter",
			Fix:     fixFor(t.ssmParameter, fix),
			Subject: t.ssmParameter,
		}}
	}, amiSelector),
}

func isParameter(text string) bool {
	if len(text) > maxParameterLength {
		return false
	}
	// SSM drops spaces at either end of a name.
	text = strings.Trim(text, " ")
	if resource, ok := arnResource(text, "ssm"); ok {
		if text, ok = strings.CutPrefix(resource, "parameter"); !ok || !strings.HasPrefix(text, "/") {
			return false
		}
	}
	name, label, labelled := strings.Cut(text, ":")
	return parameterAlphabet.spells(name) && name != "/" && strings.IndexByte(name, '/') <= 0 &&
		(!labelled || labelAlphabet.spells(label))
}

var arnFieldAlphabet = newAlphabet(lowerChars + digitChars + "-")

// arnResource returns what follows the account in the ARN of a regional service.
// AWS's own resources, such as public parameters, have no account.
func arnResource(text, service string) (string, bool) {
	rest, ok := strings.CutPrefix(text, "arn:")
	partition, rest, _ := strings.Cut(rest, ":")
	named, rest, _ := strings.Cut(rest, ":")
	region, rest, _ := strings.Cut(rest, ":")
	account, resource, _ := strings.Cut(rest, ":")
	return resource, ok && arnFieldAlphabet.spells(partition) && named == service &&
		arnFieldAlphabet.spells(region) && (account == "" || isAccountID(account))
}

var amiFloating = rule{
	ID:       "ami.floating",
	Severity: rules.Warn,
	Doc: "The alias is `@latest`, or `name` has a wildcard. Each new image then replaces every node of the class, untested and at a time " +
		"that you did not choose. Windows aliases cannot be pinned and are exempt.",
	Check: eachTerm(func(in *Input, t term) []finding {
		if t.uses(fieldName) && strings.ContainsAny(t.name, "*?") {
			return []finding{{
				Path:    t.path().Child("name"),
				Problem: "The newest match wins, whatever Kubernetes version it is for, and each new one replaces every node",
				Fix:     "Name one image in full",
				Subject: t.name,
			}}
		}
		a := alias{Alias: ami.ParseAlias(t.alias), index: t.index}
		if a.release() != ami.Latest || a.Family == "" || ami.IsWindows(a.Family) {
			return nil
		}
		if kubernetes := in.KubernetesVersion(); kubernetes != nil && !ami.PublishedFor(a.Family, kubernetes) {
			return nil
		}
		return []finding{{
			Path:    a.path(),
			Problem: "With @latest, each AMI release replaces every node, untested",
			Fix:     "Pin a release, and raise it when you choose",
			Subject: a.Name,
		}}
	}, amiSelector),
}

var amiNameWithoutOwner = rule{
	ID:       "ami.name-without-owner",
	Severity: rules.Warn,
	Doc:      "A term has `name` but no `owner`. Only the images of your account and of Amazon are searched, so one that a vendor shares is not found.",
	Check: eachTerm(func(_ *Input, t term) []finding {
		if !t.uses(fieldName) || t.filled.has(fieldOwner) {
			return nil
		}
		return []finding{{
			Path:    t.path().Child("owner"),
			Problem: "Without an owner only this account's and Amazon's images are searched, so a shared image is not found",
			Fix:     "Set owner to self, amazon or the publisher's account id",
			Subject: t.name,
		}}
	}, amiSelector),
}
