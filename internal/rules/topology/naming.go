package topology

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"text/template"

	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/nodegate/nodegate/internal/rules"
)

var workerNamesCollide = rules.Rule[Input]{
	ID:       "blueprint.worker-names-collide",
	Severity: rules.Deny,
	Doc: "A `naming.template` that gives two workers one name. They overwrite each other's MachineDeployment or MachinePool without end, " +
		"while the Cluster reports no fault. A warning on a class that gives one name to workers of different Clusters in a namespace.",
	Check: func(in *Input) []rules.Finding {
		switch {
		case in.judgesClass():
			return collisionsAmongClusters(in)
		case managed(in.Cluster) && in.Class != nil:
			return collisionsInCluster(in)
		default:
			return nil
		}
	},
}

const useWorkerName = "Use the worker's topologyName or {{ .random }} in the naming.template of its class"

type objectName struct {
	role            role
	namespace, name string
}

func collisionsInCluster(in *Input) []rules.Finding {
	namers := namersOf(in.Class)
	if len(namers) == 0 {
		return nil
	}
	var findings []rules.Finding
	first := map[objectName]string{}
	for s := range in.groups {
		name, err := namers.name(in.Cluster, s)
		switch other, taken := first[name]; {
		case err != nil:
			findings = append(findings, rules.NotChecked(s.workerPath("name"), "The naming.template of the worker's class is too involved to run here"))
		case name.name == "":
		case !taken:
			first[name] = s.name
		case other != s.name:
			f := s.finding(s.workerPath("name"), fmt.Sprintf("Workers %s and %s both get the %s name %s, and overwrite each other without end",
				rules.Quote(other), rules.Quote(s.name), s.role.kind(), rules.Quote(name.name)), useWorkerName)
			f.CrossObject = true
			findings = append(findings, f)
		}
	}
	return findings
}

// collisionsAmongClusters only warns, since a worker that exists keeps its name.
func collisionsAmongClusters(in *Input) []rules.Finding {
	namers := namersOf(in.Class)
	if len(namers) == 0 {
		return nil
	}
	type holder struct{ cluster, worker string }
	var colliding clustersByGroup
	first := map[objectName]holder{}
	in.eachUse(func(cluster *clusterv1.Cluster, s site) {
		name, err := namers.name(cluster, s)
		switch other, taken := first[name]; {
		case err != nil || name.name == "":
		case !taken:
			first[name] = holder{cluster.Name, s.name}
		case other != holder{cluster.Name, s.name}:
			colliding.add(s.classID(), cluster)
		}
	})
	var findings []rules.Finding
	for s := range in.groups {
		if colliding[s.classID()] != nil {
			f := colliding.blame(s.classID(), s.finding(s.workerPath("naming").Child("template"),
				"The template gives a name that another worker also gets, to a worker of", "Use {{ .random }}, or the names of both the Cluster and the worker"))
			f.Severity = rules.Warn
			findings = append(findings, f)
		}
	}
	return findings
}

// namers holds the naming templates of a class's worker classes. One that is unsafe to run is nil.
type namers map[groupID]*template.Template

// Without these words a template has no loop, and no function that can grow its input but printf.
var (
	unbounded = regexp.MustCompile(`\b(range|template|block|define|print|println|html|js|urlquery)\b`)
	wideVerb  = regexp.MustCompile(`%[^a-zA-Z%]*(\d{3}|\*)`)
)

// The CRD's limit on a naming template.
const maxNamingBytes = 1024

func namersOf(class *clusterv1.ClusterClass) namers {
	var found namers
	add := func(r role, name, text string) {
		if text == "" {
			return
		}
		if found == nil {
			found = namers{}
		}
		var parsed *template.Template
		if len(text) <= maxNamingBytes && !unbounded.MatchString(text) {
			parsed, _ = template.New("").Option("missingkey=error").Funcs(template.FuncMap{"printf": shortPrintf}).Parse(text)
		}
		found[groupID{r, name}] = parsed
	}
	for i := range class.Spec.Workers.MachineDeployments {
		add(onDeployment, class.Spec.Workers.MachineDeployments[i].Class, class.Spec.Workers.MachineDeployments[i].Naming.Template)
	}
	for i := range class.Spec.Workers.MachinePools {
		add(onPool, class.Spec.Workers.MachinePools[i].Class, class.Spec.Workers.MachinePools[i].Naming.Template)
	}
	return found
}

var errNotRun = errors.New("the naming template cannot be run")

func shortPrintf(format string, args ...any) (string, error) {
	if !wideVerb.MatchString(format) {
		if text := fmt.Sprintf(format, args...); len(text) <= maxNamingBytes {
			return text, nil
		}
	}
	return "", errNotRun
}

// name is empty where Cluster API makes the name unique with a random part.
func (n namers) name(cluster *clusterv1.Cluster, s site) (objectName, error) {
	parsed, custom := n[s.classID()]
	if !custom {
		return objectName{}, nil
	}
	if parsed == nil {
		return objectName{}, errNotRun
	}
	const random = "\x00\x00\x00\x00\x00"
	worker := "machineDeployment"
	if s.role == onPool {
		worker = "machinePool"
	}
	var name strings.Builder
	err := parsed.Execute(&name, map[string]any{
		"random": random, "cluster": map[string]string{"name": clip(cluster.Name)}, worker: map[string]string{"topologyName": clip(s.name)},
	})
	if err != nil || name.Len() > maxNameLength || strings.Contains(name.String(), random[:1]) {
		return objectName{}, err
	}
	return objectName{s.role, cluster.Namespace, name.String()}, nil
}
