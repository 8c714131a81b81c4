// Command rulesdoc writes docs/rules.md from the catalogue of rules.
package main

import (
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/nodegate/nodegate/internal/rules/catalog"
)

const (
	page  = "docs/rules.md"
	intro = "<!-- Written by `make docs` from each rule's Doc. Do not edit. -->\n" + `
# Rules

Every finding names its rule, and a rule's id never changes. The severity below is the worst that
the rule gives: **deny** for what cannot work, **warn** for what may work or holds a surprise.
[nodegate check](check.md) runs the same rules as the webhooks.
`
)

func main() {
	if err := os.WriteFile(page, []byte(render()), 0o644); err != nil {
		log.Fatal(err)
	}
}

func render() string {
	var out strings.Builder
	out.WriteString(intro)
	cell := strings.NewReplacer("|", `\|`, "\n", " ")
	for _, section := range catalog.Sections() {
		fmt.Fprintf(&out, "\n## %s\n\n%s\n\n| Rule | Severity | What it catches |\n|---|---|---|\n", section.Title, section.Scope)
		for _, rule := range section.Rules {
			fmt.Fprintf(&out, "| `%s` | %s | %s |\n", rule.ID, rule.Severity, cell.Replace(rule.Doc))
		}
	}
	return out.String()
}
