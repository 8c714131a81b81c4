package upstream

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
)

// Between them, these valid specs hold every object and list of the CRD, for the edits to start from.
var validSpecs = []string{`
amiSelectorTerms: [{alias: al2023@v20250915}]
subnetSelectorTerms: [{tags: {a: b}}]
securityGroupSelectorTerms: [{name: nodes}]
capacityReservationSelectorTerms: [{id: cr-0a1b2c3d}]
role: nodes
tags: {a: b}
placementGroupSelector: {name: a}
metadataOptions: {httpTokens: required}
connectionTracking: {udpTimeout: 30}
cpuOptions: {}
blockDeviceMappings: [{deviceName: /dev/xvdb, rootVolume: true, ebs: {volumeSize: 20Gi}}, {deviceName: /dev/xvdc, ebs: {snapshotID: snap-0a1b2c3d}}]
`, `
amiFamily: AL2023
amiSelectorTerms: [{id: ami-0a1b2c3d}, {tags: {a: b}}]
subnetSelectorTerms: [{id: subnet-0a1b2c3d}]
securityGroupSelectorTerms: [{id: sg-0a1b2c3d}]
capacityReservationSelectorTerms: [{tags: {a: b}}]
instanceProfile: nodes
placementGroupSelector: {id: pg-0a1b2c3d}
networkInterfaces: [{networkCardIndex: 0, deviceIndex: 0, interfaceType: interface}, {networkCardIndex: 0, deviceIndex: 1, interfaceType: efa-only}]
`, `
amiFamily: AL2023
amiSelectorTerms: [{alias: al2023@latest}]
subnetSelectorTerms: [{id: subnet-0a1b2c3d}, {tags: {a: b}}]
securityGroupSelectorTerms: [{tags: {a: b}}]
role: nodes
kubelet:
  clusterDNS: [10.0.0.10]
  imageGCHighThresholdPercent: 85
  imageGCLowThresholdPercent: 80
  kubeReserved: {cpu: 100m}
  systemReserved: {memory: 1Gi}
  evictionHard: {pid.available: 5%}
  evictionSoft: {memory.available: 1Gi}
  evictionSoftGracePeriod: {memory.available: 1m}
`}

var (
	amounts = []any{"0", "1.5", "-1", "+1", "-0", ".", "1.", "1e3", "1e", "1i", "Gi", "1GB", "1 Gi", "1Ki", "1K", "5%", "100%", "100.5%", "7.555%", "-1%", "%", "vcpus * 10"}

	// stringsFor holds near misses and right values by the name of the field or map that takes them.
	stringsFor = map[string][]any{
		"amiFamily": {"Ubuntu", "AL2027"},
		"alias": {
			"al2@latest", "al2023@latest", "al2027@latest", "bottlerocket@latest", "windows2019@latest", "windows2022@latest", "windows2025@latest",
			"windows2022@v1", "AL2023@latest", "al2023", "al2023@", "al-2@latest", "al2023@a\nb", "ubuntu@latest", "bottlerocket@v1.49.0-0123456789",
		},
		"id":         {"ami-0a1b2c3d", "subnet-0a1b2c3d", "sg-0a1b2c3d", "cr-0a1b2c3d", "pg-0a1b2c3d", "cr-", "cr-A", "pg-z", "pg-z z"},
		"ownerID":    {"111122223333", "11112222333"},
		"snapshotID": {"snap-0a1b2c3d"},
		"volumeType": {"gp1", "gp4"},
		"volumeSize": {
			"0Gi", "01Gi", "1Mi", "1.5Gi", "+1Gi", "1Gi\n", "Ti", "20", "59000Gi", "59001Gi", "64000G", "64001G",
			"9Ti", "17Ti", "18Ti", "49Ti", "58Ti", "59Ti", "64T", "65T",
		},
		"kubeReserved": amounts, "systemReserved": amounts, "evictionHard": amounts, "evictionSoft": amounts, "maxPods": amounts,
	}

	mapKeys = []string{
		"", "other", "cpu", "pid.available", "containerfs.available", "eks:eks-cluster-name", "kubernetes.io/cluster",
		"karpenter.sh/nodepool", "karpenter.sh/nodeclaim", "karpenter.k8s.aws/ec2nodeclass",
	}
)

// edit changes the spec that it was made from.
type edit struct {
	name  string
	apply func() (undo func())
}

// valuesFor gives values of each JSON type, and those at and around the limits that the schema sets.
func valuesFor(name string, node *schema.Structural) []any {
	values := slices.Concat([]any{nil, "", "x", true, int64(1), 1.5, []any{}, map[string]any{}}, stringsFor[name])
	if node.Type == "integer" {
		values = append(values, int64(-1), int64(0), int64(1)<<31)
	}
	if limits := node.ValueValidation; limits != nil {
		for _, allowed := range limits.Enum {
			values = append(values, allowed.Object, strings.ToUpper(fmt.Sprint(allowed.Object)))
		}
		for _, bound := range []*float64{limits.Minimum, limits.Maximum} {
			if bound != nil {
				values = append(values, int64(*bound)-1, int64(*bound), int64(*bound)+1)
			}
		}
		if limits.MaxProperties != nil {
			crowded := map[string]any{}
			for i := range *limits.MaxProperties + 1 {
				crowded[fmt.Sprint("key", i)] = "x"
			}
			values = append(values, crowded)
		}
	}
	if node.AdditionalProperties != nil {
		values = append(values, map[string]any{"a": "b"})
	}
	return values
}

// editsOf follows the CRD's schema, so a field that Karpenter adds is edited too.
func editsOf(value any, node *schema.Structural, name, path string) (edits []edit) {
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			edits = append(edits, editsOf(item, node.Items, name, fmt.Sprintf("%s[%d]", path, i))...)
		}
	case map[string]any:
		keys := slices.Sorted(maps.Keys(node.Properties))
		if node.AdditionalProperties != nil {
			keys = slices.Sorted(maps.Keys(value))
		}
		for _, key := range keys {
			child, childName := new(node.Properties[key]), key
			if node.AdditionalProperties != nil {
				child, childName = node.AdditionalProperties.Structural, name
			}
			for _, replacement := range append(valuesFor(childName, child), listsLike(value[key], child)...) {
				edits = append(edits, set(value, key, replacement, path))
			}
			edits = append(edits, editsOf(value[key], child, childName, path+"."+key)...)
		}
		if node.AdditionalProperties != nil && len(keys) > 0 {
			for _, key := range mapKeys {
				edits = append(edits, set(value, key, value[keys[0]], path))
			}
		}
	}
	return edits
}

// listsLike gives the list without its first item, with a bad item more, with its last item twice, and too long.
func listsLike(value any, node *schema.Structural) (lists []any) {
	list, _ := value.([]any)
	if len(list) == 0 {
		return nil
	}
	lists = []any{list[1:]}
	for _, item := range []any{nil, map[string]any{}, list[len(list)-1]} {
		lists = append(lists, append(slices.Clone(list), item))
	}
	if limits := node.ValueValidation; limits != nil && limits.MaxItems != nil {
		lists = append(lists, slices.Repeat(list[:1], int(*limits.MaxItems)+1))
	}
	return lists
}

// set takes nil for the removal of the key.
func set(parent map[string]any, key string, value any, path string) edit {
	put := func(value any) {
		if parent[key] = value; value == nil {
			delete(parent, key)
		}
	}
	return edit{fmt.Sprintf("%s.%s=%.60s", path, key, fmt.Sprintf("%#v", value)), func() func() {
		before := parent[key]
		put(value)
		return func() { put(before) }
	}}
}
