package impact

import (
	"bytes"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/rules"
)

// AnnotationHashVersion is where Karpenter says how it hashes an EC2NodeClass.
const AnnotationHashVersion = "karpenter.k8s.aws/ec2nodeclass-hash-version"

// OpenSpec decodes an EC2NodeClass spec and keeps the fields that a newer Karpenter has added.
type OpenSpec struct {
	v1alpha1.NodeClassSpec
	Newer map[string]jsontext.Value `json:",embed"` //nolint:staticcheck // The option is JSON v2's.
}

// NodeClassEdit is an update of an EC2NodeClass. Both specs must have their defaults.
type NodeClassEdit struct {
	Before, After *OpenSpec
	// HashVersion is the stored object's AnnotationHashVersion, if it has one.
	HashVersion string
	// SelectedBefore and SelectedAfter settle a changed selector. They may be left empty.
	SelectedBefore, SelectedAfter Selected
}

// Replacement is what an edit does to the nodes of its class.
type Replacement struct {
	Effect Effect
	// Possible includes Certain.
	Certain, Possible Tally
	Because           []string
}

// Replaces applies Karpenter's drift checks to the nodes.
func (e *NodeClassEdit) Replaces(nodes *Nodes) Replacement {
	if hashed := e.Hashed(); len(hashed) > 0 {
		return Replacement{Effect: Rollout, Certain: nodes.All(), Possible: nodes.All(), Because: hashed}
	}
	causes := slices.DeleteFunc(append(e.selectorCauses(nodes), e.newerCauses()...), func(c cause) bool {
		return !c.open && nodes.count(c.reaches).Nodes == 0
	})
	if len(causes) == 0 {
		return Replacement{Effect: None}
	}

	result := Replacement{Effect: Rollout, Possible: nodes.All()}
	for _, c := range causes {
		result.Because = append(result.Because, c.path)
	}
	if slices.ContainsFunc(causes, func(c cause) bool { return c.certain != nil }) {
		result.Certain = nodes.count(byAny(causes, cause.replaces))
	}
	if !slices.ContainsFunc(causes, func(c cause) bool { return c.open }) {
		result.Possible = nodes.count(byAny(causes, cause.reaches))
	}
	if result.Certain.Nodes == 0 || result.Certain != result.Possible {
		result.Effect = Unknown
	}
	return result
}

func (c cause) replaces(n node) bool { return c.certain != nil && c.certain(n) }

func (c cause) reaches(n node) bool { return c.replaces(n) || (c.perhaps != nil && c.perhaps(n)) }

func byAny(causes []cause, test func(cause, node) bool) func(node) bool {
	return func(n node) bool { return slices.ContainsFunc(causes, func(c cause) bool { return test(c, n) }) }
}

// Karpenter hashes a new field unless it says otherwise, which nodegate cannot know.
func (e *NodeClassEdit) newerCauses() []cause {
	before, after := e.Before.Newer, e.After.Newer
	if len(before)+len(after) == 0 {
		return nil
	}
	var causes []cause
	for _, name := range sets.List(sets.KeySet(before).Union(sets.KeySet(after))) {
		if !bytes.Equal(before[name], after[name]) && !sameJSON(before[name], after[name], deepEqual[any]) {
			causes = append(causes, cause{path: "spec." + strings.Trim(rules.Quote(name), `"`), open: true})
		}
	}
	return causes
}

// Warning is the replacement as admission shows it. It is empty when no node can go.
// While the nodes are not counted yet, it speaks of all of them.
func (r Replacement) Warning(counted bool) string {
	if r.Effect == None || (counted && r.Possible.Nodes == 0) {
		return ""
	}
	which := "every node of this class"
	if counted {
		which = r.Possible.String()
	}
	because := ", because " + strings.Join(r.Because, ", ") + " changed"
	if r.Effect == Rollout {
		return "this change replaces " + which + because + " (nodegate)"
	}
	return "this change may replace " + which + because + ". `nodegate plan` asks AWS which will go (nodegate)"
}
