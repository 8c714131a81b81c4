package schema

import (
	"fmt"
	"strings"

	"golang.org/x/text/unicode/norm"
	runtimeschema "k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apimachinery/pkg/version"

	"github.com/nodegate/nodegate/internal/rules"
	"github.com/nodegate/nodegate/internal/spelling"
)

// Kind is a kind that nodegate guards.
type Kind struct {
	runtimeschema.GroupVersionKind
	Namespaced bool
	// Foreign says that another project owns the CRD, which may be newer than nodegate.
	Foreign bool
	// SisterGroup is a group of the same project that is easily taken for this one.
	SisterGroup string
}

// NearMiss reports an object that was plainly meant to be of this kind, but is not.
// Other projects have kinds of the same name, so a wholly different group is no miss.
func (k *Kind) NearMiss(written runtimeschema.GroupVersionKind) (rules.Finding, bool) {
	versionPath, wanted := field.NewPath("apiVersion"), k.GroupVersion().String()
	switch {
	case written == k.GroupVersionKind:
	case written.GroupKind() == k.GroupKind():
		problem := "nodegate does not read %s, so no rule was run on this object"
		if version.CompareKubeAwareVersionStrings(k.Version, written.Version) > 0 {
			problem = "%s is retired or deprecated, so no rule was run on this object"
		}
		return finding(apiVersion, versionPath,
			fmt.Sprintf(problem, rules.Quote(written.GroupVersion().String())), "Write it as "+wanted), true
	case written.Group == k.Group && misspells(written.Kind, k.Kind):
		return finding(unknownKind, field.NewPath("kind"),
			k.Group+" has no kind "+rules.Quote(written.Kind), fmt.Sprintf("Write %q", k.Kind)), true
	case written.Kind == k.Kind && k.mistakenFor(written):
		return finding(unknownKind, versionPath,
			rules.Quote(written.GroupVersion().String())+" has no kind "+k.Kind, fmt.Sprintf("Write %q", wanted)), true
	}
	return rules.Finding{}, false
}

func (k *Kind) mistakenFor(written runtimeschema.GroupVersionKind) bool {
	if written.Group == "" {
		return strings.HasPrefix(written.Version, k.Group)
	}
	// A shorter group is another project's: cluster.k8s.io is not cluster.x-k8s.io.
	return written.Group == k.SisterGroup || len(written.Group) >= len(k.Group)-1 && misspells(written.Group, k.Group)
}

func misspells(written, known string) bool {
	_, misspelt := spelling.Nearest(norm.NFKC.String(written), []string{known})
	return misspelt || written != known && norm.NFKC.String(written) == known
}
