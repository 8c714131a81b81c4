package topology

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/nodegate/nodegate/internal/rules"
)

// mergeCheck judges groups as Cluster API builds them: the Cluster's annotations over the class's.
type mergeCheck[T any] struct {
	// inherit reads a group of the class once, however many workers use it.
	inherit func(class site) T
	// judge gets nil where nothing is known to be inherited. It leaves out what lies
	// wholly in the class, and sets CrossObject on what takes both objects.
	judge func(s site, inherited *T) []rules.Finding

	// dependsOnClass reports whether, with the class unknown, question stays open for the group.
	dependsOnClass func(s site) bool
	question       string

	// classProblem and classFix word, for the class, the denials that it shares with
	// its Clusters. Their names follow the problem.
	classProblem, classFix string
}

func (c mergeCheck[T]) check(in *Input) []rules.Finding {
	if in.judgesClass() {
		return c.checkClass(in)
	}
	var findings []rules.Finding
	var open bool
	class := c.read(in.Class)
	for s := range in.groups {
		findings = append(findings, c.judge(s, class.of(s))...)
		open = open || in.Class == nil && c.dependsOnClass(s)
	}
	if open {
		findings = append(findings, in.needsClass(field.NewPath("spec", "topology"), c.question))
	}
	return findings
}

func (c mergeCheck[T]) checkClass(in *Input) []rules.Finding {
	var broken clustersByGroup
	if len(in.Clusters) > 0 {
		class := c.read(in.Class)
		in.eachUse(func(cluster *clusterv1.Cluster, s site) {
			if slices.ContainsFunc(c.judge(s, class.of(s)), sharedDenial) {
				broken.add(s.classID(), cluster)
			}
		})
	}
	var findings []rules.Finding
	for s := range in.groups {
		findings = append(findings, c.judge(s, nil)...)
		if id := s.classID(); broken[id] != nil {
			f := broken.blame(id, s.finding(s.annotationsPath(), c.classProblem, c.classFix))
			f.Subject += "\x00clusters"
			findings = append(findings, f)
			delete(broken, id)
		}
	}
	return findings
}

func sharedDenial(f rules.Finding) bool { return f.CrossObject && f.Severity == rules.Deny }

// inheritance holds what each group of a class passes on.
type inheritance[T any] struct {
	index  map[groupID]int
	groups []T
}

func (c mergeCheck[T]) read(class *clusterv1.ClusterClass) inheritance[T] {
	if class == nil {
		return inheritance[T]{}
	}
	count := 1 + len(class.Spec.Workers.MachineDeployments) + len(class.Spec.Workers.MachinePools)
	read := inheritance[T]{index: make(map[groupID]int, count), groups: make([]T, 0, count)}
	classGroups(class, func(s site) bool {
		if _, duplicate := read.index[s.classID()]; !duplicate {
			read.index[s.classID()] = len(read.groups)
			read.groups = append(read.groups, c.inherit(s))
		}
		return true
	})
	return read
}

func (h inheritance[T]) of(s site) *T {
	if i, ok := h.index[s.classID()]; ok {
		return &h.groups[i]
	}
	return nil
}
