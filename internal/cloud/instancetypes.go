package cloud

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
)

const (
	// The list takes a dozen pages, and changes only when AWS releases a type.
	instanceTypesLifetime = 6 * time.Hour
	instanceTypesPageSize = 100
)

// InstanceType is an EC2 instance type of the region. Its words are EC2's.
type InstanceType struct {
	Name          string
	Architectures []string
	VCPUs         int32
	MemoryMiB     int64

	Hypervisor, CPUManufacturer string
	GPUName, GPUManufacturer    string
	// Accelerators counts Neuron devices.
	GPUs, Accelerators int32
}

// InstanceTypes lists the region's types by name. It belongs to the launch check, and uses its role.
func (c *Client) InstanceTypes(ctx context.Context) Answer[[]InstanceType] {
	all := c.instanceTypes.get(ctx, time.Time{}, "all")[0]
	answer := Answer[[]InstanceType]{Err: all.Err, Expires: all.Expires}
	if all.Value != nil {
		answer.Value = *all.Value
	}
	return answer
}

func instanceTypeLister(api *ec2.Client) func(context.Context, string) (*[]InstanceType, error) {
	return func(ctx context.Context, _ string) (*[]InstanceType, error) {
		var all []InstanceType
		pages := ec2.NewDescribeInstanceTypesPaginator(paged(api.DescribeInstanceTypes), &ec2.DescribeInstanceTypesInput{MaxResults: aws.Int32(instanceTypesPageSize)})
		for pages.HasMorePages() {
			page, err := pages.NextPage(ctx)
			if err != nil {
				return nil, err
			}
			for i := range page.InstanceTypes {
				all = append(all, instanceTypeOf(&page.InstanceTypes[i]))
			}
		}
		slices.SortFunc(all, func(a, b InstanceType) int { return strings.Compare(a.Name, b.Name) })
		return &all, nil
	}
}

func instanceTypeOf(in *types.InstanceTypeInfo) InstanceType {
	t := InstanceType{Name: string(in.InstanceType), Hypervisor: string(in.Hypervisor)}
	if in.ProcessorInfo != nil {
		t.CPUManufacturer = aws.ToString(in.ProcessorInfo.Manufacturer)
		for _, architecture := range in.ProcessorInfo.SupportedArchitectures {
			t.Architectures = append(t.Architectures, string(architecture))
		}
	}
	if in.VCpuInfo != nil {
		t.VCPUs = aws.ToInt32(in.VCpuInfo.DefaultVCpus)
	}
	if in.MemoryInfo != nil {
		t.MemoryMiB = aws.ToInt64(in.MemoryInfo.SizeInMiB)
	}
	if in.GpuInfo != nil {
		for _, gpu := range in.GpuInfo.Gpus {
			t.GPUName, t.GPUManufacturer = aws.ToString(gpu.Name), aws.ToString(gpu.Manufacturer)
			// EC2 counts a fraction of a GPU as none.
			t.GPUs += max(1, aws.ToInt32(gpu.Count))
		}
	}
	if in.NeuronInfo != nil {
		for _, device := range in.NeuronInfo.NeuronDevices {
			t.Accelerators += aws.ToInt32(device.Count)
		}
	}
	return t
}
