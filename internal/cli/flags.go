package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
)

// choice is a flag that takes one of a few words.
type choice struct {
	value   string
	allowed []string
}

func bindChoice(cmd *cobra.Command, name, shorthand, value, usage string, allowed ...string) *choice {
	c := &choice{value: value, allowed: allowed}
	cmd.Flags().VarP(c, name, shorthand, usage+": "+strings.Join(allowed, ", "))
	utilruntime.Must(cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(allowed, cobra.ShellCompDirectiveNoFileComp)))
	return c
}

// Set implements pflag.Value.
func (c *choice) Set(value string) error {
	if !slices.Contains(c.allowed, value) {
		return fmt.Errorf("it is not one of %s", strings.Join(c.allowed, ", "))
	}
	c.value = value
	return nil
}

func (c *choice) String() string { return c.value }

// Type implements pflag.Value.
func (*choice) Type() string { return "string" }

var completeManifests = cobra.FixedCompletions([]string{"yaml", "yml", "json"}, cobra.ShellCompDirectiveFilterFileExt)

func bindPaths(cmd *cobra.Command, paths *[]string, name, shorthand, usage string) {
	cmd.Flags().StringArrayVarP(paths, name, shorthand, nil, usage)
	utilruntime.Must(cmd.RegisterFlagCompletionFunc(name, completeManifests))
}
