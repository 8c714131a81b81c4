package main

import (
	"context"

	"github.com/nodegate/nodegate/test/capi"
)

var rolloutScene = scene{
	title: "What a ClusterClass edit will replace",
	story: "Say Cluster API has built three Clusters from one class. One line of a bootstrap template would replace every worker, and a dry run says so.",
	steps: []step{
		kubectl("create", "namespace", "fleet").showing("created"),
		buildFleet("fleet", "east", "north", "west"),
		kubectl("patch", "-n", "fleet", "kubeadmconfigtemplate/bootstrap", "--dry-run=server", "--type=merge", "--patch-file", manifests+"verbose-bootstrap.yaml").
			showing("Warning: this change replaces 12 machines in 3 Clusters").eventually(),
		nodegate("plan", "-f", manifests+"verbose-bootstrap.yaml").showing("fleet/east-cp none 0", "fleet/east-web rollout 4"),
	},
}

func buildFleet(namespace string, names ...string) backstage {
	return func(ctx context.Context, s *stage) error {
		objects := capi.Class(namespace)
		for _, name := range names {
			objects = append(objects, capi.Cluster{Namespace: namespace, ClassNamespace: namespace, Name: name, Workers: 4}.Objects()...)
		}
		return capi.Create(ctx, s.cp.Client, objects...)
	}
}
