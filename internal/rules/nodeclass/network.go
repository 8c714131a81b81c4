package nodeclass

import (
	"fmt"

	"k8s.io/utils/ptr"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/rules"
)

const (
	maxInterfaces = 150
	typeInterface = "interface"
	typeEFAOnly   = "efa-only"
)

var (
	interfacesPath = specPath.Child("networkInterfaces")
	placementPath  = specPath.Child("placementGroupSelector")

	interfaceTypes = &vocabulary{noun: "an interface type", words: []string{typeInterface, typeEFAOnly}}
)

var networkInterfaceMalformed = rule{
	ID:       "network.interface-malformed",
	Severity: rules.Deny,
	Doc: "An entry of `networkInterfaces` lacks `networkCardIndex`, `deviceIndex` or `interfaceType`, has a negative index or an unknown type, " +
		"or there are more than 150. What the cluster's own CRD has accepted stands.",
	Check: func(in *Input) (found []finding) {
		if in.Admitted {
			return nil
		}
		if count := len(in.Spec.NetworkInterfaces); count > maxInterfaces {
			found = append(found, tooMany(interfacesPath, "networkInterfaces", "interfaces", count, maxInterfaces))
		}
		for i, nic := range in.Spec.NetworkInterfaces {
			path := interfacesPath.Index(i)
			missing := func(name string) {
				found = append(found, finding{Path: path.Child(name), Subject: name, Problem: "Karpenter requires this field", Fix: "Set it"})
			}
			for name, index := range map[string]*int64{"networkCardIndex": nic.NetworkCardIndex, "deviceIndex": nic.DeviceIndex} {
				if index == nil {
					missing(name)
				} else if !nonNegative.holds(*index) {
					found = append(found, nonNegative.outside(path.Child(name), name, *index))
				}
			}
			if nic.InterfaceType == nil {
				missing("interfaceType")
			} else if !interfaceTypes.knows(*nic.InterfaceType) {
				found = append(found, interfaceTypes.unknown(in, path.Child("interfaceType"), *nic.InterfaceType))
			}
		}
		return found
	},
}

var networkInterfaceLayout = rule{
	ID:       "network.interface-layout",
	Severity: rules.Deny,
	Doc: "Card 0, device 0 is not of type `interface`, two interfaces share a card and device, or a card has two of type `efa-only`. " +
		"What the cluster's own CRD has accepted stands.",
	Check: func(in *Input) (found []finding) {
		if in.Admitted || len(in.Spec.NetworkInterfaces) == 0 {
			return nil
		}
		type slot struct{ card, device int64 }
		taken, hasEFA, hasPrimary := map[slot]bool{}, map[int64]bool{}, false
		report := func(i int, problem, fix string) {
			found = append(found, finding{Path: interfacesPath.Index(i), Problem: problem, Fix: fix, Subject: problem})
		}
		for i, nic := range in.Spec.NetworkInterfaces {
			if nic.NetworkCardIndex == nil || nic.DeviceIndex == nil || nic.InterfaceType == nil {
				// The layout cannot be judged, and the missing field is reported.
				return nil
			}
			at, isEFA := slot{*nic.NetworkCardIndex, *nic.DeviceIndex}, *nic.InterfaceType == typeEFAOnly
			if taken[at] {
				report(i, fmt.Sprintf("Card %d, device %d is taken already", at.card, at.device), "Use another deviceIndex")
			} else if isEFA && hasEFA[at.card] {
				report(i, fmt.Sprintf("Card %d has an efa-only interface already", at.card), "Keep one on each card")
			}
			taken[at], hasEFA[at.card] = true, hasEFA[at.card] || isEFA
			hasPrimary = hasPrimary || at == slot{} && *nic.InterfaceType == typeInterface
		}
		if !hasPrimary {
			found = append(found, finding{
				Path:    interfacesPath,
				Problem: "The node has no primary interface",
				Fix:     "Give card 0, device 0 the interfaceType interface",
			})
		}
		return found
	},
}

var networkPublicIP = rule{
	ID:       "network.public-ip",
	Severity: rules.Deny,
	Doc:      "`associatePublicIPAddress` is true and several interfaces are of type `interface`. EC2 allows it with one only.",
	Check: func(in *Input) []finding {
		count := 0
		for _, nic := range in.Spec.NetworkInterfaces {
			if ptr.Deref(nic.InterfaceType, "") == typeInterface {
				count++
			}
		}
		if count < 2 || !ptr.Deref(in.Spec.AssociatePublicIPAddress, false) {
			return nil
		}
		return []finding{{
			Path:    specPath.Child("associatePublicIPAddress"),
			Problem: fmt.Sprintf("EC2 gives no public address to a node with %d interfaces, so every launch would fail", count),
			Fix:     "Remove this, or keep one interface of type interface",
			Excess:  count - 1,
		}}
	},
}

var networkTrackingEmpty = rule{
	ID:       "network.tracking-empty",
	Severity: rules.Deny,
	Doc:      "`connectionTracking` sets no timeout, which Karpenter's CRD refuses.",
	Check: func(in *Input) []finding {
		if tracking := in.Spec.ConnectionTracking; tracking == nil || *tracking != (v1alpha1.ConnectionTracking{}) || in.Admitted {
			return nil
		}
		return []finding{{
			Path:    trackingPath,
			Problem: "No timeout is set",
			Fix:     "Set tcpEstablishedTimeout, udpStreamTimeout or udpTimeout, or remove the field",
		}}
	},
}

var networkPlacementGroup = rule{
	ID:       "network.placement-group",
	Severity: rules.Deny,
	Doc: "`placementGroupSelector` does not have exactly one of `name` and `id`, or that one is empty or malformed. " +
		"An id of unusual length only warns.",
	Check: func(in *Input) []finding {
		const prefix = "pg-"
		group := in.Spec.PlacementGroupSelector
		switch {
		case group == nil:
			return nil
		case !in.Admitted && ((group.Name == nil) == (group.ID == nil) || group.Name != nil && *group.Name == ""):
			return []finding{{Path: placementPath, Problem: "The selector does not name one placement group", Fix: "Give either name or id"}}
		case group.ID == nil || isResourceID(*group.ID, prefix):
			return nil
		}
		f := malformedID(placementPath.Child("id"), *group.ID, "placement group", prefix)
		if resemblesID(*group.ID, prefix) {
			f.Severity = rules.Warn
		}
		return []finding{f}
	},
}
