package cli

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/nodegate/nodegate/internal/cli/check"
	"github.com/nodegate/nodegate/internal/policy"
	"github.com/nodegate/nodegate/internal/rules"
	"github.com/nodegate/nodegate/internal/rules/catalog"
	"github.com/nodegate/nodegate/internal/spelling"
)

func ruleSections() []catalog.Section {
	return append(catalog.Sections(), catalog.Section{Title: "Policies", Scope: "These come from a `NodePolicy`.", Rules: policy.Rules()})
}

func allRules() (all []rules.Description) {
	for _, section := range ruleSections() {
		all = append(all, section.Rules...)
	}
	return all
}

type listedRule struct {
	ID          string `json:"id"`
	Severity    string `json:"severity"`
	Section     string `json:"section"`
	Scope       string `json:"scope"`
	Summary     string `json:"summary"`
	Description string `json:"description"`
}

// rulesNamed finds a rule by its id, or a family such as "tags" or, as policies write it, "tags.*". No name stands for all.
func rulesNamed(names []string) ([]listedRule, error) {
	var all, found []listedRule
	for _, section := range ruleSections() {
		for _, r := range section.Rules {
			all = append(all, listedRule{r.ID, r.Severity.String(), section.Title, section.Scope, r.Summary(), r.Doc})
		}
	}
	if len(names) == 0 {
		return all, nil
	}
	for _, name := range names {
		family := strings.TrimSuffix(name, ".*") + "."
		named := slices.DeleteFunc(slices.Clone(all), func(r listedRule) bool { return r.ID != name && !strings.HasPrefix(r.ID, family) })
		if len(named) == 0 {
			return nil, unknownRule(name, all)
		}
		found = append(found, named...)
	}
	return found, nil
}

func unknownRule(name string, all []listedRule) error {
	var known []string
	for _, r := range all {
		family, _, _ := strings.Cut(r.ID, ".")
		known = append(known, r.ID, family)
	}
	if nearest, ok := spelling.Nearest(name, known); ok {
		return fmt.Errorf("there is no rule %s. Did you mean %q?", rules.Quote(name), nearest)
	}
	return fmt.Errorf("there is no rule %s. `nodegate rules` lists them, and a custom rule is described in its NodePolicy", rules.Quote(name))
}

func completeRules(_ *cobra.Command, _ []string, prefix string) (ids []cobra.Completion, _ cobra.ShellCompDirective) {
	for _, r := range allRules() {
		if strings.HasPrefix(r.ID, prefix) {
			ids = append(ids, cobra.CompletionWithDesc(r.ID, r.Summary()))
		}
	}
	return ids, cobra.ShellCompDirectiveNoFileComp
}

func newRulesCommand() *cobra.Command {
	return listingRules(&cobra.Command{
		Use: "rules [FAMILY...]", Short: "List the rules", Example: "  nodegate rules\n  nodegate rules tags ami -o json",
	}, "RULE\tSEVERITY\tCATCHES\n", func(r listedRule) string {
		return r.ID + "\t" + r.Severity + "\t" + r.Summary
	})
}

func newExplainCommand() *cobra.Command {
	return listingRules(&cobra.Command{
		Use: "explain RULE...", Short: "Say what a rule catches, and why", Example: "  nodegate explain tags.reserved-prefix", Args: cobra.MinimumNArgs(1),
	}, "", func(r listedRule) string {
		return fmt.Sprintf("%s (%s)\n\n  %s\n\n  %s: %s\n", r.ID, r.Severity, r.Description, r.Section, r.Scope)
	})
}

func listingRules(cmd *cobra.Command, heading string, describe func(listedRule) string) *cobra.Command {
	output := bindChoice(cmd, "output", "o", "text", "format", "json", "text")
	cmd.ValidArgsFunction = completeRules
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		found, err := rulesNamed(args)
		if err != nil {
			return err
		}
		if output.value == "json" {
			return check.WriteJSON(cmd.OutOrStdout(), map[string][]listedRule{"rules": found})
		}
		table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 3, ' ', 0)
		fmt.Fprint(table, heading)
		for _, r := range found {
			fmt.Fprintln(table, describe(r))
		}
		return table.Flush()
	}
	return cmd
}
