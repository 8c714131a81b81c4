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
			waitFor("create", "blueprintreport/standard").inStore(),
			waitFor("condition=Ready=False", "blueprintreport/standard").inStore(),
			conditionMessage("BlueprintResolved", "blueprintreport/standard").inStore().
				showing("GenericInfrastructureClusterTemplate/network", "KubeadmControlPlaneTemplate/control-plane"),
		},
	},
	{
		title: "A Cluster gets a report",
		story: "Say the templates arrive, and Cluster API builds a Cluster from the class. Then someone overwrites a label on a Machine.",
		steps: []step{
			create(slices.Concat(capi.Class(store)[:2], capi.Cluster{Namespace: store, Name: "shop", Workers: 3}.Objects())),
			kubectl("get", "blueprintreports").inStore().showing("standard True 7/7 1").eventually(),
			kubectl("get", "topologyreports").inStore().showing("shop True 4/4 0").eventually(),
			kubectl("label", "machine/shop-web-0", "class=other", "--overwrite").inStore(),
			waitFor("condition=MetadataInSync=False", "topologyreport/shop").inStore(),
			kubectl("get", "topologyreport/shop", "-o", "jsonpath={.status.differences[0]}").inStore().
				showing(`"found":"other"`, "ClusterClass/standard spec.workers.machineDeployments[general].metadata"),
		},
	},
}

func create(objects []*unstructured.Unstructured) backstage {
	return func(ctx context.Context, s *stage) error { return capi.Create(ctx, s.cp.Client, objects...) }
}

// inStore runs a kubectl command in the topology's namespace.
func (c command) inStore() command {
	return kubectl(slices.Concat([]string{"-n", store}, c.words[1:])...)
}
