package cli

import (
	"os"
	"regexp"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"github.com/nodegate/nodegate/test/controlplane"
)

func read(path ...string) []byte {
	text, err := os.ReadFile(controlplane.Path(path...))
	Expect(err).NotTo(HaveOccurred())
	return text
}

// example is a workflow of GitHub's or GitLab's, or a pre-commit configuration.
type example struct {
	Jobs     map[string]struct{ Steps []struct{ Run string } }
	Nodegate struct{ Script []string }
	Repos    []struct {
		Hooks []struct {
			ID   string
			Args []string
		}
	}
}

func (e example) commands() (commands []string) {
	for _, job := range e.Jobs {
		for _, step := range job.Steps {
			commands = append(commands, step.Run)
		}
	}
	var hooks []struct{ ID, Entry string }
	Expect(yaml.Unmarshal(read(".pre-commit-hooks.yaml"), &hooks)).To(Succeed())
	for _, repo := range e.Repos {
		for _, used := range repo.Hooks {
			for _, hook := range hooks {
				if hook.ID == used.ID {
					commands = append(commands, hook.Entry+" "+strings.Join(used.Args, " ")+" $(find . -name '*.yaml')")
				}
			}
		}
	}
	return append(commands, e.Nodegate.Script...)
}

var _ = It("runs every example of docs/ci.md: each passes a good change and stops a bad one", func() {
	startAWS("1.34")
	withChange := func(tags string) repository {
		return newRepository(map[string]string{
			"clusters/prod/default.yaml":       ec2NodeClass("default", "team: web", tags),
			"clusters/prod/kustomization.yaml": "resources: [default.yaml]\n",
			"policies/house.yaml":              nodePolicy("maxReplacedNodes: 1, tags: {required: [{key: team}]}"),
			"chart/templates/role.yaml":        "kind: ClusterRole\nmetadata: {name: {{ .Release.Name }}}\n",
			"chart/values.yaml":                "replicas: 1\n",
		})
	}
	good, bad := withChange("team: web"), withChange("group: web")
	stored := newRepository(map[string]string{"all.yaml": ec2NodeClass("default") + nodeClaim("a") + nodeClaim("b")})
	Expect(stored.sh("kubectl apply -f all.yaml")).To(exitWith(0))
	DeferCleanup(func() { Expect(stored.sh("kubectl delete -f all.yaml")).To(exitWith(0)) })

	blocks := regexp.MustCompile("(?s)```(sh|yaml)\n(.*?)```").FindAllStringSubmatch(string(read("docs", "ci.md")), -1)
	Expect(blocks).NotTo(BeEmpty())
	for _, block := range blocks {
		commands := []string{block[2]}
		if block[1] == "yaml" {
			var e example
			Expect(yaml.Unmarshal([]byte(block[2]), &e)).To(Succeed())
			commands = slices.DeleteFunc(e.commands(), func(command string) bool { return !strings.HasPrefix(command, "nodegate ") })
		}
		Expect(commands).NotTo(BeEmpty(), block[2])
		for _, command := range commands {
			Expect(good.sh(command)).To(exitWith(0), command)
			Expect(bad.sh(command)).To(exitWith(1), command)
		}
	}
})
