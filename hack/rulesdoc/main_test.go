package main

import (
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/nodegate/nodegate/internal/rules/catalog"
)

func TestPageIsCurrent(t *testing.T) {
	NewWithT(t).Expect(os.ReadFile(filepath.Join("..", "..", page))).To(BeEquivalentTo(render()), "run `make docs`")
}

func TestEveryRuleHasItsOwnIDAndADoc(t *testing.T) {
	g, seen := NewWithT(t), map[string]bool{}
	for _, rule := range catalog.All() {
		g.Expect(rule.ID).To(MatchRegexp(`^[a-z]+\.[a-z0-9-]+$`))
		g.Expect(seen).NotTo(HaveKey(rule.ID))
		g.Expect(rule.Doc).NotTo(BeEmpty(), rule.ID)
		seen[rule.ID] = true
	}
}
