package v1alpha1

import apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

// The schema below holds types only. Limits and enums are rules, so that one
// answer lists every fault with its fix. Pointers keep "absent" apart from
// "empty", which Karpenter's schema treats differently.

// AMIFamily decides how a node is bootstrapped.
type AMIFamily string

// The families that nodegate knows.
const (
	AMIFamilyAL2          AMIFamily = "AL2"
	AMIFamilyAL2023       AMIFamily = "AL2023"
	AMIFamilyBottlerocket AMIFamily = "Bottlerocket"
	AMIFamilyCustom       AMIFamily = "Custom"
	AMIFamilyWindows2019  AMIFamily = "Windows2019"
	AMIFamilyWindows2022  AMIFamily = "Windows2022"
	AMIFamilyWindows2025  AMIFamily = "Windows2025"
)

// NodeClassSpec reads and writes the spec of a Karpenter EC2NodeClass.
type NodeClassSpec struct {
	// AMISelectorTerms pick images. An image is a candidate if it matches every field of any one term.
	// +listType=atomic
	AMISelectorTerms []AMISelectorTerm `json:"amiSelectorTerms,omitempty"`
	// AMIFamily is AL2, AL2023, Bottlerocket, Custom, Windows2019, Windows2022 or Windows2025.
	// Left out, it follows the alias.
	AMIFamily *AMIFamily `json:"amiFamily,omitempty"`
	// SubnetSelectorTerms pick the subnets that nodes may start in.
	// +listType=atomic
	SubnetSelectorTerms []SubnetSelectorTerm `json:"subnetSelectorTerms,omitempty"`
	// SecurityGroupSelectorTerms pick the groups that every node joins.
	// +listType=atomic
	SecurityGroupSelectorTerms []SecurityGroupSelectorTerm `json:"securityGroupSelectorTerms,omitempty"`
	// CapacityReservationSelectorTerms pick reservations to launch into.
	// +listType=atomic
	CapacityReservationSelectorTerms []CapacityReservationSelectorTerm `json:"capacityReservationSelectorTerms,omitempty"`
	// PlacementGroupSelector picks one placement group.
	PlacementGroupSelector *PlacementGroupSelector `json:"placementGroupSelector,omitempty"`
	// Role names the nodes' IAM role. Give this or instanceProfile.
	Role *string `json:"role,omitempty"`
	// InstanceProfile names an existing IAM instance profile. Give this or role.
	InstanceProfile *string `json:"instanceProfile,omitempty"`
	// Tags go on instances, volumes and launch templates.
	Tags map[string]string `json:"tags,omitempty"`
	// UserData runs at first boot, in the format of the AMI family.
	UserData *string `json:"userData,omitempty"`
	// Kubelet holds fields of the kubelet's own configuration file.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	Kubelet map[string]apiextensionsv1.JSON `json:"kubelet,omitempty"`
	// BlockDeviceMappings replace the family's default disks.
	// +listType=atomic
	BlockDeviceMappings []BlockDeviceMapping `json:"blockDeviceMappings,omitempty"`
	// InstanceStorePolicy is RAID0 to join the local disks into one.
	InstanceStorePolicy *string `json:"instanceStorePolicy,omitempty"`
	// MetadataOptions set up the instance metadata service.
	MetadataOptions *MetadataOptions `json:"metadataOptions,omitempty"`
	// NetworkInterfaces replace the single default interface.
	// +listType=atomic
	NetworkInterfaces []NetworkInterface `json:"networkInterfaces,omitempty"`
	// ConnectionTracking sets idle timeouts on the interfaces.
	ConnectionTracking *ConnectionTracking `json:"connectionTracking,omitempty"`
	// AssociatePublicIPAddress overrides the subnet's setting.
	AssociatePublicIPAddress *bool `json:"associatePublicIPAddress,omitempty"`
	// DetailedMonitoring turns on one-minute CloudWatch metrics.
	DetailedMonitoring *bool `json:"detailedMonitoring,omitempty"`
	// CPUOptions set processor features.
	CPUOptions *CPUOptions `json:"cpuOptions,omitempty"`
	// Context is handed to EC2 Fleet unread.
	Context *string `json:"context,omitempty"`
	// IPPrefixCount is how many address prefixes the first interface gets.
	IPPrefixCount *int64 `json:"ipPrefixCount,omitempty"`
}

// AMISelectorTerm is one way to find images.
type AMISelectorTerm struct {
	// Alias is family@version, such as al2023@v20250915. It must be the only term.
	Alias *string `json:"alias,omitempty"`
	// ID is one image's id.
	ID *string `json:"id,omitempty"`
	// Name is an image name, in which * and ? are wildcards.
	Name *string `json:"name,omitempty"`
	// Owner is an account id, self, amazon or aws-marketplace.
	Owner *string `json:"owner,omitempty"`
	// SSMParameter is the name or ARN of a parameter that holds an image id.
	SSMParameter *string `json:"ssmParameter,omitempty"`
	// Tags must all be on the image. The value * matches any.
	// +optional
	Tags map[string]string `json:"tags,omitzero"`
}

// SubnetSelectorTerm is one way to find subnets.
type SubnetSelectorTerm struct {
	// ID is one subnet's id.
	ID *string `json:"id,omitempty"`
	// Tags must all be on the subnet. The value * matches any.
	// +optional
	Tags map[string]string `json:"tags,omitzero"`
}

// SecurityGroupSelectorTerm is one way to find security groups.
type SecurityGroupSelectorTerm struct {
	// ID is one group's id.
	ID *string `json:"id,omitempty"`
	// Name is the group's name, not its Name tag.
	Name *string `json:"name,omitempty"`
	// Tags must all be on the group. The value * matches any.
	// +optional
	Tags map[string]string `json:"tags,omitzero"`
}

// CapacityReservationSelectorTerm is one way to find capacity reservations.
type CapacityReservationSelectorTerm struct {
	// ID is one reservation's id.
	ID *string `json:"id,omitempty"`
	// OwnerID is the account that owns the reservation.
	OwnerID *string `json:"ownerID,omitempty"`
	// InstanceMatchCriteria is open or targeted.
	InstanceMatchCriteria *string `json:"instanceMatchCriteria,omitempty"`
	// Tags must all be on the reservation. The value * matches any.
	// +optional
	Tags map[string]string `json:"tags,omitzero"`
}

// PlacementGroupSelector names a placement group by one of its two fields.
type PlacementGroupSelector struct {
	// Name is the group's name.
	Name *string `json:"name,omitempty"`
	// ID is the group's id.
	ID *string `json:"id,omitempty"`
}

// BlockDeviceMapping attaches one EBS volume.
type BlockDeviceMapping struct {
	// DeviceName is where the volume appears, such as /dev/xvda.
	DeviceName *string `json:"deviceName,omitempty"`
	// RootVolume marks the volume that holds the kubelet's directory.
	RootVolume bool `json:"rootVolume,omitempty"`
	// EBS describes the volume.
	EBS *BlockDevice `json:"ebs,omitempty"`
}

// BlockDevice describes an EBS volume.
type BlockDevice struct {
	// VolumeSize is a whole number with the unit Gi, G, Ti or T.
	VolumeSize *string `json:"volumeSize,omitempty"`
	// VolumeType is standard, gp2, gp3, io1, io2, st1 or sc1.
	VolumeType *string `json:"volumeType,omitempty"`
	// IOPS applies to gp3, io1 and io2.
	IOPS *int64 `json:"iops,omitempty"`
	// Throughput, in MiB/s, applies to gp3.
	Throughput *int64 `json:"throughput,omitempty"`
	// Encrypted asks for encryption at rest.
	Encrypted *bool `json:"encrypted,omitempty"`
	// KMSKeyID is the id, alias or ARN of the key that encrypts the volume.
	KMSKeyID *string `json:"kmsKeyID,omitempty"`
	// SnapshotID is the snapshot that fills the volume.
	SnapshotID *string `json:"snapshotID,omitempty"`
	// VolumeInitializationRate is how fast the snapshot is copied in, in MiB/s.
	VolumeInitializationRate *int64 `json:"volumeInitializationRate,omitempty"`
	// DeleteOnTermination removes the volume with its instance.
	DeleteOnTermination *bool `json:"deleteOnTermination,omitempty"`
}

// MetadataOptions set up the instance metadata service.
type MetadataOptions struct {
	// HTTPEndpoint is enabled (the default) or disabled.
	HTTPEndpoint *string `json:"httpEndpoint,omitempty"`
	// HTTPProtocolIPv6 is enabled or disabled (the default).
	HTTPProtocolIPv6 *string `json:"httpProtocolIPv6,omitempty"`
	// HTTPPutResponseHopLimit is from 1 (the default) to 64.
	HTTPPutResponseHopLimit *int64 `json:"httpPutResponseHopLimit,omitempty"`
	// HTTPTokens is required (the default) or optional, which allows IMDSv1.
	HTTPTokens *string `json:"httpTokens,omitempty"`
}

// NetworkInterface places one interface on a network card.
type NetworkInterface struct {
	// NetworkCardIndex counts cards from 0.
	NetworkCardIndex *int64 `json:"networkCardIndex,omitempty"`
	// DeviceIndex counts the card's interfaces from 0.
	DeviceIndex *int64 `json:"deviceIndex,omitempty"`
	// InterfaceType is interface or efa-only.
	InterfaceType *string `json:"interfaceType,omitempty"`
}

// ConnectionTracking sets how long an idle connection is remembered, in seconds.
type ConnectionTracking struct {
	// TCPEstablishedTimeout is from 60 to 432000.
	TCPEstablishedTimeout *int64 `json:"tcpEstablishedTimeout,omitempty"`
	// UDPStreamTimeout is from 60 to 180.
	UDPStreamTimeout *int64 `json:"udpStreamTimeout,omitempty"`
	// UDPTimeout is from 30 to 60.
	UDPTimeout *int64 `json:"udpTimeout,omitempty"`
}

// CPUOptions set processor features.
type CPUOptions struct {
	// NestedVirtualization is enabled or disabled.
	NestedVirtualization *string `json:"nestedVirtualization,omitempty"`
}
