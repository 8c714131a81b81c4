package cli

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/nodegate/nodegate/internal/cli/check"
	"github.com/nodegate/nodegate/internal/cli/manifest"
	"github.com/nodegate/nodegate/internal/cli/plan"
	"github.com/nodegate/nodegate/internal/cli/terminal"
	"github.com/nodegate/nodegate/internal/cloud"
	"github.com/nodegate/nodegate/internal/nodeclass"
	"github.com/nodegate/nodegate/internal/rules"
)

const exitDenied = 1

type checkFlags struct {
	connection
	paths, policies                []string
	kubernetesVersion, clusterName string
	output, failOn                 *choice
	resolve, cluster, skipOthers   bool
}

func newCheckCommand() *cobra.Command {
	var f checkFlags
	cmd := &cobra.Command{
		Use:   "check -f PATH...",
		Short: "Check manifests, or a live cluster, with the webhooks' rules",
		Long: `Check manifests with the webhooks' rules and defaults. Needs no cluster and no AWS,
unless --cluster or --resolve asks for one. Changes nothing in either.

Exits with 0 when nothing is denied, 1 on a denial, and 2 when some input cannot be checked.`,
		Example: `  nodegate check -f clusters/ --policy policies/ --kubernetes-version 1.34
  kustomize build overlays/prod | nodegate check -f - -o sarif
  nodegate check -f default.yaml --resolve --kubernetes-version 1.34
  nodegate check --cluster`,
		ValidArgsFunction: completeManifests,
		RunE: func(cmd *cobra.Command, args []string) error {
			// A shell expands "-f *.yaml" into one flag value and many arguments.
			f.paths = append(f.paths, args...)
			return f.run(cmd)
		},
	}
	flags := cmd.Flags()
	bindPaths(cmd, &f.paths, "filename", "f", "file, folder (read with its subfolders), or - for standard input; may be repeated")
	bindPaths(cmd, &f.policies, "policy", "", "file or folder of NodePolicies to apply; may be repeated")
	flags.StringVar(&f.kubernetesVersion, "kubernetes-version", "", "version of the target cluster, such as 1.34; without it, rules that need it are not checked")
	f.output = bindChoice(cmd, "output", "o", "text", "format of the report", slices.Sorted(maps.Keys(check.Formats))...)
	f.failOn = bindChoice(cmd, "fail-on", "", rules.Deny.String(), "least severity that exits with 1", rules.Deny.String(), rules.Warn.String())
	flags.BoolVar(&f.skipOthers, "skip-unrelated", false, "pass over unreadable documents that name no kind that nodegate checks, as in a whole repository")
	flags.BoolVar(&f.resolve, "resolve", false, "ask AWS what each node class selects, and print the status that it would get")
	flags.StringVar(&f.clusterName, "cluster-name", "", "name of the EKS cluster, from which --resolve takes the version and the VPC")
	flags.BoolVar(&f.cluster, "cluster", false, "check what the current cluster has stored, in place of files")
	f.bind(flags)
	return cmd
}

func (f *checkFlags) validate() error {
	switch {
	case f.cluster && len(f.paths) > 0:
		return errors.New("--cluster checks what the cluster has stored, and takes no files. Choose the cluster with --context")
	case !f.cluster && len(f.paths) == 0:
		return fmt.Errorf("%w, or pass --cluster", errNoInput)
	case f.clusterName != "" && !f.resolve:
		return errors.New("--cluster-name does nothing without --resolve")
	default:
		return stdinOnce(f.paths, f.policies)
	}
}

func (f *checkFlags) run(cmd *cobra.Command) error {
	if err := f.validate(); err != nil {
		return err
	}
	defer runtime.KeepAlive(paceCollector())
	progress := terminal.StartProgress(cmd.ErrOrStderr(), "reading objects")
	stopProgress := sync.OnceFunc(progress.Stop)
	defer stopProgress()
	source, err := f.source(cmd, progress)
	if err != nil {
		return err
	}

	var report *check.Report
	out, presentation := &terminal.Lines{To: cmd.OutOrStdout()}, f.presentation(cmd)
	err = check.Formats[f.output.value](out, func(emit func(*check.Result)) *check.Report {
		report = source(emit)
		stopProgress()
		tellUnchecked(cmd, report)
		return report
	}, presentation)
	switch err = cmp.Or(err, out.Flush()); {
	case err != nil:
		return fmt.Errorf("cannot write the report: %w", err)
	case len(report.Errors) > 0:
		return exitCode(exitError)
	case report.Failed(presentation.FailOn) > 0:
		return exitCode(exitDenied)
	default:
		return nil
	}
}

func tellUnchecked(cmd *cobra.Command, report *check.Report) {
	for _, err := range report.Errors {
		cmd.PrintErrln(check.Printable(err.Error()))
	}
	if report.Summary.Checked() == 0 && len(report.Errors) == 0 {
		cmd.PrintErrln("nodegate: nothing to check: the input holds none of the kinds " + strings.Join(check.Kinds(), ", "))
	}
}

func (f *checkFlags) presentation(cmd *cobra.Command) check.Presentation {
	p := check.Presentation{FailOn: rules.Deny, Painter: terminal.PainterFor(cmd.OutOrStdout()), Version: currentBuild().Version, Rules: allRules()}
	if f.failOn.value == rules.Warn.String() {
		p.FailOn = rules.Warn
	}
	return p
}

func (f *checkFlags) source(cmd *cobra.Command, progress *terminal.Progress) (check.Source, error) {
	version, err := parseKubernetesVersion(f.kubernetesVersion)
	if err != nil {
		return nil, err
	}
	policies, err := loadPolicies(cmd, f.policies)
	if err != nil {
		return nil, err
	}
	opts := check.Options{KubernetesVersion: version, Policies: policies.Set(), Now: time.Now(), Progress: progress}
	if f.resolve {
		opts.Resolver = &nodeclass.Resolver{Cloud: cloud.New(cloud.Options{}), ClusterName: f.clusterName}
		if version == nil && f.clusterName != "" {
			// Without an answer, each class that needs the version says so.
			if eks := opts.Resolver.Cloud.Cluster(cmd.Context(), time.Time{}, f.clusterName).Value; eks != nil {
				opts.KubernetesVersion, _ = parseKubernetesVersion(eks.Version)
			}
		}
	}
	if !f.cluster {
		in := manifest.Input{Paths: f.paths, Stdin: cmd.InOrStdin()}
		if f.skipOthers {
			in.Relevant = check.NamesKind()
		}
		return check.Files(in, opts), nil
	}
	config, err := f.restConfig()
	if err != nil {
		return nil, err
	}
	config.Timeout = time.Minute
	live, err := plan.NewLive(config)
	if err != nil {
		return nil, err
	}
	if version == nil {
		opts.KubernetesVersion = live.KubernetesVersion()
	}
	return check.Audit(cmd.Context(), live.Client, policies, opts), nil
}

// paceCollector suits parsing, which makes much garbage and keeps little. The ballast, which is
// never touched and so takes no memory, gives the heap a fixed allowance whatever the input's size.
func paceCollector() (ballast []byte) {
	const allowance, softMemoryLimit = 32 << 20, 416 << 20
	debug.SetMemoryLimit(min(debug.SetMemoryLimit(-1), softMemoryLimit))
	return make([]byte, allowance)
}
