package nodeclass

import (
	"slices"
	"time"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/cloud"
)

// checks are what only AWS can tell, in the order of status.checks. The first to fail gives the reason, so causes come before their effects.
var checks = []struct {
	name  string
	judge func(*evidence) judgement
}{
	{"AMIFamily", checkAMIFamily},
	{"AMIVersion", checkAMIVersion},
	{"VolumeSize", checkVolumeSize},
	{"VPC", checkVPC},
	{"ClusterVPC", checkClusterVPC},
	{"SubnetAddresses", checkSubnetAddresses},
	{"KMSKeys", checkKeys},
	{"ClusterCIDR", checkClusterCIDR},
}

// judgement is how one check ended. The zero value says that it does not apply.
type judgement struct {
	result          v1alpha1.CheckResult
	reason, message string
	// question is a digest of the inputs. While err lasts, the last result for the same question stands.
	question string
	err      error
	expires  time.Time
}

func (d *draft) setChecks(found *evidence) {
	for _, check := range checks {
		j := check.judge(found)
		d.wakeAt(j.expires)
		if j.result == "" {
			continue
		}
		next := v1alpha1.Check{Name: check.name, Result: j.result, Reason: j.reason, Message: j.message, Inputs: j.question}
		if j.err != nil {
			d.failures = append(d.failures, j.err)
			last := d.class.Last.Checks
			if i := slices.IndexFunc(last, func(c v1alpha1.Check) bool { return c.Name == next.Name && c.Inputs == next.Inputs }); i >= 0 {
				next = last[i]
			}
		}
		d.status.Checks = append(d.status.Checks, next)
	}

	switch needed := needsCIDR(d.class.Spec); {
	case needed && found.cluster.Value != nil:
		d.status.ClusterCIDR = serviceCIDR(found.cluster.Value)
	case !needed || !isOutage(found.cluster.Err):
		d.status.ClusterCIDR = ""
	}
}

// about notes the inputs that a judgement rests on.
func (j judgement) about(inputs ...any) judgement {
	j.question = Digest(inputs...)
	return j
}

// doubted makes a failure a warning.
func (j judgement) doubted() judgement {
	if j.result == v1alpha1.CheckFailed {
		j.result = v1alpha1.CheckWarning
	}
	return j
}

func notChecked(why string) judgement {
	return judgement{result: v1alpha1.CheckNotChecked, message: "Not checked: " + why}
}

// unanswered is the judgement when the check's own call failed. A lacking permission is no outage.
func unanswered(err error) judgement {
	j := notChecked(err.Error())
	if isOutage(err) {
		j.err = err
	}
	return j
}

func isOutage(err error) bool {
	return err != nil && cloud.KindOf(err) != cloud.Denied && cloud.KindOf(err) != cloud.InvalidRequest
}

// lacking is the judgement when a lookup left nothing to check, and whether that is so.
func lacking(lookups ...Outcome) (judgement, bool) {
	for _, lookup := range lookups {
		switch {
		case lookup.Err != nil:
			j := notChecked(lookup.Err.Error())
			j.err = lookup.Err
			return j, true
		case !lookup.Ready:
			return judgement{}, true
		case lookup.Reason == v1alpha1.ReasonNotChecked:
			return notChecked("only Karpenter can follow the selector"), true
		}
	}
	return judgement{}, false
}

// grade passes without problems. It fails only when they are fatal: no node could launch.
func grade(problems []string, fatal bool, reason, fix string) judgement {
	if len(problems) == 0 {
		return judgement{result: v1alpha1.CheckPassed}
	}
	j := judgement{result: v1alpha1.CheckWarning, reason: reason, message: list(problems, "; ") + ". " + fix}
	if fatal {
		j.result = v1alpha1.CheckFailed
	}
	return j
}
