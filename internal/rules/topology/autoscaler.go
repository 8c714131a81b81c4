package topology

import (
	"strconv"

	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/nodegate/nodegate/internal/rules"
)

// bound is one of the two autoscaler annotations.
type bound struct {
	name, key string
	// inherited is whether the value comes from the class.
	set, integer, inherited bool
	value                   int64
}

type bounds struct{ min, max bound }

func boundsOf(s site) bounds {
	return bounds{
		min: boundOf(s, "min-size", clusterv1.AutoscalerMinSizeAnnotation),
		max: boundOf(s, "max-size", clusterv1.AutoscalerMaxSizeAnnotation),
	}
}

func boundOf(s site, name, key string) bound {
	b := bound{name: name, key: key}
	if text, ok := s.Annotations[key]; ok && s.is(onWorkers) {
		// The error is dropped unread: it quotes the value.
		value, err := strconv.ParseInt(text, 10, 32)
		b.set, b.integer, b.value = true, err == nil, value
	}
	return b
}

func (b bounds) anySet() bool  { return b.min.set || b.max.set }
func (b bounds) bothSet() bool { return b.min.set && b.max.set }

func (b bound) over(class bound) bound {
	if b.set || !class.set {
		return b
	}
	class.inherited = true
	return class
}

func (b bound) on(s site) entry { return entry{site: s, key: b.key} }

var autoscalerSize = rules.Rule[Input]{
	ID:       "topology.autoscaler-size",
	Severity: rules.Deny,
	Doc: "A worker's autoscaler `min-size` or `max-size` that is not a 32-bit integer. With both set and no `replicas`, " +
		"Cluster API admits it and then cannot write the MachineDeployment or MachinePool, and gives no cause. " +
		"A warning for a negative size, a minimum above the maximum, or one size without the other.",
	Check: mergeCheck[bounds]{
		inherit: boundsOf,
		judge:   checkBounds,
		dependsOnClass: func(s site) bool {
			own := boundsOf(s)
			return own.anySet() && !own.bothSet()
		},
		question:     "the autoscaler size that a worker leaves out",
		classProblem: "An autoscaler size is not an integer once these annotations are merged, so Cluster API cannot write the workers of",
		classFix:     useWholeNumbers,
	}.check,
}

const useWholeNumbers = `Set both sizes to whole numbers, such as "3"`

func checkBounds(s site, class *bounds) []rules.Finding {
	merged := boundsOf(s)
	if !merged.anySet() {
		return nil
	}
	if class != nil {
		merged = bounds{min: merged.min.over(class.min), max: merged.max.over(class.max)}
	}
	var findings []rules.Finding
	for _, f := range [...]*rules.Finding{
		checkBound(s, merged.min, merged.max, class),
		checkBound(s, merged.max, merged.min, class),
		checkRange(s, merged),
	} {
		if f != nil {
			findings = append(findings, *f)
		}
	}
	return findings
}

// checkBound judges one merged size. Cluster API parses the sizes only to default replicas, and only if it has both.
func checkBound(s site, b, other bound, class *bounds) *rules.Finding {
	fatal := b.set && !b.integer && other.set && !s.hasReplicas
	const notInteger = " is not a 32-bit integer, so "
	var f *rules.Finding
	switch {
	case b.inherited && fatal && !class.bothSet():
		// Alone, the class's bad size did no harm.
		f = other.on(s).deny("The class's autoscaler "+b.name+notInteger+"with "+other.name+" set here Cluster API cannot write the "+s.role.kind(),
			useWholeNumbers)
		f.Subject, f.CrossObject = f.Subject+"\x00inherited", true
	case !b.set || b.inherited:
	case fatal:
		f = b.on(s).deny("The autoscaler "+b.name+notInteger+"Cluster API cannot write the "+s.role.kind(), useWholeNumbers)
		f.CrossObject = other.inherited
	case !b.integer:
		f = b.on(s).warn("The autoscaler "+b.name+notInteger+"the autoscaler cannot use it", useWholeNumbers)
	case b.value < 0:
		f = b.on(s).warn("The autoscaler "+b.name+" is negative, so the autoscaler cannot use it", "Set it to 0 or more")
	case !other.set && class != nil:
		f = b.on(s).warn("Neither the worker nor its class sets the autoscaler "+other.name+", so "+b.name+" has no effect",
			"Add the annotation "+other.key)
		f.CrossObject = true
	}
	return f
}

func checkRange(s site, b bounds) *rules.Finding {
	if !b.min.integer || !b.max.integer || b.max.value < 0 || b.min.value <= b.max.value {
		return nil
	}
	own := b.min
	if own.inherited {
		own = b.max
	}
	f := own.on(s).warn("The autoscaler min-size is above max-size, so no number of replicas fits", "Lower min-size or raise max-size")
	f.CrossObject = b.min.inherited || b.max.inherited
	return f
}

var autoscalerReplicas = rules.Rule[Input]{
	ID:       "topology.autoscaler-replicas",
	Severity: rules.Deny,
	Doc: "A worker with `replicas` and an autoscaler size, its own or its class's. Cluster API refuses that for a deployment. " +
		"For a pool it is a warning: Cluster API admits it, and undoes what the autoscaler does.",
	Check: mergeCheck[bounds]{
		inherit:        boundsOf,
		judge:          checkReplicas,
		dependsOnClass: func(s site) bool { return s.hasReplicas && !boundsOf(s).anySet() },
		question:       "replicas against the class's autoscaler sizes",
		classProblem:   "Cluster API refuses autoscaler sizes for workers that set replicas, as in",
		classFix:       "First remove replicas from those workers",
	}.check,
}

func checkReplicas(s site, class *bounds) []rules.Finding {
	if !s.hasReplicas {
		return nil
	}
	whose, own := "The worker", boundsOf(s).anySet()
	if !own {
		if class == nil || !class.anySet() {
			return nil
		}
		whose = "The worker's class"
	}
	severity, outcome := rules.Deny, "Cluster API refuses replicas"
	if s.role == onPool {
		severity, outcome = rules.Warn, "replicas would undo what the autoscaler does"
	}
	f := s.finding(s.workerPath("replicas"), whose+" has autoscaler annotations, so "+outcome, "Remove replicas or the annotations")
	f.Severity, f.CrossObject = severity, !own
	return []rules.Finding{f}
}
