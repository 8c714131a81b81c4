package policy

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/rules"
	"github.com/nodegate/nodegate/internal/rules/topology"
)

var tagsPath = specPath.Child("tags")

func requiredTags(s *spec, r *run) []rules.Finding {
	return requireKeys(s.Tags.Required, r.nodeClass.Tags, "tag", func() (*field.Path, string) { return tagsPath, "" })
}

func forbiddenTags(s *spec, r *run) (found []rules.Finding) {
	for key := range r.nodeClass.Tags {
		if matchesAny(s.Tags.Forbidden, key) {
			found = append(found, rules.Finding{
				Path: rules.Key(tagsPath, key), Subject: key,
				Problem: "The tag " + rules.Quote(key) + " is forbidden", Fix: "Remove it",
			})
		}
	}
	return found
}

func topologyLabels(s *spec, r *run) (found []rules.Finding) {
	var in topology.Input
	switch spec := r.spec.(type) {
	case *clusterv1.ClusterSpec:
		in.Cluster = &clusterv1.Cluster{Spec: *spec}
	case *clusterv1.ClusterClassSpec:
		in.Class = &clusterv1.ClusterClass{Spec: *spec}
	}
	in.EachGroup(func(labels map[string]string, locate func() (*field.Path, string)) {
		found = append(found, requireKeys(s.RequiredTopologyLabels, labels, "label", locate)...)
	})
	return found
}

// requireKeys calls locate, for the map's path and identity, only when there is a finding.
func requireKeys(required []v1alpha1.RequiredKey, have map[string]string, noun string, locate func() (*field.Path, string)) (found []rules.Finding) {
	for _, want := range required {
		value, present := have[want.Key]
		if present && allows(want, value) {
			continue
		}
		path, owner := locate()
		f := rules.Finding{Path: rules.Key(path, want.Key), Subject: owner + "\x00" + want.Key + "\x00" + value}
		switch named := "The " + noun + " " + rules.Quote(want.Key); {
		case !present:
			f.Problem, f.Fix = named+" is required", "Add it"
		case value == "":
			f.Problem, f.Fix = named+" is empty", "Give it a value"
		default:
			f.Problem = named + " may not be " + rules.Quote(value)
		}
		if len(want.Values) > 0 {
			f.Fix = "Set it to " + choices(want.Values)
		}
		found = append(found, f)
	}
	return found
}

func allows(want v1alpha1.RequiredKey, value string) bool {
	return matchesAny(want.Values, value) || (len(want.Values) == 0 && value != "")
}

// choices words a list of alternatives that is not empty.
func choices[Text ~string](all []Text) string {
	const most = 8
	var quoted []string
	for _, text := range all[:min(len(all), most)] {
		quoted = append(quoted, rules.Quote(string(text)))
	}
	if len(all) > most {
		quoted = append(quoted, fmt.Sprintf("%d more", len(all)-most))
	}
	last := len(quoted) - 1
	if last == 0 {
		return quoted[0]
	}
	return strings.Join(quoted[:last], ", ") + " or " + quoted[last]
}
