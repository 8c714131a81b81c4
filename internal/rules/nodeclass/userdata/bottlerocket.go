package userdata

import (
	"errors"
	"strconv"

	"github.com/pelletier/go-toml/v2"
)

var (
	stringMap  = mapOf(aString)
	stringList = listOf(aString)
)

// Karpenter decodes kubernetes and bootstrap-commands into types of its own. Bottlerocket reads the rest.
var bottlerocketShape = record(fields{"settings": openRecord(fields{
	"kubernetes":         kubernetesShape,
	"bootstrap-commands": mapOf(record(fields{"commands": listOf(stringList), "mode": aString, "essential": aBool})),
	"kernel":             openRecord(fields{"sysctl": stringMap}),
})})

var kubernetesShape = record(withShapes(map[*shape][]string{
	aString: {
		"api-server", "cloud-provider", "cluster-certificate", "cluster-dns-ip", "cluster-domain", "cluster-name",
		"container-log-max-size", "container-log-monitor-interval", "cpu-manager-policy", "cpu-manager-reconcile-period",
		"hostname-override-source", "image-gc-high-threshold-percent", "image-gc-low-threshold-percent", "memory-manager-policy",
		"shutdown-grace-period", "shutdown-grace-period-for-critical-pods", "topology-manager-policy", "topology-manager-scope",
	},
	anInt: {
		"container-log-max-files", "container-log-max-workers", "event-burst", "event-qps", "eviction-max-pod-grace-period",
		"ids-per-pod", "kube-api-burst", "kube-api-qps", "max-pods", "pod-pids-limit", "registry-burst", "registry-qps",
	},
	aBool: {
		"cpu-cfs-quota-enforced", "device-ownership-from-security-context", "seccomp-default", "server-tls-bootstrap", "single-process-oom-kill",
	},
	aUint32:           {"log-level"},
	stringList:        {"allowed-unsafe-sysctls", "cpu-manager-policy-options"},
	stringMap:         {"eviction-hard", "eviction-soft", "eviction-soft-grace-period", "kube-reserved", "node-labels", "system-reserved"},
	mapOf(stringList): {"node-taints"},
	// Only Karpenter after v1.14 reads this, so no type is certain to fail.
	anything: {"memory-manager-reserved-memory"},

	mapOf(record(fields{"enabled": aBool, "manifest": aString})):                          {"static-pods"},
	record(fields{"prefer-closest-numa-nodes": aBool, "max-allowable-numa-nodes": anInt}): {"topology-manager-policy-options"},
	mapOf(record(fields{
		"enabled": aBool, "cache-duration": aString, "image-patterns": stringList, "environment": stringMap,
	})): {"credential-providers"},
}))

func withShapes(namesByShape map[*shape][]string) fields {
	known := fields{}
	for s, names := range namesByShape {
		for _, name := range names {
			known[name] = s
		}
	}
	return known
}

func (r *reader) readBottlerocket(text string) {
	var document map[string]any
	if err := toml.Unmarshal([]byte(text), &document); err != nil {
		r.reportBadTOML(text, err)
		return
	}
	walk := walker{
		anyCase: true,
		wrongType: func(path, want string) {
			if path == "settings.kernel.sysctl.*" {
				r.report(BadSetting, "A value under settings.kernel.sysctl is not a string, so Bottlerocket refuses its settings at boot",
					"Put both the key and the value in quotes")
				return
			}
			r.report(BadSetting, "The value of "+path+" is not "+want+", so no node can start", "Make it "+want)
		},
		unknown: func(where, fix string) {
			r.report(Ignored, "There is an unknown key "+where+", which Karpenter drops unless it is newer than nodegate", fix)
		},
	}
	walk.check(document, bottlerocketShape, "")

	settings, _ := lookUp(document, "settings").(map[string]any)
	kubernetes, _ := lookUp(settings, "kubernetes").(map[string]any)
	for _, overwritten := range []string{"api-server", "cluster-certificate", "cluster-name", "node-taints"} {
		delete(kubernetes, overwritten)
	}
	r.kept = leastTOMLSize(document)
}

func (r *reader) reportBadTOML(text string, err error) {
	if located, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := located.Position()
		r.where = "line " + strconv.Itoa(line)
	}
	fix := "Write TOML with each key once, and use | rather than > for the YAML block"
	if isBase64(text) {
		fix = fixBase64
	}
	r.report(BadTOML, "Bottlerocket's user data is not valid TOML"+noTemplate, fix)
	// What Karpenter would keep is unknown, and comments must not count.
	r.kept = 0
}

// leastTOMLSize is a lower bound on the encoded size. Encoding itself is quadratic in the depth.
func leastTOMLSize(value any) (size int) {
	switch value := value.(type) {
	case map[string]any:
		for key, entry := range value {
			size += len(key) + len(" = \n") + leastTOMLSize(entry)
		}
		return size
	case []any:
		for _, item := range value {
			size += len(",") + leastTOMLSize(item)
		}
		return size
	case string:
		return len(value) + len(`''`)
	default:
		return 1
	}
}
