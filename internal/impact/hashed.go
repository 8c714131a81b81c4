package impact

import (
	"bytes"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/utils/ptr"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/ami"
)

// Hashed names the changed fields that are in Karpenter's hash, each of which
// replaces every node. The hash tells an empty list or map from an absent one.
func (e *NodeClassEdit) Hashed() []string {
	a, b := &e.Before.NodeClassSpec, &e.After.NodeClassSpec
	var changed []string
	note := func(path string, same bool) {
		if !same {
			changed = append(changed, path)
		}
	}
	note("spec.amiFamily", ami.FamilyOf(a) == ami.FamilyOf(b))
	note("spec.associatePublicIPAddress", ptr.Equal(a.AssociatePublicIPAddress, b.AssociatePublicIPAddress))
	note("spec.blockDeviceMappings", sameItems(a.BlockDeviceMappings, b.BlockDeviceMappings, sameMapping))
	note("spec.connectionTracking", deepEqual(a.ConnectionTracking, b.ConnectionTracking))
	note("spec.context", ptr.Equal(a.Context, b.Context))
	note("spec.cpuOptions", deepEqual(a.CPUOptions, b.CPUOptions))
	note("spec.detailedMonitoring", ptr.Equal(a.DetailedMonitoring, b.DetailedMonitoring))
	note("spec.instanceProfile", ptr.Equal(a.InstanceProfile, b.InstanceProfile))
	note("spec.instanceStorePolicy", ptr.Equal(a.InstanceStorePolicy, b.InstanceStorePolicy))
	note("spec.kubelet", e.sameKubelet())
	note("spec.metadataOptions", deepEqual(a.MetadataOptions, b.MetadataOptions))
	note("spec.networkInterfaces", sameItems(a.NetworkInterfaces, b.NetworkInterfaces, deepEqual))
	note("spec.placementGroupSelector", deepEqual(a.PlacementGroupSelector, b.PlacementGroupSelector))
	note("spec.role", ptr.Equal(a.Role, b.Role))
	note("spec.tags", (a.Tags == nil) == (b.Tags == nil) && maps.Equal(a.Tags, b.Tags))
	note("spec.userData", ptr.Equal(a.UserData, b.UserData))
	return changed
}

func deepEqual[T any](a, b T) bool { return reflect.DeepEqual(a, b) }

func sameItems[T any](a, b []T, same func(T, T) bool) bool {
	return (a == nil) == (b == nil) && len(a) == len(b) && eachIn(a, b, same) && eachIn(b, a, same)
}

// No CRD admits a list this long. Past it, only the order as written is compared, to bound the time.
const maxReordered = 200

// eachIn reports whether every item has a match among the others.
func eachIn[T any](items, others []T, match func(item, other T) bool) bool {
	for i, item := range items {
		if i < len(others) && match(item, others[i]) {
			continue
		}
		if len(others) > maxReordered || !slices.ContainsFunc(others, func(other T) bool { return match(item, other) }) {
			return false
		}
	}
	return true
}

func sameMapping(a, b v1alpha1.BlockDeviceMapping) bool {
	return ptr.Equal(a.DeviceName, b.DeviceName) && (deepEqual(a, b) || deepEqual(withCanonicalSize(a), withCanonicalSize(b)))
}

// withCanonicalSize makes 1024Gi and 1Ti one size, as they are to the hash.
func withCanonicalSize(mapping v1alpha1.BlockDeviceMapping) v1alpha1.BlockDeviceMapping {
	if mapping.EBS != nil && mapping.EBS.SizeGiB() > 0 {
		size := resource.MustParse(*mapping.EBS.VolumeSize) // SizeGiB has just read it.
		mapping.EBS = new(*mapping.EBS)
		mapping.EBS.VolumeSize = new(size.String())
	}
	return mapping
}

func (e *NodeClassEdit) sameKubelet() bool {
	a, b := e.Before.Kubelet, e.After.Kubelet
	if (a == nil) != (b == nil) || len(a) != len(b) {
		return false
	}
	// Up to v5 the settings are hashed as typed values. From v6 on they are hashed as JSON.
	typed := len(e.HashVersion) <= len("v5") && e.HashVersion <= "v5"
	for name, before := range a {
		after, kept := b[name]
		if !kept || (!bytes.Equal(before.Raw, after.Raw) && !sameSetting(name, before, after, typed)) {
			return false
		}
	}
	return true
}

func sameSetting(name string, a, b apiextensionsv1.JSON, typed bool) bool {
	switch {
	case typed && name == "clusterDNS":
		return sameJSON(a.Raw, b.Raw, func(x, y []string) bool { return sameItems(x, y, deepEqual) })
	case typed && name == "evictionSoftGracePeriod":
		return sameJSON(a.Raw, b.Raw, func(x, y map[string]string) bool { return maps.EqualFunc(x, y, sameDuration) })
	default:
		return sameJSON(a.Raw, b.Raw, deepEqual[any])
	}
}

func sameJSON[T any](a, b []byte, same func(T, T) bool) bool {
	var x, y T
	return json.Unmarshal(a, &x) == nil && json.Unmarshal(b, &y) == nil && same(x, y)
}

func sameDuration(a, b string) bool {
	x, errA := time.ParseDuration(a)
	y, errB := time.ParseDuration(b)
	return a == b || (errA == nil && errB == nil && x == y)
}
