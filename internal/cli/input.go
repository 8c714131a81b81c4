package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/version"

	"github.com/nodegate/nodegate/internal/cli/check"
	"github.com/nodegate/nodegate/internal/cli/manifest"
	"github.com/nodegate/nodegate/internal/rules"
	"github.com/nodegate/nodegate/internal/rules/nodeclass"
)

var errNoInput = errors.New("no input. Pass -f with a file, a folder, or - for standard input")

func stdinOnce(byFlag ...[]string) error {
	if len(slices.DeleteFunc(byFlag, func(paths []string) bool { return !slices.Contains(paths, "-") })) > 1 {
		return errors.New("only one flag can read standard input")
	}
	return nil
}

func loadPolicies(cmd *cobra.Command, paths []string) (check.Policies, error) {
	policies, err := check.LoadPolicies(manifest.Input{Paths: paths, Stdin: cmd.InOrStdin()})
	if err != nil {
		return nil, fmt.Errorf("--policy cannot be used:\n%w", err)
	}
	return policies, nil
}

// parseKubernetesVersion reads --kubernetes-version. It is nil if the flag is not given.
func parseKubernetesVersion(text string) (*version.Version, error) {
	parsed := (&nodeclass.Input{SpecVersion: text}).KubernetesVersion()
	if parsed == nil && text != "" {
		return nil, fmt.Errorf("--kubernetes-version %s is not a Kubernetes version. Write major.minor, such as 1.34", rules.Quote(text))
	}
	return parsed, nil
}
