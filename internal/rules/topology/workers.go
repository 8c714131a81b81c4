package topology

import (
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/validation/field"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/nodegate/nodegate/internal/rules"
)

const useDNSName = `Use up to 63 lower-case letters, digits, "-" and ".", with a letter or digit at each end and around each "."`

var workerName = rules.Rule[Input]{
	ID:       "topology.worker-name",
	Severity: rules.Deny,
	Doc: "A worker's name that is missing, longer than 63 characters or not a DNS subdomain. " +
		"It becomes a label value and a part of object names.",
	Check: func(in *Input) []rules.Finding {
		var findings []rules.Finding
		for s := range in.groups {
			if s.inClass || !s.is(onWorkers) {
				continue
			}
			var problem string
			switch {
			case s.name == "":
				problem = "The worker has no name"
			case len(s.name) > maxNameLength:
				problem = fmt.Sprintf("The worker's name becomes a label value, and has %d bytes", len(s.name))
			case len(content.IsDNS1123Subdomain(s.name)) > 0:
				problem = "The worker's name becomes part of object names, and " + rules.Quote(s.name) + " is not a DNS subdomain"
			default:
				continue
			}
			findings = append(findings, s.finding(s.workerPath("name"), problem, useDNSName))
		}
		return findings
	},
}

var workerNameDuplicate = rules.Rule[Input]{
	ID:       "topology.worker-name-duplicate",
	Severity: rules.Deny,
	Doc:      "Two deployments, or two pools, of a Cluster with one name. A deployment and a pool may share a name.",
	Check: func(in *Input) []rules.Finding {
		if in.judgesClass() {
			return nil
		}
		return duplicates(in, "name")
	},
}

var workerClassDuplicate = rules.Rule[Input]{
	ID:       "topology.worker-class-duplicate",
	Severity: rules.Deny,
	Doc:      "Two deployment classes, or two pool classes, of a ClusterClass with one name.",
	Check: func(in *Input) []rules.Finding {
		if !in.judgesClass() {
			return nil
		}
		return duplicates(in, "class")
	},
}

func duplicates(in *Input, nameField string) []rules.Finding {
	var findings []rules.Finding
	firstIndex := map[groupID]int{}
	for s := range in.groups {
		if s.name == "" {
			continue
		}
		id := groupID{s.role, s.name}
		first, seen := firstIndex[id]
		if !seen {
			firstIndex[id] = s.index
			continue
		}
		findings = append(findings, s.finding(s.workerPath(nameField),
			fmt.Sprintf("%s is already the %s of %s", rules.Quote(s.name), nameField, s.listPath().Index(first)),
			"Rename or remove one of them"))
	}
	return findings
}

var workerClassUnknown = rules.Rule[Input]{
	ID:       "topology.worker-class-unknown",
	Severity: rules.Deny,
	Doc: "A worker whose `class` the ClusterClass does not define. Cluster API only warns when the Cluster is applied first, " +
		"and then builds nothing. On a ClusterClass, the finding names the Clusters that need the missing worker class.",
	Check: func(in *Input) []rules.Finding {
		switch {
		case in.judgesClass():
			return missingWorkerClasses(in)
		case managed(in.Cluster):
			return unknownWorkerClasses(in)
		default:
			return nil
		}
	},
}

// definedIn lists the worker classes of a class, which may be nil.
func definedIn(class *clusterv1.ClusterClass) map[groupID]bool {
	defined := map[groupID]bool{}
	if class != nil {
		classGroups(class, func(s site) bool {
			defined[s.classID()] = true
			return true
		})
	}
	return defined
}

func unknownWorkerClasses(in *Input) []rules.Finding {
	var findings []rules.Finding
	var open bool
	var choices map[role]string
	defined := definedIn(in.Class)
	for s := range in.groups {
		var f rules.Finding
		switch {
		case !s.is(onWorkers):
			continue
		case s.workerClass == "":
			f = s.finding(s.workerPath("class"), "The worker names no class", "Name a worker class of the ClusterClass")
		case in.Class == nil:
			open = true
			continue
		case defined[s.classID()]:
			continue
		default:
			if choices == nil {
				choices = map[role]string{onDeployment: offer(defined, onDeployment), onPool: offer(defined, onPool)}
			}
			f = s.finding(s.workerPath("class"),
				fmt.Sprintf("ClusterClass %s has no %s class %s, so Cluster API cannot reconcile this Cluster",
					rules.Quote(clip(in.Class.Name)), s.role.kind(), rules.Quote(s.workerClass)),
				"Add it to the ClusterClass"+choices[s.role])
			f.CrossObject = true
		}
		f.Subject += "\x00" + s.workerClass
		findings = append(findings, f)
	}
	if open {
		findings = append(findings, in.needsClass(field.NewPath("spec", "topology", "workers"), "that the worker classes exist"))
	}
	return findings
}

// offer ends a fix with the worker classes that could be used instead.
func offer(defined map[groupID]bool, r role) string {
	var names []string
	for id := range defined {
		if id.role == r {
			names = append(names, id.name)
		}
	}
	if len(names) == 0 {
		return ""
	}
	return ", or use one that it has: " + listed(names)
}

// Every Cluster could ask for a different worker class.
const maxMissingWorkerClasses = 10

func missingWorkerClasses(in *Input) []rules.Finding {
	defined := definedIn(in.Class)
	var needing clustersByGroup
	in.eachUse(func(cluster *clusterv1.Cluster, s site) {
		if s.workerClass != "" && !defined[s.classID()] {
			needing.add(s.classID(), cluster)
		}
	})
	if len(needing) == 0 {
		return nil
	}
	var findings []rules.Finding
	for i, id := range slices.SortedFunc(maps.Keys(needing), compareGroupIDs) {
		s := site{role: id.role, name: id.name, inClass: true}
		if i == maxMissingWorkerClasses {
			return append(findings, rules.Finding{
				Path:    s.specPath().Child("workers"),
				Problem: fmt.Sprintf("Worker classes that Clusters use are missing beyond those listed: %d more", len(needing)-i),
				Fix:     "Add them, or check each Cluster",
				Subject: "unlisted", Excess: len(needing) - i, CrossObject: true,
			})
		}
		findings = append(findings, needing.blame(id, s.finding(s.listPath(),
			fmt.Sprintf("There is no %s class %s, so Cluster API cannot reconcile", id.role.kind(), rules.Quote(id.name)),
			"Add the worker class, or first move those workers to another")))
	}
	return findings
}
