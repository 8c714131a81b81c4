package userdata

import (
	"bytes"
	"encoding/base64"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/nodegate/nodegate/apis/v1alpha1"
)

const (
	nodeConfigType  = "application/node.eks.aws"
	bootstrapScript = "/etc/eks/bootstrap.sh"
	fixBase64       = "Give the plain text; Karpenter encodes it"
)

var gzipMagic = []byte{0x1f, 0x8b}

// Scripts are most of a large request. Nothing read from one outlives the reading, so its buffer is used again.
var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func (r *reader) readLinux(text string) {
	buffer := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(buffer)
	if isMIME(text) {
		r.readArchive(text, buffer)
		return
	}
	buffer.Reset()
	buffer.WriteString(text)
	body := buffer.Bytes()
	r.kept = keptBytes(body)
	if r.family == v1alpha1.AMIFamilyAL2023 && r.readBareNodeConfig(body) {
		return
	}
	r.checkBase64(text)
	r.readScript(body, "This NodeConfig is not valid YAML, so Karpenter would pass it on as a shell script and it would have no effect",
		"Mend its indentation and quoting")
}

// keptBytes leaves out carriage returns, as Karpenter does for Linux.
func keptBytes(text []byte) int {
	return len(text) - bytes.Count(text, []byte("\r"))
}

// readScript reads what nodeadm will not see. The problem and fix are for a NodeConfig that strayed here on AL2023.
func (r *reader) readScript(text []byte, problem, fix string) {
	switch {
	case r.family == v1alpha1.AMIFamilyAL2:
		if looksLikeNodeConfig(text) {
			r.reportNodeConfigOnAL2()
		}
	case looksLikeNodeConfig(text):
		r.report(WrongFormat, problem, fix)
	case callsBootstrap(text):
		r.report(WrongFormat, "AL2023 has no working "+bootstrapScript+", so the call fails and its arguments have no effect",
			"Remove the call, and move its settings to spec.kubelet or a NodeConfig")
	}
}

func (r *reader) reportNodeConfigOnAL2() {
	r.report(WrongFormat, "AL2 does not read a NodeConfig, so it has no effect", "Use the AL2023 family, or move its settings to spec.kubelet")
}

// looksLikeNodeConfig goes by the first line, as a script may well write a NodeConfig to a file.
func looksLikeNodeConfig(text []byte) bool {
	first := firstStatement(text)
	return (strings.HasPrefix(first, "apiVersion:") || strings.HasPrefix(first, "kind:") || first == "---") &&
		bytes.Contains(text, []byte(nodeConfigGroup+"/"))
}

// firstStatement is the first line that is neither blank nor a comment.
func firstStatement(text []byte) string {
	for line := range bytes.Lines(text) {
		if line = bytes.Trim(line, " \r\n"); len(line) > 0 && line[0] != '#' {
			return string(line)
		}
	}
	return ""
}

func callsBootstrap(text []byte) bool {
	if !bytes.Contains(text, []byte(bootstrapScript)) {
		return false
	}
	for line := range bytes.Lines(text) {
		if code, _, _ := bytes.Cut(line, []byte("#")); bytes.Contains(code, []byte(bootstrapScript)) {
			return true
		}
	}
	return false
}

func (r *reader) checkBase64(text string) {
	if isBase64(text) {
		r.report(WrongFormat, "This is base64, which the node would not decode, so it has no effect", fixBase64)
	}
}

// isBase64 wants text or gzip inside, since a path such as /opt/bin/prepare is valid base64 too.
func isBase64(text string) bool {
	const shortest = 12
	text = strings.TrimSpace(text)
	if len(text) < shortest || strings.ContainsAny(text[:shortest], "#$-_.[ ") {
		return false
	}
	// A folded YAML scalar joins the lines with spaces.
	decoded, err := base64.StdEncoding.DecodeString(strings.ReplaceAll(text, " ", ""))
	return err == nil && (utf8.Valid(decoded) || bytes.HasPrefix(decoded, gzipMagic))
}
