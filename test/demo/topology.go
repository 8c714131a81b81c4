package main

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/nodegate/nodegate/test/capi"
)

const store = "store"

var topologyScenes = []scene{
	{
		title: "A ClusterClass gets a report",
		story: "This class was applied without two of its templates. Cluster API would say only \"check controller logs\".",
		steps: []step{
			backstage(func(ctx context.Context, s *stage) error {
				return s.cp.Client.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: store}})
			}),
			create(capi.Class(store)[2:]),
			waitFor("create", "blueprintreport/standard").in(store),
			waitFor("condition=Ready=False", "blueprintreport/standard").in(store),
			conditionMessage("BlueprintResolved", "blueprintreport/standard").in(store).
				showing("GenericInfrastructureClusterTemplate/network", "KubeadmControlPlaneTemplate/control-plane"),
		},
	},
	{
		title: "A Cluster gets a report",
		story: "Say the templates arrive, and Cluster API builds a Cluster from the class. Then someone overwrites a label on a Machine.",
		steps: []step{
			create(slices.Concat(capi.Class(store)[:2], capi.Cluster{Namespace: store, Name: "shop", Workers: 3}.Objects())),
			kubectl("get", "blueprintreports").in(store).showing("standard True 7/7 1").eventually(),
			kubectl("get", "topologyreports").in(store).showing("shop True 4/4 0").eventually(),
			kubectl("label", "machine/shop-web-0", "class=other", "--overwrite").in(store),
			waitFor("condition=MetadataInSync=False", "topologyreport/shop").in(store),
			kubectl("get", "topologyreport/shop", "-o", "jsonpath={.status.differences[0]}").in(store).
				showing(`"found":"other"`, "ClusterClass/standard spec.workers.machineDeployments[general].metadata"),
		},
	},
}

func create(objects []*unstructured.Unstructured) backstage {
	return func(ctx context.Context, s *stage) error { return capi.Create(ctx, s.cp.Client, objects...) }
}

// in runs a kubectl command in a namespace.
func (c command) in(namespace string) command {
	return kubectl(slices.Concat([]string{"-n", namespace}, c.words[1:])...)
}
