package topology

import (
	"k8s.io/apimachinery/pkg/util/validation/field"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/nodegate/nodegate/internal/rules"
)

// Each finding spells out its path, so unbounded depth would make their total size quadratic.
const maxSchemaDepth = 64

// step is one level of a path inside a variable.
type step struct{ child, property string }

func follow(path *field.Path, steps []step) *field.Path {
	for _, step := range steps {
		path = path.Child(step.child)
		if step.child == "properties" {
			path = rules.Key(path, clip(step.property))
		}
	}
	return path
}

// checkVariables judges the metadata of the variables of a judged class.
func (in *Input) checkVariables(judge func(site) []rules.Finding) []rules.Finding {
	if !in.judgesClass() || len(in.Class.Spec.Variables) == 0 {
		return nil
	}
	walk := variableWalk{judge: judge, at: site{role: onVariable, inClass: true}}
	for i := range in.Class.Spec.Variables {
		variable := &in.Class.Spec.Variables[i]
		walk.at.index, walk.at.name, walk.at.steps = i, variable.Name, walk.at.steps[:0]
		//nolint:staticcheck // Deprecated, but still served and validated.
		walk.metadata("deprecatedV1Beta1Metadata", clusterv1.ObjectMeta(variable.DeprecatedV1Beta1Metadata))
		walk.push(step{child: "schema"})
		walk.schema(step{child: "openAPIV3Schema"}, variable.Schema.OpenAPIV3Schema)
	}
	return walk.findings
}

type variableWalk struct {
	judge    func(site) []rules.Finding
	at       site
	findings []rules.Finding
}

func (w *variableWalk) push(s step) { w.at.steps = append(w.at.steps, s) }
func (w *variableWalk) pop()        { w.at.steps = w.at.steps[:len(w.at.steps)-1] }

func (w *variableWalk) metadata(child string, metadata clusterv1.ObjectMeta) {
	w.push(step{child: child})
	defer w.pop()
	w.at.ObjectMeta = metadata
	w.findings = append(w.findings, w.judge(w.at)...)
}

// schema goes where Cluster API's webhook goes, which is not under allOf, anyOf, oneOf or not.
// It takes a copy, since the address of a map's value would cost an allocation.
func (w *variableWalk) schema(into step, schema clusterv1.JSONSchemaProps) {
	w.push(into)
	defer w.pop()
	if len(w.at.steps) > maxSchemaDepth {
		w.findings = append(w.findings, rules.NotChecked(w.at.metadataPath(), "The schema is nested too deeply to check its metadata"))
		return
	}
	w.metadata("x-metadata", clusterv1.ObjectMeta(schema.XMetadata))
	for name, property := range schema.Properties {
		w.schema(step{child: "properties", property: name}, property)
	}
	if schema.AdditionalProperties != nil {
		w.schema(step{child: "additionalProperties"}, *schema.AdditionalProperties)
	}
	if schema.Items != nil {
		w.schema(step{child: "items"}, *schema.Items)
	}
}
