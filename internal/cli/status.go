package cli

import (
	"time"

	"github.com/spf13/cobra"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/internal/cli/check"
	"github.com/nodegate/nodegate/internal/cli/status"
	"github.com/nodegate/nodegate/internal/scheme"
)

const statusTimeout = 30 * time.Second

func newStatusCommand() *cobra.Command {
	var (
		cluster connection
		output  *choice
		all     bool
	)
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Show node classes, topologies and node groups, problems first",
		Long: `Show node classes, topologies and node groups on one screen, problems first.

It reads the status that the manager last wrote, and exits 0 whatever that says.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			config, err := cluster.restConfig()
			if err != nil {
				return err
			}
			config.Timeout = statusTimeout
			reader, err := client.New(config, client.Options{Scheme: scheme.New()})
			if err != nil {
				return err
			}
			report, err := status.Read(cmd.Context(), reader)
			if err != nil {
				return err
			}
			if output.value == "json" {
				return check.WriteJSON(cmd.OutOrStdout(), report)
			}
			return report.WriteText(cmd.OutOrStdout(), all)
		},
	}
	output = bindChoice(cmd, "output", "o", "text", "format of the status", "json", "text")
	cmd.Flags().BoolVar(&all, "all", false, "show every row and whole messages, as JSON always does")
	cluster.bind(cmd.Flags())
	return cmd
}
