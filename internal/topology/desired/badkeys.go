package desired

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	topologyrules "github.com/nodegate/nodegate/internal/rules/topology"
)

// badKeys leaves out what is invalid without the patches too, which other rules report where it stands.
func badKeys(job *question, patched *state) []topologyrules.PatchedKey {
	const maxKeys = 20
	found := patched.invalidKeys()
	if len(found) == 0 {
		return nil
	}
	blueprint, class := *job.After.Blueprint, *job.After.Blueprint.ClusterClass
	blueprint.ClusterClass, class.Spec.Patches = &class, nil
	if unpatched, err := render(Source{Cluster: job.After.Cluster, Blueprint: &blueprint}, job.Groups); err == nil {
		for key := range unpatched.invalidKeys() {
			delete(found, key)
		}
	}
	keys := make([]topologyrules.PatchedKey, 0, len(found))
	for key := range found {
		keys = append(keys, key)
	}
	slices.SortFunc(keys, func(a, b topologyrules.PatchedKey) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Noun, b.Noun), cmp.Compare(a.Key, b.Key))
	})
	return keys[:min(len(keys), maxKeys)]
}

func (s *state) invalidKeys() map[topologyrules.PatchedKey]bool {
	objects := []*unstructured.Unstructured{s.infrastructure, s.groups[groupID{}].Object}
	for _, group := range s.groups {
		objects = append(objects, group.Infrastructure, group.Bootstrap)
	}
	found := map[topologyrules.PatchedKey]bool{}
	for _, object := range objects {
		if object != nil {
			for _, key := range topologyrules.InvalidKeys(object) {
				found[key] = true
			}
		}
	}
	return found
}
