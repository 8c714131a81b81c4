package userdata

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"io"
	"regexp"
	"strings"
)

const (
	nodeConfigGroup   = "node.eks.aws"
	nodeConfigVersion = nodeConfigGroup + "/v1alpha1"
	nodeadmStops      = ", so nodeadm stops and the node never joins"
	fixTypeMeta       = "Start it with apiVersion: " + nodeConfigVersion + " and kind: NodeConfig"
)

var apiVersionName = regexp.MustCompile(`^v[1-9]((alpha|beta)[1-9])?$`)

var nodeConfigShape = record(fields{
	"apiVersion": anything, "kind": anything, "metadata": mapOf(anything),
	"spec": record(fields{
		"cluster": record(fields{
			"name": aString, "apiServerEndpoint": aString, "certificateAuthority": someBase64,
			"cidr": aString, "enableOutpost": aBool, "id": aString,
		}),
		"containerd":   record(fields{"config": aString, "baseRuntimeSpec": mapOf(anything)}),
		"featureGates": mapOf(aBool),
		"instance": record(fields{
			"localStorage": record(fields{"strategy": aString, "mountPath": aString, "disabledMounts": listOf(aString)}),
			"environment":  mapOf(mapOf(aString)),
			"network":      record(fields{"nameservers": listOf(aString), "domains": listOf(aString)}),
		}),
		"kubelet": record(fields{"config": mapOf(anything), "flags": listOf(aString), "maxPodsExpression": aString}),
	}),
})

// readBareNodeConfig reports whether Karpenter labels the text a NodeConfig, as it does any YAML map.
func (r *reader) readBareNodeConfig(text []byte) bool {
	if startsWithPlainScalar(text) {
		return false
	}
	if !r.affordYAML(text) {
		return true
	}
	document, ok := parseYAMLMap(text)
	switch {
	case !ok:
		return false
	case lookUp(document, "apiVersion") != nil || lookUp(document, "kind") != nil:
		r.checkNodeConfig(document)
	case bytes.HasPrefix(bytes.TrimSpace(text), []byte("#cloud-config")):
		r.report(BadNodeConfig, "Karpenter takes bare cloud-config for a NodeConfig"+nodeadmStops,
			"Put it in a MIME multipart archive, as a part of type text/cloud-config")
	case len(document) == 0:
		r.report(BadNodeConfig, "Karpenter takes text with no content but comments for an empty NodeConfig"+nodeadmStops, "Remove userData")
	case bytes.HasPrefix(bytes.TrimSpace(text), []byte("#!")):
		r.report(BadNodeConfig, "A colon makes this script a valid YAML map, which Karpenter takes for a NodeConfig"+nodeadmStops,
			"Add a line without a colon at the top, such as set -e, or put it in a MIME part of type text/x-shellscript")
	default:
		r.report(BadNodeConfig, "Karpenter takes any YAML map for a NodeConfig, and this has no apiVersion or kind"+nodeadmStops,
			fixTypeMeta+", or put it in a MIME part of the right type")
	}
	return true
}

func (r *reader) readNodeConfigPart(body []byte) {
	text, err := r.unpack(bytes.ReplaceAll(body, []byte("\r"), nil))
	if err != nil {
		r.report(BadNodeConfig, "A compressed NodeConfig is damaged"+nodeadmStops, "Compress and encode it again")
		return
	}
	if !r.affordYAML(text) {
		return
	}
	document, ok := parseYAMLMap(text)
	if !ok {
		r.report(BadNodeConfig, "A NodeConfig is not a valid YAML map"+nodeadmStops, "Mend its indentation and quoting")
		return
	}
	r.checkNodeConfig(document)
}

// unpack undoes base64 and gzip, as nodeadm does. It stops just past the budget.
func (r *reader) unpack(data []byte) ([]byte, error) {
	if decoded, err := base64.StdEncoding.AppendDecode(nil, data); err == nil {
		data = decoded
	}
	if !bytes.HasPrefix(data, gzipMagic) {
		return data, nil
	}
	inflater, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(inflater, int64(r.yamlBudget)+1))
}

func (r *reader) checkNodeConfig(document map[string]any) {
	apiVersion, _ := lookUp(document, "apiVersion").(string)
	version, inGroup := strings.CutPrefix(apiVersion, nodeConfigGroup+"/")
	switch {
	case lookUp(document, "kind") != "NodeConfig" || !inGroup || !apiVersionName.MatchString(version):
		r.report(BadNodeConfig, "A NodeConfig has a missing or wrong apiVersion or kind"+nodeadmStops, fixTypeMeta)
	case apiVersion != nodeConfigVersion:
		r.report(WrongFormat, "A NodeConfig's version is not one that nodegate knows, and nodeadm stops unless it is newer", fixTypeMeta)
	default:
		walk := walker{
			wrongType: func(path, want string) {
				r.report(BadNodeConfig, "In a NodeConfig, "+path+" is not "+want+nodeadmStops, "Make it "+want)
			},
			unknown: func(path, fix string) {
				r.report(Ignored, "A NodeConfig has an unknown field "+path+", which nodeadm ignores unless it is newer than nodegate", fix)
			},
		}
		walk.check(document, nodeConfigShape, "")
	}
}

// lookUp prefers the exact name, and otherwise ignores letter case, as the decoders upstream do.
func lookUp(table map[string]any, name string) any {
	if value, ok := table[name]; ok {
		return value
	}
	var found string
	for key := range table {
		if strings.EqualFold(key, name) {
			found = max(found, key)
		}
	}
	if found == "" {
		return nil
	}
	return table[found]
}
