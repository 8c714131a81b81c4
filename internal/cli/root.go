// Package cli holds nodegate's commands.
package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
)

// exitCode ends the process with that code and no further message.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprintf("exit code %d", int(c)) }

// Exit code 1 is kept for a verdict, so that CI can tell a denial from a failure to check.
const exitError = 2

// Run runs the command in os.Args and returns the exit code.
func Run() int {
	err := invokedAs(os.Args).Execute()
	if err == nil {
		return 0
	}
	if code, ok := errors.AsType[exitCode](err); ok {
		return int(code)
	}
	fmt.Fprintln(os.Stderr, "nodegate:", err)
	return exitError
}

// invokedAs makes the program a kubectl plugin, or that plugin's completer, by the name that it was started under.
func invokedAs(args []string) *cobra.Command {
	root := newRootCommand()
	switch strings.TrimSuffix(filepath.Base(args[0]), ".exe") {
	case "kubectl-nodegate":
		root.Annotations = map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl nodegate"}
	case "kubectl_complete-nodegate":
		root.SetArgs(append([]string{cobra.ShellCompRequestCmd}, args[1:]...))
	}
	return root
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "nodegate",
		Short:         "Catch mistakes in node classes and cluster topologies before a node pays for them",
		Version:       currentBuild().String(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.AddCommand(newCheckCommand(), newPlanCommand(), newStatusCommand(), newManagerCommand())
	root.AddCommand(newRulesCommand(), newExplainCommand(), newDoctorCommand(), newVersionCommand())
	return root
}
