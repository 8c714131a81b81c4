package topology_test

import (
	"context"
	"encoding/json"
	"slices"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/yaml"

	"github.com/nodegate/nodegate/internal/topology"
	"github.com/nodegate/nodegate/test/capi"
)

func TestTopology(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Topology")
}

var ctx = context.Background()

// fixture is the class "standard" and the settled Cluster "shop", for a spec to edit. Objects are named Kind/name.
type fixture struct {
	objects []*unstructured.Unstructured
	// refusals are the errors that reads of a kind get.
	refusals map[string]error
}

func newFixture() *fixture {
	cluster := capi.Cluster{Namespace: "team", Name: "shop", Workers: 2, Pool: true}
	return &fixture{objects: append(capi.Class("team"), cluster.Objects()...), refusals: map[string]error{}}
}

func (f *fixture) find(name string) *unstructured.Unstructured {
	GinkgoHelper()
	i := slices.IndexFunc(f.objects, func(o *unstructured.Unstructured) bool { return o.GetKind()+"/"+o.GetName() == name })
	Expect(i).To(BeNumerically(">=", 0), "the fixture has no "+name)
	return f.objects[i]
}

func (f *fixture) remove(names ...string) *fixture {
	for _, name := range names {
		object := f.find(name)
		f.objects = slices.DeleteFunc(f.objects, func(o *unstructured.Unstructured) bool { return o == object })
	}
	return f
}

// edit applies a merge patch written in YAML.
func (f *fixture) edit(name, patch string) *fixture {
	GinkgoHelper()
	object := f.find(name)
	Expect(object.UnmarshalJSON(must(jsonpatch.MergePatch(must(json.Marshal(object)), must(yaml.YAMLToJSON([]byte(patch))))))).To(Succeed())
	return f
}

func must[T any](value T, err error) T {
	GinkgoHelper()
	Expect(err).NotTo(HaveOccurred())
	return value
}

func typed[T any](f *fixture, name string) *T {
	object := new(T)
	Expect(runtime.DefaultUnstructuredConverter.FromUnstructured(f.find(name).Object, object)).To(Succeed())
	return object
}

func (f *fixture) class() *clusterv1.ClusterClass {
	return typed[clusterv1.ClusterClass](f, "ClusterClass/standard")
}

func (f *fixture) state(reader topology.Reader) *topology.State {
	return must(topology.LoadState(ctx, reader, typed[clusterv1.Cluster](f, "Cluster/shop")))
}

type indexer struct{ *fake.ClientBuilder }

func (i indexer) Index(object client.Object, field string, extract client.IndexerFunc) error {
	i.WithIndex(object, field, extract)
	return nil
}

type fixtureReader struct {
	client.Reader
	refusals map[string]error
}

func (fixtureReader) Kind(gk schema.GroupKind) (schema.GroupVersionKind, error) {
	return gk.WithVersion("v1beta2"), nil
}

func (r fixtureReader) Get(ctx context.Context, key client.ObjectKey, object client.Object, opts ...client.GetOption) error {
	if err := r.refusals[object.GetObjectKind().GroupVersionKind().Kind]; err != nil {
		return err
	}
	return r.Reader.Get(ctx, key, object, opts...)
}

func (f *fixture) reader() topology.Reader {
	scheme := runtime.NewScheme()
	Expect(clusterv1.AddToScheme(scheme)).To(Succeed())
	builder := fake.NewClientBuilder().WithScheme(scheme)
	Expect(topology.Index(indexer{builder})).To(Succeed())
	for _, object := range f.objects {
		builder.WithObjects(object)
	}
	return fixtureReader{builder.Build(), f.refusals}
}
