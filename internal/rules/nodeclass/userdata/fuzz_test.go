package userdata

import (
	"fmt"
	"strings"
	"testing"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/ami"
)

// secret stands in every place of the seeds where a parser's error would quote it.
const secret = "hunter2"

const (
	mimeHead   = "Content-Type: multipart/mixed; boundary=" + secret + "\n\n--" + secret + "\n"
	mimeTail   = "\n--" + secret + "--\n"
	configHead = "apiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\n"
)

var seeds = []string{
	"MIME-Version: 1.0\n" + secret,
	"Content-Type: " + secret,
	mimeHead + secret + mimeTail,
	mimeHead + "Content-Type: " + secret + " ;;\n\n" + secret + mimeTail,
	mimeHead + "Content-Transfer-Encoding: quoted-printable\n\n\x01" + secret + mimeTail,
	mimeHead + "Content-Type: application/node.eks.aws\n\n" + secret + ": *" + secret + mimeTail,
	configHead + secret + ": 1\nspec: {featureGates: {" + secret + ": " + secret + "}, cluster: {certificateAuthority: " + secret + "}}",
	"kind: {" + secret + ": []}\napiVersion: " + secret,
	"#!/bin/bash\nexport TOKEN=" + secret + "\n/etc/eks/bootstrap.sh " + secret,
	"#!/bin/bash\necho token: " + secret,
	"#\r" + secret + ": a\n  b",
	"Null # " + secret,
	secret + " = 1\n" + secret + " = 2",
	"[settings.kubernetes]\n" + secret + " = 1\nnode-labels." + secret + " = 1\n[settings.kernel.sysctl]\n" + secret + " = 1",
	"<powershell>" + secret,
	strings.Repeat("[", maxReadSize),
	"a = " + strings.Repeat("{a=", maxReadSize/4),
	"[settings" + strings.Repeat(".a", 5000) + "]",
}

func FuzzRead(f *testing.F) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, family := range append([]v1alpha1.AMIFamily{v1alpha1.AMIFamilyCustom}, ami.Families...) {
			report := Read(family, text)
			if said := fmt.Sprint(report.Faults); strings.Contains(said, secret) {
				t.Errorf("%s: a fault quotes the user data: %s", family, said)
			}
			if report.Size > len(text) {
				t.Errorf("%s: %d bytes were measured as %d", family, len(text), report.Size)
			}
			if again := Read(family, text); fmt.Sprint(again) != fmt.Sprint(report) {
				t.Errorf("%s: read as %v, then as %v", family, report, again)
			}
		}
	})
}

func FuzzStartsWithPlainScalar(f *testing.F) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !startsWithPlainScalar([]byte(text)) {
			return
		}
		if _, isMap := parseYAMLMap([]byte(text)); isMap {
			t.Errorf("%q is taken for a script, and Karpenter takes it for a NodeConfig", text)
		}
	})
}
