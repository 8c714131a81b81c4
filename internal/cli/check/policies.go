package check

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/cli/manifest"
	"github.com/nodegate/nodegate/internal/policy"
	"github.com/nodegate/nodegate/internal/rules"
	"github.com/nodegate/nodegate/internal/rules/schema"
)

// Policies are compiled NodePolicies by name.
type Policies map[string]*policy.Policy

// Set puts the policies to work together. It is nil if there are none.
func (p Policies) Set() *policy.Set {
	if len(p) == 0 {
		return nil
	}
	return policy.NewSet(slices.Collect(maps.Values(p))...)
}

func compile(object *schema.Object[v1alpha1.NodePolicySpec]) *policy.Policy {
	return policy.Compile(&v1alpha1.NodePolicy{ObjectMeta: object.Metadata, Spec: object.Spec})
}

func examinePolicy(s subject, object *schema.Object[v1alpha1.NodePolicySpec]) (examined, error) {
	return examined{result: s.conclude(compile(object).Faults, false)}, nil
}

// LoadPolicies fails on any fault, and on a path without a policy, since either would let objects pass unchecked.
func LoadPolicies(in manifest.Input) (Policies, error) {
	policies := Policies{}
	var failures []error
	for _, path := range in.Paths {
		loaded := manifest.Load(manifest.Input{Paths: []string{path}, Stdin: in.Stdin})
		faults, before := loaded.Errors, len(policies)
		for _, document := range loaded.Values {
			faults = append(faults, policies.add(document)...)
		}
		if len(faults) == 0 && len(policies) == before {
			faults = append(faults, &manifest.Error{File: path, Message: "holds no NodePolicy"})
		}
		for _, fault := range faults {
			failures = append(failures, errors.New(Printable(fault.Error())))
		}
	}
	return policies, errors.Join(failures...)
}

// add passes over other kinds.
func (p Policies) add(document *manifest.Document) (faults []*manifest.Error) {
	fault := func(line int, message string) []*manifest.Error {
		return append(faults, &manifest.Error{File: document.File, Line: line, Message: message})
	}
	if miss, ok := policyKind.NearMiss(kindOf(document)); ok {
		return fault(document.Line(), miss.Message())
	}
	if kindOf(document) != policyKind.GroupVersionKind {
		return nil
	}
	object, misread, err := schema.Decode[v1alpha1.NodePolicySpec](&policyKind, document.JSON())
	if err != nil {
		return fault(document.Line(), err.Error())
	}
	if p[document.Name] != nil {
		return fault(document.Line(), "there is already a NodePolicy "+rules.Quote(document.Name)+". Rename one")
	}
	p[document.Name] = compile(object)
	refused := misread.With(p[document.Name].Faults).Denials()
	for _, path := range document.Duplicates() {
		refused = append(refused, schema.DuplicateKey(path))
	}
	for _, f := range refused {
		faults = fault(document.Locate(f.Path.String()).Line, fmt.Sprintf("%s: %s (%s)", f.Path, f.Message(), f.Rule))
	}
	return faults
}
