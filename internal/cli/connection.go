package cli

import (
	"fmt"

	"github.com/go-logr/logr"
	"github.com/spf13/pflag"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

// connection finds a cluster as kubectl does.
type connection struct {
	kubeconfig string
	overrides  clientcmd.ConfigOverrides
}

func (c *connection) bind(flags *pflag.FlagSet) {
	flags.StringVar(&c.kubeconfig, "kubeconfig", "", "path of the kubeconfig (default: as kubectl finds it)")
	flags.StringVar(&c.overrides.CurrentContext, "context", "", "kubeconfig context to use")
}

func (c *connection) loader() clientcmd.ClientConfig {
	loading := clientcmd.NewDefaultClientConfigLoadingRules()
	loading.ExplicitPath = c.kubeconfig
	return clientcmd.NewNonInteractiveDeferredLoadingClientConfig(loading, &c.overrides)
}

func (c *connection) restConfig() (*rest.Config, error) {
	config, err := c.loader().ClientConfig()
	if err != nil {
		return nil, fmt.Errorf("no cluster to ask: pass --kubeconfig or set KUBECONFIG: %w", err)
	}
	// The API server's own fairness limits a command. Its warnings would repeat what the command says.
	config.QPS, config.WarningHandler = -1, rest.NoWarnings{}
	log.SetLogger(logr.Discard())
	return config, nil
}
