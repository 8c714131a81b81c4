package plan

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"sync"
	"unique"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"

	"github.com/nodegate/nodegate/internal/cli/check"
	"github.com/nodegate/nodegate/internal/cli/manifest"
	"github.com/nodegate/nodegate/internal/scheme"
	"github.com/nodegate/nodegate/internal/topology/rollout"
)

var knownKinds = sync.OnceValue(scheme.New)

// itemKind is the kind of an object, or of a list's items.
func itemKind(like runtime.Object) (schema.GroupVersionKind, error) {
	gvk, err := apiutil.GVKForObject(like, knownKinds())
	gvk.Kind = strings.TrimSuffix(gvk.Kind, "List")
	return gvk, err
}

// record is one object of a large fleet. It stays JSON, which is a tenth the size of its decoded form.
type record struct {
	kind unique.Handle[schema.GroupVersionKind]
	key  client.ObjectKey
	// cluster is the Cluster that it is a member of.
	cluster string
	json    []byte
}

func newRecord(document *manifest.Document) *record {
	r := &record{kind: unique.Make(kindOf(document)), key: client.ObjectKey{Namespace: document.Namespace, Name: document.Name}}
	var err error
	if r.json, r.cluster, err = rollout.Lean(document.JSON()); err != nil {
		// It is a fault only if the plan reads the object.
		r.json = document.JSON()
	}
	return r
}

// as refuses another API version, whose fields would be misread.
func (r *record) as(gvk schema.GroupVersionKind) error {
	if r.kind.Value() != gvk {
		return fmt.Errorf("the dump has another API version. Dump it at %s", check.Printable(gvk.Version))
	}
	return nil
}

// kindStore holds the objects of one kind.
type kindStore struct {
	all       []*record
	byName    map[client.ObjectKey]*record
	byCluster map[client.ObjectKey][]*record
}

// newKindStore keeps the last of an object that is there twice.
func newKindStore(records []*record) kindStore {
	s := kindStore{byName: make(map[client.ObjectKey]*record, len(records)), byCluster: map[client.ObjectKey][]*record{}}
	for _, r := range records {
		s.byName[r.key] = r
	}
	for _, r := range records {
		if s.byName[r.key] == r {
			of := client.ObjectKey{Namespace: r.key.Namespace, Name: r.cluster}
			s.all, s.byCluster[of] = append(s.all, r), append(s.byCluster[of], r)
		}
	}
	return s
}

// get and list drop the decoder's error, which may quote a secret.
func (s kindStore) get(gvk schema.GroupVersionKind, key client.ObjectKey, object client.Object) error {
	r := s.byName[key]
	if r == nil {
		return apierrors.NewNotFound(schema.GroupResource{Group: gvk.Group, Resource: gvk.Kind}, key.Name)
	}
	if err := r.as(gvk); err != nil {
		return err
	}
	if json.Unmarshal(r.json, object) != nil {
		return errors.New("it has a value of the wrong type")
	}
	return nil
}

// list serves topology.OfCluster, and otherwise gives the whole kind.
func (s kindStore) list(gvk schema.GroupVersionKind, list client.ObjectList, options []client.ListOption) error {
	records := s.all
	if of, narrowed := selectedCluster(options); narrowed {
		records = s.byCluster[of]
	}
	items := make([][]byte, len(records))
	for i, r := range records {
		if err := r.as(gvk); err != nil {
			return err
		}
		items[i] = r.json
	}
	if json.Unmarshal(fmt.Appendf(nil, `{"items":[%s]}`, bytes.Join(items, []byte(","))), list) != nil {
		return fmt.Errorf("a %s has a value of the wrong type", gvk.Kind)
	}
	return nil
}

func selectedCluster(options []client.ListOption) (client.ObjectKey, bool) {
	opts := (&client.ListOptions{}).ApplyOptions(options)
	if opts.FieldSelector == nil {
		return client.ObjectKey{}, false
	}
	return client.ObjectKey{Namespace: opts.Namespace, Name: opts.FieldSelector.Requirements()[0].Value}, true
}
