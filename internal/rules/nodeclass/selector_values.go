package nodeclass

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/nodegate/nodegate/internal/rules"
)

var selectorIDMalformed = rule{
	ID:       "selector.id-malformed",
	Severity: rules.Deny,
	Doc: "A term's `id` is not its prefix and 8 or 17 hexadecimal digits, so it matches nothing. " +
		"For a capacity reservation, which a node can do without, an id that Karpenter's CRD takes only warns.",
	Check: eachTerm(func(_ *Input, t term) []finding {
		if !t.present.has(fieldID) || isResourceID(t.id, t.idPrefix) {
			return nil
		}
		f := malformedID(t.path().Child("id"), t.id, t.noun, t.idPrefix)
		if t.optional && resemblesID(t.id, t.idPrefix) {
			f.Severity = rules.Warn
		}
		return []finding{f}
	}, selectors...),
}

func malformedID(path *field.Path, id, noun, prefix string) finding {
	fix := fmt.Sprintf("Write %s and 8 or 17 of the digits 0-9 and a-f", prefix)
	if strings.Count(id, prefix) > 1 {
		fix = "Give one id at a time"
	}
	return finding{
		Path:    path,
		Problem: fmt.Sprintf("%s is not the id of any %s", rules.Quote(id), noun),
		Fix:     fixFor(id, fix),
		Subject: subject(prefix, id),
	}
}

var selectorUnrendered = rule{
	ID:       "selector.unrendered",
	Severity: rules.Warn,
	Doc:      "A term's name or tag still holds a template variable such as `${CLUSTER_NAME}`. That is legal, but almost surely matches nothing.",
	Check: eachTerm(func(_ *Input, t term) (found []finding) {
		report := func(path *field.Path, text string) {
			found = append(found, finding{
				Path:    path,
				Problem: fmt.Sprintf("%s holds a template variable, so it is unlikely to match any %s", rules.Quote(text), t.noun),
				Fix:     fixUnrendered,
				Subject: subject(t.field, text),
			})
		}
		if t.uses(fieldName) && isUnrendered(t.name) {
			report(t.path().Child("name"), t.name)
		}
		if !t.uses(fieldTags) {
			return found
		}
		for key, value := range t.tags {
			if isUnrendered(key) {
				report(rules.Key(t.path().Child("tags"), key), key)
			} else if isUnrendered(value) {
				report(rules.Key(t.path().Child("tags"), key), value)
			}
		}
		return found
	}, selectors...),
}

var selectorIDAsName = rule{
	ID:       "selector.id-as-name",
	Severity: rules.Deny,
	Doc:      "A security group term's `name` starts with `sg-`. EC2 allows no such name, so it matches nothing.",
	Check: eachTerm(func(_ *Input, t term) []finding {
		if !t.uses(fieldName) || !strings.HasPrefix(t.name, t.idPrefix) {
			return nil
		}
		fix := "To select by the Name tag, write tags: {Name: ...}"
		if isResourceID(t.name, t.idPrefix) {
			fix = "Write id in place of name"
		}
		return []finding{{
			Path:    t.path().Child("name"),
			Problem: "No security group's name starts with sg-, so " + rules.Quote(t.name) + " matches nothing",
			Fix:     fix,
			Subject: t.name,
		}}
	}, groupSelector),
}

var matchCriteria = &vocabulary{noun: "a match criterion", words: []string{"open", "targeted"}}

var selectorReservation = rule{
	ID:       "selector.reservation-malformed",
	Severity: rules.Deny,
	Doc: "A capacity reservation term's `ownerID` is not 12 digits, or its `instanceMatchCriteria` is neither `open` nor `targeted`. " +
		"Karpenter's CRD also refuses an empty list of these terms.",
	Check: func(in *Input) []finding {
		if terms := in.Spec.CapacityReservationSelectorTerms; terms != nil && len(terms) == 0 && !in.Admitted {
			return []finding{{Path: reservationSelector.path(), Problem: "Karpenter refuses an empty list here", Fix: "Remove the field"}}
		}
		return malformedReservationTerms(in)
	},
}

var malformedReservationTerms = eachTerm(func(in *Input, t term) (found []finding) {
	if t.present.has(fieldOwnerID) && !isAccountID(t.ownerID) && !in.Admitted {
		found = append(found, finding{
			Path:    t.path().Child("ownerID"),
			Problem: rules.Quote(t.ownerID) + " is not an account id",
			Fix:     fixFor(t.ownerID, "Write its 12 digits, in quotes"),
			Subject: t.ownerID,
		})
	}
	if t.present.has(fieldMatchCriteria) && !matchCriteria.knows(t.matchCriteria) {
		found = append(found, matchCriteria.unknown(in, t.path().Child("instanceMatchCriteria"), t.matchCriteria))
	}
	return found
}, reservationSelector)
