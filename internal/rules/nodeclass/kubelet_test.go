package nodeclass_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
)

func kubelet(fields string, changes ...string) given {
	return spec(append(changes, "kubelet: {"+fields+"}")...)
}

const (
	atKubelet  = ` spec.kubelet.`
	maybeNewer = ` that nodegate knows, and Karpenter refuses one that it does not know. Check that your Karpenter and kubelet support it.`
)

var _ = describeRule("kubelet.unknown-field",
	Entry("accepts any of the kubelet's fields", kubelet(`serializeImagePulls: false, logging: {verbosity: 4}, featureGates: {Future: true}, maxPods: null`)),
	Entry("denies a misspelling", kubelet(`maxpods: 1`).admitted(), `deny`+atKubelet+`maxpods: The kubelet has no field "maxpods". Write "maxPods".`),
	Entry("denies one within a list", kubelet(`reservedMemory: [{numaNode: 0, limit: {memory: 1Gi}}]`),
		`deny`+atKubelet+`reservedMemory: The kubelet has no field "limit". Write "limits".`),
	Entry("warns of a newer field", kubelet(`teleportPods: true`), `warn`+atKubelet+`teleportPods: The kubelet has no field "teleportPods"`+maybeNewer),
	Entry("escapes a name", kubelet(`"a\nb": 1`), `warn spec.kubelet[a\nb]: The kubelet has no field "a\nb"`+maybeNewer),
)

func unreadable(field, value, want string) TableEntry {
	return Entry("reports "+field+": "+value, kubelet(field+": "+value), `deny`+atKubelet+field+`: The kubelet cannot read this value. Give `+want+`.`)
}

var _ = describeRule("kubelet.wrong-type",
	unreadable("kubeReserved", "{cpu: 1}", "a map of strings, with any number in quotes"),
	unreadable("clusterDNS", "10.0.0.10", "a list of strings"),
	unreadable("clusterDNS", "[null]", "a list of strings"),
	unreadable("cpuCFSQuota", `"false"`, "true or false, without quotes"),
	unreadable("maxPods", "3000000000", "a whole number of 32 bits, without quotes"),
	unreadable("shutdownGracePeriod", "30", `a duration such as "90s"`),
	unreadable("reservedMemory", `[{limits: {memory: "1e-999999999"}}]`, "it the form that the KubeletConfiguration reference shows"),
)

var _ = describeRule("kubelet.owned-field",
	Entry("reports taints", kubelet(`registerWithTaints: []`),
		`deny`+atKubelet+`registerWithTaints: Karpenter sets this itself, and refuses a class that does. Put the taints on the NodePool.`),
)

const ignoredOrRefused = `: v1.14 ignores it, and later versions refuse the class. `

var _ = describeRule("kubelet.unsupported",
	Entry("accepts mapped fields", kubelet(`podsPerCore: 2, clusterDNS: [10.0.0.10], cpuCFSQuota: false`, ownAL2)),
	Entry("accepts all on AL2023", kubelet(`podPidsLimit: 99, clusterDNS: [10.0.0.10, 10.0.0.11]`)),
	Entry("accepts all on Custom", kubelet(`podPidsLimit: 99`, `{amiFamily: Custom, userData: join}`)),
	Entry("warns of each on Bottlerocket", kubelet(`podPidsLimit: 99, podsPerCore: 2, clusterDNS: [10.0.0.10, 10.0.0.11]`, bottlerocket),
		`warn`+atKubelet+`podPidsLimit: Karpenter cannot apply this field on Bottlerocket`+ignoredOrRefused+`Remove it, or set it in userData.`,
		`warn`+atKubelet+`podsPerCore: Karpenter cannot apply this field on Bottlerocket`+ignoredOrRefused+`Use maxPods.`,
		`warn`+atKubelet+`clusterDNS: Karpenter cannot apply more than the first address on Bottlerocket`+ignoredOrRefused+`Keep one.`),
)

var _ = describeRule("kubelet.reserved",
	Entry("accepts each form", kubelet(`kubeReserved: {cpu: ".25", memory: 1.5G, pid: "1e3", ephemeral-storage: null}`)),
	Entry("reports keys and signs", kubelet(`systemReserved: {pids: "1", gpu.count: "1", memory: -1Gi}`),
		`deny`+atKubelet+`systemReserved[pids]: The kubelet cannot reserve "pids". Write "pid".`,
		`deny`+atKubelet+`systemReserved[gpu.count]: The kubelet cannot reserve "gpu.count". Use cpu, memory, ephemeral-storage or pid.`,
		`deny`+atKubelet+`systemReserved[memory]: "-1Gi" is negative. Use 0 or more.`),
)

const needsGate = `: This is read as a CEL expression, which needs a Karpenter after v1.14 with the NodeClassCEL gate on. Check that the gate is on, or write `

func expression(name, text string) TableEntry {
	return Entry("warns of "+name, kubelet(`kubeReserved: {cpu: "`+text+`"}`), `warn`+atKubelet+`kubeReserved[cpu]`+needsGate+`a quantity such as "1Gi" or "500m".`)
}

func noExpression(text string) TableEntry {
	return Entry("denies "+text, kubelet(`kubeReserved: {cpu: "`+text+`"}`), `deny`+atKubelet+`kubeReserved[cpu]: "`+text+
		`" is neither an amount nor a CEL expression that gives one. Write a quantity such as "1Gi" or "500m", `+
		`or an expression of vcpus, memory_mib, default_enis, ips_per_eni, max_pods and instance_type.`)
}

var _ = describeRule("kubelet.expression",
	expression("arithmetic", "max(60, vcpus * 30)"),
	expression("mixed numbers", "instance_type.startsWith('m') ? min(1, 2.5) : 0.5"),
	expression("macros, unread", "size([1]"+strings.Repeat(".map(x,{x:x})", 60)+")"),
	Entry("warns of a quoted maxPods", kubelet(`maxPods: "110"`), `warn`+atKubelet+`maxPods`+needsGate+`a number without quotes.`),
	noExpression("1GB"),
	noExpression(""),
	noExpression("Gi"),
	noExpression("cores * 2"),
	noExpression("vcpus > 2"),
)

func notAThreshold(text string) TableEntry {
	return Entry("reports "+text, kubelet(`evictionMinimumReclaim: {pid.available: "`+text+`"}`),
		`deny`+atKubelet+`evictionMinimumReclaim[pid.available]: "`+text+`" is not a threshold. Write 0% to 100%, or a quantity such as "500Mi".`)
}

var _ = describeRule("kubelet.eviction",
	Entry("accepts the bounds", kubelet(`evictionHard: {memory.available: 0%, nodefs.available: 100%, pid.available: "0", imagefs.inodesFree: 7.5%}`)),
	Entry("reports a signal", kubelet(`evictionHard: {nodefs.inodesfree: 5%}`),
		`deny`+atKubelet+`evictionHard[nodefs.inodesfree]: "nodefs.inodesfree" is not an eviction signal that Karpenter takes. Write "nodefs.inodesFree".`),
	Entry("reports a period", kubelet(`evictionSoft: {pid.available: 5%}, evictionSoftGracePeriod: {pid.available: "60"}`),
		`deny`+atKubelet+`evictionSoftGracePeriod[pid.available]: "60" is not a grace period. Write a duration such as "1m30s".`),
	notAThreshold("100.1%"),
	notAThreshold("NaN%"),
	notAThreshold("-1Mi"),
	notAThreshold(""),
	notAThreshold("1e-999999999"),
)

var _ = describeRule("kubelet.grace-period",
	Entry("reports both directions", kubelet(`evictionSoft: {pid.available: 5%}, evictionSoftGracePeriod: {memory.available: 1m}`),
		`deny`+atKubelet+`evictionSoft[pid.available]: A soft threshold and its grace period go together, and evictionSoftGracePeriod lacks this signal. `+
			`Add it there, or remove it here.`,
		`deny`+atKubelet+`evictionSoftGracePeriod[memory.available]: A soft threshold and its grace period go together, and evictionSoft lacks this signal. `+
			`Add it there, or remove it here.`),
	Entry("does not compare with what is unreadable", kubelet(`evictionSoft: {pid.available: 5%}, evictionSoftGracePeriod: {pid.available: 60}`), "kubelet.wrong-type"),
)

var _ = describeRule("kubelet.out-of-range",
	Entry("accepts the bounds", kubelet(`maxPods: 0, imageGCHighThresholdPercent: 100, imageGCLowThresholdPercent: 0`)),
	Entry("reports one past them", kubelet(`podsPerCore: -1, imageGCLowThresholdPercent: 101`),
		`deny`+atKubelet+`podsPerCore: -1 is out of range. Use 0 or more.`,
		`deny`+atKubelet+`imageGCLowThresholdPercent: 101 is out of range. Use 0 to 100.`),
)

var _ = describeRule("kubelet.image-gc",
	Entry("accepts one just inside the default", kubelet(`imageGCHighThresholdPercent: 81`)),
	Entry("denies equal thresholds", kubelet(`imageGCHighThresholdPercent: 60, imageGCLowThresholdPercent: 60`),
		`deny`+atKubelet+`imageGCHighThresholdPercent: 60 is not above the low threshold of 60, so the kubelet would not start. `+
			`Raise it, or lower imageGCLowThresholdPercent.`),
	Entry("warns of a high one alone", kubelet(`imageGCHighThresholdPercent: 80`),
		`warn`+atKubelet+`imageGCHighThresholdPercent: 80 is not above the default low threshold of 80, so the kubelet may not start. Set both thresholds.`),
	Entry("warns of a low one alone", kubelet(`imageGCLowThresholdPercent: 85`),
		`warn`+atKubelet+`imageGCLowThresholdPercent: 85 is not below the default high threshold of 85, so the kubelet may not start. Set both thresholds.`),
)
