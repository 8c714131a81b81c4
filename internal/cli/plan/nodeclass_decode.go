package plan

import (
	"github.com/go-json-experiment/json"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/nodegate/nodegate/internal/cli/manifest"
	"github.com/nodegate/nodegate/internal/impact"
	"github.com/nodegate/nodegate/internal/karpenter"
	"github.com/nodegate/nodegate/internal/nodeclass"
)

func writtenClass(document *manifest.Document) (*unstructured.Unstructured, error) {
	written := &unstructured.Unstructured{}
	if err := decode(document, written); err != nil {
		return nil, err
	}
	dropNulls(written.Object)
	if written.GetName() == "" || written.Object["spec"] == nil {
		return nil, unreadable(document, "needs metadata.name and a whole spec to be planned")
	}
	return written, nil
}

// dropNulls does as the API server would, so that what a template left blank is no change.
func dropNulls(value any) {
	switch value := value.(type) {
	case map[string]any:
		for key, member := range value {
			if member == nil {
				delete(value, key)
			}
			dropNulls(member)
		}
	case []any:
		for _, item := range value {
			dropNulls(item)
		}
	}
}

type nodeClass struct {
	Spec   impact.OpenSpec              `json:"spec"`
	Status karpenter.EC2NodeClassStatus `json:"status"`
}

func asNodeClass(object *unstructured.Unstructured) (*nodeClass, error) {
	encoded, err := object.MarshalJSON()
	if err != nil {
		return nil, err
	}
	class := &nodeClass{}
	if err := json.Unmarshal(encoded, class); err != nil {
		return nil, err
	}
	nodeclass.Default(&class.Spec.NodeClassSpec)
	return class, nil
}
