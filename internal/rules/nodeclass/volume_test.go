package nodeclass_test

import (
	. "github.com/onsi/ginkgo/v2"
)

func disks(items string, changes ...string) given {
	return spec(append(changes, "blockDeviceMappings: ["+items+"]")...)
}

func disk(device, ebs string) string { return "{deviceName: " + device + ", ebs: {" + ebs + "}}" }

func dataDisk(ebs string) given { return disks(disk("/dev/xvdb", ebs)) }

const (
	atDisk       = ` spec.blockDeviceMappings[0].`
	atEBS        = atDisk + `ebs.`
	small        = "volumeSize: 20Gi"
	bottlerocket = `amiSelectorTerms: [{alias: bottlerocket@v1.49.0}]`
	windows      = `amiSelectorTerms: [{alias: windows2022@latest}]`
	ownAL2       = `{amiFamily: AL2, amiSelectorTerms: [{id: ami-0a1b2c3d}]}`
)

var _ = describeRule("volume.too-many",
	Entry("accepts 50", disks(numbered(disk("sdf%d", small), 50))),
	Entry("reports 51", disks(numbered(disk("sdf%d", small), 51)), `deny spec.blockDeviceMappings: There are 51 mappings and Karpenter allows 50. Remove 1.`),
	Entry("reports two roots", disks(numbered("{deviceName: sdf%d, rootVolume: true, ebs: {"+small+"}}", 2)),
		`deny spec.blockDeviceMappings: There are 2 root volumes and Karpenter allows 1. Keep rootVolume on the one that holds the kubelet's directory.`),
)

var _ = describeRule("volume.incomplete",
	Entry("accepts a snapshot for a size", dataDisk("snapshotID: snap-0a1b2c3d")),
	Entry("reports an empty mapping", disks("{}").admitted(),
		`deny`+atDisk+`deviceName: EC2 needs a device name, so every launch would fail. Set one, such as /dev/xvda.`,
		`deny`+atDisk+`ebs: Karpenter panics on a mapping without ebs. Add ebs with a volumeSize, or remove the mapping.`),
	Entry("reports no size", dataDisk("volumeType: gp3"), `deny`+atDisk+`ebs: The volume has no size. Set volumeSize or snapshotID.`),
)

const deviceFix = ` Use a name such as /dev/xvdb or /dev/sdf.`

var _ = describeRule("volume.device-name",
	Entry("accepts EC2's forms", disks(disk("/dev/sdf", small)+", "+disk("xvdh", small)+", "+disk("/dev/xvdcz", small))),
	Entry("reports NVMe", disks(disk("/dev/nvme1n1", small)),
		`deny`+atDisk+`deviceName: "/dev/nvme1n1" is a name that the kernel gives, and EC2 refuses it in a mapping.`+deviceFix),
	Entry("warns of a mount point", disks(disk("/data", small)), `warn`+atDisk+`deviceName: "/data" is unlike the device names that EC2 takes.`+deviceFix),
)

var _ = describeRule("volume.duplicate-device",
	Entry("reports the second", disks(disk("/dev/xvdb", small)+", "+disk("xvdb", small)),
		`deny spec.blockDeviceMappings[1].deviceName: Mapping 0 already uses "xvdb", so every launch would fail. Merge the two, or use another device.`),
)

var _ = describeRule("volume.snapshot",
	Entry("accepts a rate", dataDisk("snapshotID: snap-0a1b2c3d4e5f60718, volumeInitializationRate: 300")),
	Entry("accepts an empty id beside a size", dataDisk(small+`, snapshotID: ""`)),
	Entry("reports an empty id alone", dataDisk(`snapshotID: ""`),
		`deny`+atEBS+`snapshotID: "" is not the id of any snapshot. Write snap- and 8 or 17 of the digits 0-9 and a-f.`),
	Entry("reports a short id and a slow rate", dataDisk("snapshotID: snap-123, volumeInitializationRate: 99"),
		`deny`+atEBS+`snapshotID: "snap-123" is not the id of any snapshot. Write snap- and 8 or 17 of the digits 0-9 and a-f.`,
		`deny`+atEBS+`volumeInitializationRate: 99 is out of range. Use 100 to 300.`),
	Entry("reports a rate with no snapshot", dataDisk(small+", volumeInitializationRate: 100"),
		`deny`+atEBS+`volumeInitializationRate: There is no snapshot to copy in. Set snapshotID, or remove this.`),
)

var _ = describeRule("volume.kms-unencrypted",
	Entry("accepts an empty key", dataDisk(small+`, kmsKeyID: "", encrypted: false`)),
	Entry("denies false", dataDisk(small+", kmsKeyID: alias/ebs, encrypted: false"),
		`deny`+atEBS+`encrypted: EC2 refuses a KMS key on a volume that is not encrypted. Set encrypted to true, or remove kmsKeyID.`),
	Entry("warns when left out", dataDisk(small+", kmsKeyID: alias/ebs"),
		`warn`+atEBS+`encrypted: EC2 may refuse a KMS key on a volume that is not declared encrypted. Set encrypted to true, or remove kmsKeyID.`),
)

func key(id string) given { return dataDisk(small + `, encrypted: true, kmsKeyID: "` + id + `"`) }

var _ = describeRule("volume.kms-malformed",
	Entry("accepts an id", key("0a1b2c3d-1111-2222-3333-0a1b2c3d4e5f")),
	Entry("accepts a multi-region key's ARN", key("arn:aws-cn:kms:cn-north-1:111122223333:key/mrk-0a1b2c3d111122223333a1b2c3d4e5f6")),
	Entry("accepts an alias's ARN", key("arn:aws:kms:eu-west-1:111122223333:alias/aws/ebs")),
	Entry("warns of a bare alias", key("ebs"),
		`warn`+atEBS+`kmsKeyID: "ebs" does not look like a KMS key, so instances may end just after launch. Use the key's id or ARN, or alias/ and its alias.`),
)

const coldDisk = "volumeSize: 500Gi, volumeType: sc1"

var _ = describeRule("volume.boot-type",
	Entry("accepts a data disk", dataDisk(coldDisk)),
	Entry("denies the alias's boot disk", disks(disk("/dev/sda1", coldDisk), windows),
		`deny`+atEBS+`volumeType: This is the boot disk, and EC2 cannot boot from sc1. Use gp3.`),
	Entry("warns with an image of one's own", disks(disk("/dev/xvda", coldDisk), ownAL2),
		`warn`+atEBS+`volumeType: This is likely the boot disk, and EC2 cannot boot from sc1. Use gp3.`),
)

var _ = describeRule("volume.boot-small",
	Entry("accepts Bottlerocket's 2 GiB", disks(disk("/dev/xvda", "volumeSize: 2Gi"), bottlerocket)),
	Entry("warns that 20G is 19 GiB", disks(disk("/dev/xvda", "volumeSize: 20G")),
		`warn`+atEBS+`volumeSize: Such images usually need 20 GiB, and EC2 refuses a disk smaller than its snapshot. Use at least 20Gi.`),
	Entry("knows NVIDIA images", disks(disk("/dev/xvda", "volumeSize: 2Gi"), `{amiFamily: Bottlerocket, amiSelectorTerms: [{ssmParameter: /images/nvidia}]}`),
		`warn`+atEBS+`volumeSize: Such images usually need 4 GiB, and EC2 refuses a disk smaller than its snapshot. Use at least 4Gi.`),
)

var _ = describeRule("volume.wrong-disk",
	Entry("accepts both of Bottlerocket's disks", disks(disk("/dev/xvda", small)+", "+disk("/dev/xvdb", small), bottlerocket)),
	Entry("accepts any disk of a Custom image", disks(disk("/dev/sda1", small), `{amiFamily: Custom, userData: join, amiSelectorTerms: [{id: ami-0a1b2c3d}]}`)),
	Entry("warns of Bottlerocket's OS disk", disks(disk("/dev/xvda", small), bottlerocket),
		`warn`+atDisk+`deviceName: This is Bottlerocket's OS disk, while images and pods live on its data disk. Size /dev/xvdb instead.`),
	Entry("warns of sda1 on Linux", disks(disk("/dev/sda1", small)),
		`warn`+atDisk+`deviceName: AL2023 images boot from /dev/xvda, so this adds a disk that pods do not use. Size /dev/xvda instead.`),
	Entry("warns of xvda on Windows", disks(disk("/dev/xvda", small), windows),
		`warn`+atDisk+`deviceName: Windows2022 images boot from /dev/sda1, so this adds a disk that pods do not use. Size /dev/sda1 instead.`),
)
