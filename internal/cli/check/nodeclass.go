package check

import (
	"context"
	"slices"

	"github.com/go-json-experiment/json"
	"k8s.io/client-go/util/workqueue"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/cli/manifest"
	"github.com/nodegate/nodegate/internal/nodeclass"
	"github.com/nodegate/nodegate/internal/policy"
	"github.com/nodegate/nodegate/internal/rules"
	classrules "github.com/nodegate/nodegate/internal/rules/nodeclass"
	"github.com/nodegate/nodegate/internal/rules/resolved"
	"github.com/nodegate/nodegate/internal/rules/schema"
)

// classObject is an EC2NodeClass or a LaunchClass.
type classObject struct {
	subject
	class nodeclass.Class
}

func examineEC2NodeClass(s subject, object *schema.Object[v1alpha1.NodeClassSpec]) (examined, error) {
	class := nodeclass.Class{Object: &object.Metadata, Subject: policy.EC2NodeClass(&object.Metadata, &object.Spec)}
	class.Spec = &object.Spec
	if s.storedIn != nil && json.Unmarshal(object.Status, &class.Karpenter) == nil {
		class.ProfileExists = class.Karpenter.InstanceProfile != ""
	}
	class.Admitted = s.storedIn != nil
	return s.judgeClass(class), nil
}

func examineLaunchClass(s subject, object *schema.Object[v1alpha1.LaunchClassSpec]) (examined, error) {
	class := nodeclass.Class{Object: &object.Metadata, Subject: policy.LaunchClass(&object.Metadata, &object.Spec)}
	class.Spec, class.SpecVersion = &object.Spec.NodeClassSpec, object.Spec.KubernetesVersion
	if s.storedIn == nil {
		s.Policies.DefaultTags(class.Subject, s.Now)
	}
	return s.judgeClass(class), nil
}

func (s subject) judgeClass(class nodeclass.Class) examined {
	nodeclass.Default(class.Spec)
	class.ClusterVersion, class.Policies, class.Now = s.KubernetesVersion, s.Policies, s.Now
	if s.Resolver != nil {
		return examined{class: &classObject{s, class}}
	}
	judged := s.Policies.Judge(class.Subject, classrules.Rules.Check(&class.Input), s.Now)
	return examined{result: s.conclude(judged, rules.Restored(class.Object))}
}

// resolveClasses fills in the results that waited for AWS. It returns each distinct failure to get an answer.
func (o *Options) resolveClasses(ctx context.Context, all []examined) (unanswered []*manifest.Error) {
	var waiting []*examined
	for i := range all {
		if all[i].class != nil {
			waiting = append(waiting, &all[i])
		}
	}
	o.Progress.Stage("asking AWS about node classes", len(waiting))
	// Lookups that wait at the same time share their calls.
	const classesAtOnce = 256
	workqueue.ParallelizeUntil(ctx, classesAtOnce, len(waiting), func(i int) {
		waiting[i].result = waiting[i].class.resolve(ctx)
		o.Progress.Step()
	})
	told := map[string]bool{}
	for _, e := range waiting {
		for _, c := range e.result.Status.Conditions {
			if why := resolved.Unanswered(e.result.Status, &c); why != "" && !told[why] {
				told[why] = true
				unanswered = append(unanswered, &manifest.Error{File: e.result.File, Line: e.result.Line, Message: "cannot be resolved: " + why})
			}
		}
	}
	return unanswered
}

func (c *classObject) resolve(ctx context.Context) *Result {
	assessed := c.Resolver.Assess(ctx, c.class)
	inAWS := c.Policies.Modes(c.class.Subject, resolved.Rules.Check(&resolved.Input{Spec: c.class.Spec, Status: assessed.Status}), c.Now)
	result := c.conclude(rules.Result{
		Findings:   slices.Concat(assessed.Judged.Findings, inAWS.Findings),
		NotChecked: slices.Concat(assessed.Judged.NotChecked, inAWS.NotChecked),
		Audited:    slices.Concat(assessed.Judged.Audited, inAWS.Audited),
	}, rules.Restored(c.class.Object))
	result.Status = assessed.Status
	return result
}
