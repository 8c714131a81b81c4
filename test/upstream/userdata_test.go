package upstream

import (
	"context"
	"encoding/base64"
	"reflect"
	"slices"
	"strings"
	"testing"

	karpenterv1 "github.com/aws/karpenter-provider-aws/pkg/apis/v1"
	"github.com/aws/karpenter-provider-aws/pkg/providers/amifamily/bootstrap"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/rules/nodeclass/userdata"
)

// render gives the user data that Karpenter would send to EC2.
func render(family v1alpha1.AMIFamily, text string) (string, error) {
	options := bootstrap.Options{
		ClusterName: "demo", ClusterEndpoint: "https://127.0.0.1", ClusterCIDR: new("10.100.0.0/16"),
		CABundle: new(strings.Repeat("A", 1400)), CustomUserData: &text, KubeletConfig: &karpenterv1.KubeletConfiguration{},
	}
	encoded, err := map[v1alpha1.AMIFamily]bootstrap.Bootstrapper{
		v1alpha1.AMIFamilyAL2:          bootstrap.EKS{Options: options},
		v1alpha1.AMIFamilyAL2023:       bootstrap.Nodeadm{Options: options},
		v1alpha1.AMIFamilyBottlerocket: bootstrap.Bottlerocket{Options: options},
	}[family].Script(context.Background())
	if err != nil {
		return "", err
	}
	decoded, err := base64.StdEncoding.DecodeString(encoded)
	return string(decoded), err
}

func has(report userdata.Report, kinds ...userdata.Kind) bool {
	return slices.ContainsFunc(report.Faults, func(f userdata.Fault) bool { return slices.Contains(kinds, f.Kind) })
}

func expectSameVerdict(g Gomega, family v1alpha1.AMIFamily, text string) {
	report := userdata.Read(family, text)
	rendered, err := render(family, text)
	g.Expect(has(report, userdata.BadMIME, userdata.BadTOML, userdata.BadSetting)).To(Equal(err != nil), "%q: %v against %v", text, report, err)
	if err == nil {
		g.Expect(len(rendered)).To(BeNumerically(">=", report.Size))
	}
}

func TestMIMEFailsWhereKarpenterDoes(t *testing.T) {
	whole := []string{
		"MIME-Version: 1.0", `Content-Type: multipart/mixed; boundary="B"`, "",
		"--B", "Content-Type: text/x-shellscript", "", "#!/bin/bash", "sync",
		"--B", "Content-Type: text/cloud-config", "", "packages: []", "--B--",
	}
	strays := append([]string{" ", "\r", " --B", "--B ", "--Bx", "Content-Type: multipart/mixed", "Content-Transfer-Encoding: quoted-printable", "\x01"}, whole...)
	rapid.Check(t, func(t *rapid.T) {
		lines := slices.Clone(whole)
		for range rapid.IntRange(0, 3).Draw(t, "edits") {
			at := rapid.IntRange(0, len(lines)-1).Draw(t, "at")
			lines = slices.Replace(lines, at, at+rapid.IntRange(0, 1).Draw(t, "removed"), rapid.SliceOfN(rapid.SampledFrom(strays), 0, 1).Draw(t, "added")...)
		}
		family := rapid.SampledFrom([]v1alpha1.AMIFamily{v1alpha1.AMIFamilyAL2, v1alpha1.AMIFamilyAL2023}).Draw(t, "family")
		text := strings.Join(lines, rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "line end")) + rapid.SampledFrom([]string{"", "\n"}).Draw(t, "end")
		expectSameVerdict(NewWithT(t), family, text)
	})
}

func TestScriptsAreTakenForNodeConfigsWhereKarpenterDoes(t *testing.T) {
	lines := []string{"#!/bin/bash", "", "# note: a", "set -e", "echo at: now", "  sync", "/bin/true", "A=1", "null", "~", "---", "- a", "{", "}", "[ -f x ]", "\tsync", "a:"}
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(lines), 1, 4).Draw(t, "lines"), "\n") + "\n"
		rendered, err := render(v1alpha1.AMIFamilyAL2023, text)
		g := NewWithT(t)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(has(userdata.Read(v1alpha1.AMIFamilyAL2023, text), userdata.BadNodeConfig)).To(Equal(!strings.Contains(rendered, "text/x-shellscript")))
	})
}

// tomlKeys lists the dotted keys that Karpenter's types decode, with k for a map's key.
func tomlKeys(path string, of reflect.Type) []string {
	keys := []string{path}
	switch of.Kind() {
	case reflect.Pointer:
		return tomlKeys(path, of.Elem())
	case reflect.Map:
		return append(keys, tomlKeys(path+".k", of.Elem())...)
	case reflect.Struct:
		for f := range of.Fields() {
			name, _, _ := strings.Cut(f.Tag.Get("toml"), ",")
			keys = append(keys, tomlKeys(path+"."+name, f.Type)...)
		}
	}
	return keys
}

func TestBottlerocketSettingsFailWhereKarpenterDoes(t *testing.T) {
	for _, key := range tomlKeys("settings", reflect.TypeFor[bootstrap.BottlerocketSettings]()) {
		t.Run(key, func(t *testing.T) {
			g := NewWithT(t)
			for _, value := range []string{"'a'", "1", "-1", "1.0", "true", "2027-01-01", "[]", "['a']", "[1]", "[['a']]", "{}", "[{}]"} {
				text := key + " = " + value
				expectSameVerdict(g, v1alpha1.AMIFamilyBottlerocket, text)
				expectSameVerdict(g, v1alpha1.AMIFamilyBottlerocket, strings.ToUpper(key)+" = "+value)
				g.Expect(has(userdata.Read(v1alpha1.AMIFamilyBottlerocket, text), userdata.Ignored)).To(BeFalse(), text)
			}
			expectSameVerdict(g, v1alpha1.AMIFamilyBottlerocket, "["+key+"]")
			expectSameVerdict(g, v1alpha1.AMIFamilyBottlerocket, "[["+key+"]]")
		})
	}
}
