package nodeclass

import "github.com/nodegate/nodegate/apis/v1alpha1"

const discoveryExample = "tags: {karpenter.sh/discovery: my-cluster}"

var selectors = []*selector{amiSelector, subnetSelector, groupSelector, reservationSelector}

var amiSelector = &selector{
	field: "amiSelectorTerms", noun: "image", idPrefix: "ami-", example: "alias: al2023@v20250915",
	unfiltered: "every public image, and the newest of any publisher would be launched",
	filters:    fieldAlias | fieldID | fieldSSMParameter | fieldName | fieldTags,
	exclusive:  fieldAlias | fieldID | fieldSSMParameter,
	refused: func(_ *v1alpha1.NodeClassSpec, t term) bool {
		return t.mixes(fieldAlias, ^fieldSSMParameter) || t.mixes(fieldID, ^fieldSSMParameter)
	},
	count: func(spec *v1alpha1.NodeClassSpec) int { return len(spec.AMISelectorTerms) },
	read: func(spec *v1alpha1.NodeClassSpec, index int) (t term) {
		from := &spec.AMISelectorTerms[index]
		t.alias = t.note(fieldAlias, from.Alias)
		t.id = t.note(fieldID, from.ID)
		t.ssmParameter = t.note(fieldSSMParameter, from.SSMParameter)
		t.name = t.note(fieldName, from.Name)
		t.owner = t.note(fieldOwner, from.Owner)
		t.noteTags(from.Tags)
		return t
	},
}

var subnetSelector = &selector{
	field: "subnetSelectorTerms", noun: "subnet", idPrefix: "subnet-", example: discoveryExample,
	unfiltered: "every subnet in the region",
	filters:    fieldID | fieldTags,
	exclusive:  fieldID,
	refused:    func(spec *v1alpha1.NodeClassSpec, t term) bool { return t.allMix(spec, fieldID, t.filters) },
	count:      func(spec *v1alpha1.NodeClassSpec) int { return len(spec.SubnetSelectorTerms) },
	read: func(spec *v1alpha1.NodeClassSpec, index int) (t term) {
		from := &spec.SubnetSelectorTerms[index]
		t.id = t.note(fieldID, from.ID)
		t.noteTags(from.Tags)
		return t
	},
}

var groupSelector = &selector{
	field: "securityGroupSelectorTerms", noun: "security group", idPrefix: "sg-", example: discoveryExample,
	unfiltered: "every security group in the region",
	filters:    fieldID | fieldName | fieldTags,
	exclusive:  fieldID | fieldName,
	refused: func(spec *v1alpha1.NodeClassSpec, t term) bool {
		return t.allMix(spec, fieldID, t.filters) || t.allMix(spec, fieldName, t.filters)
	},
	count: func(spec *v1alpha1.NodeClassSpec) int { return len(spec.SecurityGroupSelectorTerms) },
	read: func(spec *v1alpha1.NodeClassSpec, index int) (t term) {
		from := &spec.SecurityGroupSelectorTerms[index]
		t.id = t.note(fieldID, from.ID)
		t.name = t.note(fieldName, from.Name)
		t.noteTags(from.Tags)
		return t
	},
}

var reservationSelector = &selector{
	field: "capacityReservationSelectorTerms", noun: "capacity reservation", idPrefix: "cr-", optional: true,
	unfiltered: "no capacity reservation",
	filters:    fieldID | fieldTags | fieldMatchCriteria,
	exclusive:  fieldID,
	refused: func(spec *v1alpha1.NodeClassSpec, t term) bool {
		return t.allMix(spec, fieldID, t.filters|fieldOwnerID)
	},
	count: func(spec *v1alpha1.NodeClassSpec) int { return len(spec.CapacityReservationSelectorTerms) },
	read: func(spec *v1alpha1.NodeClassSpec, index int) (t term) {
		from := &spec.CapacityReservationSelectorTerms[index]
		t.id = t.note(fieldID, from.ID)
		t.ownerID = t.note(fieldOwnerID, from.OwnerID)
		t.matchCriteria = t.note(fieldMatchCriteria, from.InstanceMatchCriteria)
		t.noteTags(from.Tags)
		return t
	},
}
