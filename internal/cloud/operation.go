package cloud

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
)

// operation is one method of an SDK client. The linker keeps every method of a client
// that a struct or an interface holds, and EC2's would be a third of the binary.
// So structs and paginators get operations, never clients.
type operation[In, Out, Options any] func(context.Context, *In, ...func(*Options)) (*Out, error)

type ec2Operation[In, Out any] = operation[In, Out, ec2.Options]

// paged lets a client's method stand in for the client in the SDK's paginator.
func paged[In, Out, Options any](method operation[In, Out, Options]) operation[In, Out, Options] {
	return method
}

func (op operation[In, Out, Options]) DescribeAutoScalingGroups(ctx context.Context, in *In, opts ...func(*Options)) (*Out, error) {
	return op(ctx, in, opts...)
}

func (op operation[In, Out, Options]) DescribeImages(ctx context.Context, in *In, opts ...func(*Options)) (*Out, error) {
	return op(ctx, in, opts...)
}

func (op operation[In, Out, Options]) DescribeInstanceTypes(ctx context.Context, in *In, opts ...func(*Options)) (*Out, error) {
	return op(ctx, in, opts...)
}

func (op operation[In, Out, Options]) DescribeLaunchTemplates(ctx context.Context, in *In, opts ...func(*Options)) (*Out, error) {
	return op(ctx, in, opts...)
}

func (op operation[In, Out, Options]) DescribeScalingActivities(ctx context.Context, in *In, opts ...func(*Options)) (*Out, error) {
	return op(ctx, in, opts...)
}

func (op operation[In, Out, Options]) DescribeSecurityGroups(ctx context.Context, in *In, opts ...func(*Options)) (*Out, error) {
	return op(ctx, in, opts...)
}

func (op operation[In, Out, Options]) DescribeSecurityGroupVpcAssociations(ctx context.Context, in *In, opts ...func(*Options)) (*Out, error) {
	return op(ctx, in, opts...)
}

func (op operation[In, Out, Options]) DescribeSubnets(ctx context.Context, in *In, opts ...func(*Options)) (*Out, error) {
	return op(ctx, in, opts...)
}
