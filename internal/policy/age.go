package policy

import (
	"time"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/impact"
	"github.com/nodegate/nodegate/internal/rules"
)

// A century keeps every age within a time.Duration.
const maxAgeDays = 36500

func days(count int32) time.Duration { return time.Duration(min(count, maxAgeDays)) * 24 * time.Hour }

func amisTooNew(s *spec, r *run) []rules.Finding {
	return r.ages(func(created time.Time) (problem, fix string) {
		if aged := created.Add(days(s.AMIs.MinAgeDays)); r.now.Before(aged) {
			return "is less than " + impact.Plural(int(s.AMIs.MinAgeDays), "day") + " old until " + aged.UTC().Format(time.RFC3339), "Pin an older release until then"
		}
		return "", ""
	})
}

func amisTooOld(s *spec, r *run) []rules.Finding {
	return r.ages(func(created time.Time) (problem, fix string) {
		if stale := created.Add(days(s.AMIs.MaxAgeDays)); !r.now.Before(stale) {
			return "has been over " + impact.Plural(int(s.AMIs.MaxAgeDays), "day") + " old since " + stale.UTC().Format(time.DateOnly), "Move to a newer release"
		}
		return "", ""
	})
}

// ages only warns: a severity says what a create would get, and admission does not ask AWS.
func (r *run) ages(judge func(created time.Time) (problem, fix string)) (found []rules.Finding) {
	if len(r.AMIs) == 0 {
		return []rules.Finding{rules.NotChecked(termsPath, "Only AWS knows how old the images are")}
	}
	for _, image := range distinct(r.AMIs) {
		if image.CreationTime == nil {
			found = append(found, rules.NotChecked(termsPath, "The age of "+describe(image)+" is not known"))
		} else if problem, fix := judge(image.CreationTime.Time); problem != "" {
			found = append(found, rules.Finding{Path: termsPath, Severity: rules.Warn, Subject: image.ID, Problem: describe(image) + " " + problem, Fix: fix})
		}
	}
	return found
}

// Birthdays lists the times to come at which the age of an image changes the object's findings.
func (s *Set) Birthdays(o Object, now time.Time) (times []time.Time) {
	for _, p := range s.all() {
		if !o.fits(&p.spec.Match) {
			continue
		}
		for _, image := range o.AMIs {
			for _, age := range [...]int32{p.spec.AMIs.MinAgeDays, p.spec.AMIs.MaxAgeDays} {
				if age > 0 && image.CreationTime != nil && image.CreationTime.Add(days(age)).After(now) {
					times = append(times, image.CreationTime.Add(days(age)))
				}
			}
		}
	}
	return times
}

// Hold is how old an image must be to enter a LaunchClass's status: the longest minimum age in deny mode, or zero.
func (s *Set) Hold(o Object, now time.Time) (age time.Duration) {
	for _, p := range s.all() {
		if o.kind == v1alpha1.KindLaunchClass && p.own(&o, ruleMinAge, now).strictness == denied {
			age = max(age, days(p.spec.AMIs.MinAgeDays))
		}
	}
	return age
}
