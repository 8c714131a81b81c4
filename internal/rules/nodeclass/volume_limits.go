package nodeclass

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"k8s.io/utils/ptr"

	"github.com/nodegate/nodegate/internal/rules"
)

// volumeLimits are EBS's for one type. A zero span marks what cannot be set.
type volumeLimits struct {
	sizeGiB, iops, throughput span
	iopsPerGiB                int64
	// baselineIOPS come with any size. A type that takes IOPS and has no baseline requires them.
	baselineIOPS int64
}

// gp3's throughput, in MiB/s, is at most a quarter of its IOPS.
const iopsPerThroughput = 4

var limitsByType = map[string]volumeLimits{
	"gp3":      {sizeGiB: span{1, 65536}, iops: span{3000, 80000}, iopsPerGiB: 500, baselineIOPS: 3000, throughput: span{125, 2000}},
	"io1":      {sizeGiB: span{4, 16384}, iops: span{100, 64000}, iopsPerGiB: 50},
	"io2":      {sizeGiB: span{4, 65536}, iops: span{100, 256000}, iopsPerGiB: 1000},
	"gp2":      {sizeGiB: span{1, 16384}},
	"standard": {sizeGiB: span{1, 1024}},
	"st1":      {sizeGiB: span{125, 16384}},
	"sc1":      {sizeGiB: span{125, 16384}},
}

var volumeTypes = &vocabulary{noun: "a volume type", words: slices.Sorted(maps.Keys(limitsByType)), versioned: true}

var volumeTypeUnknown = rule{
	ID:       "volume.type-unknown",
	Severity: rules.Deny,
	Doc: "`volumeType` is not one that EBS has. What looks like a later generation, such as `gp4`, only warns. " +
		"What the cluster's own CRD has accepted is denied only if it is plainly a misspelling.",
	Check: eachVolume(func(in *Input, v volume) []finding {
		if v.VolumeType == nil || volumeTypes.knows(*v.VolumeType) {
			return nil
		}
		return []finding{volumeTypes.unknown(in, v.path("volumeType"), *v.VolumeType)}
	}),
}

// eachLimit checks volumes against their type. Without a type the image or EC2
// picks one, so the limits are those of the likeliest, and only warn.
func eachLimit(check func(v volume, volumeType string, limits volumeLimits) (finding, bool)) func(*Input) []finding {
	return eachVolume(func(_ *Input, v volume) []finding {
		volumeType := ptr.Deref(v.VolumeType, "gp3")
		limits, known := limitsByType[volumeType]
		if !known {
			return nil
		}
		f, broken := check(v, volumeType, limits)
		if !broken {
			return nil
		}
		f.Subject = subject(volumeType, f.Subject)
		if v.VolumeType == nil {
			f.Severity = rules.Warn
			f.Problem = "With no volumeType the type may be gp3, and " + f.Problem
		} else {
			f.Problem = "Type " + f.Problem
		}
		return []finding{f}
	})
}

func outsideType(v volume, name, volumeType, unit string, number int64, allowed span) finding {
	f := allowed.outside(v.path(name), "", number)
	f.Problem = fmt.Sprintf("%s does not take %d %s", volumeType, number, unit)
	if allowed == (span{}) {
		f.Problem, f.Fix = volumeType+" does not take "+name, "Remove it, or use gp3"
	}
	return f
}

var volumeSizeRange = rule{
	ID:       "volume.size-range",
	Severity: rules.Deny,
	Doc: "The size, rounded up to whole GiB, is outside what the volume's type allows, such as under 125 GiB for `st1`. " +
		"Without `volumeType`, this and the next two rules only warn.",
	Check: eachLimit(func(v volume, volumeType string, limits volumeLimits) (finding, bool) {
		size := v.sizeGiB()
		if size == 0 || limits.sizeGiB.holds(size) {
			return finding{}, false
		}
		return outsideType(v, "volumeSize", volumeType, "GiB", size, limits.sizeGiB), true
	}),
}

var volumeIOPS = rule{
	ID:       "volume.iops",
	Severity: rules.Deny,
	Doc: "`iops` is set on a type that takes none, missing on `io1` or `io2`, outside the type's range, or too high for the size: " +
		"500 per GiB for `gp3` (3000 always fit), 50 for `io1`, 1000 for `io2`. `gp3` below 3000 only warns. 0 counts as not set.",
	Check: eachLimit(func(v volume, volumeType string, limits volumeLimits) (finding, bool) {
		iops := ptr.Deref(v.IOPS, 0)
		if iops == 0 {
			if limits.iopsPerGiB == 0 || limits.baselineIOPS > 0 {
				return finding{}, false
			}
			f := limits.iops.outside(v.path("iops"), "missing", 0)
			f.Problem = volumeType + " requires iops"
			return f, true
		}
		allowed, size := limits.iops, v.sizeGiB()
		if size > 0 {
			allowed.most = min(allowed.most, max(size*limits.iopsPerGiB, allowed.least))
		}
		if allowed.holds(iops) {
			return finding{}, false
		}
		f := outsideType(v, "iops", volumeType, "IOPS", iops, allowed)
		switch {
		case 0 < iops && iops < limits.baselineIOPS:
			f.Severity = rules.Warn
		case limits.iops.holds(iops):
			f.Problem += fmt.Sprintf(" at %d GiB", size)
			f.Fix = fmt.Sprintf("Use at most %d, or at least %d GiB", allowed.most, divideUp(iops, limits.iopsPerGiB))
		}
		return f, true
	}),
}

func divideUp(a, b int64) int64 { return (a + b - 1) / b }

var volumeThroughput = rule{
	ID:       "volume.throughput",
	Severity: rules.Deny,
	Doc:      "`throughput` is set on a type other than `gp3`, outside 125 to 2000 MiB/s, or above a quarter of the IOPS, which are 3000 unless set.",
	Check: eachLimit(func(v volume, volumeType string, limits volumeLimits) (finding, bool) {
		throughput, iops := ptr.Deref(v.Throughput, 0), max(ptr.Deref(v.IOPS, 0), limits.baselineIOPS)
		allowed := span{limits.throughput.least, min(limits.throughput.most, iops/iopsPerThroughput)}
		if throughput == 0 || allowed.holds(throughput) {
			return finding{}, false
		}
		f := outsideType(v, "throughput", volumeType, "MiB/s", throughput, allowed)
		if limits.throughput.holds(throughput) {
			f.Problem += fmt.Sprintf(" at %d IOPS", iops)
			f.Fix = fmt.Sprintf("Use at most %d, or at least %d IOPS", allowed.most, throughput*iopsPerThroughput)
		}
		return f, true
	}),
}

// largestByUnit is from the pattern in Karpenter's CRD.
var largestByUnit = map[string]int{"Gi": 59000, "G": 64000, "Ti": 58, "T": 64}

var volumeSizeMalformed = rule{
	ID:       "volume.size-malformed",
	Severity: rules.Deny,
	Doc: "`volumeSize` is not a whole number up to `59000Gi`, `64000G`, `58Ti` or `64T`. Karpenter's CRD admits a bare `Ti`, " +
		"and by a slip refuses `18Ti`, `19Ti`, `28Ti` and the like. Any real size that the cluster's own CRD has accepted stands.",
	Check: eachVolume(func(in *Input, v volume) []finding {
		if v.VolumeSize == nil || in.Admitted && v.sizeGiB() > 0 {
			return nil
		}
		size := *v.VolumeSize
		unit := strings.TrimLeft(size, digitChars)
		number, _ := strconv.Atoi(strings.TrimSuffix(size, unit))
		problem, fix := " is not a size that Karpenter takes", "Write a whole number and Gi, G, Ti or T, such as 100Gi"
		switch largest := largestByUnit[unit]; {
		case largest == 0 || number == 0 || size[0] == '0':
		case number > largest:
			fix = fmt.Sprintf("Use at most %d%s", largest, unit)
		case unit == "Ti" && 10 < number && number < largest && number%10 >= 8:
			fix = fmt.Sprintf("Write %dGi", number<<10)
		default:
			return nil
		}
		return []finding{{Path: v.path("volumeSize"), Problem: rules.Quote(size) + problem, Fix: fixFor(size, fix), Subject: size}}
	}),
}
