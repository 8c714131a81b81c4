package nodeclass

import (
	"fmt"

	"k8s.io/utils/ptr"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/ami"
	"github.com/nodegate/nodegate/internal/rules"
	"github.com/nodegate/nodegate/internal/rules/nodeclass/userdata"
)

// Karpenter's own bootstrap, with the cluster's certificate, takes about this many bytes.
const bootstrapRoom = 2048

var userDataPath = specPath.Child("userData")

// readUserData lets the rules share one parse.
type readUserData struct {
	family v1alpha1.AMIFamily
	text   string
	report userdata.Report
}

func (in *Input) userData() userdata.Report {
	text := ptr.Deref(in.Spec.UserData, "")
	if text == "" {
		return userdata.Report{}
	}
	if family := ami.FamilyOf(in.Spec); in.read.text != text || in.read.family != family {
		in.read = readUserData{family, text, userdata.Read(family, text)}
	}
	return in.read.report
}

// userDataFaults makes a check of the faults of one kind.
func userDataFaults(kind userdata.Kind) func(*Input) []finding {
	return func(in *Input) (found []finding) {
		for _, fault := range in.userData().Faults {
			// Unread YAML leaves just one question open: whether it is a good NodeConfig.
			if fault.Kind == userdata.Unread && kind == userdata.BadNodeConfig {
				found = append(found, rules.NotChecked(userDataPath, fault.Problem))
			}
			if fault.Kind != kind {
				continue
			}
			f := finding{Path: userDataPath, Problem: fault.Problem, Fix: fault.Fix, Subject: fault.Problem, Excess: fault.Count}
			if fault.Where != "" {
				f.Problem += " (" + fault.Where + ")"
			}
			found = append(found, f)
		}
		return found
	}
}

var userDataTooLarge = rule{
	ID:       "userdata.too-large",
	Severity: rules.Deny,
	Doc: "EC2 takes 16384 bytes of user data. What Karpenter drops, such as TOML comments, is not counted, but text over 64 KiB is refused unread. " +
		"Except with `Custom`, Karpenter adds about 2 KiB of its own, so the last 2 KiB warn.",
	Check: func(in *Input) []finding {
		size := in.userData().Size
		switch {
		case size > userdata.MaxSize:
			return []finding{{
				Path:    userDataPath,
				Problem: fmt.Sprintf("The user data takes at least %d bytes and EC2 allows %d, so every launch would fail", size, userdata.MaxSize),
				Fix:     "Move the bulk into the image, or download it at boot",
				Excess:  size - userdata.MaxSize,
			}}
		case size > userdata.MaxSize-bootstrapRoom && ami.FamilyOf(in.Spec) != v1alpha1.AMIFamilyCustom:
			return []finding{{
				Severity: rules.Warn,
				Path:     userDataPath,
				Problem:  fmt.Sprintf("The user data takes at least %d bytes, and with Karpenter's own may pass EC2's limit of %d", size, userdata.MaxSize),
				Fix:      fmt.Sprintf("Keep it within %d", userdata.MaxSize-bootstrapRoom),
			}}
		}
		return nil
	},
}

var userDataMissing = rule{
	ID:       "userdata.missing",
	Severity: rules.Warn,
	Doc:      "The family is `Custom` and there is no user data. Karpenter adds none, so the node joins only if its image does that unaided.",
	Check: func(in *Input) []finding {
		if ptr.Deref(in.Spec.AMIFamily, "") != v1alpha1.AMIFamilyCustom || ptr.Deref(in.Spec.UserData, "") != "" {
			return nil
		}
		return []finding{{
			Path:    userDataPath,
			Problem: "With the Custom family and no user data, nothing tells the node to join the cluster",
			Fix:     "Give user data that does, or set the image's own family",
		}}
	},
}

var userDataMIMEMalformed = rule{
	ID:       "userdata.mime-malformed",
	Severity: rules.Deny,
	Doc: "On AL2 and AL2023, user data that starts with `MIME-Version:` or `Content-Type:` is not a whole multipart archive, " +
		"so Karpenter cannot make a launch template.",
	Check: userDataFaults(userdata.BadMIME),
}

var userDataNodeConfig = rule{
	ID:       "userdata.nodeconfig-invalid",
	Severity: rules.Deny,
	Doc: "On AL2023, nodeadm would be given something that it cannot decode: broken YAML, a wrong `apiVersion` or `kind`, or a field of the wrong type. " +
		"Outside MIME, Karpenter labels any YAML map a NodeConfig, which includes bare `#cloud-config`, text that is all comments, " +
		"and a short script with a colon and a space.",
	Check: userDataFaults(userdata.BadNodeConfig),
}

var userDataTOMLMalformed = rule{
	ID:       "userdata.toml-malformed",
	Severity: rules.Deny,
	Doc:      "Bottlerocket's user data is not TOML, so Karpenter cannot make a launch template. A folded (`>`) YAML block is a common cause.",
	Check:    userDataFaults(userdata.BadTOML),
}

var userDataSettingType = rule{
	ID:       "userdata.setting-type",
	Severity: rules.Deny,
	Doc: "A Bottlerocket setting has a type that Karpenter cannot decode, or a sysctl is not a string. Karpenter is stricter than Bottlerocket: " +
		"it wants one string for `cluster-dns-ip`, strings for the image GC thresholds, and lists in `node-taints`.",
	Check: userDataFaults(userdata.BadSetting),
}

var userDataIgnored = rule{
	ID:       "userdata.ignored",
	Severity: rules.Warn,
	Doc: "Content is dropped without a word: a MIME archive whose boundary never appears, an unknown field of a NodeConfig, " +
		"an unknown key under Bottlerocket's `settings.kubernetes`, or anything outside `settings`.",
	Check: userDataFaults(userdata.Ignored),
}

var userDataWrongFormat = rule{
	ID:       "userdata.wrong-format",
	Severity: rules.Warn,
	Doc: "The node gets content that its family cannot use: base64 text, `/etc/eks/bootstrap.sh` on AL2023, a NodeConfig on AL2 or passed on as a script, " +
		"or on Windows a Linux script or `<powershell>` tags of your own.",
	Check: userDataFaults(userdata.WrongFormat),
}
