package cloud

import (
	"context"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eks"
)

// A cluster's network never changes, and an upgrade takes about this long.
const clusterLifetime = 10 * time.Minute

// Cluster is an EKS cluster. Its Version is major.minor.
type Cluster struct {
	Name, Version, VPCID             string
	ServiceIPv4CIDR, ServiceIPv6CIDR string
}

// Cluster finds an EKS cluster by its name.
func (c *Client) Cluster(ctx context.Context, after time.Time, cluster string) Answer[*Cluster] {
	return c.clusters.get(ctx, after, name(cluster))[0]
}

func clusterGetter(api *eks.Client) func(context.Context, string) (*Cluster, error) {
	return func(ctx context.Context, cluster string) (*Cluster, error) {
		out, err := api.DescribeCluster(ctx, &eks.DescribeClusterInput{Name: &cluster})
		if err != nil {
			return nil, err
		}
		if out.Cluster == nil {
			return nil, errEmptyAnswer
		}
		found := &Cluster{Name: aws.ToString(out.Cluster.Name), Version: aws.ToString(out.Cluster.Version)}
		if vpc := out.Cluster.ResourcesVpcConfig; vpc != nil {
			found.VPCID = aws.ToString(vpc.VpcId)
		}
		if network := out.Cluster.KubernetesNetworkConfig; network != nil {
			found.ServiceIPv4CIDR = aws.ToString(network.ServiceIpv4Cidr)
			found.ServiceIPv6CIDR = aws.ToString(network.ServiceIpv6Cidr)
		}
		return found, nil
	}
}
