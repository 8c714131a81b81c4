package policy

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/ami"
	"github.com/nodegate/nodegate/internal/rules"
	"github.com/nodegate/nodegate/internal/rules/nodeclass"
	"github.com/nodegate/nodegate/internal/spelling"
)

func (c *compiler) checkTags() {
	tags := &c.spec.Tags
	forbidden := limited(c, tagsPath.Child("forbidden"), tags.Forbidden)
	demand := func(path *field.Path, key, value string) {
		if matchesAny(forbidden, key) {
			c.fault(path, "The policy both asks for the tag "+rules.Quote(key)+" and forbids it", "Drop one of the two")
		}
		c.borrow(path, v1alpha1.NodeClassSpec{Tags: map[string]string{key: value}}, "tags.*")
	}
	c.eachKey(tagsPath.Child("required"), tags.Required, func(path *field.Path, want v1alpha1.RequiredKey) {
		demand(path.Child("key"), want.Key, "")
		if value, defaulted := tags.Defaults[want.Key]; defaulted && !allows(want, value) {
			c.fault(rules.Key(tagsPath.Child("defaults"), want.Key), "The default of "+rules.Quote(want.Key)+" is not among its allowed values", "Allow it, or change it")
		}
	})
	for _, key := range slices.Sorted(maps.Keys(capped(c, tagsPath.Child("defaults"), tags.Defaults))) {
		demand(rules.Key(tagsPath.Child("defaults"), key), key, tags.Defaults[key])
	}
}

// borrow refuses a demand that a built-in rule would deny any class for meeting.
func (c *compiler) borrow(path *field.Path, complying v1alpha1.NodeClassSpec, rule string) {
	for _, f := range nodeclass.Rules.Check(&nodeclass.Input{Spec: &complying}).Denials() {
		if matches(rule, f.Rule) {
			c.fault(path, f.Problem, f.Fix)
		}
	}
}

func (c *compiler) eachKey(path *field.Path, required []v1alpha1.RequiredKey, check func(*field.Path, v1alpha1.RequiredKey)) {
	seen := map[string]bool{}
	for i, want := range limited(c, path, required) {
		if seen[want.Key] {
			c.fault(path.Index(i).Child("key"), rules.Quote(want.Key)+" is listed twice", "Merge the two")
		}
		seen[want.Key] = true
		c.checkLength(path.Index(i).Child("values"), len(want.Values))
		check(path.Index(i), want)
	}
}

func (c *compiler) checkAMIs() {
	path, amis := specPath.Child("amis"), &c.spec.AMIs
	for i, owner := range limited(c, path.Child("owners"), amis.Owners) {
		if owner == "" {
			c.fault(path.Child("owners").Index(i), "An owner is empty", "Remove it")
		}
		c.borrow(path.Child("owners").Index(i), v1alpha1.NodeClassSpec{AMISelectorTerms: []v1alpha1.AMISelectorTerm{{Owner: &owner}}}, "ami.owner-malformed")
	}
	known := []string{string(v1alpha1.AMIFamilyCustom)}
	for _, family := range ami.Families {
		known = append(known, string(family))
	}
	for i, family := range limited(c, path.Child("families"), amis.Families) {
		// A family that is merely unknown may be one of a newer Karpenter.
		if nearest, misspelt := spelling.Nearest(string(family), known); misspelt {
			c.fault(path.Child("families").Index(i), rules.Quote(string(family))+" is not an AMI family", "Write "+rules.Quote(nearest))
		}
	}
	c.checkRange(path.Child("minAgeDays"), amis.MinAgeDays)
	c.checkRange(path.Child("maxAgeDays"), amis.MaxAgeDays)
	if amis.MaxAgeDays > 0 && amis.MinAgeDays >= amis.MaxAgeDays {
		c.fault(path.Child("minAgeDays"), "No AMI can be both old enough and young enough", "Keep minAgeDays below maxAgeDays")
	}
}

func (c *compiler) checkRange(path *field.Path, age int32) {
	if age < 0 || age > maxAgeDays {
		c.fault(path, fmt.Sprintf("%d is out of range", age), fmt.Sprintf("Use 1 to %d", maxAgeDays))
	}
}

func (c *compiler) checkTopology() {
	c.eachKey(specPath.Child("requiredTopologyLabels"), c.spec.RequiredTopologyLabels, func(path *field.Path, want v1alpha1.RequiredKey) {
		if len(validation.IsQualifiedName(want.Key)) > 0 {
			c.fault(path.Child("key"), rules.Quote(want.Key)+" cannot be the key of a label", "Write it like team or example.com/team")
		}
		for i, value := range want.Values {
			if len(validation.IsValidLabelValue(strings.ReplaceAll(value, "*", "x"))) > 0 {
				c.fault(path.Child("values").Index(i), rules.Quote(value)+" cannot be the value of a label", "Use up to 63 letters, digits, dashes, underscores and dots")
			}
		}
	})
	if limit := c.spec.MaxReplacedNodes; limit != nil && *limit < 0 {
		c.fault(specPath.Child("maxReplacedNodes"), "The limit is negative", "Use 0 to have every replacement acknowledged")
	}
}
