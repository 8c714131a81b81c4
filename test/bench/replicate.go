package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/uuid"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// etcd takes 128 operations in a transaction.
const putsPerTransaction = 100

type etcdOperation struct {
	Put struct {
		Key   []byte `json:"key"`
		Value []byte `json:"value"`
	} `json:"requestPut"`
}

// replicate copies custom resources that the API server has stored, defaults and managed fields included,
// until there are count sets. Wherever the originals say PREFIX-0, the copies say PREFIX-1 and up.
// They go straight into etcd, since validating the same objects again would take minutes.
func (c *cluster) replicate(ctx context.Context, prefix string, count int, originals ...*unstructured.Unstructured) error {
	for _, original := range originals {
		stored := original.DeepCopy()
		stored.SetResourceVersion("")
		text, err := stored.MarshalJSON()
		if err != nil {
			return err
		}
		resource, _ := meta.UnsafeGuessKindToResource(stored.GroupVersionKind())
		last := client.ObjectKeyFromObject(stored)
		operations := make([]etcdOperation, count-1)
		for i := range operations {
			rename := strings.NewReplacer(prefix+"-0", fmt.Sprintf("%s-%d", prefix, i+1), string(stored.GetUID()), string(uuid.NewUUID()))
			last.Name = rename.Replace(stored.GetName())
			operations[i].Put.Key = []byte(path.Join("/registry", resource.Group, resource.Resource, last.Namespace, last.Name))
			operations[i].Put.Value = []byte(rename.Replace(string(text)))
		}
		for batch := range slices.Chunk(operations, putsPerTransaction) {
			if err := c.transact(ctx, batch); err != nil {
				return err
			}
		}
		fromCache := &client.GetOptions{Raw: &metav1.GetOptions{ResourceVersion: "0"}}
		if err := eventually(ctx, func() error { return c.Client.Get(ctx, last, stored, fromCache) }); err != nil {
			return err
		}
	}
	return nil
}

func (c *cluster) transact(ctx context.Context, operations []etcdOperation) error {
	body, err := json.Marshal(struct {
		Success []etcdOperation `json:"success"`
	}{operations})
	if err != nil {
		return err
	}
	sent, err := http.NewRequestWithContext(ctx, http.MethodPost, c.Env.ControlPlane.Etcd.URL.JoinPath("v3/kv/txn").String(), bytes.NewReader(body))
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(sent)
	if err != nil {
		return err
	}
	if response.StatusCode != http.StatusOK {
		err = fmt.Errorf("etcd answered a transaction with %s", response.Status)
	}
	return errors.Join(err, response.Body.Close())
}
