package nodeclass

import (
	"strings"

	"k8s.io/utils/ptr"

	"github.com/nodegate/nodegate/internal/rules"
)

var volumeKMSUnencrypted = rule{
	ID:       "volume.kms-unencrypted",
	Severity: rules.Deny,
	Doc:      "`kmsKeyID` stands beside `encrypted: false`, which EC2 refuses. With `encrypted` left out this only warns, as the account or the snapshot may encrypt.",
	Check: eachVolume(func(_ *Input, v volume) []finding {
		if ptr.Deref(v.KMSKeyID, "") == "" || ptr.Deref(v.Encrypted, false) {
			return nil
		}
		f := finding{
			Path:    v.path("encrypted"),
			Problem: "EC2 refuses a KMS key on a volume that is not encrypted",
			Fix:     "Set encrypted to true, or remove kmsKeyID",
		}
		if v.Encrypted == nil {
			f.Severity, f.Problem = rules.Warn, "EC2 may refuse a KMS key on a volume that is not declared encrypted"
		}
		return []finding{f}
	}),
}

var volumeKMSMalformed = rule{
	ID:       "volume.kms-malformed",
	Severity: rules.Warn,
	Doc:      "`kmsKeyID` is not a key id, an `alias/` name, or the ARN of either. EC2 checks the key late, so the instance ends just after launch.",
	Check: eachVolume(func(_ *Input, v volume) []finding {
		key := ptr.Deref(v.KMSKeyID, "")
		if key == "" || isKMSKey(key) {
			return nil
		}
		return []finding{{
			Path:    v.path("kmsKeyID"),
			Problem: rules.Quote(key) + " does not look like a KMS key, so instances may end just after launch",
			Fix:     fixFor(key, "Use the key's id or ARN, or alias/ and its alias"),
			Subject: key,
		}}
	}),
}

var (
	keyAliasAlphabet = newAlphabet(alphanumericChars + "/_-")
	uuidAlphabet     = newAlphabet(digitChars + "abcdefABCDEF-")
)

func isKMSKey(text string) bool {
	if resource, ok := arnResource(text, "kms"); ok {
		text = strings.TrimPrefix(resource, "key/")
	}
	if name, ok := strings.CutPrefix(text, "alias/"); ok {
		return keyAliasAlphabet.spells(name)
	}
	if id, ok := strings.CutPrefix(text, "mrk-"); ok {
		return len(id) == 32 && hexDigits.spells(id)
	}
	return len(text) == 36 && strings.Count(text, "-") == 4 && uuidAlphabet.spells(text)
}
