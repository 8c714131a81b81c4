package cli

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/internal/cli/doctor"
	"github.com/nodegate/nodegate/internal/cloud"
	"github.com/nodegate/nodegate/internal/rules"
	"github.com/nodegate/nodegate/internal/scheme"
)

// A webhook may be given up to 30 seconds, and its timeout is the answer that doctor wants.
const doctorTimeout = 40 * time.Second

func newDoctorCommand() *cobra.Command {
	var (
		cluster connection
		opts    doctor.Options
		output  string
		aws     bool
	)
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check an installation, and say how to mend it",
		Long: `Check an installation's CRDs, webhooks, CA bundle, certificate, controllers and
IAM permissions, and say how to mend each. It changes nothing.

Exit code: 0 with no problem, 1 with one, 2 if the cluster cannot be asked.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			write, known := doctor.Formats[output]
			if !known {
				return fmt.Errorf("--output %s is not one of json, text", rules.Quote(output))
			}
			var report doctor.Report
			if aws {
				report = doctor.ProbeAWS(cmd.Context(), cloud.New(cloud.Options{}))
			} else {
				config, err := cluster.restConfig()
				if err != nil {
					return err
				}
				config.Timeout = doctorTimeout
				api, err := client.New(config, client.Options{Scheme: scheme.New()})
				if err != nil {
					return err
				}
				if report, err = doctor.Examine(cmd.Context(), api, opts, time.Now()); err != nil {
					return err
				}
			}
			if err := write(cmd.OutOrStdout(), report); err != nil || report.Count(doctor.Problem) == 0 {
				return err
			}
			return exitCode(1)
		},
	}
	flags := cmd.Flags()
	flags.StringVarP(&output, "output", "o", "text", "format of the report: json, text")
	flags.StringVarP(&opts.Namespace, "namespace", "n", "", "the manager's namespace (default: that of the webhooks' Service, else "+doctor.DefaultNamespace+")")
	flags.StringVar(&opts.Secret, "secret", "nodegate-serving-cert", "name of the serving certificate's Secret, and of its Certificate")
	flags.BoolVar(&aws, "aws", false, "ask no cluster, and try the read-only AWS calls with this process's credentials; run it in the manager's pod")
	cluster.bind(flags)
	return cmd
}
