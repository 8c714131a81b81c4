package cli

import (
	"fmt"
	"maps"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/nodegate/nodegate/internal/cli/check"
	"github.com/nodegate/nodegate/internal/cli/manifest"
	"github.com/nodegate/nodegate/internal/rules"
)

const exitDenied = 1

type checkFlags struct {
	paths                     []string
	kubernetesVersion, output string
}

func newCheckCommand() *cobra.Command {
	var f checkFlags
	cmd := &cobra.Command{
		Use:   "check -f PATH...",
		Short: "Check manifests with the webhooks' rules, offline",
		Long: `Check manifests with the webhooks' rules and defaults. Needs no cluster and no AWS.

Exits with 0 when nothing is denied, 1 on a denial, and 2 when some input cannot be read.`,
		Example: `  nodegate check -f clusters/ --kubernetes-version 1.34
  kustomize build overlays/prod | nodegate check -f - -o json`,
		RunE: func(cmd *cobra.Command, args []string) error {
			// A shell expands "-f *.yaml" into one flag value and many arguments.
			f.paths = append(f.paths, args...)
			return f.run(cmd)
		},
	}
	flags := cmd.Flags()
	flags.StringArrayVarP(&f.paths, "filename", "f", nil, "file, folder (read with its subfolders), or - for standard input; may be repeated")
	flags.StringVar(&f.kubernetesVersion, "kubernetes-version", "", "version of the target cluster, such as 1.34; without it, rules that need it are not checked")
	flags.StringVarP(&f.output, "output", "o", "text", "format of the report: "+formatNames())
	return cmd
}

func formatNames() string {
	return strings.Join(slices.Sorted(maps.Keys(check.Formats)), ", ")
}

func (f *checkFlags) run(cmd *cobra.Command) error {
	write, ok := check.Formats[f.output]
	if !ok {
		return fmt.Errorf("--output %s is not one of %s", rules.Quote(f.output), formatNames())
	}
	version, err := parseKubernetesVersion(f.kubernetesVersion)
	if err != nil {
		return err
	}
	if len(f.paths) == 0 {
		return errNoInput
	}

	// Parsing makes much garbage and keeps little, so the default pace collects far too often.
	const gcPercent, softMemoryLimit = 400, 384 << 20
	debug.SetGCPercent(gcPercent)
	debug.SetMemoryLimit(min(debug.SetMemoryLimit(-1), softMemoryLimit))

	report := check.Run(manifest.Input{Paths: f.paths, Stdin: cmd.InOrStdin()}, check.Options{KubernetesVersion: version})
	for _, err := range report.Errors {
		cmd.PrintErrln(check.Printable(err.Error()))
	}
	if len(report.Results) == 0 && len(report.Errors) == 0 {
		cmd.PrintErrln("nodegate: nothing to check: the input holds none of the kinds " + strings.Join(check.Kinds(), ", "))
	}
	if err := write(cmd.OutOrStdout(), report); err != nil {
		return fmt.Errorf("cannot write the report: %w", err)
	}
	switch {
	case len(report.Errors) > 0:
		return exitCode(exitError)
	case report.Summary.Deny > 0:
		return exitCode(exitDenied)
	default:
		return nil
	}
}
