package nodeclass_test

import (
	. "github.com/onsi/ginkgo/v2"
)

func typed(volumeType, size, rest string) given {
	return dataDisk("volumeType: " + volumeType + `, volumeSize: "` + size + `", ` + rest)
}

var _ = describeRule("volume.type-unknown",
	Entry("reports a misspelling", typed("GP3", "1Gi", ""), `deny`+atEBS+`volumeType: "GP3" is not a volume type. Write "gp3".`),
	Entry("warns of a later generation, whatever its IOPS", typed("gp4", "1Gi", "iops: 999999"),
		`warn`+atEBS+`volumeType: "gp4" is not a volume type that nodegate knows, though it may be a newer one. Check that your Karpenter supports it.`),
)

func notASize(size, fix string) TableEntry {
	return Entry("reports "+size, typed("gp3", size, ""), `deny`+atEBS+`volumeSize: "`+size+`" is not a size that Karpenter takes. `+fix)
}

const sizeFix = `Write a whole number and Gi, G, Ti or T, such as 100Gi.`

var _ = describeRule("volume.size-malformed",
	Entry("accepts the largest", typed("gp3", "58Ti", "")),
	Entry("leaves a real size to the cluster's CRD", typed("gp3", "1.5Ti", "").admitted()),
	Entry("reports a bare unit that the cluster took", typed("gp3", "Ti", "").admitted(),
		`deny`+atEBS+`volumeSize: "Ti" is not a size that Karpenter takes. `+sizeFix),
	notASize("80", sizeFix),
	notASize("80GB", sizeFix),
	notASize("1.5Ti", sizeFix),
	notASize("080Gi", sizeFix),
	notASize("1e-999999999", sizeFix),
	notASize("59001Gi", "Use at most 59000Gi."),
	notASize("18Ti", "Write 18432Gi."),
)

var _ = describeRule("volume.size-range",
	Entry("rounds 134G up to 125 GiB", typed("st1", "134G", "")),
	Entry("reports 133G", typed("st1", "133G", ""), `deny`+atEBS+`volumeSize: Type st1 does not take 124 GiB. Use 125 to 16384.`),
	Entry("reports a large gp2", typed("gp2", "17Ti", "").admitted(), `deny`+atEBS+`volumeSize: Type gp2 does not take 17408 GiB. Use 1 to 16384.`),
)

var _ = describeRule("volume.iops",
	Entry("accepts the baseline on any gp3", typed("gp3", "1Gi", "iops: 3000")),
	Entry("accepts io2 at its ratio", typed("io2", "100Gi", "iops: 100000")),
	Entry("takes 0 for unset", typed("gp2", "1Gi", "iops: 0, throughput: 0")),
	Entry("applies no ratio to a snapshot's size", dataDisk("volumeType: io1, snapshotID: snap-0a1b2c3d, iops: 64000")),
	Entry("reports gp2", typed("gp2", "1Gi", "iops: 100"), `deny`+atEBS+`iops: Type gp2 does not take iops. Remove it, or use gp3.`),
	Entry("reports io1 without", typed("io1", "4Gi", ""), `deny`+atEBS+`iops: Type io1 requires iops. Use 100 to 64000.`),
	Entry("reports one past the ratio", typed("gp3", "20Gi", "iops: 10001"),
		`deny`+atEBS+`iops: Type gp3 does not take 10001 IOPS at 20 GiB. Use at most 10000, or at least 21 GiB.`),
	Entry("reports one past the range", typed("gp3", "1Ti", "iops: 80001"), `deny`+atEBS+`iops: Type gp3 does not take 80001 IOPS. Use 3000 to 80000.`),
	Entry("warns below gp3's baseline", typed("gp3", "1Ti", "iops: 2000"), `warn`+atEBS+`iops: Type gp3 does not take 2000 IOPS. Use 3000 to 80000.`),
	Entry("only warns without a type", dataDisk("volumeSize: 1Ti, iops: 90000"),
		`warn`+atEBS+`iops: With no volumeType the type may be gp3, and gp3 does not take 90000 IOPS. Use 3000 to 80000.`),
)

var _ = describeRule("volume.throughput",
	Entry("accepts a quarter of the baseline", typed("gp3", "1Gi", "throughput: 750")),
	Entry("accepts the most", typed("gp3", "16Gi", "iops: 8000, throughput: 2000")),
	Entry("reports one more than a quarter", typed("gp3", "1Ti", "throughput: 751"),
		`deny`+atEBS+`throughput: Type gp3 does not take 751 MiB/s at 3000 IOPS. Use at most 750, or at least 3004 IOPS.`),
	Entry("reports too little", typed("gp3", "1Ti", "throughput: 124"), `deny`+atEBS+`throughput: Type gp3 does not take 124 MiB/s. Use 125 to 750.`),
	Entry("reports io2", typed("io2", "1Ti", "iops: 4000, throughput: 125"), `deny`+atEBS+`throughput: Type io2 does not take throughput. Remove it, or use gp3.`),
)
