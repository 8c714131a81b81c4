package cloud_test

import (
	"flag"
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/nodegate/nodegate/internal/cloud"
	"github.com/nodegate/nodegate/test/awssim"
)

var _ = It("answers a selector in a batch as it would alone", func(ctx SpecContext) {
	Expect(flag.Set("rapid.seed", "1")).To(Succeed())
	Expect(flag.Set("rapid.checks", "20")).To(Succeed())
	text := rapid.StringMatching(`[ab*]{1,2}`)
	pattern := rapid.StringMatching(`(a|b|\*|\?|\\\*){1,2}`)
	keys := rapid.SampledFrom([]string{"a", "b", "c", "d", "ab", "a*"})
	selector := rapid.Custom(func(t *rapid.T) cloud.ImageSelector {
		return cloud.ImageSelector{
			Name:   rapid.OneOf(rapid.Just(""), pattern).Draw(t, "name"),
			Owners: rapid.SampledFrom([][]string{nil, {"amazon"}}).Draw(t, "owners"),
			Tags:   rapid.MapOfN(keys, pattern, 1, 2).Draw(t, "tags"),
		}
	})
	rapid.Check(GinkgoT(), func(t *rapid.T) {
		sim.Reset()
		for i := range 20 {
			sim.PutImage(awssim.Image{
				ID: fmt.Sprint("ami-", i), Name: text.Draw(t, "name"), Tags: rapid.MapOf(keys, text).Draw(t, "tags"),
				OwnerAlias: rapid.SampledFrom([]string{"", "amazon"}).Draw(t, "alias"),
			})
		}
		selectors := rapid.SliceOfN(selector, 25, 25).Draw(t, "selectors")
		for i, together := range cloud.New(cloud.Options{}).Images(ctx, anyAge, selectors...) {
			alone := cloud.New(cloud.Options{}).Images(ctx, anyAge, selectors[i])[0]
			NewWithT(t).Expect(idsOf(together)).To(Equal(idsOf(alone)), "%+v", selectors[i])
		}
	})
})
