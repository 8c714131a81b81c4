// Package catalog lists every built-in rule, for whatever names or explains one.
package catalog

import (
	"slices"

	"github.com/nodegate/nodegate/internal/rules"
	"github.com/nodegate/nodegate/internal/rules/monitor"
	"github.com/nodegate/nodegate/internal/rules/nodeclass"
	"github.com/nodegate/nodegate/internal/rules/resolved"
	"github.com/nodegate/nodegate/internal/rules/schema"
	"github.com/nodegate/nodegate/internal/rules/topology"
)

// Section is the rules that judge the same kinds.
type Section struct {
	Title string
	// Scope says, in Markdown, where the rules run.
	Scope string
	Rules []rules.Description
}

// Sections is the catalogue in the order of the manual.
func Sections() []Section {
	return []Section{
		{"Node classes", "These judge an `EC2NodeClass` or a `LaunchClass`.", nodeclass.Rules.Describe()},
		{"Topologies", "These judge a `Cluster`, a `ClusterClass` or a provider's template.", topology.Rules.Describe()},
		{"Node group monitors", "These judge a `NodeGroupMonitor`.", monitor.Rules.Describe()},
		{"Resolved classes", "Only `nodegate check --resolve` gives these. In a cluster they are conditions.", resolved.Rules.Describe()},
		{"Schema", "Only `nodegate check` gives these. In a cluster, kubectl and the API server come first.", schema.Rules},
	}
}

// All is every rule of every section.
func All() []rules.Description {
	var all []rules.Description
	for _, section := range Sections() {
		all = slices.Concat(all, section.Rules)
	}
	return all
}
