package nodeclass

import (
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/nodegate/nodegate/apis/v1alpha1"
)

// termFields is a set of the fields that selector terms have.
type termFields uint16

// Where a term has several fields, Karpenter prefers them in this order.
const (
	fieldAlias termFields = 1 << iota
	fieldID
	fieldSSMParameter
	fieldName
	fieldTags
	fieldMatchCriteria
	fieldOwner
	fieldOwnerID
)

var termFieldNames = []string{"alias", "id", "ssmParameter", "name", "tags", "instanceMatchCriteria", "owner", "ownerID"}

func (s termFields) has(fields termFields) bool { return s&fields != 0 }

func (s termFields) first() termFields { return s & -s }

func (s termFields) names() []string {
	var names []string
	for i, name := range termFieldNames {
		if s.has(1 << i) {
			names = append(names, name)
		}
	}
	return names
}

// selector describes one list of terms, so that the rules they share exist once.
type selector struct {
	field string
	// noun is what the list selects.
	noun     string
	idPrefix string
	// example is a term to suggest.
	example string
	// optional says that a class needs no such term.
	optional bool
	// unfiltered is what a term with only empty fields matches.
	unfiltered string
	// filters are the fields of which a term needs one.
	filters termFields
	// exclusive are the fields that make Karpenter ignore the rest of a term.
	exclusive termFields
	// refused reports whether the CRD refuses a term's mix of fields.
	refused func(spec *v1alpha1.NodeClassSpec, t term) bool

	count func(spec *v1alpha1.NodeClassSpec) int
	read  func(spec *v1alpha1.NodeClassSpec, index int) term
}

// term is an entry of any selector.
type term struct {
	*selector
	index int
	// present are the fields written, as the CRD sees them; filled are those that are not empty, as Karpenter does.
	present, filled termFields

	alias, id, ssmParameter, name, owner, ownerID, matchCriteria string
	tags                                                         map[string]string
}

func (s *selector) path() *field.Path { return specPath.Child(s.field) }

func (s *selector) term(spec *v1alpha1.NodeClassSpec, index int) term {
	t := s.read(spec, index)
	t.selector, t.index = s, index
	return t
}

// eachTerm makes a check of the whole spec from a check of one term.
func eachTerm(check func(in *Input, t term) []finding, within ...*selector) func(*Input) []finding {
	return func(in *Input) (found []finding) {
		for _, s := range within {
			for index := range s.count(in.Spec) {
				found = append(found, check(in, s.term(in.Spec, index))...)
			}
		}
		return found
	}
}

func (t *term) note(name termFields, value *string) string {
	if value != nil {
		t.present |= name
		if *value != "" {
			t.filled |= name
		}
	}
	return ptr.Deref(value, "")
}

func (t *term) noteTags(tags map[string]string) {
	t.tags = tags
	if tags != nil {
		t.present |= fieldTags
	}
	if len(tags) > 0 {
		t.filled |= fieldTags
	}
}

func (t *term) path() *field.Path { return t.selector.path().Index(t.index) }

// winner is the field that makes Karpenter ignore the term's others, if there is one.
func (t *term) winner() termFields { return (t.filled & t.exclusive).first() }

// uses reports whether Karpenter reads a value from the field.
func (t *term) uses(name termFields) bool {
	return t.filled.has(name) && (t.winner() == 0 || t.winner() == name)
}

// mixes reports whether the field has a value and one of the others stands beside it.
func (t *term) mixes(name, others termFields) bool {
	return t.filled.has(name) && t.present.has(others&^name)
}

// allMix reports whether every term of the list has the field and one of the others.
// Outside images, that is the only case in which the CRD notices a mix.
func (s *selector) allMix(spec *v1alpha1.NodeClassSpec, name, others termFields) bool {
	// A longer list is denied for its length, and asking for each of its terms would be quadratic.
	if s.count(spec) > maxTerms {
		return false
	}
	for index := range s.count(spec) {
		if present := s.read(spec, index).present; !present.has(name) || !present.has(others&^name) {
			return false
		}
	}
	return true
}
