// Package monitor holds the rules for a NodeGroupMonitor.
package monitor

import (
	"fmt"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/rules"
)

// Spec is what the rules judge.
type Spec = v1alpha1.NodeGroupMonitorSpec

// Rules lists every rule for a NodeGroupMonitor.
var Rules = rules.Set[Spec]{
	{
		ID: "monitor.source", Severity: rules.Deny, Check: checkSource,
		Doc: "The source can name no group: its kind is unknown, its name is malformed, or its namespace is missing or out of place.",
	},
	{
		ID: "monitor.launch-class", Severity: rules.Deny, Check: checkLaunchClass,
		Doc: "`launchClass` is no valid name, or is set for a NodePool, which names its own class.",
	},
	{
		ID: "monitor.thresholds", Severity: rules.Deny, Check: checkThresholds,
		Doc: "A threshold is out of range, or the backoff would begin above its maximum or be forgotten before it ends.",
	},
}

var specPath = field.NewPath("spec")

func finding(path *field.Path, problem, fix string) rules.Finding {
	return rules.Finding{Path: path, Subject: path.String(), Problem: problem, Fix: fix}
}

func checkSource(spec *Spec) (found []rules.Finding) {
	source, path := spec.Source, specPath.Child("source")
	kind, isScaling := string(source.Kind), source.Kind == v1alpha1.SourceAutoScalingGroup
	if !isScaling && !source.Kind.ClusterAPI() && source.Kind != v1alpha1.SourceNodePool {
		return []rules.Finding{finding(path.Child("kind"), rules.Quote(kind)+" is no kind of node group",
			"Use AutoScalingGroup, MachineDeployment, MachinePool or NodePool")}
	}
	switch namespace := path.Child("namespace"); {
	case source.Kind.ClusterAPI() && source.Namespace == "":
		found = append(found, finding(namespace, "A "+kind+" lives in a namespace", "Name it"))
	case source.Kind.ClusterAPI() && len(validation.IsDNS1123Label(source.Namespace)) > 0:
		found = append(found, finding(namespace, "No namespace can be named "+rules.Quote(source.Namespace), "Correct the name"))
	case !source.Kind.ClusterAPI() && source.Namespace != "":
		found = append(found, finding(namespace, "No "+kind+" has a namespace", "Remove the field"))
	}
	switch name := path.Child("name"); {
	case isScaling && strings.HasPrefix(source.Name, "arn:"):
		found = append(found, finding(name, "This is an ARN", "Use the group's name, which follows autoScalingGroupName/"))
	case source.Name == "", !isScaling && len(validation.IsDNS1123Subdomain(source.Name)) > 0:
		found = append(found, finding(name, "No "+kind+" can be named "+rules.Quote(source.Name), "Correct the name"))
	}
	return found
}

func checkLaunchClass(spec *Spec) []rules.Finding {
	switch path := specPath.Child("launchClass"); {
	case spec.LaunchClass == "":
	case spec.Source.Kind == v1alpha1.SourceNodePool:
		return []rules.Finding{finding(path, "A NodePool names its own class", "Remove the field")}
	case len(validation.IsDNS1123Subdomain(spec.LaunchClass)) > 0:
		return []rules.Finding{finding(path, "No LaunchClass can be named "+rules.Quote(spec.LaunchClass), "Correct the name")}
	}
	return nil
}

func checkThresholds(spec *Spec) (found []rules.Finding) {
	t, path := &spec.Thresholds, specPath.Child("thresholds")
	if count := t.ToleratedUnready; count != nil && *count < 0 {
		found = append(found, finding(path.Child("toleratedUnready"), "A number of nodes cannot be negative", "Use 0 or more"))
	}
	if percent := t.MaxUnreadyPercent; percent != nil && (*percent < 0 || *percent > 100) {
		found = append(found, finding(path.Child("maxUnreadyPercent"), fmt.Sprintf("%d is no percentage", *percent), "Use 0 to 100"))
	}
	type named struct {
		name  string
		value *metav1.Duration
	}
	backoffs := []named{{"initialBackoff", t.InitialBackoff}, {"maxBackoff", t.MaxBackoff}, {"backoffReset", t.BackoffReset}}
	for _, d := range append(backoffs, named{"provisioningTimeout", t.ProvisioningTimeout}, named{"startupTimeout", t.StartupTimeout}) {
		if d.value != nil && d.value.Duration < time.Second {
			found = append(found, finding(path.Child(d.name), d.value.Duration.String()+" would run out at once", "Use 1s or more"))
		}
	}
	for i, longer := range backoffs[1:] {
		if shorter := backoffs[i]; shorter.value != nil && longer.value != nil && shorter.value.Duration > longer.value.Duration {
			found = append(found, finding(path.Child(longer.name),
				fmt.Sprintf("%s is less than %s, %s", longer.value.Duration, shorter.name, shorter.value.Duration), "Raise it, or lower "+shorter.name))
		}
	}
	return found
}
