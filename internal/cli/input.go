package cli

import (
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/nodegate/nodegate/internal/rules"
	"github.com/nodegate/nodegate/internal/rules/nodeclass"
)

var errNoInput = errors.New("no input. Pass -f with a file, a folder, or - for standard input")

// parseKubernetesVersion reads --kubernetes-version. It is nil if the flag is not given.
func parseKubernetesVersion(text string) (*version.Version, error) {
	parsed := (&nodeclass.Input{SpecVersion: text}).KubernetesVersion()
	if parsed == nil && text != "" {
		return nil, fmt.Errorf("--kubernetes-version %s is not a Kubernetes version. Write major.minor, such as 1.34", rules.Quote(text))
	}
	return parsed, nil
}
