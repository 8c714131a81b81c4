package nodeclass

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/nodegate/nodegate/internal/rules"
	"github.com/nodegate/nodegate/internal/spelling"
)

const (
	dnsField     = "clusterDNS"
	maxPodsField = "maxPods"
	softField    = "evictionSoft"
	graceField   = "evictionSoftGracePeriod"
	gcHighField  = "imageGCHighThresholdPercent"
	gcLowField   = "imageGCLowThresholdPercent"

	defaultGCHigh, defaultGCLow = 85, 80
)

var (
	reservedFields    = []string{"kubeReserved", "systemReserved"}
	reservedResources = []string{"cpu", "memory", "ephemeral-storage", "pid"}
	evictionSignals   = []string{"memory.available", "nodefs.available", "nodefs.inodesFree", "imagefs.available", "imagefs.inodesFree", "pid.available"}

	percentage = span{0, 100}
)

func fixForKey(key string, known []string) string {
	if nearest, misspelt := spelling.Nearest(key, known); misspelt {
		return fmt.Sprintf("Write %q", nearest)
	}
	return "Use " + series(known, "or")
}

var kubeletReserved = rule{
	ID:       "kubelet.reserved",
	Severity: rules.Deny,
	Doc:      "`kubeReserved` or `systemReserved` has a negative amount, or a key other than `cpu`, `memory`, `ephemeral-storage` and `pid`.",
	Check: eachKubeletEntry(func(_, key, value string) (problem, fix string) {
		switch {
		case !slices.Contains(reservedResources, key):
			return "The kubelet cannot reserve " + rules.Quote(key), fixForKey(key, reservedResources)
		case strings.HasPrefix(value, "-"):
			return rules.Quote(value) + " is negative", "Use 0 or more"
		}
		return "", ""
	}, reservedFields...),
}

var kubeletEviction = rule{
	ID:       "kubelet.eviction",
	Severity: rules.Deny,
	Doc: "An eviction setting names a signal that Karpenter does not take, a threshold is neither 0% to 100% nor a quantity from 0, " +
		"or a grace period is not a duration from 0.",
	Check: eachKubeletEntry(func(name, key, value string) (problem, fix string) {
		switch {
		case !slices.Contains(evictionSignals, key):
			return rules.Quote(key) + " is not an eviction signal that Karpenter takes", fixForKey(key, evictionSignals)
		case name == graceField:
			if period, err := time.ParseDuration(value); err != nil || period < 0 {
				return rules.Quote(value) + " is not a grace period", fixFor(value, `Write a duration such as "1m30s"`)
			}
		case !isThreshold(value):
			return rules.Quote(value) + " is not a threshold", fixFor(value, `Write 0% to 100%, or a quantity such as "500Mi"`)
		}
		return "", ""
	}, "evictionHard", softField, graceField, "evictionMinimumReclaim"),
}

func isThreshold(text string) bool {
	if number, ok := strings.CutSuffix(text, "%"); ok {
		percent, err := strconv.ParseFloat(number, 64)
		return err == nil && 0 <= percent && percent <= 100
	}
	amount, ok := parseQuantity(text)
	return ok && amount.Sign() >= 0
}

var kubeletGracePeriod = rule{
	ID:       "kubelet.grace-period",
	Severity: rules.Deny,
	Doc:      "`evictionSoft` and `evictionSoftGracePeriod` do not name the same signals.",
	Check: func(in *Input) (found []finding) {
		for _, pair := range [][2]string{{softField, graceField}, {graceField, softField}} {
			name, otherName := pair[0], pair[1]
			entries, _ := kubeletMap(in, name)
			others, readable := kubeletMap(in, otherName)
			if !readable && kubeletField(in, otherName) != nil {
				continue
			}
			for key := range entries {
				if others[key] == nil && slices.Contains(evictionSignals, key) {
					found = append(found, finding{
						Path:    kubeletEntryPath(name, key),
						Problem: "A soft threshold and its grace period go together, and " + otherName + " lacks this signal",
						Fix:     "Add it there, or remove it here",
						Subject: subject(name, key),
					})
				}
			}
		}
		return found
	},
}

var kubeletRanges = map[string]span{
	maxPodsField: nonNegative, "podsPerCore": nonNegative, "evictionMaxPodGracePeriod": nonNegative,
	gcHighField: percentage, gcLowField: percentage,
}

var kubeletOutOfRange = rule{
	ID:       "kubelet.out-of-range",
	Severity: rules.Deny,
	Doc:      "`maxPods`, `podsPerCore` or `evictionMaxPodGracePeriod` is negative, or an image GC threshold is outside 0 to 100.",
	Check: eachKubeletField(func(in *Input, name string, _ []byte) []finding {
		allowed, bounded := kubeletRanges[name]
		if !bounded {
			return nil
		}
		if number, ok := kubeletValue[int32](in, name); ok && !allowed.holds(int64(number)) {
			return []finding{allowed.outside(kubeletFieldPath(name), name, int64(number))}
		}
		return nil
	}),
}

var kubeletImageGC = rule{
	ID:       "kubelet.image-gc",
	Severity: rules.Deny,
	Doc: "The high image GC threshold is not above the low one, so the kubelet does not start. " +
		"With one of them given, crossing the kubelet's default for the other (85 and 80) only warns, as user data may set it.",
	Check: func(in *Input) []finding {
		high, hasHigh := kubeletValue[int32](in, gcHighField)
		low, hasLow := kubeletValue[int32](in, gcLowField)
		f := finding{Severity: rules.Warn, Fix: "Set both thresholds"}
		switch {
		case !percentage.holds(int64(high)) || !percentage.holds(int64(low)):
			return nil
		case hasHigh && hasLow && high <= low:
			f = finding{Path: kubeletFieldPath(gcHighField), Fix: "Raise it, or lower " + gcLowField, Excess: int(low - high)}
			f.Problem = fmt.Sprintf("%d is not above the low threshold of %d, so the kubelet would not start", high, low)
		case hasHigh && !hasLow && high <= defaultGCLow:
			f.Path = kubeletFieldPath(gcHighField)
			f.Problem = fmt.Sprintf("%d is not above the default low threshold of %d, so the kubelet may not start", high, defaultGCLow)
		case hasLow && !hasHigh && low >= defaultGCHigh:
			f.Path = kubeletFieldPath(gcLowField)
			f.Problem = fmt.Sprintf("%d is not below the default high threshold of %d, so the kubelet may not start", low, defaultGCHigh)
		default:
			return nil
		}
		return []finding{f}
	},
}
