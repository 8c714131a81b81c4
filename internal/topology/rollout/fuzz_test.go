package rollout_test

import (
	"bytes"
	"testing"

	"github.com/nodegate/nodegate/internal/topology/rollout"
)

func FuzzLean(f *testing.F) {
	f.Add([]byte(`{"apiVersion":"cluster.x-k8s.io/v1beta2","kind":"Machine","metadata":{"name":"a","labels":{"b":"c"}},` +
		`"spec":{"clusterName":"d"},"status":{"conditions":[{"type":"UpToDate","status":"True"},{"type":"Ready"}]}}`))
	f.Add([]byte(`{"kind":"KubeadmConfig","metadata":{"ownerReferences":[{"kind":"Machine"}]},"spec":null}`))
	f.Add([]byte(`{"apiVersion":"cluster.x-k8s.io/v1beta2","kind":"Cluster","spec":[],"status":null}`))
	f.Fuzz(func(t *testing.T, object []byte) {
		lean, _, err := rollout.Lean(object)
		if err != nil {
			return
		}
		if again, _, err := rollout.Lean(lean); err != nil || !bytes.Equal(again, lean) {
			t.Errorf("%s became %s, and then %s: %v", object, lean, again, err)
		}
	})
}
