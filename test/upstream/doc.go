// Package upstream tests nodegate against Karpenter's and Cluster API's own
// code. It is a module of its own, so that Karpenter stays out of the product.
package upstream

// The test bed reads CRDs from these modules, so go.mod must keep them.
import (
	_ "github.com/aws/karpenter-provider-aws/pkg/apis"
	_ "github.com/cert-manager/cert-manager/pkg/apis/certmanager"
	_ "sigs.k8s.io/cluster-api/version"
)
