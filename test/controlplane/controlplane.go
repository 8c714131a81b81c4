// Package controlplane runs a real etcd and kube-apiserver on loopback, for
// tests, the demo and benchmarks.
package controlplane

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	k8sruntime "k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/nodegate/nodegate/internal/scheme"
)

// Options say what the cluster has beside nodegate's CRDs.
type Options struct {
	// CRDs are installed at start.
	CRDs []CRDSource
	// Webhooks installs the shipped webhook configurations, aimed at a free loopback port.
	Webhooks bool
	// APIServer, if set, adjusts kube-apiserver before it starts.
	APIServer func(*envtest.APIServer)
}

// ControlPlane is a running cluster with no nodes and no controllers.
type ControlPlane struct {
	Env    *envtest.Environment
	Config *rest.Config
	Scheme *k8sruntime.Scheme
	// Client is an uncached administrator.
	Client client.WithWatch
	// Kubeconfig is the path of the administrator's kubeconfig.
	Kubeconfig string

	assets, scratch string
}

// Start returns once the API server serves every CRD.
func Start(opts Options) (_ *ControlPlane, err error) {
	cp := &ControlPlane{Scheme: scheme.New()}
	if cp.assets, err = output(exec.Command(Path("hack", "control-plane.sh"))); err != nil {
		return nil, err
	}
	crds, err := load(append([]CRDSource{Nodegate}, opts.CRDs...))
	if err != nil {
		return nil, err
	}
	cp.Env = &envtest.Environment{
		BinaryAssetsDirectory:    cp.assets,
		UseExistingCluster:       new(false),
		CRDs:                     crds,
		CRDInstallOptions:        envtest.CRDInstallOptions{MaxTime: patience},
		ControlPlaneStartTimeout: patience,
		ControlPlaneStopTimeout:  patience,
	}
	if opts.Webhooks {
		if cp.Env.WebhookInstallOptions, err = cp.shippedWebhooks(); err != nil {
			return nil, err
		}
	}
	if err := reservePorts(cp.Env); err != nil {
		return nil, err
	}
	if opts.APIServer != nil {
		opts.APIServer(cp.Env.ControlPlane.GetAPIServer())
	}
	if cp.scratch, err = os.MkdirTemp("", "nodegate-"); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			err = errors.Join(err, cp.Stop())
		}
	}()
	if cp.Config, err = cp.Env.Start(); err != nil {
		return nil, fmt.Errorf("starting etcd and kube-apiserver: %w", err)
	}
	cp.Config.QPS = -1
	if cp.Client, err = client.NewWithWatch(cp.Config, client.Options{Scheme: cp.Scheme}); err != nil {
		return nil, err
	}
	cp.Kubeconfig = filepath.Join(cp.scratch, "kubeconfig")
	return cp, os.WriteFile(cp.Kubeconfig, cp.Env.KubeConfig, 0o600)
}

// A busy two-core machine needs more than envtest's 20 seconds.
const patience = 2 * time.Minute

// Stop ends both processes and removes their files.
func (cp *ControlPlane) Stop() error {
	return errors.Join(cp.Env.Stop(), os.RemoveAll(cp.scratch))
}

// Kubectl prepares the real kubectl to run as the administrator.
func (cp *ControlPlane) Kubectl(args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(cp.assets, "kubectl"), args...)
	cmd.Env = append(os.Environ(), "KUBECONFIG="+cp.Kubeconfig, "KUBECACHEDIR="+filepath.Join(cp.scratch, "cache"))
	return cmd
}

// Path locates a file of the checkout.
func Path(elem ...string) string {
	_, thisFile, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(thisFile), "..", "..", filepath.Join(elem...))
}

func output(cmd *exec.Cmd) (string, error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w: %s%s", cmd, err, out, &stderr)
	}
	return strings.TrimSpace(string(out)), nil
}
