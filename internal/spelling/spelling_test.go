package spelling_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/nodegate/nodegate/internal/spelling"
)

func TestSpelling(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Spelling")
}

var known = []string{"id", "gp2", "gp3", "AL2", "AL2023", "tags", "maxPods", "Bottlerocket", "kubeReserved", "kubeReservedCgroup"}

var _ = DescribeTable("the nearest known name",
	func(name, want string) {
		nearest, misspelt := spelling.Nearest(name, known)
		Expect(nearest).To(Equal(want))
		Expect(misspelt).To(Equal(want != ""))
	},
	Entry("is none for a known name", "gp3", ""),
	Entry("is none for the empty name", "", ""),
	Entry("is none for another word", "Ubuntu", ""),
	Entry("is none for a later generation", "gp4", ""),
	Entry("is none for a later year", "AL2027", ""),
	Entry("is none for one edit in two letters", "ip", ""),
	Entry("is none for two edits in a short name", "taps2", ""),
	Entry("is none for three edits", "Batlerockett", ""),
	Entry("is none for a longer name with a known start", "maxPodsPerENI", ""),
	Entry("ignores letter case", "GP3", "gp3"),
	Entry("ignores separators", "max-pods", "maxPods"),
	Entry("allows one edit in a short name", "tag", "tags"),
	Entry("allows two edits in a long name", "Bottelrocket", "Bottlerocket"),
	Entry("is the closer of two", "kubeReserve", "kubeReserved"),
)
