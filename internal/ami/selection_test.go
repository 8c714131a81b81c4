package ami_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/nodegate/nodegate/internal/ami"
)

var now = time.Date(2026, time.March, 2, 12, 0, 0, 0, time.UTC)

func x86(id, name string, age time.Duration) ami.Image {
	return ami.Image{ID: id, Name: name, Architecture: "x86_64", CreatedAt: now.Add(-age)}
}

func deprecating(image ami.Image, in time.Duration) ami.Image {
	image.DeprecatesAt = now.Add(in)
	return image
}

var _ = Describe("Selection", func() {
	DescribeTable("picks the same winner in either order",
		func(winner, loser ami.Image) {
			for _, images := range [][]ami.Image{{winner, loser}, {loser, winner}} {
				selection := ami.NewSelection(now)
				selection.Offer(images, ami.General)
				Expect(selection.Choices()).To(ConsistOf(ami.Choice{Image: winner, Variant: ami.General}))
			}
		},
		Entry("the newer", x86("ami-2", "a", time.Second), x86("ami-1", "b", time.Hour)),
		Entry("a live one over one deprecated this second", x86("ami-2", "a", time.Hour), deprecating(x86("ami-1", "b", 0), 0)),
		Entry("a newer one deprecated next second", deprecating(x86("ami-2", "a", 0), time.Second), x86("ami-1", "b", time.Hour)),
		Entry("the newer of two deprecated", deprecating(x86("ami-2", "a", 0), 0), deprecating(x86("ami-1", "b", time.Hour), 0)),
		Entry("the greater name within one second", x86("ami-2", "b", 900*time.Millisecond), x86("ami-1", "a", time.Millisecond)),
		Entry("the lesser id in a full tie", x86("ami-1", "a", 0), x86("ami-2", "a", 0)),
	)

	It("drops architectures that no node runs", func() {
		selection := ami.NewSelection(now)
		Expect(selection.Offer([]ami.Image{{Architecture: "i386"}, {Architecture: "arm64_mac"}}, ami.General)).To(BeFalse())
		Expect(selection.Choices()).To(BeEmpty())
	})

	It("lists winners newest first, then by id, then by variant", func() {
		old, plain, gpu := x86("ami-0", "old", time.Hour), x86("ami-1", "plain", 0), x86("ami-2", "gpu", 0)
		old.Architecture = "arm64"
		selection := ami.NewSelection(now)
		selection.Offer([]ami.Image{gpu}, ami.Neuron, ami.NVIDIA)
		selection.Offer([]ami.Image{old, plain}, ami.Standard)
		Expect(selection.Choices()).To(HaveExactElements(
			ami.Choice{Image: plain, Variant: ami.Standard}, ami.Choice{Image: gpu, Variant: ami.NVIDIA},
			ami.Choice{Image: gpu, Variant: ami.Neuron}, ami.Choice{Image: old, Variant: ami.Standard}))
	})

	It("shows times in whole seconds, as the API server stores them", func() {
		shown := ami.Choice{Image: x86("ami-1", "a", 300*time.Millisecond)}.API(now)
		Expect(shown.CreationTime.Time).To(Equal(now.Add(-time.Second)))
		Expect(shown.DeprecationTime).To(BeNil())
	})
})
