package impact

import (
	"cmp"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"
)

// machineTally counts machines, and the Clusters that they are in.
type machineTally struct {
	machines int
	clusters sets.Set[string]
}

func (t *machineTally) add(change *Change, machines int) bool {
	if machines <= 0 {
		return false
	}
	if t.clusters == nil {
		t.clusters = sets.New[string]()
	}
	t.machines += machines
	t.clusters.Insert(change.Namespace + "/" + change.Cluster)
	return true
}

func (t *machineTally) String() string {
	return Plural(t.machines, "machine") + " in " + Plural(len(t.clusters), "Cluster")
}

// TopologyWarnings sums up a plan for admission. It is empty when no machine can go.
func TopologyWarnings(changes []Change) []string {
	var replaced, removed, possible machineTally
	causes := sets.New[string]()
	var doubt string
	for i := range changes {
		change := &changes[i]
		if replaced.add(change, change.Replaced) {
			causes.Insert(change.Because...)
		}
		removed.add(change, change.Removed)
		if possible.add(change, change.AtMost-change.Replaced) {
			doubt = cmp.Or(doubt, change.Notes[0])
		}
	}

	var warnings []string
	if replaced.machines > 0 {
		const maxCauses = 3
		fields := sets.List(causes)
		because := strings.Join(fields[:min(len(fields), maxCauses)], ", ")
		if len(fields) > maxCauses {
			because += " and more"
		}
		warnings = append(warnings, fmt.Sprintf("this change replaces %s, because %s changed (nodegate)", &replaced, because))
	}
	if removed.machines > 0 {
		warnings = append(warnings, fmt.Sprintf("this change removes workers, which deletes %s at once (nodegate)", &removed))
	}
	if possible.machines > 0 {
		also := ""
		if replaced.machines > 0 {
			also = "also "
		}
		warnings = append(warnings, fmt.Sprintf("this change may %sreplace up to %s. %s. See `nodegate plan` (nodegate)", also, &possible, doubt))
	}
	return warnings
}
