package nodeclass

import (
	"cmp"
	"fmt"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/nodegate/nodegate/internal/rules"
)

const (
	maxTerms    = 30
	maxTermTags = 20
)

var selectorMissing = rule{
	ID:       "selector.missing",
	Severity: rules.Deny,
	Doc:      "A required list of selector terms is missing or empty, so nothing is selected.",
	Check: func(in *Input) (found []finding) {
		for _, s := range selectors {
			if s.count(in.Spec) == 0 && !s.optional && !in.blank() {
				found = append(found, finding{
					Path:    s.path(),
					Problem: fmt.Sprintf("No %s is selected, so no node can be launched", s.noun),
					Fix:     fmt.Sprintf("Add a term, such as {%s}", s.example),
					Subject: s.field,
				})
			}
		}
		return found
	},
}

var selectorTooLarge = rule{
	ID:       "selector.too-large",
	Severity: rules.Deny,
	Doc:      "A list has more than 30 terms, or a term more than 20 tags. Where the cluster's own CRD has accepted more, its limit stands.",
	Check: func(in *Input) (found []finding) {
		if in.Admitted {
			return nil
		}
		for _, s := range selectors {
			if count := s.count(in.Spec); count > maxTerms {
				found = append(found, tooMany(s.path(), s.field, "terms", count, maxTerms))
			}
			for index := range s.count(in.Spec) {
				t := s.term(in.Spec, index)
				if len(t.tags) > maxTermTags {
					found = append(found, tooMany(t.path().Child("tags"), s.field, "tags", len(t.tags), maxTermTags))
				}
			}
		}
		return found
	},
}

func tooMany(path *field.Path, list, things string, count, limit int) finding {
	return finding{
		Path:    path,
		Problem: fmt.Sprintf("There are %d %s and Karpenter allows %d", count, things, limit),
		Fix:     fmt.Sprintf("Remove %d", count-limit),
		Subject: subject(list, things),
		Excess:  count - limit,
	}
}

var selectorEmptyTerm = rule{
	ID:       "selector.empty-term",
	Severity: rules.Deny,
	Doc: "A term has no field that selects anything; an owner alone does not. " +
		"Where the cluster's own CRD has accepted the term, it is taken to use a newer field and is not checked.",
	Check: eachTerm(func(in *Input, t term) []finding {
		if t.present.has(t.filters) {
			return nil
		}
		if in.Admitted {
			return []finding{rules.NotChecked(t.path(), "The term has no field that nodegate knows, but the cluster's CRD accepts it")}
		}
		return []finding{{
			Path:    t.path(),
			Problem: fmt.Sprintf("The term does not say which %s to select", t.noun),
			Fix:     "Give it " + series(t.filters.names(), "or"),
			Subject: t.field,
		}}
	}, selectors...),
}

var selectorUnfiltered = rule{
	ID:       "selector.unfiltered",
	Severity: rules.Deny,
	Doc: "A term's fields are all empty, as in `tags: {}`, so it matches everything, or for capacity reservations nothing. For images without an owner that is denied: " +
		"the newest public image of any publisher would boot with the nodes' credentials. Otherwise it warns.",
	Check: eachTerm(func(_ *Input, t term) []finding {
		// An empty alias, id or instanceMatchCriteria is reported as malformed.
		if !t.present.has(t.filters) || t.filled.has(t.filters) || t.present.has(fieldAlias|fieldID|fieldMatchCriteria) {
			return nil
		}
		empty := (t.present & t.filters).names()[0]
		f := finding{Path: t.path().Child(empty), Fix: "Fill it in, or remove the term", Subject: t.field}
		matches := t.unfiltered
		if t.filled.has(fieldOwner) {
			matches = "every image of its owner"
		}
		if t.filled.has(fieldOwner) || t.selector != amiSelector {
			f.Severity = rules.Warn
		}
		f.Problem = "This is empty, so the term matches " + matches
		return []finding{f}
	}, selectors...),
}

var selectorEmptyTag = rule{
	ID:       "selector.empty-tag",
	Severity: rules.Deny,
	Doc:      "A term has a tag with an empty key or value, which Karpenter's CRD refuses. The value `*` matches any.",
	Check: eachTerm(func(in *Input, t term) (found []finding) {
		for key, value := range t.tags {
			switch {
			case key == "":
				found = append(found, finding{
					Path: t.path().Child("tags"), Subject: subject(t.field, key),
					Problem: "A tag has an empty key, which matches nothing", Fix: "Name the tag or remove it",
				})
			case value == "" && !in.Admitted:
				found = append(found, finding{
					Path: rules.Key(t.path().Child("tags"), key), Subject: subject(t.field, key),
					Problem: "Karpenter does not select by an empty value", Fix: `Give the value, or "*" to match any`,
				})
			}
		}
		return found
	}, selectors...),
}

var selectorConflict = rule{
	ID:       "selector.conflict",
	Severity: rules.Deny,
	Doc: "A term mixes fields that do not combine: Karpenter reads the first of `alias`, `id`, `ssmParameter` and a security group's `name`, " +
		"and ignores the rest. " +
		"A mix that Karpenter's CRD refuses is denied, and one that it lets through warns.",
	Check: eachTerm(func(in *Input, t term) []finding {
		// The CRD also refuses a mix in which the exclusive field is empty.
		winner := cmp.Or(t.winner(), (t.present & t.exclusive).first())
		if winner == 0 || t.present == winner {
			return nil
		}
		severity, ignored := rules.Warn, t.filled&^winner
		if t.refused(in.Spec, t) {
			severity, ignored = rules.Deny, t.present&^winner
		} else if !t.filled.has(winner) {
			return nil
		}
		if ignored == 0 {
			return nil
		}
		kept, dropped := winner.names()[0], ignored.names()
		outcome := fmt.Sprintf("only %s would be read", kept)
		switch {
		case !t.filled.has(winner):
			outcome = "Karpenter refuses that even with " + kept + " empty"
		case t.selector == reservationSelector:
			outcome = "they would not narrow each other"
		}
		return []finding{{
			Severity: severity,
			Path:     t.path(),
			Problem:  fmt.Sprintf("The term mixes %s with %s, and %s", kept, series(dropped, "and"), outcome),
			Fix:      fmt.Sprintf("Remove either %s or the rest", kept),
			Subject:  subject(t.field, cmp.Or(t.alias, t.id, t.name)),
			Excess:   len(dropped),
		}}
	}, selectors...),
}
