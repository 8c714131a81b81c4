package ami_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func TestAMI(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "AMI")
}
