// Package impact takes two desired states, and says what going from one to the
// other replaces, and why. It does no I/O.
package impact

import "strconv"

// Effect is what a change does to a group of machines.
type Effect string

// The effects, as `nodegate plan` prints them.
const (
	None    Effect = "none"
	InPlace Effect = "in-place"
	Scale   Effect = "scale"
	Rollout Effect = "rollout"
	Unknown Effect = "unknown"
)

// Change is the effect on one control plane, MachineDeployment, MachinePool or EC2NodeClass.
type Change struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
	// Cluster names the Cluster that a group of a topology belongs to.
	Cluster string `json:"cluster,omitempty"`
	Effect  Effect `json:"effect"`
	// Replaced counts the machines that are certain to go.
	Replaced int `json:"replaced"`
	// AtMost bounds the count where the effect is unknown.
	AtMost int `json:"atMost,omitzero"`
	// Removed counts the machines that go with a worker that leaves its topology.
	Removed int `json:"removed,omitzero"`
	// NodePools counts the pools of an EC2NodeClass that those machines are in.
	NodePools int `json:"nodePools,omitzero"`
	// Because names the fields responsible. It never holds their values.
	Because []string `json:"because"`
	// Notes say what could not be known, and why.
	Notes []string `json:"notes,omitempty"`
}

// Plural writes a count with its noun.
func Plural(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return strconv.Itoa(count) + " " + noun
}
