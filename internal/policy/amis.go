package policy

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"k8s.io/utils/ptr"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/ami"
	"github.com/nodegate/nodegate/internal/rules"
)

const ownerSelf, ownerAmazon = "self", "amazon"

var (
	termsPath = specPath.Child("amiSelectorTerms")

	amazonParameters = []string{"/aws/service/eks/*", "/aws/service/bottlerocket/*", "/aws/service/ami-windows-latest/*"}
	// A parameter stays put if it is asked for by version, or is one of AWS's that is named for a release.
	pinnedParameter = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`:\d+$|^/aws/service/(eks/.*-v\d{8}|bottlerocket/.*/\d+\.\d+\.\d+(-\w+)?)/image_id$`)
	})
)

// term is an AMI term as Karpenter reads it, where one field hides those after it.
type term struct {
	field, value string
	// owners are those that the term can select from, or nil if only AWS knows.
	owners []string
	pinned bool
}

func readTerm(t *v1alpha1.AMISelectorTerm) term {
	id, parameter, name := ptr.Deref(t.ID, ""), ptr.Deref(t.SSMParameter, ""), ptr.Deref(t.Name, "")
	var read term
	switch {
	case t.Alias != nil:
		return term{"alias", *t.Alias, []string{ownerAmazon}, strings.TrimLeft(ami.ParseAlias(*t.Alias).Version, "v") != ami.Latest}
	case id != "":
		return term{"id", id, nil, true}
	case parameter != "":
		read = term{"ssmParameter", parameter, nil, pinnedParameter().MatchString(parameter)}
		if matchesAny(amazonParameters, parameter) {
			read.owners = []string{ownerAmazon}
		}
		return read
	case name != "":
		read = term{"name", name, []string{ownerSelf, ownerAmazon}, !strings.ContainsAny(name, "*?")}
	default:
		read = term{field: "tags", value: fmt.Sprint(t.Tags)}
	}
	if owner := ptr.Deref(t.Owner, ""); owner != "" {
		read.owners = []string{owner}
	}
	return read
}

func amisPinned(_ *spec, r *run) (found []rules.Finding) {
	for i := range r.nodeClass.AMISelectorTerms {
		if t := readTerm(&r.nodeClass.AMISelectorTerms[i]); !t.pinned {
			found = append(found, rules.Finding{
				Path: termsPath.Index(i).Child(t.field), Subject: t.value,
				Problem: "AMIs must be pinned, and this term can move to a new one by itself",
				Fix:     "Give an alias with a release, an id, a full name, or a parameter with its :version",
			})
		}
	}
	return found
}

func amiOwners(s *spec, r *run) (found []rules.Finding) {
	allowed, open := s.AMIs.Owners, false
	for i := range r.nodeClass.AMISelectorTerms {
		t := readTerm(&r.nodeClass.AMISelectorTerms[i])
		open = open || t.owners == nil
		barred := slices.DeleteFunc(t.owners, func(owner string) bool { return slices.Contains(allowed, owner) })
		if len(barred) > 0 {
			found = append(found, rules.Finding{
				Path: termsPath.Index(i), Subject: strings.Join(barred, " ") + "\x00" + t.field,
				Problem: "This term selects images of " + choices(barred) + ", which is not an allowed owner",
				Fix:     "Select by name with the owner " + choices(allowed),
			})
		}
	}
	if !open || len(found) > 0 {
		return found
	}
	return imageOwners(allowed, r.AMIs)
}

func imageOwners(allowed []string, images []v1alpha1.AMI) (found []rules.Finding) {
	if len(images) == 0 {
		// An image of any owner gets in this way, so the person who applies it is told.
		f := rules.NotChecked(termsPath, "Only AWS knows who owns the image of a term that names no owner, so the class's status checks that")
		f.Severity = rules.Warn
		return []rules.Finding{f}
	}
	for _, image := range distinct(images) {
		switch {
		case slices.Contains(allowed, image.OwnerID), slices.Contains(allowed, image.OwnerAlias):
		case image.OwnerID == "", image.OwnerAlias == "" && slices.Contains(allowed, ownerSelf):
			found = append(found, rules.NotChecked(termsPath, "It is not known whether "+describe(image)+" is this account's own"))
		default:
			found = append(found, rules.Finding{
				Path: termsPath, Subject: image.ID,
				Problem: describe(image) + " belongs to " + rules.Quote(image.OwnerID) + ", which is not an allowed owner",
				Fix:     "Select an image of " + choices(allowed),
			})
		}
	}
	return found
}

func amiFamilies(s *spec, r *run) (found []rules.Finding) {
	fix := "Use " + choices(s.AMIs.Families)
	written := r.nodeClass.AMIFamily
	if written != nil && !slices.Contains(s.AMIs.Families, *written) {
		found = append(found, rules.Finding{
			Path: specPath.Child("amiFamily"), Subject: strings.ToLower(string(*written)),
			Problem: "The family " + rules.Quote(string(*written)) + " is not allowed", Fix: fix,
		})
	}
	// Beside amiFamily Custom, the alias still picks the images.
	alias, aliased := ami.AliasOf(r.nodeClass)
	named := func(family v1alpha1.AMIFamily) bool { return strings.EqualFold(string(family), alias.Name) }
	if aliased && !slices.ContainsFunc(s.AMIs.Families, named) && (written == nil || !named(*written)) {
		found = append(found, rules.Finding{
			Path: termsPath.Index(0).Child("alias"), Subject: alias.Name,
			Problem: "The family " + rules.Quote(alias.Name) + " is not allowed", Fix: fix,
		})
	}
	return found
}

// distinct drops the repeats of an image that serves several kinds of instance, which status lists together.
func distinct(images []v1alpha1.AMI) []v1alpha1.AMI {
	return slices.CompactFunc(slices.Clone(images), func(a, b v1alpha1.AMI) bool { return a.ID == b.ID })
}

func describe(image v1alpha1.AMI) string { return image.ID + " (" + rules.Quote(image.Name) + ")" }
