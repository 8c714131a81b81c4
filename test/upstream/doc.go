// Package upstream tests nodegate against Karpenter's, Cluster API's and cert-manager's own
// code. It is a module of its own, so that Karpenter stays out of the product.
package upstream

import (
	// The test bed reads CRDs from these modules, so go.mod must keep them.
	_ "github.com/aws/karpenter-provider-aws/pkg/apis"
	_ "github.com/cert-manager/cert-manager/pkg/apis/certmanager"
	_ "sigs.k8s.io/cluster-api/version"
)
