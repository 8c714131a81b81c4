package cloud

import (
	"context"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
)

// Associations say where a security group can be used, besides its own VPC.
type Associations struct{ VPCIDs []string }

// Associations answers each security group's id.
func (c *Client) Associations(ctx context.Context, after time.Time, groups ...string) []Answer[*Associations] {
	return c.associations.get(ctx, after, namesOf(groups)...)
}

func associationsGetter(api *ec2.Client) func(context.Context, string) (*Associations, error) {
	return func(ctx context.Context, group string) (*Associations, error) {
		found := &Associations{}
		pages := ec2.NewDescribeSecurityGroupVpcAssociationsPaginator(paged(api.DescribeSecurityGroupVpcAssociations), &ec2.DescribeSecurityGroupVpcAssociationsInput{
			Filters: ec2Filters(map[string][]string{
				"group-id": {group},
				"state":    {string(types.SecurityGroupVpcAssociationStateAssociated)},
			}),
		})
		for pages.HasMorePages() {
			page, err := pages.NextPage(ctx)
			if err != nil {
				return nil, err
			}
			for _, association := range page.SecurityGroupVpcAssociations {
				found.VPCIDs = append(found.VPCIDs, aws.ToString(association.VpcId))
			}
		}
		return found, nil
	}
}
