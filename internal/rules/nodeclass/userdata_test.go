package nodeclass_test

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"

	"github.com/nodegate/nodegate/internal/rules/nodeclass"
)

func userData(text string, changes ...string) given {
	return spec(changes...).with(func(in *nodeclass.Input) { in.Spec.UserData = &text })
}

const (
	atUserData = ` spec.userData: `
	mimeHead   = "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=\"B\"\n\n"
	shellPart  = "--B\nContent-Type: text/x-shellscript\n\n"
	configPart = "--B\nContent-Type: application/node.eks.aws\n\n"
	nodeConfig = "apiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\n"
	noTemplate = `, so Karpenter cannot make a launch template`
	stops      = `, so nodeadm stops and the node never joins`
)

func archive(parts ...string) string { return mimeHead + strings.Join(parts, "\n") + "\n--B--\n" }

func script(size int) string { return strings.Repeat("sync\n", size)[:size] }

func packed(text string) string {
	var buffer bytes.Buffer
	writer := gzip.NewWriter(&buffer)
	_, err := writer.Write([]byte(text))
	must(err)
	must(writer.Close())
	return base64.StdEncoding.EncodeToString(buffer.Bytes())
}

func tooLarge(size int) string {
	return fmt.Sprintf(`deny%sThe user data takes at least %d bytes and EC2 allows 16384, so every launch would fail. `+
		`Move the bulk into the image, or download it at boot.`, atUserData, size)
}

var _ = describeRule("userdata.too-large",
	Entry("accepts 14 KiB", userData(script(14336))),
	Entry("accepts the limit with Custom", userData(script(16384), `amiFamily: Custom`)),
	Entry("warns at the limit", userData(script(16384)),
		`warn`+atUserData+`The user data takes at least 16384 bytes, and with Karpenter's own may pass EC2's limit of 16384. Keep it within 14336.`),
	Entry("denies one more", userData(script(16385)), tooLarge(16385)),
	Entry("denies one more in MIME", userData(archive(shellPart+script(16385-len(archive(shellPart))))), tooLarge(16385)),
	Entry("counts bytes", userData("echo "+strings.Repeat("é", 9000), windows), tooLarge(18005)),
	Entry("does not count a MIME preamble", userData(archive(script(20000), shellPart+"sync"))),
	Entry("does not count TOML comments", userData(strings.Repeat("# note\n", 4000)+"[settings]\nmotd = 'hi'", bottlerocket)),
	Entry("counts TOML strings", userData("[settings]\nmotd = '"+strings.Repeat("x", 17000)+"'", bottlerocket), tooLarge(17020)),
	Entry("refuses 64 KiB unread", userData(strings.Repeat("[", 65537), bottlerocket), tooLarge(65537)),
)

var _ = describeRule("userdata.missing",
	Entry("does not read Custom's", userData("Content-Type: broken", `amiFamily: Custom`)),
	Entry("warns of none", spec(`amiFamily: Custom`), `warn`+atUserData+
		`With the Custom family and no user data, nothing tells the node to join the cluster. Give user data that does, or set the image's own family.`),
)

var _ = describeRule("userdata.mime-malformed",
	Entry("accepts a last boundary without dashes", userData(mimeHead+shellPart+"sync\n--B\n")),
	Entry("accepts CRLF", userData(strings.ReplaceAll(archive(shellPart+"sync", configPart+nodeConfig), "\n", "\r\n"))),
	Entry("reports a leading empty line", userData("\n"+archive(shellPart), ownAL2),
		`deny`+atUserData+`An empty line or a space comes before the MIME headers`+noTemplate+`. Remove it.`),
	Entry("reports no empty line after the headers", userData(strings.Replace(archive(shellPart), "\n\n", "\n", 1)),
		`deny`+atUserData+`The MIME headers cannot be read`+noTemplate+`. Put an empty line between them and the first boundary.`),
	Entry("reports a single part", userData("Content-Type: text/x-shellscript\n\nsync"),
		`deny`+atUserData+`The MIME headers declare no multipart type with a boundary`+noTemplate+
			`. Give the header Content-Type: multipart/mixed; boundary="BOUNDARY" on a line of its own, with the quotes.`),
	Entry("reports no empty line in a part", userData(archive(shellPart, "--B\nContent-Type: text/plain\nsync")),
		`deny`+atUserData+`A MIME part's headers cannot be read`+noTemplate+
			` (part 2). Put each boundary on a line of its own, and an empty line between a part's headers and its content.`),
	Entry("reports no last boundary", userData(mimeHead+shellPart+"sync\n"),
		`deny`+atUserData+`No boundary follows the last MIME part`+noTemplate+` (part 1). End with a line of two dashes, the boundary and two more dashes.`),
)

const (
	typeMetaFix = `Start it with apiVersion: node.eks.aws/v1alpha1 and kind: NodeConfig.`
	notParsed   = `unchecked` + atUserData + `YAML of more than 64 KiB, or with more than 12 aliases, is not parsed.`
)

var _ = describeRule("userdata.nodeconfig-invalid",
	Entry("accepts a partial NodeConfig", userData("---\n"+nodeConfig+"spec: {kubelet: {config: {maxPods: 9}, flags: [--v=2]}, cluster: null}")),
	Entry("accepts one in JSON", userData(`{"apiVersion": "node.eks.aws/v1alpha1", "kind": "NodeConfig"}`)),
	Entry("accepts one compressed", userData(archive(configPart+packed(nodeConfig)))),
	Entry("accepts a script with a later colon", userData("#!/bin/bash\nset -e\necho \"at: $(date)\"")),
	Entry("accepts any script on AL2", userData("#!/bin/bash\necho at: now", ownAL2)),
	Entry("reports a script that is a map", userData("#!/bin/bash\necho at: now"),
		`deny`+atUserData+`A colon makes this script a valid YAML map, which Karpenter takes for a NodeConfig`+stops+
			`. Add a line without a colon at the top, such as set -e, or put it in a MIME part of type text/x-shellscript.`),
	Entry("reports only comments", userData("#!/bin/bash\n# sync\n"),
		`deny`+atUserData+`Karpenter takes text with no content but comments for an empty NodeConfig`+stops+`. Remove userData.`),
	Entry("reports bare cloud-config", userData("#cloud-config\npackages: [htop]"),
		`deny`+atUserData+`Karpenter takes bare cloud-config for a NodeConfig`+stops+`. Put it in a MIME multipart archive, as a part of type text/cloud-config.`),
	Entry("reports a missing kind", userData("apiVersion: node.eks.aws/v1alpha1"),
		`deny`+atUserData+`A NodeConfig has a missing or wrong apiVersion or kind`+stops+`. `+typeMetaFix),
	Entry("reports broken YAML in a part", userData(archive(configPart+nodeConfig+" spec: {")),
		`deny`+atUserData+`A NodeConfig is not a valid YAML map`+stops+` (part 1). Mend its indentation and quoting.`),
	Entry("reports a wrong type", userData(nodeConfig+"spec: {kubelet: {flags: --v=2}}"),
		`deny`+atUserData+`In a NodeConfig, spec.kubelet.flags is not a list`+stops+`. Make it a list.`),
	Entry("reports damaged gzip", userData(archive(configPart+packed(nodeConfig)[:40])),
		`deny`+atUserData+`A compressed NodeConfig is damaged`+stops+` (part 1). Compress and encode it again.`),
	Entry("does not inflate without bound", userData(archive(configPart+packed(strings.Repeat("#", 1<<20)))), notParsed),
	Entry("does not expand aliases without bound", userData("a: &a [x]\nb: ["+strings.Repeat("*a,", 13)+"]"), notParsed),
)

var _ = describeRule("userdata.toml-malformed",
	Entry("reports a script, by line", userData("#!/bin/bash\nmkdir /x", bottlerocket),
		`deny`+atUserData+`Bottlerocket's user data is not valid TOML`+noTemplate+` (line 2). Write TOML with each key once, and use | rather than > for the YAML block.`),
	Entry("points at base64", userData("W3NldHRpbmdzXQptb3RkID0gJ2hpJw==", bottlerocket),
		`deny`+atUserData+`Bottlerocket's user data is not valid TOML`+noTemplate+` (line 1). Give the plain text; Karpenter encodes it.`),
)

func settings(lines string) given { return userData("[settings.kubernetes]\n"+lines, bottlerocket) }

func wrongSetting(line, path, want string) TableEntry {
	return Entry("reports "+line, settings(line), `deny`+atUserData+`The value of settings.kubernetes.`+path+` is not `+want+`, so no node can start. Make it `+want+`.`)
}

var _ = describeRule("userdata.setting-type",
	Entry("accepts the right types, and other tables", settings("Max-Pods = 9\nnode-taints.a = ['b:NoSchedule']\n[settings.kernel.sysctl]\n'a.b' = '1'\n[settings.x]\ny = 1")),
	wrongSetting("cluster-dns-ip = ['a']", "cluster-dns-ip", "a string"),
	wrongSetting("image-gc-low-threshold-percent = 70", "image-gc-low-threshold-percent", "a string"),
	wrongSetting("node-taints.private = 'b:NoSchedule'", "node-taints.*", "a list"),
	wrongSetting("log-level = -1", "log-level", "a whole number from 0"),
	Entry("reports sysctls once", userData("[settings.kernel.sysctl]\n'a.b' = 1\nvm.c = '1'", bottlerocket),
		`deny`+atUserData+`A value under settings.kernel.sysctl is not a string, so Bottlerocket refuses its settings at boot. Put both the key and the value in quotes.`),
)

var _ = describeRule("userdata.ignored",
	Entry("warns of a boundary that never appears", userData(mimeHead+"--OTHER\n\nsync\n--OTHER--\n"), `warn`+atUserData+
		`No part starts with the declared MIME boundary, so Karpenter drops all of the content. Start each part with a line of two dashes and the boundary.`),
	Entry("warns of a misplaced field", userData(nodeConfig+"spec: {kubelet: {maxPods: 9}}"), `warn`+atUserData+
		`A NodeConfig has an unknown field under spec.kubelet, which nodeadm ignores unless it is newer than nodegate. Check its spelling and where it stands.`),
	Entry("warns of a misspelt key", settings("max_pods = 9"), `warn`+atUserData+
		`There is an unknown key under settings.kubernetes that resembles max-pods, which Karpenter drops unless it is newer than nodegate. Write max-pods.`),
	Entry("warns of a table outside settings", userData("[kernel]\nlockdown = 'none'", bottlerocket), `warn`+atUserData+
		`There is an unknown key at the top level, which Karpenter drops unless it is newer than nodegate. Check its spelling and where it stands.`),
)

var _ = describeRule("userdata.wrong-format",
	Entry("accepts bootstrap.sh in a comment", userData("#!/bin/bash\nsync # was /etc/eks/bootstrap.sh")),
	Entry("accepts a script that writes a NodeConfig", userData("#!/bin/bash\ncat <<EOF\n"+nodeConfig+"EOF")),
	Entry("accepts a path that is valid base64", userData("/opt/bin/prepare")),
	Entry("warns of bootstrap.sh", userData(archive(shellPart+"/etc/eks/bootstrap.sh demo")), `warn`+atUserData+
		`AL2023 has no working /etc/eks/bootstrap.sh, so the call fails and its arguments have no effect (part 1). `+
		`Remove the call, and move its settings to spec.kubelet or a NodeConfig.`),
	Entry("warns of a NodeConfig on AL2", userData(nodeConfig, ownAL2),
		`warn`+atUserData+`AL2 does not read a NodeConfig, so it has no effect. Use the AL2023 family, or move its settings to spec.kubelet.`),
	Entry("warns of a broken one, which becomes a script", userData(nodeConfig+" spec: {"), `warn`+atUserData+
		`This NodeConfig is not valid YAML, so Karpenter would pass it on as a shell script and it would have no effect. Mend its indentation and quoting.`),
	Entry("warns of one in a script part", userData(archive(shellPart+nodeConfig)), `warn`+atUserData+
		`A NodeConfig is in a MIME part of another type, so it has no effect (part 1). Give the part Content-Type: application/node.eks.aws.`),
	Entry("warns of a later version", userData("apiVersion: node.eks.aws/v1\nkind: NodeConfig"),
		`warn`+atUserData+`A NodeConfig's version is not one that nodegate knows, and nodeadm stops unless it is newer. `+typeMetaFix),
	Entry("warns of base64", userData("IyEvYmluL2Jhc2gKc3luYwo=\n"),
		`warn`+atUserData+`This is base64, which the node would not decode, so it has no effect. Give the plain text; Karpenter encodes it.`),
	Entry("warns of PowerShell tags", userData("<PowerShell>\nGet-Date\n</PowerShell>", windows),
		`warn`+atUserData+`Karpenter adds the <powershell> tags itself, so these would nest. Remove the tags.`),
	Entry("warns of bash on Windows", userData("#!/bin/bash\nsync", windows),
		`warn`+atUserData+`This is written for Linux, and Windows would run it as PowerShell. Write plain PowerShell.`),
)
