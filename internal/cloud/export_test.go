package cloud

import (
	"maps"
	"slices"
)

// PermittedActions lists the calls that the gate lets through.
func PermittedActions() []string { return slices.Collect(maps.Keys(newBuckets(DefaultLaunchRate))) }
