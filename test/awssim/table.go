package awssim

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/xml"
	"maps"
	"slices"
	"strings"
)

// row is an EC2 resource with what a Describe call needs ready-made.
type row[T any] struct {
	id       string
	position string
	resource T
	tags     map[string]string
	item     []byte
}

// table holds EC2 resources in the order of a hash of their ids: stable, so that
// paging survives changes, and unrelated to anything that a client might rely on.
type table[T any] struct {
	rows []*row[T]
}

// put adds or replaces a resource. item is its XML form.
func (t *table[T]) put(id string, resource T, tags map[string]string, item any) {
	var encoded strings.Builder
	// The item types hold only strings, numbers and lists of them, which always encode.
	_ = xml.NewEncoder(&encoded).EncodeElement(item, element("item"))
	r := &row[T]{id: id, position: digest(id), resource: resource, tags: maps.Clone(tags), item: []byte(encoded.String())}
	if i, found := t.seek(r.position); found {
		t.rows[i] = r
	} else {
		t.rows = slices.Insert(t.rows, i, r)
	}
}

func (t *table[T]) remove(ids []string) {
	for _, id := range ids {
		if i, found := t.seek(digest(id)); found {
			t.rows = slices.Delete(t.rows, i, i+1)
		}
	}
}

// get returns nil for an unknown id.
func (t *table[T]) get(id string) *T {
	if i, found := t.seek(digest(id)); found {
		return &t.rows[i].resource
	}
	return nil
}

// seek finds the first row at or after a position.
func (t *table[T]) seek(position string) (index int, found bool) {
	return slices.BinarySearchFunc(t.rows, position, func(r *row[T], position string) int {
		return strings.Compare(r.position, position)
	})
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:16])
}

// ID makes a well-formed EC2 id, such as ID("ami", "gpu"). The same arguments give the same id.
func ID(prefix, seed string) string {
	return prefix + "-0" + digest(prefix + "/" + seed)[:16]
}

type tagXML struct {
	Key   string `xml:"key"`
	Value string `xml:"value"`
}

func tagsXML(tags map[string]string) []tagXML {
	items := make([]tagXML, 0, len(tags))
	for _, key := range slices.Sorted(maps.Keys(tags)) {
		items = append(items, tagXML{key, tags[key]})
	}
	return items
}
