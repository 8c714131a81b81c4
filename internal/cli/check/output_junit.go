package check

import (
	"encoding/xml"
	"io"
	"slices"
	"strings"

	"github.com/nodegate/nodegate/internal/cli/terminal"
	"github.com/nodegate/nodegate/internal/rules"
)

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
}

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suite struct {
		junitCounts
		Cases []junitCase `xml:"testcase"`
	} `xml:"testsuite"`
}

type junitCase struct {
	Name      string        `xml:"name,attr"`
	Classname string        `xml:"classname,attr"`
	File      string        `xml:"file,attr"`
	Line      int           `xml:"line,attr,omitempty"`
	Failure   *junitProblem `xml:"failure"`
	Error     *junitProblem `xml:"error"`
	Output    string        `xml:"system-out,omitempty"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr"`
	Text    string `xml:",chardata"`
}

// writeJUnit makes a test case of each object, and of each part of the input that could not be checked.
// It must keep them all, since their counts come first.
func writeJUnit(w io.Writer, source Source, p Presentation) error {
	var suites junitSuites
	suite := &suites.Suite
	report := source(func(r *Result) { suite.Cases = append(suite.Cases, r.junitCase(p.FailOn)) })
	suites.junitCounts = junitCounts{
		Name: "nodegate", Tests: len(suite.Cases) + len(report.Errors), Failures: report.Failed(p.FailOn), Errors: len(report.Errors),
	}
	suite.junitCounts = suites.junitCounts
	for _, err := range report.Errors {
		suite.Cases = append(suite.Cases, junitCase{
			Name: err.Error(), Classname: err.File, File: err.File, Line: err.Line,
			Error: &junitProblem{Message: err.Message, Type: unreadable.ID, Text: err.Error()},
		})
	}
	if _, err := io.WriteString(w, xml.Header); err != nil {
		return err
	}
	encoder := xml.NewEncoder(w)
	encoder.Indent("", "  ")
	if err := encoder.Encode(suites); err != nil {
		return err
	}
	_, err := io.WriteString(w, "\n")
	return err
}

func (r *Result) junitCase(failOn rules.Severity) junitCase {
	c := junitCase{Name: r.title(), Classname: r.File, File: r.File, Line: r.Line}
	var failing, other []string
	for _, f := range slices.Concat(r.Findings, r.remarks()) {
		if f.Severity != rules.Deny.String() && f.Severity != failOn.String() {
			other = append(other, r.line(f, terminal.Painter{}))
			continue
		}
		if c.Failure == nil {
			c.Failure = &junitProblem{Message: f.Field + ": " + f.Message, Type: f.Rule}
		}
		failing = append(failing, r.line(f, terminal.Painter{}))
	}
	if c.Failure != nil {
		c.Failure.Text = strings.Join(failing, "\n")
	}
	c.Output = strings.Join(other, "\n")
	return c
}
