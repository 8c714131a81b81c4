package rollout

import (
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
)

// leanObject leaves as text what it only passes on.
type leanObject struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Metadata   struct {
		Name              string            `json:"name"`
		Namespace         string            `json:"namespace,omitzero"`
		Labels            map[string]string `json:"labels,omitzero"`
		Annotations       jsontext.Value    `json:"annotations,omitzero"`
		UID               jsontext.Value    `json:"uid,omitzero"`
		Generation        jsontext.Value    `json:"generation,omitzero"`
		CreationTimestamp jsontext.Value    `json:"creationTimestamp,omitzero"`
		DeletionTimestamp jsontext.Value    `json:"deletionTimestamp,omitzero"`
		OwnerReferences   []owner           `json:"ownerReferences,omitzero"`
	} `json:"metadata"`
	Spec   jsontext.Value `json:"spec,omitzero"`
	Status jsontext.Value `json:"status,omitzero"`
}

type owner struct {
	Kind string `json:"kind"`
}

type memberSpec struct {
	ClusterName string `json:"clusterName"`
}

type memberStatus struct {
	Replicas               jsontext.Value    `json:"replicas,omitzero"`
	CertificatesExpiryDate jsontext.Value    `json:"certificatesExpiryDate,omitzero"`
	Conditions             []memberCondition `json:"conditions,omitempty"`
}

type memberCondition struct {
	Type               string         `json:"type"`
	Status             string         `json:"status"`
	LastTransitionTime jsontext.Value `json:"lastTransitionTime,omitzero"`
}

var (
	conditionsRead = []string{clusterv1.MachineUpToDateCondition, clusterv1.ClusterControlPlaneInitializedCondition}
	// machineLabelsRead say which group and set a Machine is in.
	machineLabelsRead = []string{
		clusterv1.ClusterTopologyMachineDeploymentNameLabel, clusterv1.ClusterTopologyMachinePoolNameLabel,
		clusterv1.MachineControlPlaneLabel, clusterv1.MachineSetNameLabel,
	}
)

// Lean cuts an object's JSON down to what a prediction reads, and gives its spec.clusterName if it is
// of Cluster API's own group. An object that is no part of a Cluster keeps its spec and status whole.
func Lean(object []byte) (lean []byte, cluster string, err error) {
	var o leanObject
	if err := json.Unmarshal(object, &o); err != nil {
		return nil, "", err
	}
	if slices.Contains(o.Metadata.OwnerReferences, owner{"Machine"}) {
		// A dump of all of Cluster API's kinds has two of these for each machine.
		o.Metadata.Labels, o.Metadata.Annotations, o.Spec, o.Status = nil, nil, nil, nil
	}
	o.Metadata.OwnerReferences = nil
	core := o.APIVersion == clusterv1.GroupVersion.String() && o.Kind != clusterv1.ClusterClassKind
	if _, owned := o.Metadata.Labels[clusterv1.ClusterTopologyOwnedLabel]; (core || owned) && o.Status != nil {
		if o.Status, err = leanStatus(o.Status); err != nil {
			return nil, "", err
		}
	}
	var spec memberSpec
	// At any version, so that the store can refuse the object, and not merely miss it.
	if strings.HasPrefix(o.APIVersion, clusterv1.GroupVersion.Group+"/") && o.Spec != nil {
		if err := json.Unmarshal(o.Spec, &spec); err != nil {
			return nil, "", err
		}
	}
	if core && (o.Kind == "Machine" || o.Kind == "MachineSet") {
		maps.DeleteFunc(o.Metadata.Labels, func(key, _ string) bool { return !slices.Contains(machineLabelsRead, key) })
		o.Metadata.Annotations, o.Metadata.UID, o.Metadata.Generation, o.Spec = nil, nil, nil, nil
	}
	lean, err = json.Marshal(&o, json.Deterministic(true))
	return lean, spec.ClusterName, err
}

func leanStatus(whole jsontext.Value) (jsontext.Value, error) {
	var status memberStatus
	if err := json.Unmarshal(whole, &status); err != nil {
		return nil, err
	}
	status.Conditions = slices.DeleteFunc(status.Conditions, func(c memberCondition) bool { return !slices.Contains(conditionsRead, c.Type) })
	return json.Marshal(&status)
}
