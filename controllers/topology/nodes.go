package topology

import (
	"context"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utilnet "k8s.io/apimachinery/pkg/util/net"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/pager"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/util/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/internal/rules"
)

const (
	nodeRefresh = 5 * time.Minute
	nodeRetry   = time.Minute
	nodeTimeout = 10 * time.Second
)

// nodeList is the last look at a workload cluster. Watching would hold a connection to each.
type nodeList struct {
	labels  map[string]map[string]string
	failure string
	at      time.Time
}

// nodesExpire comes soon while a Node differs, so that drift is never declared from a list older than the difference.
func (r *reconciler) nodesExpire(m *memory) time.Time {
	if m.nodes.failure != "" {
		return m.nodes.at.Add(nodeRetry)
	}
	for difference := range m.since {
		if difference.Kind == "Node" {
			return m.nodes.at.Add(min(r.Grace/2, nodeRefresh))
		}
	}
	return m.nodes.at.Add(nodeRefresh)
}

// listNodes words its own failures: a library's may quote the kubeconfig.
func (r *reconciler) listNodes(ctx context.Context, cluster *clusterv1.Cluster) (nodes map[string]map[string]string, failure string) {
	ctx, cancel := context.WithTimeout(ctx, nodeTimeout)
	defer cancel()
	secret, key := &corev1.Secret{}, client.ObjectKey{Namespace: cluster.Namespace, Name: cluster.Name + "-kubeconfig"}
	named := "Secret " + rules.Quote(key.Name)
	switch err := r.secrets.Get(ctx, key, secret); {
	case apierrors.IsForbidden(err):
		return nil, "nodegate may not get " + named
	case apierrors.IsNotFound(err):
		return nil, named + " does not exist"
	case err != nil:
		return nil, named + " cannot be read"
	}
	config, err := selfContained(secret.Data["value"])
	if err != nil {
		return nil, named + " holds no kubeconfig that works without a program or a file"
	}
	switch nodes, err = nodeLabels(ctx, config); {
	case apierrors.IsForbidden(err), apierrors.IsUnauthorized(err):
		return nil, "the workload cluster refuses to list its Nodes"
	case err != nil:
		return nil, "the workload cluster does not answer"
	}
	return nodes, ""
}

// selfContained keeps whoever writes the Secret from running a program as nodegate, or sending its token elsewhere.
func selfContained(kubeconfig []byte) (*rest.Config, error) {
	config, err := clientcmd.Load(kubeconfig)
	if err != nil {
		return nil, err
	}
	for _, user := range config.AuthInfos {
		if user.Exec != nil || user.AuthProvider != nil {
			return nil, errors.New("the kubeconfig has a credential plugin")
		}
	}
	for _, path := range clientcmd.GetConfigFileReferences(config) {
		if *path != "" {
			return nil, errors.New("the kubeconfig names a file")
		}
	}
	return clientcmd.NewDefaultClientConfig(*config, nil).ClientConfig()
}

func nodeLabels(ctx context.Context, config *rest.Config) (map[string]map[string]string, error) {
	httpClient, err := rest.HTTPClientFor(config)
	if err != nil {
		return nil, err
	}
	defer utilnet.CloseIdleConnectionsFor(httpClient.Transport)
	workload, err := metadata.NewForConfigAndClient(config, httpClient)
	if err != nil {
		return nil, err
	}
	nodes := map[string]map[string]string{}
	return nodes, pager.New(func(ctx context.Context, opts metav1.ListOptions) (runtime.Object, error) {
		return workload.Resource(corev1.SchemeGroupVersion.WithResource("nodes")).List(ctx, opts)
	}).EachListItem(ctx, metav1.ListOptions{}, func(object runtime.Object) error {
		node := object.(*metav1.PartialObjectMetadata)
		nodes[node.Name] = shared(labels.GetManagedLabels(node.Labels))
		return nil
	})
}
