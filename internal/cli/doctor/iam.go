package doctor

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/cloud"
)

const (
	credentialsFix = "Give the ServiceAccount nodegate-controller-manager a role, by EKS Pod Identity or IRSA, set AWS_REGION, and restart the pods"
	networkFix     = "Check that the pods can reach AWS's endpoints, and the account's rate limits"
)

func grant(action string) string {
	return "Allow " + action + ", as config/iam/" + cloud.PolicyFor(action) + " does. If the role has it, look for a permissions boundary or service control policy"
}

// ProbeAWS tries the read-only calls with this process's own credentials.
func ProbeAWS(ctx context.Context, aws *cloud.Client) Report {
	var findings []Finding
	for _, p := range aws.Probe(ctx) {
		switch kind := cloud.KindOf(p.Err); {
		case p.Err == nil:
			findings = append(findings, ok(p.Action+" is allowed"))
		case kind == cloud.NoCredentials:
			return Report{under("iam", append(findings, problem(p.Err.Error(), credentialsFix)))}
		case kind == cloud.InvalidRequest:
			findings = append(findings, notChecked(p.Err.Error()))
		case kind != cloud.Denied:
			findings = append(findings, problem(p.Err.Error(), networkFix))
		case p.Essential:
			findings = append(findings, problem(p.Err.Error(), grant(p.Action)))
		default:
			findings = append(findings, warning(p.Err.Error(), grant(p.Action)))
		}
	}
	return Report{under("iam", findings)}
}

// evidence is what status says of the manager's calls. The caller's own credentials would prove nothing.
type evidence struct {
	answered bool
	// faults holds one finding for each fix, and affected the objects that show it.
	faults   map[string]Finding
	affected map[string][]string
}

func (e examination) permissions(ctx context.Context) []Finding {
	var (
		classes  v1alpha1.LaunchClassList
		reports  v1alpha1.NodeClassReportList
		monitors v1alpha1.NodeGroupMonitorList
		fleets   v1alpha1.FleetReportList
	)
	for _, list := range []client.ObjectList{&classes, &reports, &monitors, &fleets} {
		if err := e.api.List(ctx, list); err != nil {
			return []Finding{unread("the status that the manager wrote", err)}
		}
	}
	seen := &evidence{faults: map[string]Finding{}, affected: map[string][]string{}}
	for i := range classes.Items {
		seen.class("LaunchClass "+classes.Items[i].Name, &classes.Items[i].Status)
	}
	for i := range reports.Items {
		seen.class("NodeClassReport "+reports.Items[i].Name, &reports.Items[i].Status.NodeClassStatus)
	}
	for i := range monitors.Items {
		if monitor := &monitors.Items[i]; monitor.Spec.Source.Kind == v1alpha1.SourceAutoScalingGroup {
			seen.conditions("NodeGroupMonitor "+monitor.Name, monitor.Status.Conditions, v1alpha1.ConditionSynced)
		}
	}
	for i := range fleets.Items {
		seen.conditions("FleetReport "+fleets.Items[i].Name, fleets.Items[i].Status.Conditions, v1alpha1.ConditionGroupsDiscovered)
	}

	var findings []Finding
	for _, fix := range slices.Sorted(maps.Keys(seen.faults)) {
		fault := seen.faults[fix]
		fault.Message = fmt.Sprintf("%s (%s)", fault.Message, some(slices.Compact(seen.affected[fix])))
		findings = append(findings, fault)
	}
	if !seen.answered {
		return orElse(findings, Finding{State: NotChecked, Message: "No status shows a call to AWS yet",
			Fix: "Try the calls now: kubectl -n " + e.Namespace + " exec deploy/nodegate-controller-manager -- /nodegate doctor --aws"})
	}
	return orElse(findings, ok("AWS answers the manager, and no status shows a denial"))
}

func (v *evidence) class(object string, status *v1alpha1.NodeClassStatus) {
	v.conditions(object, status.Conditions, v1alpha1.ConditionSynced)
	for _, check := range status.Checks {
		v.denials(object, check.Message, Warning)
	}
}

// conditions reads one object. The condition of type synced is the one that needs AWS to answer.
func (v *evidence) conditions(object string, all []metav1.Condition, synced string) {
	v.answered = v.answered || meta.IsStatusConditionTrue(all, synced)
	for _, c := range all {
		switch c.Reason {
		case v1alpha1.ReasonAccessDenied:
			v.denials(object, c.Message, Problem)
		case v1alpha1.ReasonNoCredentials:
			v.add(object, problem(c.Message, credentialsFix))
		case v1alpha1.ReasonThrottled, v1alpha1.ReasonAWSError:
			v.add(object, warning(c.Message, networkFix))
		default:
			v.denials(object, c.Message, Warning)
		}
	}
}

func (v *evidence) denials(object, message string, state State) {
	for _, action := range cloud.DeniedIn(message) {
		v.add(object, Finding{State: state, Message: "AWS denies the manager " + action, Fix: grant(action)})
	}
}

func (v *evidence) add(object string, fault Finding) {
	if earlier, known := v.faults[fault.Fix]; !known || (fault.State == Problem && earlier.State != Problem) {
		v.faults[fault.Fix] = fault
	}
	v.affected[fault.Fix] = append(v.affected[fault.Fix], object)
}
