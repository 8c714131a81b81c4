package cli

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/internal/cli/status"
	"github.com/nodegate/nodegate/internal/rules"
	"github.com/nodegate/nodegate/internal/scheme"
)

const statusTimeout = 30 * time.Second

func newStatusCommand() *cobra.Command {
	var (
		cluster connection
		output  string
		all     bool
	)
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Show node classes, topologies and node groups, problems first",
		Long: `Show node classes, topologies and node groups on one screen, problems first.

It reads the status that the manager last wrote, and exits 0 whatever that says.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if output != "text" && output != "json" {
				return fmt.Errorf("--output %s is not one of json, text", rules.Quote(output))
			}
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
			if output == "json" {
				return report.WriteJSON(cmd.OutOrStdout())
			}
			return report.WriteText(cmd.OutOrStdout(), all)
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "text", "format of the status: json, text")
	cmd.Flags().BoolVar(&all, "all", false, "show every row and whole messages, as JSON always does")
	cluster.bind(cmd.Flags())
	return cmd
}
