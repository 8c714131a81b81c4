package cli

import (
	"encoding/xml"
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/reporters"
	. "github.com/onsi/gomega"
	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
)

var _ = Describe("reports for other programs", func() {
	var repo repository
	BeforeEach(func() {
		repo = newRepository(map[string]string{
			"a dir/bad.yaml": ec2NodeClass("bad", "team:", `"aws:<team>":`), "broken.yaml": "a: b: c\n",
			"floating.yaml": ec2NodeClass("floating", "v20250915", "latest"), "good.yaml": ec2NodeClass("good"),
		})
	})
	const check = "nodegate check --kubernetes-version 1.34 "

	readSARIF := func(paths string) (lines []string) {
		log, err := sarif.FromString(repo.sh(check + "-o sarif " + paths).Stdout)
		Expect(err).NotTo(HaveOccurred())
		// The library validates its own encoding, which writes these optional fields even when they were absent.
		run, defaults := log.Runs[0], sarif.NewRun()
		run.Language, run.Tool.Driver.Language, run.NewlineSequences = defaults.Language, defaults.Language, defaults.NewlineSequences
		Expect(log.Validate()).To(Succeed())
		for _, result := range run.Results {
			Expect(run.Tool.Driver.Rules[result.RuleIndex].ID).To(Equal(result.RuleID))
			place := result.Locations[0].PhysicalLocation
			lines = append(lines, fmt.Sprintf("%s %s:%d", result.Level, *place.ArtifactLocation.URI, *place.Region.StartLine))
		}
		return lines
	}

	It("writes SARIF that another's library reads and holds against the schema", func() {
		Expect(readSARIF(`"$PWD"`)).To(HaveExactElements(
			"error a%20dir/bad.yaml:9", "error a%20dir/bad.yaml:9", "warning floating.yaml:6", "error broken.yaml:1"))
		Expect(readSARIF("- < floating.yaml")).To(HaveExactElements("warning stdin:6"))
		Expect(readSARIF("good.yaml")).To(BeEmpty())
	})

	It("writes JUnit whose failures follow --fail-on", func() {
		for failOn, failures := range map[string]int{"deny": 1, "warn": 2} {
			var suites reporters.JUnitTestSuites
			Expect(xml.Unmarshal([]byte(repo.sh(check+"-o junit . --fail-on "+failOn).Stdout), &suites)).To(Succeed())
			Expect(suites).To(And(HaveField("Tests", 4), HaveField("Failures", failures), HaveField("Errors", 1)))
			cases := suites.TestSuites[0].TestCases
			Expect(cases[0].Failure.Description).To(HavePrefix("a dir/bad.yaml:9:10: deny: EC2NodeClass bad: spec.tags[aws:<team>]: "))
			Expect(cases[1].Failure != nil).To(Equal(failOn == "warn"))
			Expect(cases[2]).To(And(HaveField("Name", "EC2NodeClass good"), HaveField("Failure", BeNil())))
			Expect(cases[3].Error.Message).To(HavePrefix("invalid YAML"))
		}
	})

	It("writes no colour to a pipe", func() {
		Expect(repo.sh(check + ".").Stdout).To(And(ContainSubstring(": deny: "), Not(ContainSubstring("\x1b"))))
	})
})
