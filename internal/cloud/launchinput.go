package cloud

import (
	"maps"
	"math"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"k8s.io/utils/ptr"

	"github.com/nodegate/nodegate/apis/v1alpha1"
)

const defaultVolumeGiB = 20

// What a launch tags. Policies often demand tags on each.
var launchedResources = []types.ResourceType{types.ResourceTypeInstance, types.ResourceTypeVolume, types.ResourceTypeNetworkInterface}

func (l *Launch) instancesInput(subnet string) *ec2.RunInstancesInput {
	in := &ec2.RunInstancesInput{
		DryRun:              new(true),
		MinCount:            new(int32(1)),
		MaxCount:            new(int32(1)),
		ImageId:             &l.Image.ID,
		InstanceType:        types.InstanceType(l.InstanceType),
		BlockDeviceMappings: l.volumes(),
		MetadataOptions:     l.metadataOptions(),
		Monitoring:          &types.RunInstancesMonitoringEnabled{Enabled: new(ptr.Deref(l.Spec.DetailedMonitoring, false))},
		TagSpecifications:   l.tagsOn(launchedResources...),
		// Without an interface, EC2 would try the default VPC.
		NetworkInterfaces: []types.InstanceNetworkInterfaceSpecification{{
			DeviceIndex: new(int32(0)), SubnetId: &subnet, Groups: l.SecurityGroupIDs, AssociatePublicIpAddress: l.Spec.AssociatePublicIPAddress,
		}},
	}
	if l.InstanceProfile != "" {
		in.IamInstanceProfile = &types.IamInstanceProfileSpecification{Name: &l.InstanceProfile}
	}
	if l.Dedicated {
		in.Placement = &types.Placement{Tenancy: types.TenancyDedicated}
	}
	return in
}

// templateInput says what instancesInput does, in the types that EC2 keeps for templates.
func (l *Launch) templateInput() *ec2.CreateLaunchTemplateInput {
	metadata := l.metadataOptions()
	data := &types.RequestLaunchTemplateData{
		ImageId:          &l.Image.ID,
		SecurityGroupIds: l.SecurityGroupIDs,
		MetadataOptions: &types.LaunchTemplateInstanceMetadataOptionsRequest{
			HttpEndpoint:            types.LaunchTemplateInstanceMetadataEndpointState(metadata.HttpEndpoint),
			HttpProtocolIpv6:        types.LaunchTemplateInstanceMetadataProtocolIpv6(metadata.HttpProtocolIpv6),
			HttpTokens:              types.LaunchTemplateHttpTokensState(metadata.HttpTokens),
			HttpPutResponseHopLimit: metadata.HttpPutResponseHopLimit,
		},
	}
	for _, volume := range l.volumes() {
		ebs := volume.Ebs
		data.BlockDeviceMappings = append(data.BlockDeviceMappings, types.LaunchTemplateBlockDeviceMappingRequest{
			DeviceName: volume.DeviceName,
			Ebs: &types.LaunchTemplateEbsBlockDeviceRequest{
				VolumeSize: ebs.VolumeSize, VolumeType: ebs.VolumeType, Iops: ebs.Iops, Throughput: ebs.Throughput,
				Encrypted: ebs.Encrypted, KmsKeyId: ebs.KmsKeyId, SnapshotId: ebs.SnapshotId, DeleteOnTermination: ebs.DeleteOnTermination,
			},
		})
	}
	if l.InstanceProfile != "" {
		data.IamInstanceProfile = &types.LaunchTemplateIamInstanceProfileSpecificationRequest{Name: &l.InstanceProfile}
	}
	if l.Dedicated {
		data.Placement = &types.LaunchTemplatePlacementRequest{Tenancy: types.TenancyDedicated}
	}
	return &ec2.CreateLaunchTemplateInput{
		DryRun:             new(true),
		LaunchTemplateName: new("nodegate-launch-check"),
		LaunchTemplateData: data,
		TagSpecifications:  l.tagsOn(types.ResourceTypeLaunchTemplate),
	}
}

func (l *Launch) fleetInput(template string) *ec2.CreateFleetInput {
	config := types.FleetLaunchTemplateConfigRequest{
		LaunchTemplateSpecification: &types.FleetLaunchTemplateSpecificationRequest{LaunchTemplateId: &template, Version: new("$Latest")},
	}
	for _, subnet := range l.SubnetIDs {
		// The template that was found may hold an image of another architecture.
		config.Overrides = append(config.Overrides, types.FleetLaunchTemplateOverridesRequest{
			ImageId: &l.Image.ID, InstanceType: types.InstanceType(l.InstanceType), SubnetId: &subnet,
		})
	}
	return &ec2.CreateFleetInput{
		DryRun:                new(true),
		Type:                  types.FleetTypeInstant,
		LaunchTemplateConfigs: []types.FleetLaunchTemplateConfigRequest{config},
		TargetCapacitySpecification: &types.TargetCapacitySpecificationRequest{
			DefaultTargetCapacityType: types.DefaultTargetCapacityTypeOnDemand, TotalTargetCapacity: new(int32(1)),
		},
		TagSpecifications: l.tagsOn(types.ResourceTypeInstance, types.ResourceTypeVolume, types.ResourceTypeFleet),
	}
}

func (l *Launch) tagsOn(resources ...types.ResourceType) []types.TagSpecification {
	if len(l.Tags) == 0 {
		return nil
	}
	var tags []types.Tag
	for _, key := range slices.Sorted(maps.Keys(l.Tags)) {
		tags = append(tags, types.Tag{Key: &key, Value: new(l.Tags[key])})
	}
	specifications := make([]types.TagSpecification, len(resources))
	for i, resourceType := range resources {
		specifications[i] = types.TagSpecification{ResourceType: resourceType, Tags: tags}
	}
	return specifications
}

// metadataOptions always names the tokens and hop limit, since policies test the request for them.
func (l *Launch) metadataOptions() *types.InstanceMetadataOptionsRequest {
	options := ptr.Deref(l.Spec.MetadataOptions, v1alpha1.MetadataOptions{})
	return &types.InstanceMetadataOptionsRequest{
		HttpEndpoint:            types.InstanceMetadataEndpointState(ptr.Deref(options.HTTPEndpoint, "")),
		HttpProtocolIpv6:        types.InstanceMetadataProtocolState(ptr.Deref(options.HTTPProtocolIPv6, "")),
		HttpTokens:              types.HttpTokensState(ptr.Deref(options.HTTPTokens, "required")),
		HttpPutResponseHopLimit: narrow(new(ptr.Deref(options.HTTPPutResponseHopLimit, 1))),
	}
}

// volumes gives the spec's volumes or, with none, the image's own as encrypted gp3.
func (l *Launch) volumes() []types.BlockDeviceMapping {
	var volumes []types.BlockDeviceMapping
	for _, mapping := range l.Spec.BlockDeviceMappings {
		if ebs := mapping.EBS; ebs != nil {
			volumes = append(volumes, types.BlockDeviceMapping{DeviceName: mapping.DeviceName, Ebs: &types.EbsBlockDevice{
				VolumeSize: volumeSize(ebs), VolumeType: types.VolumeType(ptr.Deref(ebs.VolumeType, "")),
				Iops: narrow(ebs.IOPS), Throughput: narrow(ebs.Throughput),
				Encrypted: ebs.Encrypted, KmsKeyId: ebs.KMSKeyID, SnapshotId: ebs.SnapshotID, DeleteOnTermination: ebs.DeleteOnTermination,
			}})
		}
	}
	if len(volumes) > 0 {
		return volumes
	}
	for _, snapshot := range l.Image.Snapshots {
		volumes = append(volumes, types.BlockDeviceMapping{DeviceName: &snapshot.Device, Ebs: &types.EbsBlockDevice{
			VolumeSize: new(max(defaultVolumeGiB, snapshot.SizeGiB)), VolumeType: types.VolumeTypeGp3, Encrypted: new(true),
		}})
	}
	return volumes
}

// volumeSize is nil where the snapshot decides.
func volumeSize(ebs *v1alpha1.BlockDevice) *int32 {
	if size := ebs.SizeGiB(); size > 0 {
		return &size
	}
	return nil
}

// narrow fits a number to EC2's type. One that is too large stays too large, and 0 is unset, as to Karpenter.
func narrow(n *int64) *int32 {
	if ptr.Deref(n, 0) == 0 {
		return nil
	}
	return new(int32(max(math.MinInt32, min(*n, math.MaxInt32))))
}
