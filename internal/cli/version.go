package cli

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/nodegate/nodegate/internal/cli/check"
)

// releaseVersion is set with -ldflags "-X github.com/nodegate/nodegate/internal/cli.releaseVersion=v1.2.3".
var releaseVersion string

type build struct {
	Version  string `json:"version"`
	Commit   string `json:"commit,omitempty"`
	Go       string `json:"go"`
	Platform string `json:"platform"`
}

func currentBuild() build {
	b := build{Version: releaseVersion, Go: runtime.Version(), Platform: runtime.GOOS + "/" + runtime.GOARCH}
	if info, ok := debug.ReadBuildInfo(); ok {
		b.Version = cmp.Or(b.Version, info.Main.Version)
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				b.Commit = setting.Value
			}
		}
	}
	b.Version = cmp.Or(b.Version, "(devel)")
	return b
}

func (b build) String() string { return b.Version + " " + b.Go + " " + b.Platform }

func newVersionCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "version", Short: "Print nodegate's version", Args: cobra.NoArgs, ValidArgsFunction: cobra.NoFileCompletions}
	output := bindChoice(cmd, "output", "o", "text", "format", "json", "text")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if output.value == "json" {
			return check.WriteJSON(cmd.OutOrStdout(), currentBuild())
		}
		_, err := fmt.Fprintln(cmd.OutOrStdout(), "nodegate", currentBuild())
		return err
	}
	return cmd
}
