package controlplane

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Namespace is where config/default puts the manager.
const Namespace = "nodegate-system"

const tokenSeconds = 30 * 24 * 60 * 60

// ManagerKubeconfig applies the shipped RBAC, once, and logs in as its ServiceAccount.
func (cp *ControlPlane) ManagerKubeconfig(ctx context.Context) (string, error) {
	path := filepath.Join(cp.scratch, "manager.kubeconfig")
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	if err := cp.ApplyRBAC(ctx); err != nil {
		return "", err
	}
	account := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: Namespace, Name: "nodegate-controller-manager"}}
	token := &authenticationv1.TokenRequest{Spec: authenticationv1.TokenRequestSpec{ExpirationSeconds: new(int64(tokenSeconds))}}
	if err := cp.Client.SubResource("token").Create(ctx, account, token); err != nil {
		return "", err
	}
	config, err := clientcmd.Load(cp.Env.KubeConfig)
	if err != nil {
		return "", err
	}
	for name := range config.AuthInfos {
		config.AuthInfos[name] = &clientcmdapi.AuthInfo{Token: token.Status.Token}
	}
	return path, clientcmd.WriteToFile(*config, path)
}

// ApplyRBAC installs the shipped namespace, ServiceAccount, roles and bindings.
func (cp *ControlPlane) ApplyRBAC(ctx context.Context) error {
	objects, err := cp.Kustomize("default")
	if err != nil {
		return err
	}
	kinds := []string{"Namespace", "ServiceAccount", "Role", "RoleBinding", "ClusterRole", "ClusterRoleBinding"}
	for _, object := range objects {
		if !slices.Contains(kinds, object.GetKind()) {
			continue
		}
		if err := cp.Client.Apply(ctx, client.ApplyConfigurationFromUnstructured(object), client.FieldOwner("controlplane")); err != nil {
			return err
		}
	}
	return nil
}
