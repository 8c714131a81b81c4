package cli

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/client/config"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"
	"sigs.k8s.io/controller-runtime/pkg/manager/signals"

	"github.com/nodegate/nodegate/internal/operator"
)

const leastScalingInterval = time.Second

func newManagerCommand() *cobra.Command {
	var (
		opts    operator.Options
		logging zap.Options
	)
	cmd := &cobra.Command{
		Use:   "manager",
		Short: "Serve the webhooks and run the controllers",
		Long: `Serve the webhooks and run the controllers.

AWS is reached through the SDK's standard AWS_* variables and credential chain.
ENABLE_WEBHOOKS=false runs the controllers alone.`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			if opts.LaunchRoleARN != "" && !opts.LaunchCheck {
				return errors.New("--launch-role-arn does nothing without --launch-check")
			}
			if opts.NodeGroups.Interval < leastScalingInterval {
				return fmt.Errorf("--auto-scaling-interval must be %s or more", leastScalingInterval)
			}
			logger := zap.New(zap.UseFlagOptions(&logging))
			log.SetLogger(logger)
			klog.SetLogger(logger)
			restConfig, err := config.GetConfig()
			if err != nil {
				return fmt.Errorf("no cluster to manage: pass --kubeconfig or set KUBECONFIG: %w", err)
			}
			opts.Webhooks = os.Getenv("ENABLE_WEBHOOKS") != "false"
			return operator.Run(signals.SetupSignalHandler(), restConfig, opts)
		},
	}

	flags := cmd.Flags()
	flags.StringVar(&opts.ClusterName, "cluster-name", "", "name of this EKS cluster; without it, checks that need the cluster are not made")
	flags.BoolVar(&opts.LaunchCheck, "launch-check", false, "dry-run each node class's launch at EC2, which needs launch rights and creates nothing")
	flags.StringVar(&opts.LaunchRoleARN, "launch-role-arn", "", "IAM role that --launch-check assumes, usually Karpenter's (default: nodegate's own identity)")
	flags.StringVar(&opts.HealthProbeAddress, "health-probe-bind-address", ":8081", "address of /healthz and /readyz; 0 turns them off")
	flags.StringVar(&opts.PprofAddress, "pprof-bind-address", "0", "address of /debug/pprof, which has no authentication; 0 turns it off")
	flags.BoolVar(&opts.Leader.Elect, "leader-elect", false, "run the controllers in one replica at a time")
	flags.StringVar(&opts.Leader.Namespace, "leader-election-namespace", "", "namespace of the leader's Lease (default: the pod's own)")
	flags.DurationVar(&opts.ShutdownDelay, "shutdown-delay", 0, "how long the webhooks go on answering after SIGTERM, while the Service drops this replica")
	flags.BoolVar(&opts.HTTP2, "enable-http2", false, "offer HTTP/2 on the webhook and metrics ports")

	flags.DurationVar(&opts.Topology.Grace, "audit-grace", 30*time.Second, "how long a topology's metadata may take to arrive before it counts as drift")
	flags.BoolVar(&opts.Topology.Exact, "audit-extra-keys", false, "also report labels and annotations that the topology does not ask for")
	flags.StringSliceVar(&opts.Topology.ProviderPrefixes, "audit-ignore-prefixes", nil, "starts of the keys not to audit on Machines, infrastructure machines, bootstrap configs and Nodes")
	flags.BoolVar(&opts.Topology.NodeLabels, "audit-node-labels", false, "audit the Nodes of workload clusters, which needs get on their kubeconfig Secrets")
	flags.DurationVar(&opts.Topology.StallAfter, "rollout-stall-after", 20*time.Minute, "how long a Cluster's rollout may go without progress before it counts as stalled")
	flags.DurationVar(&opts.NodeGroups.Interval, "auto-scaling-interval", 30*time.Second, "how often Auto Scaling groups are read")
	flags.StringSliceVar(&opts.NodeGroups.TagKeys, "auto-scaling-tags", nil,
		"tag keys that mark this cluster's Auto Scaling groups (default: kubernetes.io/cluster/NAME and k8s.io/cluster-autoscaler/NAME, from --cluster-name)")

	flags.StringVar(&opts.Webhook.Host, "webhook-host", "", "address that the webhooks listen on (default: all)")
	flags.IntVar(&opts.Webhook.Port, "webhook-port", 9443, "port that the webhooks listen on")
	flags.StringVar(&opts.Webhook.CertDir, "webhook-cert-path", "", "folder of the webhooks' certificate (default: k8s-webhook-server/serving-certs in the temporary folder)")
	flags.StringVar(&opts.Webhook.CertName, "webhook-cert-name", "tls.crt", "file of the webhooks' certificate")
	flags.StringVar(&opts.Webhook.KeyName, "webhook-cert-key", "tls.key", "file of the webhooks' key")
	flags.Func("webhook-certificate", "`NAMESPACE/NAME` of the cert-manager Certificate behind those files, to explain when it is not ready", func(value string) error {
		namespace, name, _ := strings.Cut(value, "/")
		if len(validation.IsDNS1123Label(namespace))+len(validation.IsDNS1123Subdomain(name)) > 0 {
			return errors.New("write it as NAMESPACE/NAME")
		}
		opts.Certificate.Namespace, opts.Certificate.Name = namespace, name
		return nil
	})

	flags.StringVar(&opts.Metrics.BindAddress, "metrics-bind-address", "0", "address of /metrics, such as :8443; 0 turns it off")
	flags.BoolVar(&opts.Metrics.SecureServing, "metrics-secure", true, "serve metrics over HTTPS, to callers that the API server authorizes")
	flags.StringVar(&opts.Metrics.CertDir, "metrics-cert-path", "", "folder of the metrics certificate (default: a self-signed one)")
	flags.StringVar(&opts.Metrics.CertName, "metrics-cert-name", "tls.crt", "file of the metrics certificate")
	flags.StringVar(&opts.Metrics.KeyName, "metrics-cert-key", "tls.key", "file of the metrics key")

	libraryFlags := flag.NewFlagSet("", flag.ContinueOnError)
	config.RegisterFlags(libraryFlags)
	logging.BindFlags(libraryFlags)
	flags.AddGoFlagSet(libraryFlags)
	return cmd
}
