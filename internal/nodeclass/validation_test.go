package nodeclass_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/nodegate/nodegate/apis/v1alpha1"
)

var _ = Describe("Validation of a stored class", func() {
	var w *world
	BeforeEach(func() { w = newWorld() })

	It("stays ready, with the finding, when AWS resolves a term that a rule denies", func() {
		w.publish("al2023", "1.34", "v20260101.1")
		w.class.AMISelectorTerms[0].Alias = new("al2023@v20260101.1")
		Expect(w.status()).To(And(HaveField("Reason", ""), HaveField("Findings", ContainElement(HaveField("Rule", "ami.alias-version")))))
	})

	It("blames the family, and not the default volume that follows from it", func() {
		w.selectImage(v1alpha1.AMIFamilyBottlerocket, w.publish("al2023", "1.34", "v20260102"))
		Expect(w.status().Reason).To(Equal("AMIFamilyMismatch"))
	})
})
