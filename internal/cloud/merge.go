package cloud

import (
	"maps"
	"slices"
)

// maxLoneTagSearches is how many tag searches with nothing in common get a call
// each. More are merged by tag key, which costs fewer calls but longer answers.
const maxLoneTagSearches = 8

// planSearches divides searches into batches that one request can cover.
func planSearches(searches []search) [][]search {
	var batches [][]search
	var lone []search
	for _, alike := range groupBy(searches, search.shape) {
		if len(alike) == 1 && alike[0].onlyTags() {
			lone = append(lone, alike[0])
		} else {
			batches = slices.AppendSeq(batches, slices.Chunk(alike, maxFilterValues/len(alike[0].criteria)))
		}
	}
	size := 1
	if len(lone) > maxLoneTagSearches {
		size = maxFilterValues
	}
	for _, sameOwners := range groupBy(lone, func(s search) string { return search{owners: s.owners}.shape() }) {
		batches = slices.AppendSeq(batches, slices.Chunk(sameOwners, size))
	}
	return batches
}

func (s search) onlyTags() bool {
	return !slices.ContainsFunc(s.criteria, func(c criterion) bool {
		return c.field == byID || c.field == byName || c.onlyEC2CanTell()
	})
}

// mergeFilters returns values by filter name, which together accept at least
// all that each search of a planned batch accepts.
func mergeFilters(batch []search, idFilter, nameFilter string) map[string][]string {
	filters := map[string][]string{}
	add := func(filter, value string) {
		if !slices.Contains(filters[filter], value) {
			filters[filter] = append(filters[filter], value)
		}
	}
	if len(groupBy(batch, search.shape)) > 1 {
		uses := map[string]int{}
		for _, s := range batch {
			for _, c := range s.criteria {
				uses[c.tagKey()]++
			}
		}
		for _, s := range batch {
			// The rarest key is likely to be on the fewest resources.
			add("tag-key", slices.MinFunc(s.criteria, func(a, b criterion) int { return uses[a.tagKey()] - uses[b.tagKey()] }).tagKey())
		}
		return filters
	}
	for _, s := range batch {
		// One tag-key filter is sent, as AWS does not say how two combine. The matcher checks the rest.
		keySent := false
		for _, c := range s.criteria {
			switch {
			case c.field == byID:
				add(idFilter, c.pattern)
			case c.field == byName:
				add(nameFilter, c.pattern)
			case c.field == byTagValue:
				add("tag:"+c.tag, c.pattern)
			case !keySent:
				add("tag-key", c.pattern)
				keySent = true
			}
		}
	}
	return filters
}

func (c criterion) tagKey() string {
	if c.field == byTagKey {
		return c.pattern
	}
	return c.tag
}

// groupBy keeps the order within each group, and sorts the groups by key.
func groupBy[T any](items []T, keyOf func(T) string) [][]T {
	byKey := map[string][]T{}
	for _, item := range items {
		key := keyOf(item)
		byKey[key] = append(byKey[key], item)
	}
	groups := make([][]T, 0, len(byKey))
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		groups = append(groups, byKey[key])
	}
	return groups
}
