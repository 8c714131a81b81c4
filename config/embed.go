// Package config gives the binary the manifests that it was released with.
package config

import "embed"

// CRDs holds one file for each kind, in crd/bases.
//
//go:embed crd/bases/*.yaml
var CRDs embed.FS

// Webhooks is the two webhook configurations, without their match conditions.
//
//go:embed webhook/manifests.yaml
var Webhooks string
