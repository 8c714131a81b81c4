package nodeclass

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"k8s.io/utils/ptr"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/cloud"
	"github.com/nodegate/nodegate/internal/rules"
)

// maxKeys is Karpenter's limit on mappings. It keeps one class from flooding KMS.
const maxKeys = 50

// key is a KMS key that a spec names, at the index of its first mapping.
type key struct {
	index  int
	id     string
	answer cloud.Answer[*cloud.Key]
}

func keysOf(spec *v1alpha1.NodeClassSpec) (keys []key) {
	for i, mapping := range spec.BlockDeviceMappings {
		id := ptr.Deref(ptr.Deref(mapping.EBS, v1alpha1.BlockDevice{}).KMSKeyID, "")
		if id != "" && len(keys) < maxKeys && !slices.ContainsFunc(keys, func(k key) bool { return k.id == id }) {
			keys = append(keys, key{index: i, id: id})
		}
	}
	return keys
}

func checkKeys(found *evidence) judgement {
	if len(found.keys) == 0 {
		return judgement{}
	}
	var (
		ids, problems []string
		reason        string
		failure       error
		expires       time.Time
	)
	for _, k := range found.keys {
		ids, expires = append(ids, k.id), earliest(expires, k.answer.Expires)
		subject := fmt.Sprintf("The KMS key %s (spec.blockDeviceMappings[%d].ebs.kmsKeyID)", rules.Quote(k.id), k.index)
		switch answer := k.answer; {
		case answer.Err != nil:
			if !isOutage(failure) {
				failure = answer.Err
			}
		case answer.Value == nil:
			reason, problems = cmp.Or(reason, v1alpha1.ReasonKMSKeyNotFound), append(problems, subject+" does not exist")
		case !answer.Value.Enabled:
			reason, problems = cmp.Or(reason, v1alpha1.ReasonKMSKeyDisabled), append(problems, subject+" is in the state "+answer.Value.State)
		case !answer.Value.Symmetric:
			reason, problems = cmp.Or(reason, v1alpha1.ReasonKMSKeyUnsuitable), append(problems, subject+" is not a symmetric encryption key")
		}
	}
	j := grade(problems, true, reason, "Instances would end just after launch; name an enabled, symmetric key of this region")
	if len(problems) == 0 && failure != nil {
		j = unanswered(failure)
	}
	j.expires = expires
	return j.about(ids)
}
