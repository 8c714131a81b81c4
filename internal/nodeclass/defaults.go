// Package nodeclass defaults a node class spec and resolves it, through AWS,
// into status. It needs no cluster.
package nodeclass

import "github.com/nodegate/nodegate/apis/v1alpha1"

// Default fills in what Karpenter's CRD would, and only where a field is absent.
// It leaves amiFamily alone: written out, it would forbid a later change of alias.
func Default(spec *v1alpha1.NodeClassSpec) {
	if spec.MetadataOptions == nil {
		spec.MetadataOptions = &v1alpha1.MetadataOptions{}
	}
	options := spec.MetadataOptions
	fill(&options.HTTPEndpoint, "enabled")
	fill(&options.HTTPProtocolIPv6, "disabled")
	fill(&options.HTTPPutResponseHopLimit, 1)
	fill(&options.HTTPTokens, "required")
}

func fill[T any](field **T, value T) {
	if *field == nil {
		*field = &value
	}
}
