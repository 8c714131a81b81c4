package cli

import (
	"cmp"
	"errors"
	"maps"
	"runtime"
	"runtime/debug"
	"slices"

	"github.com/spf13/cobra"

	"github.com/nodegate/nodegate/internal/cli/check"
	"github.com/nodegate/nodegate/internal/cli/manifest"
	"github.com/nodegate/nodegate/internal/cli/plan"
	"github.com/nodegate/nodegate/internal/cli/terminal"
)

type planFlags struct {
	connection
	paths, current, policies []string
	kubernetesVersion        string
	output                   *choice
	namespace                string
}

func newPlanCommand() *cobra.Command {
	var f planFlags
	cmd := &cobra.Command{
		Use:   "plan -f PATH...",
		Short: "Say which nodes a change would replace",
		Long: `Say which nodes a change would replace, and which fields are responsible. Changes nothing.

Takes EC2NodeClasses, Clusters, ClusterClasses and their templates.
Compares with the live cluster or, with --current, with a "kubectl get -o yaml" dump.
A changed selector is looked up in AWS when there are credentials.`,
		Example: `  nodegate plan -f default.yaml
  kubectl get ec2nodeclasses,nodeclaims -o yaml > now.yaml
  nodegate plan --current now.yaml -f default.yaml -o json`,
		RunE: func(cmd *cobra.Command, args []string) error {
			f.paths = append(f.paths, args...)
			return f.run(cmd)
		},
	}
	flags := cmd.Flags()
	bindPaths(cmd, &f.paths, "filename", "f", "the changed objects: a file, a folder, or - for standard input; may be repeated")
	bindPaths(cmd, &f.policies, "policy", "", "NodePolicies whose limit on replaced nodes makes the plan exit with 1; may be repeated")
	bindPaths(cmd, &f.current, "current", "", "a dump of the cluster to use in its place; may be repeated")
	flags.StringVar(&f.kubernetesVersion, "kubernetes-version", "", "version of the dump's cluster, such as 1.34, to resolve an alias")
	f.output = bindChoice(cmd, "output", "o", "text", "format of the plan", slices.Sorted(maps.Keys(plan.Formats))...)
	flags.StringVarP(&f.namespace, "namespace", "n", "", "namespace of objects that name none (default: the context's, or that of the dump's Clusters)")
	f.bind(flags)
	return cmd
}

func (f *planFlags) run(cmd *cobra.Command) error {
	if len(f.paths) == 0 {
		return errNoInput
	}
	if err := stdinOnce(f.paths, f.current, f.policies); err != nil {
		return err
	}
	policies, err := loadPolicies(cmd, f.policies)
	if err != nil {
		return err
	}
	// Unlike a check, a plan keeps something of every object, and by default would take twice that.
	const gcPercent = 50
	debug.SetGCPercent(gcPercent)
	defer runtime.KeepAlive(paceCollector())
	changed := manifest.Load(manifest.Input{Paths: f.paths, Stdin: cmd.InOrStdin()})
	if err := refusePartial(cmd, changed.Errors); err != nil {
		return err
	}
	cluster, namespace, err := f.cluster(cmd)
	if err != nil {
		return err
	}
	progress := terminal.StartProgress(cmd.ErrOrStderr(), "working out the plan")
	report, err := plan.Run(cmd.Context(), cluster, changed.Values, plan.Options{Namespace: cmp.Or(f.namespace, namespace), Policies: policies.Set()})
	progress.Stop()
	if err != nil {
		return err
	}
	if len(report.Changes) == 0 {
		cmd.PrintErrln("nodegate: nothing to plan: no object in the input bears on a node")
	}
	if err := plan.Formats[f.output.value](cmd.OutOrStdout(), report); err != nil || !report.Denied() {
		return err
	}
	return exitCode(exitDenied)
}

// cluster also gives the namespace that is meant when none is named.
func (f *planFlags) cluster(cmd *cobra.Command) (plan.Cluster, string, error) {
	if len(f.current) == 0 {
		config, err := f.restConfig()
		if err != nil {
			return nil, "", err
		}
		namespace, _, errNamespace := f.loader().Namespace()
		live, err := plan.NewLive(config)
		return live, namespace, errors.Join(errNamespace, err)
	}
	version, err := parseKubernetesVersion(f.kubernetesVersion)
	if err != nil {
		return nil, "", err
	}
	dump, errs := plan.LoadDump(manifest.Input{Paths: f.current, Stdin: cmd.InOrStdin()}, version)
	return dump, dump.Namespace(), refusePartial(cmd, errs)
}

// refusePartial fails if any part was unreadable, since a plan from half the input would mislead.
func refusePartial(cmd *cobra.Command, errs []*manifest.Error) error {
	for _, err := range errs {
		cmd.PrintErrln(check.Printable(err.Error()))
	}
	if len(errs) > 0 {
		return exitCode(exitError)
	}
	return nil
}
